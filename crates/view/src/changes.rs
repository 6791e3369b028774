//! What changed since the model was last shown the page.

use crate::draft::{Detail, Draft};
use crate::paging::RenderedPage;
use crate::snapshot::{Layer, Line, LineKind, Position, Snapshot};
use crate::text::{self, Fnv1a};
use crate::view::{Scope, View};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// Up to this many lines that changed off screen are shown. If there are more, only those in live regions or with an
/// invalid field are.
const MAX_LISTED_LINES: usize = 5;
const MAX_GONE_LINE_CHARS: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Changes {
    pub page: RenderedPage,
    pub changed: bool,
    /// `page` is a view of the whole viewport, not a list of differences.
    pub is_whole: bool,
}

/// The page as the model last saw it.
pub struct Baseline {
    snapshot: Rc<Snapshot>,
    /// The [`View::line_key`] of each line that was on screen.
    shown: Vec<u64>,
    farthest: Position,
}

/// A set that counts its values, so that removing one of several equal lines is noticed.
struct Multiset(HashMap<u64, usize>);

impl Multiset {
    fn of(values: impl Iterator<Item = u64>) -> Self {
        let mut counts = HashMap::new();
        values.for_each(|value| *counts.entry(value).or_default() += 1);
        Self(counts)
    }

    fn take(&mut self, value: u64) -> bool {
        self.0.get_mut(&value).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    }
}

/// The indices of the lines that are in `snapshot` but not in `other`, each with the number of shared lines before it.
fn only_in(snapshot: &Snapshot, other: &Snapshot) -> Vec<(usize, usize)> {
    let (ours, theirs): (Vec<_>, Vec<_>) = (snapshot.uncovered().collect(), other.uncovered().collect());
    let same = |(a, b): &(&(usize, &Line), &(usize, &Line))| a.1.hash == b.1.hash;
    // Trimming the shared start and end first also locates a change within a run of equal lines.
    let start = ours.iter().zip(&theirs).take_while(same).count();
    let (ours, theirs) = (ours.get(start..).unwrap_or_default(), theirs.get(start..).unwrap_or_default());
    let end = ours.iter().rev().zip(theirs.iter().rev()).take_while(same).count();
    let mut theirs = Multiset::of(theirs.iter().rev().skip(end).map(|(_, line)| line.hash));
    let mut common = start;
    let own = ours.iter().take(ours.len() - end).filter_map(|&(index, line)| {
        let is_common = theirs.take(line.hash);
        common += usize::from(is_common);
        (!is_common).then_some((index, common))
    });
    own.collect()
}

impl View<'_> {
    /// Records this view's snapshot as what the model has seen. Call it after showing the viewport or its changes.
    pub fn baseline(&mut self, snapshot: Rc<Snapshot>) -> Baseline {
        for index in 0..self.binding.len() {
            if self.known_number(index).is_some() {
                self.number(index);
            }
        }
        let farthest = self.farthest_shown();
        Baseline {
            snapshot,
            shown: self.lines_up_to(farthest).map(|(_, line)| self.line_key(line)).collect(),
            farthest,
        }
    }

    /// Hash of a line and its controls' numbers.
    fn line_key(&self, line: &Line) -> u64 {
        let numbers = line.controls.clone().map(|index| self.known_number(index).unwrap_or_default());
        numbers.fold(Fnv1a(line.hash), |hash, number| hash.number(number.0.into())).0
    }

    /// What changed since `baseline`. Gives the whole viewport instead if there is no baseline, or if a list of changes
    /// would be too long or misleading.
    pub fn changes(&mut self, baseline: Option<&Baseline>) -> Changes {
        baseline.and_then(|baseline| self.differences(baseline)).unwrap_or_else(|| Changes {
            page: self.render_first_page(&self.show(Scope::Viewport)),
            changed: true,
            is_whole: true,
        })
    }

    fn differences(&mut self, baseline: &Baseline) -> Option<Changes> {
        let (now, before) = (self.snapshot, &*baseline.snapshot);
        let (top, top_before) = (now.documents.first()?, before.documents.first()?);
        if top.id != top_before.id || now.has_modal() != before.has_modal() {
            return None;
        }
        let farthest = self.farthest_shown().min(baseline.farthest.max(Position::OnScreen));
        let on_screen: Vec<_> = self.lines_up_to(farthest).map(|(index, line)| (index, self.line_key(line))).collect();
        let mut shown = Multiset::of(baseline.shown.iter().copied());
        let (kept, mut fresh): (Vec<_>, Vec<_>) = on_screen.iter().partition(|&&(_, key)| shown.take(key));
        let mut order = baseline.shown.iter();
        let is_reordered = !kept.iter().all(|(_, key)| order.any(|shown| shown == key));
        if is_reordered || (kept.is_empty() && fresh.len() > MAX_LISTED_LINES) {
            return None;
        }

        let added = only_in(now, before);
        let off_screen = added.iter().filter_map(|&(index, _)| Some((index, now.lines.get(index)?)));
        let off_screen: Vec<_> = off_screen.filter(|(_, line)| line.position > farthest).collect();
        let matters = |line: &Line| line.live || now.controls_on(line).iter().any(|control| control.flags.invalid);
        let is_few = off_screen.len() <= MAX_LISTED_LINES;
        let reported = off_screen.iter().filter(|(_, line)| is_few || matters(line)).take(2 * MAX_LISTED_LINES);
        let reported: Vec<_> = reported.map(|&(index, _)| index).collect();

        let draft = |index: usize| now.lines.get(index).map(|line| Draft::of_line(now, line, Detail::Brief));
        let mut drafts: Vec<_> = fresh.drain(..).filter_map(|(index, _)| draft(index)).collect();
        drafts.extend(removed_lines_note(before, now, &added).map(Draft::from));
        if !off_screen.is_empty() {
            let count = if reported.len() < off_screen.len() {
                format!(", {} lines in all", off_screen.len())
            } else {
                String::new()
            };
            drafts.push(Draft::from(format!("[changes: off screen{count}]")));
            drafts.extend(reported.into_iter().filter_map(draft));
        }

        let is_renamed = top.url != top_before.url || now.title != before.title;
        let has_scrolled = (now.scroll.x, now.scroll.y) != (before.scroll.x, before.scroll.y);
        if drafts.is_empty() && !is_renamed && !has_scrolled {
            return Some(Changes {
                page: "The page did not change.".to_owned().into(),
                changed: false,
                is_whole: false,
            });
        }
        let mut heading = if is_renamed { self.heading() + "\n" } else { String::new() };
        heading.push_str(if drafts.is_empty() {
            "[changes: nothing new in view]"
        } else {
            "[changes: the rest is as before]"
        });
        if has_scrolled {
            heading.push_str(&self.viewport_note(farthest));
        }
        let pages = self.pages(&heading, drafts.into_iter());
        (pages.count() == 1).then(|| Changes { page: self.render_first_page(&pages), changed: true, is_whole: false })
    }
}

/// The `[gone: …]` note, which lists removed lines. Lines that were only edited are not listed.
fn removed_lines_note(before: &Snapshot, now: &Snapshot, added: &[(usize, usize)]) -> Option<String> {
    let removed = only_in(before, now);
    if removed.is_empty() {
        return None;
    }
    let mut rewritten = Multiset::of(added.iter().map(|&(_, position)| position as u64));
    let remaining = now
        .controls
        .iter()
        .zip(&now.fingerprints)
        .filter(|(control, _)| now.line_of(control).is_some_and(|line| line.layer != Layer::Covered));
    let remaining: HashSet<_> = remaining
        .flat_map(|(control, fingerprint)| {
            [(fingerprint.role, control.node.0), (fingerprint.row_start.unwrap_or(fingerprint.row), 0)]
        })
        .collect();
    let remains = |index: usize| {
        let both = before.controls.get(index).zip(before.fingerprints.get(index));
        both.is_some_and(|(control, fingerprint)| {
            remaining.contains(&(fingerprint.role, control.node.0))
                || remaining.contains(&(fingerprint.row_start.unwrap_or(fingerprint.row), 0))
        })
    };
    let lines = removed.iter().filter_map(|&(index, position)| {
        let line = before.lines.get(index).filter(|line| line.kind != LineKind::Note)?;
        (!(line.controls.clone().all(remains) && rewritten.take(position as u64))).then_some(line)
    });
    let lines: Vec<_> = lines.collect();
    let quoted = lines
        .iter()
        .take(MAX_LISTED_LINES)
        .map(|line| text::quote(&text::shorten(&before.plain_text(line), MAX_GONE_LINE_CHARS)));
    let rest = lines.len().checked_sub(MAX_LISTED_LINES + 1).map(|rest| format!("{} more lines", rest + 1));
    (!lines.is_empty()).then(|| format!("[gone: {}]", quoted.chain(rest).collect::<Vec<_>>().join(", ")))
}
