//! Finds the control or element that a tool call refers to: by number, by name, by its text, or by a mark in the
//! capture.

use crate::draft::Draft;
use crate::numbers::MatchState;
use crate::snapshot::{Layer, MarkedElement};
use crate::view::View;
use crate::{role, text};
use protocol::ids::{ControlNumber, NodeId};
use protocol::target::TargetRecord;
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
    /// The numbered element still exists, but has changed since it was shown.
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

/// How well a text matches the query, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MatchQuality {
    Exact,
    Normalised,
    Contains,
}

/// Where the matching text was found, most likely target first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MatchSource {
    Control,
    Text,
    /// A checkbox or radio button that was only named after the matching text next to it.
    Neighbour,
}

struct Query<'a> {
    exact: &'a str,
    normalised: String,
}

impl<'a> Query<'a> {
    fn new(exact: &'a str) -> Self {
        Self { exact: exact.trim(), normalised: Self::normalise(exact) }
    }

    /// Also drops what may end a label or a shortened name: colons, asterisks and an ellipsis.
    fn normalise(text: &str) -> String {
        let normalised = text::normalise(text);
        let trimmed = normalised.trim_end_matches([':', '*', ' ', '…', '.']);
        if trimmed.is_empty() { normalised } else { trimmed.to_owned() }
    }

    fn match_quality(&self, text: &str) -> Option<MatchQuality> {
        if text.is_empty() || self.normalised.is_empty() {
            return None;
        }
        let normalised = Self::normalise(text);
        match text {
            _ if text == self.exact => Some(MatchQuality::Exact),
            _ if normalised == self.normalised => Some(MatchQuality::Normalised),
            // Whole words only: "Row 1" is not "Row 12", nor "Subscribe" "Unsubscribe".
            _ => crate::find::has_words(&normalised, &self.normalised).then_some(MatchQuality::Contains),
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
            Some((index, (_, MatchState::Same))) => Found::One(Hit::Control(index)),
            Some((index, (_, MatchState::MinorChange))) if self.numbers.record_refusal(number) => {
                Found::One(Hit::Control(index))
            }
            Some(_) => Found::Changed,
            None => Found::Nothing,
        }
    }

    /// Whether `name` matches the name or text of the control at `index`.
    pub fn matches_name(&self, index: usize, name: &str) -> bool {
        self.rank(index, &Query::new(name)).is_some()
    }

    /// How well a control matches, and whether it is hidden or behind a modal.
    fn rank(&self, index: usize, query: &Query) -> Option<(MatchQuality, bool)> {
        let control = self.snapshot.controls.get(index)?;
        let match_quality =
            [&control.name, &control.text].into_iter().filter_map(|text| query.match_quality(text)).min()?;
        Some((match_quality, control.hidden || self.is_covered(control.lines.start)))
    }

    fn is_covered(&self, line: usize) -> bool {
        self.snapshot.lines.get(line).is_some_and(|line| line.layer == Layer::Covered)
    }

    /// The indices of the controls inside the control `holder`, or of all controls.
    pub fn controls_in(&self, holder: Option<usize>) -> Range<usize> {
        let controls = &self.snapshot.controls;
        match holder.and_then(|holder| Some((holder, controls.get(holder)?))) {
            Some((index, holder)) => {
                index + 1..controls.partition_point(|control| control.lines.start < holder.lines.end)
            }
            None => 0..controls.len(),
        }
    }

    /// Finds a control by name. `role` is only a preference, because models often guess it wrong.
    pub fn by_name(&self, role: Option<&str>, name: &str, among: Range<usize>) -> Found {
        let query = Query::new(name);
        let ranked = among.filter_map(|index| {
            let is_other_role =
                role.is_some_and(|role| self.snapshot.controls.get(index).is_some_and(|control| control.role != role));
            let (match_quality, is_out_of_reach) = self.rank(index, &query)?;
            Some((
                (match_quality == MatchQuality::Contains, is_out_of_reach, is_other_role, match_quality),
                Hit::Control(index),
            ))
        });
        best(ranked.collect()).into()
    }

    /// A control, or else any element, with this text. The capture must have marked the elements that hold text.
    pub fn by_text(&self, text: &str) -> Found {
        let (snapshot, query) = (self.snapshot, Query::new(text));
        let qualities: Vec<_> = snapshot.marked.iter().map(|marked| query.match_quality(&marked.text)).collect();
        let mut is_innermost = vec![true; qualities.len()];
        for (marked, _) in snapshot.marked.iter().zip(&qualities).filter(|(_, match_quality)| match_quality.is_some()) {
            if let Some(parent) = marked.parent.and_then(|parent| is_innermost.get_mut(parent)) {
                *parent = false;
            }
        }
        let says_it = |at: usize| is_innermost.get(at) == Some(&true) && qualities.get(at).is_some_and(Option::is_some);
        let controls = snapshot.controls.iter().enumerate().filter_map(|(index, control)| {
            let (match_quality, is_out_of_reach) = self.rank(index, &query)?;
            let match_quality =
                query.match_quality(&control.caption).map_or(match_quality, |own| own.min(match_quality));
            // Clicking the text next to an unlabelled checkbox may do something else, such as opening the row.
            let is_borrowed =
                control.name_is_guessed && role::is_toggle(control.role) && !control.within.is_some_and(says_it);
            let kind = if is_borrowed { MatchSource::Neighbour } else { MatchSource::Control };
            Some(((match_quality == MatchQuality::Contains, is_out_of_reach, kind, match_quality), Hit::Control(index)))
        });
        let texts = snapshot.marked.iter().zip(&qualities).zip(&is_innermost).enumerate();
        let texts = texts.filter_map(|(index, ((marked, match_quality), is_innermost))| {
            let match_quality = match_quality.filter(|_| *is_innermost)?;
            let is_covered = self.is_covered(self.lines_of(marked).start);
            Some((
                (match_quality == MatchQuality::Contains, is_covered, MatchSource::Text, match_quality),
                Hit::Marked(index),
            ))
        });
        let hits = best(controls.chain(texts).collect());
        if hits.is_empty() { self.by_line(&query) } else { hits.into() }
    }

    /// Keeps the hits whose row or section contains the words `near`.
    pub fn filter_near(&self, found: Found, near: Option<&str>) -> Found {
        let Some(query) = near.map(Query::new) else { return found };
        let mut hits = match found {
            Found::One(hit) => vec![hit],
            Found::Several(hits) => hits,
            other => return other,
        };
        hits.retain(|&hit| {
            self.identify(hit).is_some_and(|(.., record)| query.match_quality(&record.context).is_some())
        });
        hits.into()
    }

    /// Finds text that is spread over several elements, and returns the first of them on each line.
    fn by_line(&self, query: &Query) -> Found {
        let snapshot = self.snapshot;
        let lines = snapshot.uncovered().filter(|(_, line)| query.match_quality(&snapshot.plain_text(line)).is_some());
        let first_part = |(line, _)| {
            let is_part = |marked: &MarkedElement| {
                self.lines_of(marked).start == line && query.normalised.contains(&Query::normalise(&marked.text))
            };
            snapshot.marked.iter().position(is_part).map(Hit::Marked)
        };
        lines.take(20).filter_map(first_part).collect::<Vec<_>>().into()
    }

    fn lines_of(&self, marked: &MarkedElement) -> Range<usize> {
        self.snapshot.blocks.get(marked.block).map(|block| block.lines.clone()).unwrap_or_default()
    }

    /// The elements to mask in a screenshot, each with its document's index: filled password and card fields, and
    /// elements whose text `is_secret`. The capture must have marked the elements that hold text.
    pub fn secret_elements(&self, is_secret: impl Fn(&str) -> bool) -> Vec<(usize, NodeId)> {
        let snapshot = self.snapshot;
        let is_secret = |text: &str| text.contains(protocol::capture::MASK) || is_secret(text);
        let controls = snapshot.controls.iter().filter(|it| it.flags.filled || is_secret(&it.value));
        let mut holds: Vec<_> = snapshot.marked.iter().map(|marked| is_secret(&marked.text)).collect();
        // An ancestor's text includes its child's secret. Mask the ancestor only for a secret of its own, or the whole
        // page would be masked.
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

    /// A hit's document index, its element, and its description for the journal.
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
            is_secret: control.and_then(|index| snapshot.controls.get(index)).is_some_and(|it| it.flags.takes_secret),
        };
        Some((document, node, record))
    }

    pub(crate) fn hit_draft(&self, hit: Hit) -> Draft {
        let marked = match hit {
            Hit::Control(index) => return Draft::in_context(self.snapshot, index),
            Hit::Marked(index) => self.snapshot.marked.get(index),
        };
        let Some(marked) = marked else { return Draft::default() };
        if let Some(control) = marked.control {
            return Draft::in_context(self.snapshot, control);
        }
        let mut line =
            format!("<{}> {}", text::escape_syntax(&marked.tag), text::quote(&text::shorten(&marked.text, 80)));
        let context = self.snapshot.context(self.lines_of(marked).start, &marked.text);
        if !context.is_empty() {
            line.extend([" in ", &text::quote(&text::shorten(&context, 60))]);
        }
        Draft::from(line)
    }

    /// Lists the first candidates under `heading`.
    pub fn list_candidates(&mut self, heading: &str, hits: &[Hit]) -> String {
        const MAX_LISTED: usize = 12;
        let mut drafts: Vec<_> = hits.iter().take(MAX_LISTED).map(|&hit| self.hit_draft(hit)).collect();
        loop {
            let rest = (drafts.len() < hits.len()).then(|| Draft::from("Use find for the others.".to_owned()));
            let pages = self.pages(heading, drafts.iter().cloned().chain(rest));
            if pages.count() == 1 || drafts.pop().is_none() {
                return self.render_first_page(&pages).to_string();
            }
        }
    }
}
