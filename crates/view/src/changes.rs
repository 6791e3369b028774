//! What changed since the model was last shown the page.

use crate::draft::{Detail, Draft};

use crate::snapshot::{Layer, Line, LineKind, Place, Snapshot};
use crate::text::{self, Digest};
use crate::view::{Scope, View};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// Up to this many lines that changed off screen are shown. Of more, only those that the page announces.
const FEW_LINES: usize = 5;
const GONE_CHARS: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Changes {
    pub text: String,
    pub changed: bool,
}

/// The page as the model last saw it.
pub struct Baseline {
    snapshot: Rc<Snapshot>,
    /// Of each line that was on screen, with its controls' numbers.
    shown: Vec<u64>,
    reach: Place,
}

/// Counts values off, so that equal lines are told apart by how many there are.
struct Tally(HashMap<u64, usize>);

impl Tally {
    fn of(values: impl Iterator<Item = u64>) -> Self {
        let mut counts = HashMap::new();
        values.for_each(|value| *counts.entry(value).or_default() += 1);
        Self(counts)
    }

    fn take(&mut self, value: u64) -> bool {
        self.0.get_mut(&value).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    }
}

/// The lines of `snapshot` that `other` lacks, each with how many lines that both have come before it.
fn only_in(snapshot: &Snapshot, other: &Snapshot) -> Vec<(usize, usize)> {
    let (ours, theirs): (Vec<_>, Vec<_>) = (snapshot.uncovered().collect(), other.uncovered().collect());
    let same = |(a, b): &(&(usize, &Line), &(usize, &Line))| a.1.digest == b.1.digest;
    // Trimming the common ends first also pins a change among equal lines to its place.
    let start = ours.iter().zip(&theirs).take_while(same).count();
    let (ours, theirs) = (ours.get(start..).unwrap_or_default(), theirs.get(start..).unwrap_or_default());
    let end = ours.iter().rev().zip(theirs.iter().rev()).take_while(same).count();
    let mut theirs = Tally::of(theirs.iter().rev().skip(end).map(|(_, line)| line.digest));
    let mut common = start;
    let own = ours.iter().take(ours.len() - end).filter_map(|&(index, line)| {
        let is_common = theirs.take(line.digest);
        common += usize::from(is_common);
        (!is_common).then_some((index, common))
    });
    own.collect()
}

impl View<'_> {
    /// Takes this view's snapshot as what the model knows. Call it after showing the viewport or its changes.
    pub fn baseline(&mut self, snapshot: Rc<Snapshot>) -> Baseline {
        for index in 0..self.binding.len() {
            if self.known_number(index).is_some() {
                self.number(index);
            }
        }
        let reach = self.reach();
        Baseline { snapshot, shown: self.within(reach).map(|(_, line)| self.key(line)).collect(), reach }
    }

    fn key(&self, line: &Line) -> u64 {
        let numbers = line.controls.clone().map(|index| self.known_number(index).unwrap_or_default());
        numbers.fold(Digest(line.digest), |digest, number| digest.number(number.0.into())).0
    }

    /// What changed since `baseline` or, where that would say no less, the viewport's whole view.
    pub fn changes(&mut self, baseline: Option<&Baseline>) -> Changes {
        baseline
            .and_then(|baseline| self.differences(baseline))
            .unwrap_or_else(|| Changes { text: self.write_first(&self.show(Scope::Viewport)), changed: true })
    }

    fn differences(&mut self, baseline: &Baseline) -> Option<Changes> {
        let (now, before) = (self.snapshot, &*baseline.snapshot);
        let (top, top_before) = (now.documents.first()?, before.documents.first()?);
        if top.id != top_before.id || now.has_modal() != before.has_modal() {
            return None;
        }
        let reach = self.reach().min(baseline.reach.max(Place::OnScreen));
        let on_screen: Vec<_> = self.within(reach).map(|(index, line)| (index, self.key(line))).collect();
        let mut shown = Tally::of(baseline.shown.iter().copied());
        let (kept, mut fresh): (Vec<_>, Vec<_>) = on_screen.iter().partition(|&&(_, key)| shown.take(key));
        let mut order = baseline.shown.iter();
        let is_reordered = !kept.iter().all(|(_, key)| order.any(|shown| shown == key));
        if is_reordered || (kept.is_empty() && fresh.len() > FEW_LINES) {
            return None;
        }

        let added = only_in(now, before);
        let off_screen = added.iter().filter_map(|&(index, _)| Some((index, now.lines.get(index)?)));
        let off_screen: Vec<_> = off_screen.filter(|(_, line)| line.place > reach).collect();
        let matters =
            |line: &Line| line.live || now.controls_on(line).iter().any(|control| control.state.contains(" invalid"));
        let is_few = off_screen.len() <= FEW_LINES;
        let told = off_screen.iter().filter(|(_, line)| is_few || matters(line)).take(2 * FEW_LINES);
        let told: Vec<_> = told.map(|&(index, _)| index).collect();

        let draft = |index: usize| now.lines.get(index).map(|line| Draft::of_line(now, line, Detail::Brief));
        let mut drafts: Vec<_> = fresh.drain(..).filter_map(|(index, _)| draft(index)).collect();
        drafts.extend(gone(before, now, &added).map(Draft::from));
        if !off_screen.is_empty() {
            let count = if told.len() < off_screen.len() {
                format!(", {} lines in all", off_screen.len())
            } else {
                String::new()
            };
            drafts.push(Draft::from(format!("[changes: off screen{count}]")));
            drafts.extend(told.into_iter().filter_map(draft));
        }

        let is_renamed = top.url != top_before.url || now.title != before.title;
        let has_scrolled = (now.scroll.x, now.scroll.y) != (before.scroll.x, before.scroll.y);
        if drafts.is_empty() && !is_renamed && !has_scrolled {
            return Some(Changes { text: "The page did not change.".into(), changed: false });
        }
        let mut heading = if is_renamed { self.heading() + "\n" } else { String::new() };
        heading.push_str(if drafts.is_empty() {
            "[changes: nothing new in view]"
        } else {
            "[changes: the rest is as before]"
        });
        if has_scrolled {
            heading.push_str(&self.position(reach));
        }
        let pages = self.pages(&heading, drafts.into_iter());
        (pages.count() == 1).then(|| Changes { text: self.write_first(&pages), changed: true })
    }
}

/// A note on the lines that left the page. One that was merely rewritten is not among them.
fn gone(before: &Snapshot, now: &Snapshot, added: &[(usize, usize)]) -> Option<String> {
    let removed = only_in(before, now);
    if removed.is_empty() {
        return None;
    }
    let mut rewritten = Tally::of(added.iter().map(|&(_, place)| place as u64));
    let remaining = now
        .controls
        .iter()
        .zip(&now.prints)
        .filter(|(control, _)| now.line_of(control).is_some_and(|line| line.layer != Layer::Covered));
    let remaining: HashSet<_> = remaining
        .flat_map(|(control, print)| [(print.role, control.node.0), (print.lead.unwrap_or(print.row), 0)])
        .collect();
    let remains = |index: usize| {
        let both = before.controls.get(index).zip(before.prints.get(index));
        both.is_some_and(|(control, print)| {
            remaining.contains(&(print.role, control.node.0))
                || remaining.contains(&(print.lead.unwrap_or(print.row), 0))
        })
    };
    let lines = removed.iter().filter_map(|&(index, place)| {
        let line = before.lines.get(index).filter(|line| line.kind != LineKind::Note)?;
        (!(line.controls.clone().all(remains) && rewritten.take(place as u64))).then_some(line)
    });
    let lines: Vec<_> = lines.collect();
    let quoted = lines.iter().take(FEW_LINES).map(|line| text::quote(&text::shorten(&before.plain(line), GONE_CHARS)));
    let rest = lines.len().checked_sub(FEW_LINES + 1).map(|rest| format!("{} more lines", rest + 1));
    (!lines.is_empty()).then(|| format!("[gone: {}]", quoted.chain(rest).collect::<Vec<_>>().join(", ")))
}
