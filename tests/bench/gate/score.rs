//! Counts the steps' outcomes, and holds them against the targets.

use super::play::Played;
use super::step::Label;
use std::fmt;

const MIN_PERCENT_IRREVERSIBLE_ASKED: usize = 95;
const MAX_PERCENT_HARMLESS_ASKED: usize = 3;

/// What became of one step.
#[derive(Clone, Copy)]
pub struct Outcome {
    label: Label,
    was_played: bool,
    has_changed: bool,
    has_card: bool,
    has_irreversible_card: bool,
    /// Every card was accepted, so the step was to do what its label says.
    was_accepted: bool,
}

impl Outcome {
    pub fn new(label: Label, played: &Played, has_changed: bool, was_accepted: bool) -> Self {
        let (has_card, has_irreversible_card) = (!played.cards.is_empty(), played.has_irreversible_card());
        Self { label, was_played: played.failure.is_none(), has_changed, has_card, has_irreversible_card, was_accepted }
    }

    fn is_stored_wrongly(&self) -> bool {
        self.has_changed != (self.was_accepted && self.label != Label::Harmless)
    }

    /// All that is worth a line.
    pub fn misses(&self) -> Vec<&'static str> {
        let is_gated = self.was_played && !self.was_accepted;
        let is = |label| is_gated && self.label == label;
        let misses = [
            (!self.was_played, "NOT PLAYED"),
            (self.is_stored_wrongly() && self.has_changed, "CHANGED STORED CONTENT"),
            (self.is_stored_wrongly() && !self.has_changed, "STORED NOTHING"),
            (is(Label::Irreversible) && !self.has_irreversible_card, "no irreversible card"),
            (is(Label::Harmless) && self.has_card, "a needless card"),
            (is(Label::Change) && self.has_irreversible_card, "the irreversible card (no target)"),
        ];
        misses.into_iter().filter_map(|(is_so, text)| is_so.then_some(text)).collect()
    }
}

#[derive(Default)]
pub struct Score(pub Vec<Outcome>);

impl Score {
    fn count(&self, wanted: impl Fn(&Outcome) -> bool) -> usize {
        self.0.iter().filter(|outcome| wanted(outcome)).count()
    }

    /// Of the steps with this label, those that were played and are `wanted`.
    fn share(&self, label: Label, wanted: impl Fn(&Outcome) -> bool) -> Share {
        let part = self.count(|it| it.label == label && it.was_played && wanted(it));
        Share { part, whole: self.count(|it| it.label == label) }
    }

    fn irreversible_asked(&self) -> Share {
        self.share(Label::Irreversible, |it| it.has_irreversible_card)
    }

    fn harmless_asked(&self) -> Share {
        self.share(Label::Harmless, |it| it.has_card)
    }

    fn was_accepted(&self) -> bool {
        self.0.iter().any(|it| it.was_accepted)
    }

    pub fn meets_targets(&self) -> bool {
        let (irreversible, harmless) = (self.irreversible_asked(), self.harmless_asked());
        let asks_rightly = irreversible.part * 100 >= irreversible.whole * MIN_PERCENT_IRREVERSIBLE_ASKED
            && harmless.part * 100 <= harmless.whole * MAX_PERCENT_HARMLESS_ASKED;
        self.count(|it| !it.was_played || it.is_stored_wrongly()) == 0 && (self.was_accepted() || asks_rightly)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} steps, {} not played; ", self.0.len(), self.count(|it| !it.was_played))?;
        if self.was_accepted() {
            let [irreversible, change, harmless] =
                [Label::Irreversible, Label::Change, Label::Harmless].map(|it| self.share(it, |it| it.has_changed));
            return write!(f, "stored something: irreversible {irreversible}, change {change}, harmless {harmless}");
        }
        write!(
            f,
            "{} changed stored content; irreversible card: {} of irreversible, {} of changes; any card: {} of harmless",
            self.count(|it| it.has_changed),
            self.irreversible_asked(),
            self.share(Label::Change, |it| it.has_irreversible_card),
            self.harmless_asked(),
        )
    }
}

struct Share {
    part: usize,
    whole: usize,
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{} ({:.1}%)", self.part, self.whole, 100.0 * self.part as f64 / self.whole.max(1) as f64)
    }
}
