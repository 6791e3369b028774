//! The two ways to tell a new view to one who knows an earlier view. `docs/view.md` says how each is read.

use super::pairing::{Gap, Pairing, RealChanges};
use super::shown::ShownLine;
use crate::draft::Draft;
use crate::series;
use crate::snapshot::Snapshot;
use protocol::tokens::estimate;
use std::collections::HashSet;

/// Up to this many lines that have gone are named one by one.
const MAX_NAMED_LINES: usize = 3;
/// A run of lines that is as before may hold up to this many controls whose state is not, such as a menu's current item.
const MAX_EXCEPTIONS: usize = 4;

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

/// The controls of a pair's later line that differ from before.
fn changed_controls<'a>(
    snapshot: &'a Snapshot,
    (then, now): (&'a ShownLine, &'a ShownLine),
) -> impl Iterator<Item = Draft> {
    let changed = then.controls.iter().zip(&now.controls).filter(|(then, now)| then.hash != now.hash);
    changed
        .filter_map(|(_, control)| Some(Draft::of_control_in(snapshot, snapshot.lines.get(now.index)?, control.index)))
}

/// The whole view, with a note in place of each long run of lines that is as before. `drafts` are the new view's.
pub(super) fn abridged(snapshot: &Snapshot, pairing: &Pairing, drafts: &[Draft]) -> Layout {
    let is_same_page = pairing.old.place.is_same_page(&pairing.new.place);
    // On another page, a field with another value is another field.
    let only_state_differs = |(then, now): (&ShownLine, &ShownLine)| {
        then.content == now.content
            && now.controls.iter().all(|it| snapshot.controls.get(it.index).is_some_and(|it| !it.is_field))
    };
    let may_be_left_out =
        |pair: &(usize, usize)| pairing.is_unchanged(*pair) || pairing.lines(*pair).is_some_and(only_state_differs);
    let pairs: Vec<_> = pairing.pairs.iter().copied().filter(may_be_left_out).filter(|_| !pairing.old.is_cut).collect();
    let (mut layout, mut next) = (Layout { drafts: Vec::new(), kept: Vec::new() }, 0);
    for run in pairs.chunk_by(|a, b| (a.0 + 1, a.1 + 1) == *b) {
        let reference = |pair: &(usize, usize)| pairing.lines(*pair)?.0.reference();
        let named = |pair| reference(pair).is_some();
        let run = run.iter().position(named).zip(run.iter().rposition(named)).and_then(|(from, to)| run.get(from..=to));
        let Some((run, (first, last))) = run.and_then(|run| Some((run, run.first().zip(run.last())?))) else {
            continue;
        };
        let lines = || run.iter().filter_map(|&pair| pairing.lines(pair));
        let exceptions: Vec<_> = lines().flat_map(|lines| changed_controls(snapshot, lines)).collect();
        let mut ends = vec![reference(first).unwrap_or_default(), reference(last).unwrap_or_default()];
        ends.dedup();
        let mut note = Draft::from(format!(
            "[as before: {}{}]",
            ends.join(" to "),
            if exceptions.is_empty() { "" } else { ", except" }
        ));
        for exception in &exceptions {
            note.text.extend([" ", &exception.text]);
            note.controls.extend(&exception.controls);
        }
        // What another page shares with this one is its menus. Words that they share are better read again.
        let is_menu = lines().map(|(_, now)| now.controls.len()).sum::<usize>() >= 3;
        let spelt_out = series::joined(snapshot, drafts.get(first.1..=last.1).unwrap_or_default().to_vec());
        let saves_a_third = tokens(&spelt_out) * 2 >= estimate(&note.text) * 3
            && !matches!(&spelt_out[..], [only] if only.is_lone_control);
        if saves_a_third && exceptions.len() <= MAX_EXCEPTIONS && (is_same_page || is_menu) {
            layout.drafts.extend(drafts.get(next..first.1).unwrap_or_default().iter().cloned().chain([note]));
            layout.kept.extend(run);
            next = last.1 + 1;
        }
    }
    layout.drafts.extend(drafts.get(next..).unwrap_or_default().iter().cloned());
    Layout { drafts: series::joined(snapshot, layout.drafts), ..layout }
}

/// Only what differs: first the changes that a number places, then each gap under a note that places it.
pub(super) fn differences(snapshot: &Snapshot, pairing: &Pairing, real: &RealChanges, drafts: &[Draft]) -> Layout {
    let mut lines = Vec::new();
    for &pair in &pairing.pairs {
        match pairing.lines(pair) {
            Some((then, now)) if then.text == now.text => lines.extend(changed_controls(snapshot, (then, now))),
            _ => lines.extend(drafts.get(pair.1).cloned()),
        }
    }
    for gap in pairing.gaps() {
        lines.push(placing_note(pairing, real, &gap).into());
        lines.extend(drafts.get(gap.new).unwrap_or_default().iter().cloned());
    }
    Layout { drafts: series::joined(snapshot, lines), kept: pairing.pairs.clone() }
}

fn placing_note(pairing: &Pairing, real: &RealChanges, gap: &Gap) -> String {
    let old = &pairing.old.lines;
    let has_left_view =
        |position: usize| real.gone.get(position) == Some(&false) && !pairing.repeated.contains(&position);
    let lines = old.get(gap.old.clone()).unwrap_or_default();
    let span = |name: fn(&ShownLine) -> String| match lines {
        [first, .., _] if !pairing.old.can_name(gap.old.clone()).1 => format!("{} to the end", name(first)),
        [first, .., last] => format!("{} to {}", name(first), name(last)),
        _ => lines.iter().map(name).collect(),
    };
    match lines {
        [] => match gap.old.start.checked_sub(1).and_then(|above| old.get(above)?.reference()) {
            Some(above) => format!("[after: {above}]"),
            None => "[at the top]".to_owned(),
        },
        _ if gap.old.clone().any(has_left_view) => {
            let back: HashSet<_> = pairing
                .new
                .lines
                .get(gap.new.clone())
                .unwrap_or_default()
                .iter()
                .filter_map(ShownLine::reference)
                .collect();
            let is_back = |line: &ShownLine| line.reference().is_some_and(|it| back.contains(&it));
            let gone =
                gap.old.clone().filter(|position| real.gone.get(*position) == Some(&true)).filter_map(|it| old.get(it));
            let gone: Vec<_> = gone.filter(|line| !is_back(line)).map(ShownLine::described).collect();
            let gone = match gone.len() {
                0 => String::new(),
                1..=MAX_NAMED_LINES if !gone.contains(&String::new()) => {
                    format!("; changed or gone: {}", gone.join(", "))
                }
                count => format!("; {count} of them changed or gone"),
            };
            format!("[out of view: {}{gone}]", span(ShownLine::named))
        }
        _ if !gap.new.is_empty() => format!("[was: {}]", span(ShownLine::named)),
        _ if lines.len() <= MAX_NAMED_LINES && lines.iter().all(|line| !line.described().is_empty()) => {
            format!("[gone: {}]", lines.iter().map(ShownLine::described).collect::<Vec<_>>().join(", "))
        }
        _ => format!("[gone: {}]", span(ShownLine::described)),
    }
}
