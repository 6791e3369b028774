//! What has changed in the whole page, and what a report says of the changes that are off screen.

use crate::draft::{Detail, Draft};
use crate::series;
use crate::snapshot::{Line, LineKind, Position, Snapshot};
use crate::view::View;
use protocol::tokens::estimate;
use std::collections::{BTreeSet, HashMap};

/// Up to this many lines that changed off screen are shown. Of more, only messages and invalid fields are.
const MAX_LISTED_LINES: usize = 5;
const MAX_LISTED_TOKENS: u32 = 300;
/// If lines only came, as when a menu opens, they are shown up to this size: the first if most are controls.
const MAX_OPENED_TOKENS: [u32; 2] = [900, 250];

/// The indices of the lines that only the earlier snapshot has, and of those that only the later has.
#[derive(Default)]
pub(super) struct PageChanges {
    pub gone: BTreeSet<usize>,
    pub new: BTreeSet<usize>,
}

impl PageChanges {
    pub fn between(before: &Snapshot, now: &Snapshot) -> Self {
        if std::ptr::eq(before, now) {
            return Self::default();
        }
        let hashes =
            |snapshot: &Snapshot| -> Vec<_> { snapshot.uncovered().map(|(index, line)| (index, line.hash)).collect() };
        let (olds, news) = (hashes(before), hashes(now));
        let same = |(a, b): &(&(usize, u64), &(usize, u64))| a.1 == b.1;
        // Trimming the shared start and end first also locates a change within a run of equal lines.
        let start = olds.iter().zip(&news).take_while(same).count();
        let (olds, news) = (olds.get(start..).unwrap_or_default(), news.get(start..).unwrap_or_default());
        let end = olds.iter().rev().zip(news.iter().rev()).take_while(same).count();
        let [olds, news] = [olds, news].map(|lines| lines.get(..lines.len() - end).unwrap_or_default());
        Self { gone: only_in(olds, news), new: only_in(news, olds) }
    }
}

/// Equal lines are counted, so that the loss of one of several is noticed.
fn only_in(ours: &[(usize, u64)], theirs: &[(usize, u64)]) -> BTreeSet<usize> {
    let mut counts = HashMap::<u64, usize>::with_capacity(theirs.len());
    theirs.iter().for_each(|&(_, hash)| *counts.entry(hash).or_default() += 1);
    let mut take = |hash| counts.get_mut(hash).filter(|count| **count > 0).map(|count| *count -= 1).is_some();
    ours.iter().filter(|(_, hash)| !take(hash)).map(|&(index, _)| index).collect()
}

impl View<'_> {
    /// The end of a report: the new lines beyond `farthest`, or how many there are. Empty if there are none.
    pub(super) fn off_screen(&self, changes: &PageChanges, farthest: Position) -> Vec<Draft> {
        let snapshot = self.snapshot;
        let is_seen = |line: &Line| {
            snapshot.controls_on(line).iter().any(|it| !it.hidden && !it.is_minor) || line.controls.is_empty()
        };
        let lines = changes.new.iter().filter_map(|&index| Some((index, snapshot.lines.get(index)?)));
        let lines: Vec<_> = lines.filter(|(_, line)| line.position > farthest && is_seen(line)).collect();
        let drafts = |indices: BTreeSet<usize>| {
            let lines = indices.into_iter().filter_map(|index| snapshot.lines.get(index));
            lines
                .filter(|line| line.position > farthest && is_seen(line))
                .map(|line| Draft::of_line(snapshot, line, Detail::Terse))
        };
        let in_rows = |lines: &[(usize, &Line)]| {
            drafts(lines.iter().flat_map(|&(index, _)| snapshot.row_around(index)).collect())
        };
        let all = || drafts(lines.iter().map(|&(index, _)| index).collect());
        let has_only_opened =
            changes.gone.len() <= MAX_LISTED_LINES.min(lines.len() / 2) && lines.len() <= 10 * MAX_LISTED_LINES;
        let max_tokens = MAX_OPENED_TOKENS
            [usize::from(lines.iter().filter(|(_, line)| line.controls.is_empty()).count() * 2 > lines.len())];
        let size = |drafts: &mut dyn Iterator<Item = Draft>| drafts.map(|draft| estimate(&draft.text)).sum::<u32>();
        let heading = std::iter::once(Draft::from("[off screen]".to_owned()));
        match lines.len() {
            0 => Vec::new(),
            1..=MAX_LISTED_LINES if size(&mut in_rows(&lines)) <= MAX_LISTED_TOKENS => {
                heading.chain(in_rows(&lines)).collect()
            }
            _ if has_only_opened && size(&mut all()) <= max_tokens => {
                series::joined(snapshot, heading.chain(all()).collect())
            }
            count => {
                let matters = |(_, line): &&(usize, &Line)| {
                    let is_new_section = has_only_opened && matches!(line.kind, LineKind::Heading(_));
                    line.live
                        || line.is_message
                        || is_new_section
                        || snapshot.controls_on(line).iter().any(|it| it.flags.invalid)
                };
                let listed = lines.iter().filter(matters).take(2 * MAX_LISTED_LINES).map(|&(index, _)| index);
                let note = format!("[off screen: {count} new or changed. Use scroll or find]");
                std::iter::once(note.into()).chain(drafts(listed.collect())).collect()
            }
        }
    }
}
