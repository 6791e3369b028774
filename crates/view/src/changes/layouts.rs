//! The two ways to tell a new view to one who knows an earlier view. `docs/view.md` says how each is read.

use super::pairing::{Gap, Pairing, RealChanges};
use super::shown::{ShownControl, ShownLine};
use crate::draft::{Detail, Draft};
use crate::snapshot::Snapshot;
use protocol::tokens::estimate;

/// Up to this many lines that have gone are named one by one.
const MAX_NAMED_LINES: usize = 3;
/// Lines are left out only if that saves this many times the note that stands for them.
const MIN_SAVING: u32 = 2;

pub(super) struct Layout {
    pub drafts: Vec<Draft>,
    /// The pairs whose later line takes over the earlier one's numbers.
    pub kept: Vec<(usize, usize)>,
}

impl Layout {
    pub fn tokens(&self) -> u32 {
        tokens(&self.drafts)
    }
}

fn tokens(drafts: &[Draft]) -> u32 {
    drafts.iter().map(|draft| estimate(&draft.text) + 1).sum()
}

/// The whole view, with a note in place of each long run of lines that is as before. `drafts` are the new view's.
pub(super) fn abridged(pairing: &Pairing, drafts: &[Draft]) -> Layout {
    let unchanged: Vec<_> = pairing.pairs.iter().copied().filter(|&pair| pairing.is_unchanged(pair)).collect();
    let reference = |pair: &(usize, usize)| pairing.lines(*pair)?.0.reference();
    let is_same_page = pairing.old.place.is_same_page(&pairing.new.place);
    let (mut layout, mut next) = (Layout { drafts: Vec::new(), kept: Vec::new() }, 0);
    for run in unchanged.chunk_by(|a, b| (a.0 + 1, a.1 + 1) == *b).filter(|_| !pairing.old.is_cut) {
        let named = |pair| reference(pair).is_some();
        let run = run.iter().position(named).zip(run.iter().rposition(named)).and_then(|(from, to)| run.get(from..=to));
        let Some(run @ [first, ..]) = run else { continue };
        let last = run.last().unwrap_or(first);
        let ends = [first, last].map(|end| reference(end).unwrap_or_default());
        let note = format!("[as before: {}]", if first == last { ends[0].clone() } else { ends.join(" to ") });
        // What another page shares with this one is its menus. Words that they share are better read again.
        let is_menu =
            || run.iter().filter_map(|&pair| pairing.lines(pair)).map(|it| it.1.controls.len()).sum::<usize>() >= 3;
        if tokens(drafts.get(first.1..=last.1).unwrap_or_default()) >= MIN_SAVING * estimate(&note)
            && (is_same_page || is_menu())
        {
            layout.drafts.extend(drafts.get(next..first.1).unwrap_or_default().iter().cloned().chain([note.into()]));
            layout.kept.extend(run);
            next = last.1 + 1;
        }
    }
    layout.drafts.extend(drafts.get(next..).unwrap_or_default().iter().cloned());
    layout
}

/// Only what differs: first the changes that a number places, then each gap under a note that places it.
pub(super) fn differences(snapshot: &Snapshot, pairing: &Pairing, real: &RealChanges, drafts: &[Draft]) -> Layout {
    let mut layout = Layout { drafts: Vec::new(), kept: pairing.pairs.clone() };
    for &pair in pairing.pairs.iter().filter(|&&pair| !pairing.is_unchanged(pair)) {
        let Some((then, now)) = pairing.lines(pair) else { continue };
        // Out of its line, such a control would be given the name that its line leaves out.
        let is_nameless =
            |control: &ShownControl| snapshot.controls.get(control.index).is_some_and(|it| it.name_is_in_text);
        if then.text == now.text && !now.controls.iter().any(is_nameless) {
            let changed = then.controls.iter().zip(&now.controls).filter(|(then, now)| then.hash != now.hash);
            layout.drafts.extend(changed.map(|(_, now)| Draft::of_control(snapshot, now.index, Detail::Brief)));
        } else {
            layout.drafts.extend(drafts.get(pair.1).cloned());
        }
    }
    for gap in pairing.gaps() {
        layout.drafts.push(placing_note(pairing, real, &gap).into());
        layout.drafts.extend(drafts.get(gap.new).unwrap_or_default().iter().cloned());
    }
    layout
}

fn placing_note(pairing: &Pairing, real: &RealChanges, gap: &Gap) -> String {
    let old = &pairing.old.lines;
    let has_left_view =
        |position: usize| real.gone.get(position) == Some(&false) && !pairing.repeated.contains(&position);
    let lines = old.get(gap.old.clone()).unwrap_or_default();
    match lines {
        [] => match gap.old.start.checked_sub(1).and_then(|above| old.get(above)?.reference()) {
            Some(above) => format!("[after: {above}]"),
            None => "[at the top]".to_owned(),
        },
        _ if gap.old.clone().any(has_left_view) => format!("[out of view: {}]", span(lines, briefly)),
        _ if !gap.new.is_empty() => format!("[was: {}]", span(lines, briefly)),
        _ if lines.len() <= MAX_NAMED_LINES && lines.iter().all(|line| !line.described().is_empty()) => {
            format!("[gone: {}]", lines.iter().map(ShownLine::described).collect::<Vec<_>>().join(", "))
        }
        _ => format!("[gone: {}]", span(lines, ShownLine::described)),
    }
}

fn briefly(line: &ShownLine) -> String {
    line.reference().unwrap_or_default()
}

/// The first line, and how many there are. The count is exact where the last line's words might not be.
fn span(lines: &[ShownLine], name: fn(&ShownLine) -> String) -> String {
    let first = lines.first().map(name).unwrap_or_default();
    match lines.len() {
        0 | 1 => first,
        2 => format!("{first} and the next line"),
        count => format!("{first} and the next {} lines", count - 1),
    }
}
