//! Finds the control or element that a call means: by number, by name, by its text, or as the capture marked it.

use crate::draft::Draft;
use crate::numbers::Standing;
use crate::snapshot::{Layer, Marked};
use crate::view::View;
use crate::{role, text};
use protocol::ids::{ControlNumber, NodeId};
use protocol::journal::TargetRecord;
use std::ops::Range;

/// A control or a marked element, by its index in the snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hit {
    Control(usize),
    Marked(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Found {
    One(Hit),
    Several(Vec<Hit>),
    /// The number's element is there, but is no longer as it was shown.
    Changed,
    Nothing,
}

impl From<Vec<Hit>> for Found {
    fn from(mut hits: Vec<Hit>) -> Self {
        hits.sort_unstable();
        hits.dedup();
        match hits[..] {
            [] => Self::Nothing,
            [hit] => Self::One(hit),
            _ => Self::Several(hits),
        }
    }
}

/// How a text compares with what was asked for. The closest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Exact,
    Folded,
    Contains,
}

/// What has the text that was asked for. The likeliest to be meant comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bearer {
    Control,
    Words,
    Neighbour,
}

struct Wanted<'a> {
    exact: &'a str,
    folded: String,
}

impl<'a> Wanted<'a> {
    fn new(exact: &'a str) -> Self {
        Self { exact: exact.trim(), folded: Self::fold(exact) }
    }

    /// Labels end in colons and stars, and shortened names in an ellipsis.
    fn fold(text: &str) -> String {
        let folded = text::fold(text);
        let trimmed = folded.trim_end_matches([':', '*', ' ', '…', '.']);
        if trimmed.is_empty() { folded } else { trimmed.to_owned() }
    }

    fn likeness(&self, text: &str) -> Option<Likeness> {
        if text.is_empty() || self.folded.is_empty() {
            return None;
        }
        let folded = Self::fold(text);
        match text {
            _ if text == self.exact => Some(Likeness::Exact),
            _ if folded == self.folded => Some(Likeness::Folded),
            // Whole words only: "Row 1" is not "Row 12", nor "Subscribe" "Unsubscribe".
            _ => crate::find::has_words(&folded, &self.folded).then_some(Likeness::Contains),
        }
    }
}

/// The hits of the best rank.
fn best<R: Ord + Copy>(ranked: Vec<(R, Hit)>) -> Vec<Hit> {
    let top = ranked.iter().map(|&(rank, _)| rank).min();
    ranked.into_iter().filter(|&(rank, _)| Some(rank) == top).map(|(_, hit)| hit).collect()
}

impl View<'_> {
    pub fn by_number(&mut self, number: ControlNumber) -> Found {
        let mut bound = self.binding.iter().enumerate().filter_map(|(index, bound)| Some((index, (*bound)?)));
        match bound.find(|&(_, (own, _))| own == number) {
            Some((index, (_, Standing::Same))) => Found::One(Hit::Control(index)),
            Some((index, (_, Standing::Ticked))) if self.numbers.warn(number) => Found::One(Hit::Control(index)),
            Some(_) => Found::Changed,
            None => Found::Nothing,
        }
    }

    /// Whether `name` could mean this control.
    pub fn answers_to(&self, index: usize, name: &str) -> bool {
        self.rank(index, &Wanted::new(name)).is_some()
    }

    fn rank(&self, index: usize, wanted: &Wanted) -> Option<(Likeness, bool)> {
        let control = self.snapshot.controls.get(index)?;
        let likeness = [&control.name, &control.text].into_iter().filter_map(|text| wanted.likeness(text)).min()?;
        Some((likeness, control.hidden || self.is_covered(control.lines.start)))
    }

    fn is_covered(&self, line: usize) -> bool {
        self.snapshot.lines.get(line).is_some_and(|line| line.layer == Layer::Covered)
    }

    /// The indices of the controls that the control `holder` holds, or of all.
    pub fn controls_in(&self, holder: Option<usize>) -> Range<usize> {
        let controls = &self.snapshot.controls;
        match holder.and_then(|holder| Some((holder, controls.get(holder)?))) {
            Some((index, holder)) => {
                index + 1..controls.partition_point(|control| control.lines.start < holder.lines.end)
            }
            None => 0..controls.len(),
        }
    }

    /// A role that fits none of the controls with that name is ignored, as models often guess it.
    pub fn by_name(&self, role: Option<&str>, name: &str, among: Range<usize>) -> Found {
        let wanted = Wanted::new(name);
        let ranked = among.filter_map(|index| {
            let is_other_role =
                role.is_some_and(|role| self.snapshot.controls.get(index).is_some_and(|control| control.role != role));
            let (likeness, is_out_of_reach) = self.rank(index, &wanted)?;
            Some(((likeness == Likeness::Contains, is_out_of_reach, is_other_role, likeness), Hit::Control(index)))
        });
        best(ranked.collect()).into()
    }

    /// A control, or else any element, with this text. The capture must have marked the elements that hold text.
    pub fn by_text(&self, text: &str) -> Found {
        let (snapshot, wanted) = (self.snapshot, Wanted::new(text));
        let likenesses: Vec<_> = snapshot.marked.iter().map(|marked| wanted.likeness(&marked.text)).collect();
        let mut is_innermost = vec![true; likenesses.len()];
        for (marked, _) in snapshot.marked.iter().zip(&likenesses).filter(|(_, likeness)| likeness.is_some()) {
            if let Some(parent) = marked.parent.and_then(|parent| is_innermost.get_mut(parent)) {
                *parent = false;
            }
        }
        let says_it =
            |at: usize| is_innermost.get(at) == Some(&true) && likenesses.get(at).is_some_and(Option::is_some);
        let controls = snapshot.controls.iter().enumerate().filter_map(|(index, control)| {
            let (likeness, is_out_of_reach) = self.rank(index, &wanted)?;
            let likeness = wanted.likeness(&control.caption).map_or(likeness, |own| own.min(likeness));
            // The words that we named a checkbox after may do something else, as a row's title opens its row.
            let is_borrowed = control.guessed && role::is_toggle(control.role) && !control.within.is_some_and(says_it);
            let kind = if is_borrowed { Bearer::Neighbour } else { Bearer::Control };
            Some(((likeness == Likeness::Contains, is_out_of_reach, kind, likeness), Hit::Control(index)))
        });
        let texts = snapshot.marked.iter().zip(&likenesses).zip(&is_innermost).enumerate();
        let texts = texts.filter_map(|(index, ((marked, likeness), is_innermost))| {
            let likeness = likeness.filter(|_| *is_innermost)?;
            let is_covered = self.is_covered(self.lines_of(marked).start);
            Some(((likeness == Likeness::Contains, is_covered, Bearer::Words, likeness), Hit::Marked(index)))
        });
        let hits = best(controls.chain(texts).collect());
        if hits.is_empty() { self.by_line(&wanted) } else { hits.into() }
    }

    /// Those of `found` whose row or section has the words `near`.
    pub fn narrow(&self, found: Found, near: Option<&str>) -> Found {
        let Some(wanted) = near.map(Wanted::new) else { return found };
        let mut hits = match found {
            Found::One(hit) => vec![hit],
            Found::Several(hits) => hits,
            other => return other,
        };
        hits.retain(|&hit| self.identify(hit).is_some_and(|(.., record)| wanted.likeness(&record.context).is_some()));
        hits.into()
    }

    /// For a text that is spread over elements of which none holds it all.
    fn by_line(&self, wanted: &Wanted) -> Found {
        let snapshot = self.snapshot;
        let lines = snapshot.uncovered().filter(|(_, line)| wanted.likeness(&snapshot.plain(line)).is_some());
        let first_part = |(line, _)| {
            let is_part = |marked: &Marked| {
                self.lines_of(marked).start == line && wanted.folded.contains(&Wanted::fold(&marked.text))
            };
            snapshot.marked.iter().position(is_part).map(Hit::Marked)
        };
        lines.take(20).filter_map(first_part).collect::<Vec<_>>().into()
    }

    fn lines_of(&self, marked: &Marked) -> Range<usize> {
        self.snapshot.blocks.get(marked.block).map(|block| block.lines.clone()).unwrap_or_default()
    }

    /// The secret fields that are filled, and whatever shows a text that `is_secret`, as their documents and elements.
    /// The capture must have marked the elements that hold text.
    pub fn secret_places(&self, is_secret: impl Fn(&str) -> bool) -> Vec<(usize, NodeId)> {
        let snapshot = self.snapshot;
        let is_secret = |text: &str| text.contains(protocol::capture::MASK) || is_secret(text);
        let controls = snapshot.controls.iter().filter(|it| it.state.contains(" filled") || is_secret(&it.value));
        let mut holds: Vec<_> = snapshot.marked.iter().map(|marked| is_secret(&marked.text)).collect();
        // An outer element's text has the inner one's, and covering it would cover the page.
        for marked in snapshot.marked.iter().filter(|marked| is_secret(&marked.text)) {
            let outer = marked.parent.and_then(|parent| Some((holds.get_mut(parent)?, snapshot.marked.get(parent)?)));
            outer.into_iter().for_each(|(holds, outer)| *holds &= is_secret(&outer.text.replace(&marked.text, "")));
        }
        let texts = snapshot.marked.iter().zip(holds).filter(|(_, holds)| *holds).map(|(it, _)| (it.document, it.node));
        controls.map(|control| (control.document, control.node)).chain(texts).collect()
    }

    /// The rendered elements that the capture marked.
    pub fn marked(&self) -> Vec<Hit> {
        let hits = self.snapshot.marked.iter().enumerate().map(|(index, marked)| {
            let itself = marked.control.filter(|&control| {
                self.snapshot.controls.get(control).is_some_and(|control| control.node == marked.node)
            });
            itself.map_or(Hit::Marked(index), Hit::Control)
        });
        hits.collect()
    }

    /// The index of a hit's document, its element, and what it means.
    pub fn identify(&self, hit: Hit) -> Option<(usize, NodeId, TargetRecord)> {
        let snapshot = self.snapshot;
        let (document, node, control, marked) = match hit {
            Hit::Control(index) => {
                snapshot.controls.get(index).map(|own| (own.document, own.node, Some(index), None))?
            }
            Hit::Marked(index) => {
                snapshot.marked.get(index).map(|own| (own.document, own.node, own.control, Some(own)))?
            }
        };
        let (role, name, line) = match (control.and_then(|index| snapshot.controls.get(index)), marked) {
            (Some(control), _) => (control.role, control.name.as_str(), control.lines.start),
            (None, Some(marked)) => (
                if marked.role.is_empty() { marked.tag.as_str() } else { marked.role },
                marked.text.as_str(),
                self.lines_of(marked).start,
            ),
            (None, None) => return None,
        };
        let record = TargetRecord {
            number: control.and_then(|index| self.known_number(index)),
            role: role.to_owned(),
            name: text::shorten(name, if control.is_some() { 200 } else { 80 }).into_owned(),
            context: snapshot.context(line, name),
            frame_path: snapshot.documents.get(document)?.path.clone(),
            needs_context: false,
        };
        Some((document, node, record))
    }

    pub(crate) fn draft_of(&self, hit: Hit) -> Draft {
        let marked = match hit {
            Hit::Control(index) => return Draft::in_context(self.snapshot, index),
            Hit::Marked(index) => self.snapshot.marked.get(index),
        };
        let Some(marked) = marked else { return Draft::default() };
        if let Some(control) = marked.control {
            return Draft::in_context(self.snapshot, control);
        }
        let mut line = format!("<{}> {}", text::neutralise(&marked.tag), text::quote(&text::shorten(&marked.text, 80)));
        let context = self.snapshot.context(self.lines_of(marked).start, &marked.text);
        if !context.is_empty() {
            line.extend([" in ", &text::quote(&text::shorten(&context, 60))]);
        }
        Draft::from(line)
    }

    /// Lists the first candidates under `heading`.
    pub fn candidates(&mut self, heading: &str, hits: &[Hit]) -> String {
        const MAX_LISTED: usize = 12;
        let mut drafts: Vec<_> = hits.iter().take(MAX_LISTED).map(|&hit| self.draft_of(hit)).collect();
        loop {
            let rest = (drafts.len() < hits.len()).then(|| Draft::from("Use find for the others.".to_owned()));
            let pages = self.pages(heading, drafts.iter().cloned().chain(rest));
            if pages.count() == 1 || drafts.pop().is_none() {
                return self.write_first(&pages);
            }
        }
    }
}
