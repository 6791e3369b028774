//! Finds the one passage that a model means, and the least that must change in it.

use similar::{Algorithm, DiffTag};
use std::collections::HashSet;
use std::ops::Range;

/// How many places are offered for a passage that occurs more than once, and for one that is missing.
const MAX_CANDIDATES: usize = 5;
const MAX_ALIKE: usize = 3;

/// Stands for each byte of a secret. No passage matches it.
pub(super) const BLANK: char = '\0';

/// Why there is not just one such passage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Miss {
    /// With the places that are most like it.
    Absent(Vec<Range<usize>>),
    /// How often it occurs, and the first places.
    Repeated(usize, Vec<Range<usize>>),
}

/// These bytes of the field's text are to become `text`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub bytes: Range<usize>,
    pub text: String,
}

/// `changes` are in order and apart.
pub fn apply(text: &str, changes: &[Change]) -> String {
    let (mut out, mut copied) = (String::new(), 0);
    for change in changes {
        out.extend([&text[copied..change.bytes.start], &change.text]);
        copied = change.bytes.end;
    }
    out + &text[copied..]
}

/// A text without the differences that a model cannot see or does not keep: in spacing, quotes, dashes and invisible
/// characters, and in the square brackets that the view turns round.
pub fn fold(text: &str) -> String {
    Folded::of(text).text
}

struct Folded {
    text: String,
    /// For each of its bytes, the bytes of the original that it stands for.
    sources: Vec<Range<usize>>,
}

impl Folded {
    fn of(original: &str) -> Self {
        let mut folded = Self { text: String::new(), sources: Vec::new() };
        for (at, character) in original.char_indices() {
            let source = at..at + character.len_utf8();
            let plain = match character {
                '‘' | '’' => '\'',
                '“' | '”' => '"',
                '‐'..='―' => '-',
                '[' | '［' => '(',
                ']' | '］' => ')',
                BLANK => BLANK,
                _ if character.is_whitespace() => ' ',
                _ if view::is_invisible(character) => continue,
                _ => character,
            };
            match folded.sources.last_mut() {
                Some(run) if plain == ' ' && folded.text.ends_with(' ') => run.end = source.end,
                _ => {
                    folded.text.push(plain);
                    folded.sources.resize(folded.text.len(), source);
                }
            }
        }
        folded
    }

    fn source_of(&self, bytes: Range<usize>) -> Range<usize> {
        let sources = self.sources.get(bytes).unwrap_or_default();
        sources.first().zip(sources.last()).map_or(0..0, |(first, last)| first.start..last.end)
    }
}

/// Where `wanted` begins in `text`. "aa" occurs twice in "aaa".
fn starts<'a>(text: &'a str, wanted: &'a str) -> impl Iterator<Item = usize> + 'a {
    let after = move |at: &usize| {
        let from = text.ceil_char_boundary(at + 1);
        text[from..].find(wanted).map(|next| from + next)
    };
    std::iter::successors(text.find(wanted).filter(|_| !wanted.is_empty()), after)
}

pub struct Passage<'a> {
    pub bytes: Range<usize>,
    text: &'a str,
    find: &'a str,
    /// For each piece of `find`, where it begins there and which bytes of the text it is.
    pieces: Vec<(usize, Range<usize>)>,
}

impl<'a> Passage<'a> {
    /// A passage that is there exactly beats those that are there only when folded.
    pub fn find(text: &'a str, find: &'a str) -> Result<Self, Miss> {
        if find.contains(BLANK) {
            return Err(Miss::Absent(Vec::new()));
        }
        if let [start] = starts(text, find).take(2).collect::<Vec<_>>()[..] {
            let pieces = find.char_indices().map(|(at, it)| (at, start + at..start + at + it.len_utf8()));
            return Ok(Self { bytes: start..start + find.len(), text, find, pieces: pieces.collect() });
        }
        let (all, wanted) = (Folded::of(text), Folded::of(find));
        let place = |start: usize| all.source_of(start..start + wanted.text.len());
        match starts(&all.text, &wanted.text).take(MAX_CANDIDATES).collect::<Vec<_>>()[..] {
            [] => Err(Miss::Absent(most_alike(&all, &wanted.text))),
            [start] => {
                let pieces = wanted.sources.iter().map(|own| own.start).zip(all.sources[start..].iter().cloned());
                let mut pieces: Vec<_> = pieces.collect();
                // White space at an end takes in no more line breaks than it has itself.
                let breaks = |spaces: &str| spaces.matches('\n').count();
                if let Some((_, first)) = pieces.first_mut().filter(|_| wanted.text.starts_with(' ')) {
                    let extra = text[first.clone()].rmatch_indices('\n').nth(breaks(&find[wanted.sources[0].clone()]));
                    first.start += extra.map_or(0, |(at, _)| at + 1);
                }
                if let Some((at, last)) = pieces.last_mut().filter(|_| wanted.text.ends_with(' ')) {
                    let extra = text[last.clone()].match_indices('\n').nth(breaks(&find[*at..]));
                    last.end = extra.map_or(last.end, |(at, _)| last.start + at);
                }
                let bytes =
                    pieces.first().zip(pieces.last()).map_or(0..0, |((_, first), (_, last))| first.start..last.end);
                Ok(Self { bytes, text, find, pieces })
            }
            ref first => {
                let count = all.text.matches(&wanted.text).count().max(first.len());
                Err(Miss::Repeated(count, first.iter().copied().map(place).collect()))
            }
        }
    }

    /// The bytes of the text that these bytes of `find` stand for.
    fn locate(&self, own: Range<usize>) -> Range<usize> {
        let [from, to] = [own.start, own.end].map(|offset| self.pieces.partition_point(|(at, _)| *at < offset));
        let end = to.checked_sub(1).and_then(|last| self.pieces.get(last)).map_or(self.bytes.start, |(_, it)| it.end);
        self.pieces.get(from).filter(|_| from < to).map_or(end, |(_, it)| it.start)..end
    }

    /// The bytes that `markdown` replaces, and the part of it that does. Lines that only repeat the passage before or
    /// after new ones are left out, as are the spaces at its ends, which Markdown drops.
    pub fn without_kept_lines<'m>(&self, markdown: &'m str) -> (Range<usize>, &'m str) {
        let (find, markdown) = (self.find.trim(), markdown.trim());
        let start = self.find.len() - self.find.trim_start().len();
        let bytes = self.locate(start..start + find.len());
        if let Some(rest) = markdown.strip_prefix(find).and_then(|rest| rest.strip_prefix('\n')) {
            return (bytes.end..bytes.end, rest);
        }
        match markdown.strip_suffix(find).and_then(|rest| rest.strip_suffix('\n')) {
            Some(rest) => (bytes.start..bytes.start, rest),
            None => (bytes, markdown),
        }
    }

    /// The changes that make it read as `replace`. Words that stay are left as they are, and so keep their formatting.
    /// `edges` are the offsets at which formatting changes, in order.
    pub fn changes(&self, replace: &str, edges: &[usize]) -> Vec<Change> {
        let mut changes: Vec<Change> = Vec::new();
        for (old, new) in differences_by_line(self.find, replace) {
            let (bytes, text) = (self.locate(old), &replace[new]);
            let next_edge = |from: usize| edges.get(edges.partition_point(|edge| *edge <= from));
            match changes.last_mut() {
                _ if bytes.is_empty() && text.is_empty() => {}
                // New lines go in by themselves, as a block editor begins a block wherever they are pasted.
                _ if bytes.is_empty() && text.starts_with('\n') => {
                    changes.push(Change { bytes, text: text.to_owned() })
                }
                Some(last) if last.bytes.is_empty() && last.text.ends_with('\n') => {
                    changes.push(Change { bytes, text: text.to_owned() })
                }
                // One edit is quicker than two, and is undone at once.
                Some(last) if next_edge(last.bytes.start).is_none_or(|edge| *edge >= bytes.end) => {
                    last.text.extend([&self.text[last.bytes.end..bytes.start], text]);
                    last.bytes.end = bytes.end;
                }
                _ => changes.push(Change { bytes, text: text.to_owned() }),
            }
        }
        changes
    }
}

/// Words, runs of white space and single signs. In scripts without spaces, each character is a word.
fn words(text: &str) -> Vec<&str> {
    let class = |it: char| match it {
        _ if it.is_whitespace() => Some(false),
        ..'\u{2e80}' if it.is_alphanumeric() => Some(true),
        _ => None,
    };
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let run = || rest.find(|next| class(next) != class(first)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(class(first).map_or(first.len_utf8(), |_| run()));
        words.push(word);
        rest = after;
    }
    words
}

/// As [`differences`], but lines that are added to a line come before or after all of it, unless that would keep less of
/// it. It then stays what it is, such as a heading.
fn differences_by_line(old: &str, new: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let whole = differences(old, new);
    let lost = |all: &[(Range<usize>, Range<usize>)]| all.iter().map(|(old, _)| old.len()).sum::<usize>();
    let (Some(first_end), Some(last_break)) = (new.find('\n'), new.rfind('\n')) else { return whole };
    let mut as_first = differences(old, &new[..first_end]);
    as_first.push((old.len()..old.len(), first_end..new.len()));
    let last_start = last_break + 1;
    let shifted = |(old, new): (_, Range<usize>)| (old, new.start + last_start..new.end + last_start);
    let as_last =
        std::iter::once((0..0, 0..last_start)).chain(differences(old, &new[last_start..]).into_iter().map(shifted));
    let by_line = std::cmp::min_by_key(as_first, as_last.collect(), |all| lost(all));
    if old.contains('\n') || lost(&by_line) > lost(&whole) { whole } else { by_line }
}

/// The bytes of `old` that differ, each with those of `new` that take their place.
fn differences(old: &str, new: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let (before, after) = (words(old), words(new));
    // Runs of changed words. A space that is on both sides does not show that the words around it belong together.
    let mut runs: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    for operation in similar::capture_diff_slices(Algorithm::Patience, &before, &after) {
        let (tag, from, to) = operation.as_tag_tuple();
        match runs.last_mut() {
            _ if tag == DiffTag::Equal => {}
            Some(run) if before[run.0.end..from.start].iter().all(|word| word.trim().is_empty()) => {
                (run.0.end, run.1.end) = (from.end, to.end);
            }
            _ => runs.push((from, to)),
        }
    }
    let offsets = |words: &[&str]| {
        let ends = words.iter().scan(0, |end, word| {
            *end += word.len();
            Some(*end)
        });
        [0].into_iter().chain(ends).collect::<Vec<_>>()
    };
    let (old_at, new_at) = (offsets(&before), offsets(&after));
    let mut differences = Vec::new();
    for (from, to) in runs {
        if from.len() == to.len() {
            // As many words as before each take the place of one.
            let changed = from.zip(to).filter(|(old, new)| before[*old] != after[*new]);
            differences.extend(changed.map(|(old, new)| (old_at[old]..old_at[old + 1], new_at[new]..new_at[new + 1])));
        } else {
            differences.push((old_at[from.start]..old_at[from.end], new_at[to.start]..new_at[to.end]));
        }
    }
    differences
}

/// The stretches of the text in which at least half of the runs of three bytes are in `wanted`, whatever their case.
fn most_alike(all: &Folded, wanted: &str) -> Vec<Range<usize>> {
    let (text, wanted) = (all.text.to_ascii_lowercase(), wanted.to_ascii_lowercase());
    let known: HashSet<&[u8]> = wanted.as_bytes().windows(3).collect();
    let mut hits_before = vec![0];
    for run in text.as_bytes().windows(3) {
        hits_before.push(hits_before[hits_before.len() - 1] + usize::from(known.contains(run)));
    }
    let width = wanted.len().saturating_sub(2).min(hits_before.len() - 1);
    let hits = |start: usize| hits_before[start + width] - hits_before[start];
    let mut found: Vec<usize> = Vec::new();
    while found.len() < MAX_ALIKE {
        let apart = (0..hits_before.len() - width).filter(|start| found.iter().all(|it| it.abs_diff(*start) > width));
        match apart.rev().max_by_key(|start| hits(*start)).filter(|best| hits(*best) * 2 >= known.len().max(1)) {
            Some(best) => found.push(best),
            None => break,
        }
    }
    found.into_iter().map(|start| all.source_of(start..start + width + 2)).collect()
}
