//! Chooses among equal matches by `near`: words from the row, card or section that is meant.

use crate::snapshot::{Block, CELL, Layer, Line, NOTE_END, NOTE_START, Snapshot};
use crate::surroundings::{MAX_ROW_LINES, is_item};
use crate::{find, text};
use std::collections::BTreeSet;
use std::ops::Range;

/// Words that stand on more lines than this tell nothing apart.
const MAX_ANCHORS: usize = 500;

/// How a line says the words, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mention {
    /// They are all of a cell, a link or the line.
    Whole,
    Part,
    /// Each of them is there, in any order.
    Scattered,
}

fn tokens(text: &str) -> Vec<&str> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|token| !token.is_empty()).collect()
}

/// Joins words without the spaces and signs between them, except where that would join two numbers.
fn push_token(out: &mut String, token: &str) {
    let is_digit = |it: char| it.is_ascii_digit();
    out.extend((out.ends_with(is_digit) && token.starts_with(is_digit)).then_some(' '));
    out.push_str(token);
}

fn squeezed(text: &str) -> String {
    let mut out = String::new();
    tokens(text).into_iter().for_each(|token| push_token(&mut out, token));
    out
}

/// The lines that say the words of `near`, whatever their case, spacing and punctuation.
pub(crate) struct Near {
    words: String,
    anchors: Vec<(Mention, usize)>,
}

impl Near {
    pub fn new(snapshot: &Snapshot, near: &str) -> Self {
        let words = text::normalise(near).trim_matches(['"', '…', ' ']).to_owned();
        let wanted = squeezed(&words);
        let lines = snapshot.lines.iter().enumerate().filter(|(_, line)| line.layer != Layer::Covered);
        let mut anchors: Vec<_> = lines
            .filter_map(|(index, line)| Some((mention(&said_on(snapshot, line), &words, &wanted)?, index)))
            .collect();
        anchors.sort_unstable();
        anchors.truncate(MAX_ANCHORS);
        Self { words, anchors }
    }
}

/// A line's text and values, with `|` around each cell and control.
fn said_on(snapshot: &Snapshot, line: &Line) -> String {
    let expanded = snapshot.expand_controls(line, |out, it| out.extend(["|", it.shown_text(), "|", &it.value, "|"]));
    text::normalise(&expanded.replace([CELL, NOTE_START, NOTE_END], "|"))
}

fn mention(said: &str, words: &str, wanted: &str) -> Option<Mention> {
    let all = tokens(said);
    let starts_here = |at: usize| {
        let mut joined = String::new();
        let prefixes = all.iter().skip(at).map_while(|token| {
            push_token(&mut joined, token);
            wanted.starts_with(&joined).then_some(joined.len())
        });
        prefixes.last() == Some(wanted.len())
    };
    if (!words.is_empty() && find::has_words(said, words)) || (0..all.len()).any(starts_here) {
        return Some(if said.split('|').any(|part| squeezed(part) == wanted) { Mention::Whole } else { Mention::Part });
    }
    (!wanted.is_empty() && tokens(words).iter().all(|word| all.contains(word))).then_some(Mention::Scattered)
}

/// The lines that have a hit, in order.
struct HitLines<'a> {
    snapshot: &'a Snapshot,
    lines: Vec<usize>,
}

impl HitLines<'_> {
    fn within(&self, range: &Range<usize>) -> &[usize] {
        let at = |line| self.lines.partition_point(|&hit| hit < line);
        self.lines.get(at(range.start)..at(range.end)).unwrap_or_default()
    }

    /// The hits that the text on the line `anchor` is about, if it has none itself.
    fn belonging_to(&self, anchor: usize) -> Vec<usize> {
        let under = self.under_heading(anchor);
        if !under.is_empty() {
            return under.to_vec();
        }
        let mut part = anchor..anchor + 1;
        for block in self.snapshot.blocks_holding(anchor) {
            if !self.within(&block.lines).is_empty() {
                return self.in_block(anchor, &part, block);
            }
            // A row without the control must not get that of the next row.
            if is_item(block.role) {
                break;
            }
            part = block.lines.clone();
        }
        Vec::new()
    }

    fn under_heading(&self, anchor: usize) -> &[usize] {
        let snapshot = self.snapshot;
        let Some(level) = snapshot.lines.get(anchor).and_then(Line::heading_level) else { return &[] };
        let end = snapshot.heading_end(anchor);
        let next = snapshot.lines_in(anchor + 1..end).find(|(_, it)| it.heading_level().is_some_and(|it| it <= level));
        self.within(&(anchor..next.map_or(end, |(next, _)| next)))
    }

    /// `block` is the smallest with both the anchor and a hit, and `part` is its child that has the anchor.
    fn in_block(&self, anchor: usize, part: &Range<usize>, block: &Block) -> Vec<usize> {
        let (snapshot, hits) = (self.snapshot, self.within(&block.lines));
        let line = |index: usize| snapshot.lines.get(index);
        let heading_of = |index: usize| {
            let heading = line(index).and_then(|it| it.heading_level().map_or(it.heading, |_| Some(index)));
            heading
                .filter(|heading| block.lines.contains(heading))
                .and_then(|it| Some((it, line(it)?.heading_level()?)))
        };
        let is_in_other_section = |hit: usize| {
            heading_of(anchor).zip(heading_of(hit)).is_some_and(|(own, other)| own.0 != other.0 && other.1 <= own.1)
        };
        let part_with = |hit: usize| {
            let inner = snapshot.blocks_holding(hit).take_while(|it| !it.lines.contains(&anchor));
            inner.last().map_or(hit..hit + 1, |it| it.lines.clone())
        };
        // A bare control has no text of its own around it, so that it belongs to some other text of the block.
        let is_bare = |hit: usize| {
            snapshot.lines_in(part_with(hit)).all(|(index, line)| match index == hit {
                true => line.controls.is_empty() || !line.text.contains(char::is_alphanumeric),
                false => !snapshot.has_own_text(line),
            })
        };
        let is_small = block.lines.len() <= MAX_ROW_LINES;
        let is_title = part.start == block.lines.start;
        let (Some(&first), true) = (hits.first(), is_small || is_title) else { return Vec::new() };
        let found = if is_bare(first) && hits.len() > 1 && first > block.lines.start {
            hits.iter().find(|&&hit| hit > anchor).into_iter().copied().collect()
        } else if is_bare(first) {
            hits.iter().rfind(|&&hit| hit < anchor || hits.len() == 1).into_iter().copied().collect()
        } else {
            let card = snapshot.listed_card_around(anchor).or_else(|| snapshot.titled_card_around(anchor));
            let is_one_card = hits.len() == 1 && (self.lines.len() > 1 || card.is_some_and(|it| it.contains(&first)));
            let kind = |lines: &Range<usize>| line(lines.start).map(|it| it.kind);
            let controls = snapshot.controls.get(snapshot.controls_on_lines(part)).unwrap_or_default();
            // Parts that begin alike may be two rows, of which the anchor's lacks the control.
            let are_rows = kind(part) == kind(&part_with(first))
                && (controls.iter().any(|it| !it.is_text())
                    || (!is_one_card && (hits.len() == self.lines.len() || part.len() > 1)));
            if !are_rows && (is_one_card || is_title) { hits.to_vec() } else { Vec::new() }
        };
        found.into_iter().filter(|&hit| !is_in_other_section(hit)).collect()
    }
}

impl Near {
    /// Of the lines that have a hit, those that the words are about.
    pub fn choose(&self, snapshot: &Snapshot, mut lines: Vec<usize>) -> BTreeSet<usize> {
        lines.sort_unstable();
        lines.dedup();
        let hit_lines = HitLines { snapshot, lines };
        for anchors in self.anchors.chunk_by(|a, b| a.0 == b.0) {
            let anchors = anchors.iter().map(|&(_, anchor)| anchor);
            let (own, apart): (Vec<_>, Vec<_>) = anchors.partition(|it| hit_lines.lines.binary_search(it).is_ok());
            let lines = own.into_iter().chain(apart.into_iter().flat_map(|anchor| hit_lines.belonging_to(anchor)));
            let found: BTreeSet<_> = lines.collect();
            if !found.is_empty() {
                return found;
            }
        }
        // The words may run over several lines of a card, as they do in a list of candidates.
        let wanted = tokens(&self.words);
        let is_said = |line: &&usize| {
            let card = snapshot.listed_card_around(**line).unwrap_or_else(|| snapshot.row_around(**line));
            let said = snapshot.lines_in(card).map(|(_, line)| said_on(snapshot, line)).collect::<Vec<_>>().join("|");
            let all = tokens(&said);
            wanted.iter().all(|word| all.contains(word))
        };
        let is_spread = self.anchors.is_empty() && wanted.len() > 1;
        hit_lines.lines.iter().take(MAX_ANCHORS).filter(|line| is_spread && is_said(line)).copied().collect()
    }
}
