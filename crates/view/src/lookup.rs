//! Finds the control or element that a tool call refers to: by number, by name, by its text, or by a mark in the
//! capture.

use crate::near::Near;
use crate::numbers::MatchState;
use crate::snapshot::{CELL, CONTROL, Layer, MarkedElement};
use crate::view::View;
use crate::{counts, role, text};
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

impl Found {
    pub fn hits(&self) -> &[Hit] {
        match self {
            Self::One(hit) => std::slice::from_ref(hit),
            Self::Several(hits) => hits,
            Self::Changed | Self::Nothing => &[],
        }
    }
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

/// Which of a control's texts matches, and whether all of it does. The best comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Name,
    /// A placeholder, a tooltip or the text before a field.
    OtherName,
    PartOfName,
    PartOfOtherName,
    Value,
}

/// The best is the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    tier: Tier,
    /// Hidden, behind a modal, or only a wrapper of the control that takes the click.
    is_out_of_reach: bool,
    source: MatchSource,
    quality: MatchQuality,
}

/// The kind of control that a name most likely means.
#[derive(Clone, Copy, Default)]
pub struct Wanted<'a> {
    pub role: Option<&'a str>,
    /// The call enters a value.
    pub is_field: bool,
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

    /// Whether `name` matches the name or text of the control at `index`. Its count may have changed.
    pub fn matches_name(&self, index: usize, name: &str) -> bool {
        let Some(control) = self.snapshot.controls.get(index) else { return false };
        let name = counts::without_count(self.snapshot, control, name);
        self.rank(index, &Query::new(name), false).is_some_and(|rank| rank.tier != Tier::Value)
    }

    /// How well a control matches. With `is_meant`, it is of the kind that was asked for, and its row's words count as
    /// its name.
    fn rank(&self, index: usize, query: &Query, is_meant: bool) -> Option<Rank> {
        let control = self.snapshot.controls.get(index)?;
        let naming = &control.naming;
        let (name, other) = ([Tier::Name, Tier::PartOfName], [Tier::OtherName, Tier::PartOfOtherName]);
        let sources = [
            (control.identifying_name(), name),
            (&control.text, name),
            (
                if naming.is_from_row { &control.name } else { "" },
                if is_meant { name } else { [Tier::PartOfOtherName; 2] },
            ),
            (&naming.placeholder, other),
            (&naming.tooltip, other),
            (&control.value, [Tier::Value; 2]),
        ];
        let matches = sources.into_iter().filter_map(|(text, [whole, part])| {
            query
                .match_quality(text)
                .map(|quality| (if quality == MatchQuality::Contains { part } else { whole }, quality))
        });
        let (tier, quality) = matches.min()?;
        let is_out_of_reach = control.hidden || control.is_minor || self.is_covered(control.lines.start);
        Some(Rank { tier, is_out_of_reach, source: MatchSource::Control, quality })
    }

    pub(crate) fn is_covered(&self, line: usize) -> bool {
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

    /// Finds a control by name. The role is only a preference, because models often guess it wrong.
    pub fn by_name(&self, wanted: Wanted, name: &str, among: Range<usize>) -> Found {
        let query = Query::new(name);
        let ranked = among.filter_map(|index| {
            let control = self.snapshot.controls.get(index)?;
            let has_role = wanted.role == Some(control.role);
            let is_field = wanted.is_field && (control.is_field || control.state.contains(" pressed"));
            let rank = match self.rank(index, &query, has_role || is_field) {
                Some(rank) => rank,
                None if wanted.is_field => self.rank_by_text_before(index, &query)?,
                None => return None,
            };
            let is_preferred = wanted.is_field && (has_role || is_field) && rank.tier != Tier::Value;
            let key = (
                !is_preferred,
                rank.tier,
                rank.is_out_of_reach,
                !has_role,
                wanted.is_field && control.flags.readonly,
                rank.quality,
            );
            Some((key, Hit::Control(index)))
        });
        best(ranked.collect()).into()
    }

    /// A dropdown is often named after its value, and its label is only the text before it.
    fn rank_by_text_before(&self, index: usize, query: &Query) -> Option<Rank> {
        let snapshot = self.snapshot;
        let control =
            snapshot.controls.get(index).filter(|it| it.is_field || matches!(it.role, "clickable" | "button"))?;
        let line = snapshot.line_of(control)?;
        let before = line.text.split(CONTROL).take(8).nth(index - line.controls.start)?;
        let above = || snapshot.lines.get(control.lines.start.checked_sub(1)?).filter(|it| it.controls.is_empty());
        let label = match before.rsplit([CELL, '|']).find(|text| !text::is_blank(text)) {
            None if index == line.controls.start => &above()?.text,
            label => label?,
        };
        let quality = query.match_quality(label).filter(|&quality| quality != MatchQuality::Contains)?;
        let is_out_of_reach = control.hidden || self.is_covered(control.lines.start);
        Some(Rank { tier: Tier::OtherName, is_out_of_reach, source: MatchSource::Neighbour, quality })
    }

    /// A control, or else any element, with this text. The capture must have marked the elements that hold text.
    /// `near` is words of the row, card or section that is meant.
    pub fn by_text(&self, text: &str, near: Option<&str>) -> Found {
        let query = Query::new(text);
        let mut ranked = self.rank_all(&query);
        if ranked.is_empty() {
            return self.filter_near(self.by_line(&query), near);
        }
        let Some(near) = near.map(|near| Near::new(self.snapshot, near)) else { return best(ranked).into() };
        // The row that is meant may have a worse match than other rows have.
        ranked.sort_unstable();
        let hits = ranked.chunk_by(|a, b| a.0 == b.0).map(|equals| equals.iter().map(|it| it.1).collect::<Vec<_>>());
        hits.map(|hits| self.hits_near(&hits, &near)).find(|hits| !hits.is_empty()).unwrap_or_default().into()
    }

    fn rank_all(&self, query: &Query) -> Vec<(Rank, Hit)> {
        let snapshot = self.snapshot;
        let qualities: Vec<_> = snapshot.marked.iter().map(|marked| query.match_quality(&marked.text)).collect();
        let mut is_innermost = vec![true; qualities.len()];
        for (marked, _) in snapshot.marked.iter().zip(&qualities).filter(|(_, match_quality)| match_quality.is_some()) {
            if let Some(parent) = marked.parent.and_then(|parent| is_innermost.get_mut(parent)) {
                *parent = false;
            }
        }
        let says_it = |at: usize| is_innermost.get(at) == Some(&true) && qualities.get(at).is_some_and(Option::is_some);
        let controls = snapshot.controls.iter().enumerate().filter_map(|(index, control)| {
            let mut rank = self.rank(index, query, false)?;
            if let Some(quality) = query.match_quality(&control.caption).filter(|&it| it != MatchQuality::Contains) {
                (rank.tier, rank.quality) = (Tier::Name, quality.min(rank.quality));
            }
            // Clicking the text next to an unlabelled checkbox may do something else, such as opening the row.
            let is_borrowed =
                control.name_is_guessed && role::is_toggle(control.role) && !control.within.is_some_and(says_it);
            let source = if is_borrowed { MatchSource::Neighbour } else { MatchSource::Control };
            Some((Rank { source, ..rank }, Hit::Control(index)))
        });
        let texts = snapshot.marked.iter().zip(&qualities).zip(&is_innermost).enumerate();
        let texts = texts.filter_map(|(index, ((marked, match_quality), is_innermost))| {
            let quality = match_quality.filter(|_| *is_innermost)?;
            let tier = if quality == MatchQuality::Contains { Tier::PartOfName } else { Tier::Name };
            let is_out_of_reach = self.is_covered(self.lines_of(marked).start);
            Some((Rank { tier, is_out_of_reach, source: MatchSource::Text, quality }, Hit::Marked(index)))
        });
        controls.chain(texts).collect()
    }

    /// Keeps the hits whose row, card or section has the words `near`.
    pub fn filter_near(&self, found: Found, near: Option<&str>) -> Found {
        match near {
            Some(near) => self.hits_near(found.hits(), &Near::new(self.snapshot, near)).into(),
            None => found,
        }
    }

    fn hits_near(&self, hits: &[Hit], near: &Near) -> Vec<Hit> {
        let lines = near.choose(self.snapshot, hits.iter().map(|&hit| self.hit_line(hit)).collect());
        hits.iter().copied().filter(|&hit| lines.contains(&self.hit_line(hit))).collect()
    }

    pub(crate) fn hit_line(&self, hit: Hit) -> usize {
        match hit {
            Hit::Control(index) => self.snapshot.controls.get(index).map_or(0, |control| control.lines.start),
            Hit::Marked(index) => self.snapshot.marked.get(index).map_or(0, |marked| self.lines_of(marked).start),
        }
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

    pub(crate) fn lines_of(&self, marked: &MarkedElement) -> Range<usize> {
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
            (Some(control), _) => (control.role, control.identifying_name(), control.lines.start),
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
            details: Default::default(),
        };
        Some((document, node, record))
    }
}
