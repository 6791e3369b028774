//! Decides which lines of a new view the model need not read again, by pairing them with lines of an earlier one.

use super::shown::{GroupKind, Shown, ShownLine};
use crate::text::Fnv1a;
use protocol::ids::ControlNumber;
use similar::{Algorithm, DiffOp};
use std::collections::HashSet;
use std::ops::Range;

/// A list that has mostly changed is given whole, unless the lines that have not take more than this.
const MAX_REPEATED_TOKENS: u32 = 500;
/// Comparing takes time that can grow with the square of the lines. No screen holds this many.
const MAX_LINES: usize = 2_000;

/// For each line of the earlier and of the later view, whether the page itself has lost or gained it. The others that
/// have no partner have only left the view or come into it.
pub(super) struct RealChanges {
    pub gone: Vec<bool>,
    pub new: Vec<bool>,
}

pub(super) struct Pairing<'a> {
    pub old: &'a Shown,
    pub new: &'a Shown,
    /// Positions in the two views, in rising order. A pair has the same controls, which may have changed.
    pub pairs: Vec<(usize, usize)>,
    /// Lines that both views have come in another order.
    pub is_reordered: bool,
    /// The earlier lines that are still there, but are given again with the changed lines that they belong to.
    pub repeated: HashSet<usize>,
}

/// Lines of the earlier view that have no partner, and those of the later view that stand in their place.
pub(super) struct Gap {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// Within a document a line is known by its controls' numbers. In another, only by what it says.
fn identity(line: &ShownLine, is_same_document: bool) -> u64 {
    let numbers = line.controls.iter().map(|control| control.number.filter(|_| is_same_document));
    match numbers.collect::<Option<Vec<_>>>().filter(|numbers| !numbers.is_empty()) {
        Some(numbers) => numbers.iter().fold(Fnv1a::new(), |hash, number| hash.number(number.0.into())).0,
        None => line.content,
    }
}

impl<'a> Pairing<'a> {
    /// `in_use` holds the numbers that the new page's controls already have.
    pub fn new(old: &'a Shown, new: &'a Shown, real: &RealChanges, in_use: &HashSet<ControlNumber>) -> Self {
        let is_same_document = old.place.document == new.place.document;
        let identities = |shown: &Shown| -> Vec<_> {
            shown.lines.iter().take(MAX_LINES).map(|line| identity(line, is_same_document)).collect()
        };
        let (before, after) = (identities(old), identities(new));
        let (mut pairs, mut dropped, mut added) = (Vec::new(), HashSet::<u64>::new(), HashSet::<u64>::new());
        for operation in similar::capture_diff_slices(Algorithm::Patience, &before, &after) {
            let (olds, news) = (operation.old_range(), operation.new_range());
            if let DiffOp::Equal { .. } = operation {
                pairs.extend(olds.zip(news));
            } else {
                dropped.extend(before.get(olds).unwrap_or_default());
                added.extend(after.get(news).unwrap_or_default());
            }
        }
        let can_take_over = |then: &ShownLine, now: &ShownLine| {
            then.controls.iter().zip(&now.controls).all(|(then, now)| match (then.number, now.number) {
                (Some(number), None) => !is_same_document && !in_use.contains(&number),
                (None, None) => is_same_document && then.hash == now.hash,
                (then, now) => then == now,
            })
        };
        // A lone control in a report replaces that control, so it cannot also say that its line has lost its text.
        let is_unclear = |then: &ShownLine, now: &ShownLine| then.text != now.text && now.is_lone_control;
        pairs.retain(|&(then, now)| {
            old.lines.get(then).zip(new.lines.get(now)).is_some_and(|(a, b)| can_take_over(a, b) && !is_unclear(a, b))
        });
        let has_moved = |identities: &[u64]| -> Vec<_> {
            identities.iter().map(|it| dropped.contains(it) && added.contains(it)).collect()
        };
        let (old_moved, new_moved) = (has_moved(&before), has_moved(&after));
        let (olds, news): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
        // A line that also stood in the earlier view may now belong to something else, so it is given with its block.
        let (old_spoilt, new_spoilt) =
            (spoilt(old, &olds, &real.gone, &old_moved), spoilt(new, &news, &real.new, &new_moved));
        let is_spoilt = |&mut (then, now): &mut (usize, usize)| {
            old_spoilt.get(then) == Some(&true) || new_spoilt.get(now) == Some(&true)
        };
        let repeated = pairs.extract_if(.., is_spoilt).map(|(then, _)| then).collect();
        Self { old, new, pairs, is_reordered: new_moved.contains(&true), repeated }
    }

    pub fn lines(&self, (then, now): (usize, usize)) -> Option<(&'a ShownLine, &'a ShownLine)> {
        self.old.lines.get(then).zip(self.new.lines.get(now))
    }

    pub fn is_unchanged(&self, pair: (usize, usize)) -> bool {
        self.lines(pair).is_some_and(|(then, now)| {
            then.text == now.text && then.controls.iter().map(|it| it.hash).eq(now.controls.iter().map(|it| it.hash))
        })
    }

    pub fn gaps(&self) -> Vec<Gap> {
        let starts = std::iter::once((0, 0)).chain(self.pairs.iter().map(|&(then, now)| (then + 1, now + 1)));
        let ends = self.pairs.iter().copied().chain([(self.old.lines.len(), self.new.lines.len())]);
        let gaps = starts.zip(ends).map(|(start, end)| Gap { old: start.0..end.0, new: start.1..end.1 });
        gaps.filter(|gap| !gap.old.is_empty() || !gap.new.is_empty()).collect()
    }

    /// Widens each gap until a report can point at where it is. Returns whether all could be.
    pub fn place_gaps(&mut self) -> bool {
        loop {
            let mut neighbours = HashSet::new();
            for Gap { old, .. } in self.gaps() {
                let (has_start, has_end) =
                    self.old.can_name(if old.is_empty() { old.start.saturating_sub(1)..old.end } else { old.clone() });
                match (has_start, has_end || old.is_empty() || old.end == self.old.lines.len()) {
                    (false, _) if old.start == 0 => return false,
                    (false, _) => _ = neighbours.insert(old.start - 1),
                    (_, false) => _ = neighbours.insert(old.end),
                    (true, true) => {}
                }
            }
            if neighbours.is_empty() {
                return true;
            }
            self.repeated.extend(self.pairs.extract_if(.., |pair| neighbours.contains(&pair.0)).map(|pair| pair.0));
        }
    }
}

/// For each line, whether it is in a card that has changed, or in a list that has mostly changed or has another order.
fn spoilt(shown: &Shown, paired: &[usize], is_real: &[bool], has_moved: &[bool]) -> Vec<bool> {
    let mut spoilt = vec![false; shown.lines.len()];
    let unpaired = |lines: &Range<usize>, marks: &[bool]| {
        lines
            .clone()
            .filter(|position| marks.get(*position) == Some(&true) && paired.binary_search(position).is_err())
            .count()
    };
    for group in &shown.groups {
        let (changed, moved) = (unpaired(&group.lines, is_real), unpaired(&group.lines, has_moved));
        let others = group.lines.len() - changed;
        let repeated = group.lines.clone().filter(|position| paired.binary_search(position).is_ok());
        let repeated_tokens =
            || repeated.filter_map(|position| shown.lines.get(position)).map(|line| line.tokens).sum::<u32>();
        let is_spoilt = match group.kind {
            GroupKind::Item => changed + moved > 0,
            GroupKind::List => moved > 1 || (changed > others && repeated_tokens() <= MAX_REPEATED_TOKENS),
        };
        if is_spoilt {
            spoilt.get_mut(group.lines.clone()).unwrap_or_default().fill(true);
        }
    }
    spoilt
}
