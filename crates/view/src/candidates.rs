//! What a call is offered when it fits several elements or none, each with a number that the next call can use.

use crate::draft::Draft;
use crate::lookup::{Found, Hit};
use crate::numbers::NumberedText;
use crate::snapshot::{Layer, MarkedElement};
use crate::text::{self, Fnv1a};
use crate::view::View;
use protocol::capture::Mark;
use protocol::ids::ControlNumber;
use std::collections::HashSet;

const MAX_LISTED: usize = 12;
/// Among more equal texts than this, a number stays with its element and does not survive a re-render.
const MAX_COMPARED: usize = 500;
const MAX_CLOSEST: usize = 3;
/// Of a hundred. Less alike names are no help.
const MIN_LIKENESS: usize = 40;

/// The pairs of neighbouring characters in the start of a name.
fn pairs(name: &str) -> HashSet<(char, char)> {
    let padded: Vec<_> = format!(" {} ", text::normalise(&text::shorten(name, 60))).chars().collect();
    padded.iter().copied().zip(padded.iter().copied().skip(1)).collect()
}

impl View<'_> {
    pub(crate) fn hit_draft(&self, hit: Hit) -> Draft {
        let marked = match hit {
            Hit::Control(index) => return Draft::in_context(self.snapshot, index),
            Hit::Marked(index) => self.snapshot.marked.get(index),
        };
        match marked {
            Some(&MarkedElement { control: Some(control), .. }) => Draft::in_context(self.snapshot, control),
            Some(marked) => {
                Draft::from(format!("<{}> {}", text::escape_syntax(&marked.tag), self.text_in_context(marked)))
            }
            None => Draft::default(),
        }
    }

    fn text_in_context(&self, marked: &MarkedElement) -> String {
        let mut line = text::quote(&text::shorten(&marked.text, 80));
        let context = self.snapshot.context(self.lines_of(marked).start, &marked.text);
        if !context.is_empty() {
            line.extend([" in ", &text::quote(&text::shorten(&context, 60))]);
        }
        line
    }

    /// Lists the first candidates under `heading`. `mark` is what the capture marked, and lets texts have numbers.
    pub fn list_candidates(&mut self, heading: &str, hits: &[Hit], mark: Option<&Mark>) -> String {
        let snapshot = self.snapshot;
        let mut draft = |&hit: &Hit| {
            let text = if let Hit::Marked(index) = hit { snapshot.marked.get(index) } else { None };
            let text = text.filter(|marked| marked.control.is_none()).zip(mark);
            match text.and_then(|(marked, mark)| Some((marked, self.number_text(hit, mark)?))) {
                Some((marked, number)) => Draft::from(format!("[{number}] text {}", self.text_in_context(marked))),
                None => self.hit_draft(hit),
            }
        };
        let mut drafts: Vec<_> = hits.iter().take(MAX_LISTED).map(&mut draft).collect();
        let how =
            if mark.is_some() { "For the others, give words of the row as near." } else { "Use find for the others." };
        loop {
            let rest = (drafts.len() < hits.len()).then(|| Draft::from(how.to_owned()));
            let pages = self.pages(heading, drafts.iter().cloned().chain(rest));
            if pages.count() == 1 || drafts.pop().is_none() {
                return self.render_first_page(&pages).to_string();
            }
        }
    }

    /// The few controls whose names are most like `name`, as a sentence with a space before it. Empty if none is.
    pub fn closest(&mut self, name: &str) -> String {
        let (snapshot, wanted) = (self.snapshot, pairs(name));
        let in_reach =
            snapshot.lines.iter().filter(|line| line.layer != Layer::Covered).flat_map(|it| it.controls.clone());
        let mut names = HashSet::new();
        let mut alike: Vec<_> = in_reach
            .filter_map(|index| {
                let control = snapshot.controls.get(index).filter(|it| !it.hidden && names.insert(&it.name))?;
                let own = pairs(&control.name);
                let likeness = 200 * own.intersection(&wanted).count() / (own.len() + wanted.len());
                (likeness >= MIN_LIKENESS).then_some((std::cmp::Reverse(likeness), index))
            })
            .collect();
        alike.sort_unstable();
        let mut listed = Vec::new();
        for &(_, index) in alike.iter().take(MAX_CLOSEST) {
            let Some(control) = snapshot.controls.get(index) else { continue };
            let has_twins = snapshot.fingerprints.get(index).is_some_and(|it| it.has_duplicates);
            let (name, others) =
                (text::quote(&text::shorten(&control.name, 60)), if has_twins { " (one of several)" } else { "" });
            listed.push(format!("[{}] {} {name}{others}", self.number(index), control.role));
        }
        if listed.is_empty() { String::new() } else { format!(" Closest: {}.", listed.join(", ")) }
    }

    /// The indices of the marked elements that have the text with this hash.
    fn texts_like(&self, wanted: u64) -> Vec<usize> {
        let all = self.snapshot.marked.iter().enumerate();
        all.filter(|(_, marked)| Fnv1a::new().text(&marked.text).0 == wanted).map(|(index, _)| index).collect()
    }

    /// Hash of a marked element's document and context.
    fn place_of(&self, index: usize) -> Option<u64> {
        let (snapshot, marked) = (self.snapshot, self.snapshot.marked.get(index)?);
        let context = snapshot.context(self.lines_of(marked).start, &marked.text);
        Some(Fnv1a::new().text(&snapshot.documents.get(marked.document)?.id.0).text(&context).0)
    }

    /// Of the elements `alike`, the only one in this place.
    fn only_one_in(&self, alike: &[usize], place: u64) -> Option<usize> {
        let mut found = alike.iter().filter(|&&it| alike.len() <= MAX_COMPARED && self.place_of(it) == Some(place));
        found.next().copied().filter(|_| found.next().is_none())
    }

    /// Gives a number to an element that is no control.
    pub fn number_text(&mut self, hit: Hit, mark: &Mark) -> Option<ControlNumber> {
        let Hit::Marked(index) = hit else { return None };
        let (marked, place) = (self.snapshot.marked.get(index)?, self.place_of(index)?);
        let text = Fnv1a::new().text(&marked.text).0;
        let is_unique = self.only_one_in(&self.texts_like(text), place).is_some();
        Some(self.numbers.number_text(NumberedText { mark: mark.clone(), node: marked.node, text, place, is_unique }))
    }

    /// The element with a number from [`Self::number_text`], as long as it and its row say the same.
    pub fn text_by_number(&self, number: ControlNumber) -> Found {
        let Some(then) = self.numbers.text(number) else { return Found::Nothing };
        let alike = self.texts_like(then.text);
        let is_it = |&index: &usize| {
            self.snapshot.marked.get(index).is_some_and(|it| it.node == then.node)
                && self.place_of(index) == Some(then.place)
        };
        let redrawn = || self.only_one_in(&alike, then.place).filter(|_| then.is_unique);
        alike.iter().copied().find(is_it).or_else(redrawn).map_or(Found::Nothing, |it| Found::One(Hit::Marked(it)))
    }
}
