//! Finds the row (table row, list item or card) that a control is in, and computes each control's [`Fingerprint`]. The
//! row is what distinguishes duplicates: controls with the same role and name.

use crate::control::Control;
use crate::fingerprint::Fingerprint;
use crate::snapshot::{CELL, CONTROL, Line, LineKind, Snapshot};
use crate::text::{self, Fnv1a};
use std::ops::Range;

/// A block with more lines than this is a section, not a row.
const MAX_ROW_LINES: usize = 40;
const MAX_CONTEXT_CHARS: usize = 120;

pub(crate) fn fingerprints(snapshot: &Snapshot) -> Vec<Fingerprint> {
    let rows = RowHashes::new(snapshot);
    let mut fingerprints: Vec<_> =
        snapshot.controls.iter().map(|control| name_fingerprint(snapshot, control)).collect();
    let mut order: Vec<_> =
        fingerprints.iter().enumerate().map(|(index, fingerprint)| (fingerprint.name, index)).collect();
    order.sort_unstable();
    for group in order.chunk_by(|a, b| a.0 == b.0) {
        let duplicates: Vec<_> = group.iter().filter_map(|&(_, index)| snapshot.controls.get(index)).collect();
        let ranges = rows.distinguishing_rows(&duplicates);
        // Rows that consist of fields differ only in their values, so values identify a row's buttons. They must not
        // identify the fields, which would then lose their numbers by being filled in.
        let by_values = duplicates.len() > 1 && duplicates.iter().all(|duplicate| !duplicate.is_field);
        let hashes: Vec<_> = ranges
            .iter()
            .map(|range| rows.hash(range).wrapping_add(if by_values { rows.values(range) } else { 0 }))
            .collect();
        let row_starts = |row_start| -> Vec<_> {
            duplicates
                .iter()
                .zip(&ranges)
                .map(|(duplicate, range)| rows.row_start(duplicate, range, duplicates.len(), row_start))
                .collect()
        };
        let row_starts = Some(row_starts(RowStart::Words))
            .filter(|row_starts| !uniqueness(row_starts).contains(&false))
            .unwrap_or_else(|| row_starts(RowStart::NumbersAndWords));
        let all_row_starts = row_starts.iter().fold(0, |sum: u64, row_start| sum.wrapping_add(*row_start));
        let facts = hashes.iter().zip(uniqueness(&hashes)).zip(row_starts.iter().zip(uniqueness(&row_starts)));
        for (&(name, index), ((&row, unique), (&row_start, start_is_unique))) in group.iter().zip(facts) {
            if let Some(fingerprint) = fingerprints.get_mut(index) {
                fingerprint.row = Fnv1a(name).number(row).0;
                fingerprint.row_start = start_is_unique.then(|| Fnv1a(name).number(row_start).number(all_row_starts).0);
                (fingerprint.has_unique_row, fingerprint.has_duplicates) = (unique, group.len() > 1);
            }
        }
    }
    fingerprints
}

fn name_fingerprint(snapshot: &Snapshot, control: &Control) -> Fingerprint {
    let document = snapshot.documents.get(control.document).map_or("", |document| &document.id.0);
    let role = Fnv1a::new().text(document).text(control.role);
    // A frame's name changes with its title, and when its site is allowed.
    let name = if control.frame.is_some() { control.node.to_string() } else { String::new() };
    let name = if name.is_empty() { &control.name } else { &name };
    let in_item = control.frame.is_none() && enclosing_item(snapshot, control).is_some();
    Fingerprint {
        role: role.0,
        name: role.text(name).0,
        name_without_digits: role.letters(name).0,
        in_item,
        ..Fingerprint::default()
    }
}

/// For each value, whether no other equals it.
fn uniqueness(values: &[u64]) -> Vec<bool> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    values.iter().map(|value| sorted.get(sorted.partition_point(|other| other < value) + 1) != Some(value)).collect()
}

fn enclosing_item(snapshot: &Snapshot, control: &Control) -> Option<Range<usize>> {
    let blocks = snapshot.blocks_around(control.block).take_while(|block| block.lines.len() <= MAX_ROW_LINES);
    let mut items = blocks.filter(|block| matches!(block.role, "row" | "listitem" | "article"));
    items.next().map(|block| block.lines.clone())
}

/// Which leading cells of a row identify it.
#[derive(Clone, Copy)]
enum RowStart {
    /// The first cell with letters. Numbers before it are ignored, as they may be a count or a rank.
    Words,
    /// All cells up to and including the first with letters.
    NumbersAndWords,
}

/// Prefix sums over the lines, so that any range of lines is hashed in constant time.
struct RowHashes<'a> {
    snapshot: &'a Snapshot,
    hashes: Vec<u64>,
    values: Vec<u64>,
    /// Counts the lines for which [`has_own_text`] is true.
    text_lines: Vec<usize>,
}

impl<'a> RowHashes<'a> {
    fn new(snapshot: &'a Snapshot) -> Self {
        let (mut hashes, mut values, mut text_lines) = (vec![0], vec![0], vec![0]);
        let (mut hash, mut value, mut text_line_count) = (0_u64, 0_u64, 0);
        for line in &snapshot.lines {
            let controls = snapshot.controls_on(line);
            // A field's value is left out, because the model changes it. A read-only value counts as text.
            let own = controls.iter().fold(Fnv1a::new().text(&line.text), |hash, control| {
                hash.text(&control.name).text(if control.flags.readonly { &control.value } else { "" })
            });
            hash = hash.wrapping_add(own.0);
            text_line_count += usize::from(has_own_text(snapshot, line));
            value = controls.iter().fold(value, |sum, control| sum.wrapping_add(Fnv1a::new().text(&control.value).0));
            values.push(value);
            hashes.push(hash);
            text_lines.push(text_line_count);
        }
        Self { snapshot, hashes, values, text_lines }
    }

    fn hash(&self, lines: &Range<usize>) -> u64 {
        let sum = |end| self.hashes.get(end).copied().unwrap_or(0_u64);
        sum(lines.end).wrapping_sub(sum(lines.start))
    }

    fn values(&self, lines: &Range<usize>) -> u64 {
        let sum = |end| self.values.get(end).copied().unwrap_or(0_u64);
        sum(lines.end).wrapping_sub(sum(lines.start))
    }

    /// Whether a line has text or named links, as opposed to only buttons and fields.
    fn has_own_text(&self, lines: &Range<usize>) -> bool {
        self.text_lines.get(lines.end) > self.text_lines.get(lines.start)
    }

    /// The row of each duplicate: its list item or table row, or else the smallest block around it that has text. Rows
    /// that read the same as another are widened up to three times.
    fn distinguishing_rows(&self, duplicates: &[&Control]) -> Vec<Range<usize>> {
        let candidate_rows = |at: usize| self.candidate_rows(duplicates, at);
        let mut rows: Vec<_> = (0..duplicates.len()).map(|at| candidate_rows(at).next().unwrap_or_default()).collect();
        for width in 1..4 {
            let alone = uniqueness(&rows.iter().map(|row| self.hash(row)).collect::<Vec<_>>());
            for (at, row) in rows.iter_mut().enumerate().filter(|&(at, _)| alone.get(at) == Some(&false)) {
                *row = candidate_rows(at).take(width + 1).last().unwrap_or_default();
            }
        }
        rows
    }

    /// Line ranges of growing size around the duplicate at `at`, none of which includes another duplicate.
    fn candidate_rows(&self, duplicates: &[&Control], at: usize) -> impl Iterator<Item = Range<usize>> {
        let line_of = |at: usize| duplicates.get(at).map(|duplicate| duplicate.lines.start);
        let own = line_of(at).unwrap_or_default();
        let after_previous = at.checked_sub(1).and_then(line_of).map_or(0, |line| (line + 1).min(own));
        let before_next = line_of(at + 1).map_or(usize::MAX, |line| line.max(own + 1));
        let control = duplicates.get(at).copied();
        let first = control.and_then(|control| enclosing_item(self.snapshot, control)).unwrap_or(own..own + 1);
        let blocks = self.snapshot.blocks_around(control.map_or(0, |control| control.block));
        let wider = blocks.map(|block| block.lines.clone()).take_while(|lines| lines.len() <= MAX_ROW_LINES);
        let mut widest = 0;
        let wider = std::iter::once(first).chain(wider).filter(move |lines| {
            let is_wider = lines.len() > widest;
            widest = widest.max(lines.len());
            is_wider && lines.start >= after_previous && lines.end <= before_next
        });
        // Duplicates with the same parent have no block of their own. Each gets the lines since the previous one.
        let since_previous = after_previous.max(own.saturating_sub(3))..own + 1;
        wider.filter(|lines| self.has_own_text(lines)).chain([since_previous])
    }

    fn row_start(&self, control: &Control, row: &Range<usize>, duplicates: usize, row_start: RowStart) -> u64 {
        if duplicates == 1 && enclosing_item(self.snapshot, control).is_none() {
            let own = self.snapshot.line_of(control).map_or("", |line| &line.text);
            return Fnv1a::new().letters(own.split(CONTROL).next().unwrap_or_default()).0;
        }
        let first = self.snapshot.lines_in(row.clone()).find(|(_, line)| has_own_text(self.snapshot, line));
        let expanded = first.map(|(_, line)| {
            // The work is bounded because this runs for each duplicate, and one line may have thousands.
            let mut links = self.snapshot.controls_on(line).iter().take(8).map(|control| control.name.as_str());
            let text = &line.text[..line.text.floor_char_boundary(200)];
            let parts = text.split(CONTROL).flat_map(|text| [text, links.next().unwrap_or_default()]);
            parts.collect::<Vec<_>>().join("|")
        });
        let expanded = expanded.unwrap_or_default();
        let mut hash = Fnv1a::new();
        for cell in expanded.split([CELL, '|']).filter(|cell| *cell != control.name) {
            if cell.contains(char::is_alphabetic) {
                return hash.text(cell.trim()).0;
            }
            if matches!(row_start, RowStart::NumbersAndWords) {
                hash = hash.text(cell.trim());
            }
        }
        Fnv1a::new().0
    }
}

fn has_own_text(snapshot: &Snapshot, line: &Line) -> bool {
    let is_text =
        |control: &Control| matches!(control.role, "link" | "clickable" | "draggable") && !control.name_is_guessed;
    line.kind != LineKind::Note
        && (line.text.contains(char::is_alphanumeric) || snapshot.controls_on(line).iter().any(is_text))
}

impl Snapshot {
    /// The lines of the row or item that a line is in.
    pub(crate) fn row_around(&self, index: usize) -> Range<usize> {
        const MAX_LINES: usize = 6;
        let block = self.lines.get(index).map_or(0, |line| line.block);
        let small = || self.blocks_around(block).take_while(|block| block.lines.len() <= MAX_LINES);
        let has_controls =
            |lines: &Range<usize>| self.lines_in(lines.clone()).any(|(_, line)| !line.controls.is_empty());
        let has_text = |lines: &Range<usize>| self.lines_in(lines.clone()).any(|(_, line)| has_own_text(self, line));
        let item =
            small().find(|block| matches!(block.role, "row" | "listitem" | "article")).map(|block| block.lines.clone());
        let own = index..index + 1;
        let mut around = std::iter::once(own.clone()).chain(small().map(|block| block.lines.clone()));
        let row = item.or_else(|| around.find(|lines| has_controls(lines) && has_text(lines)));
        row.filter(|row| row.contains(&index)).unwrap_or(own)
    }

    /// The lines of the card that a line is in: a short block with one heading.
    pub(crate) fn card_around(&self, index: usize) -> Option<Range<usize>> {
        const MAX_LINES: usize = 15;
        let line = self.lines.get(index).filter(|line| !matches!(line.kind, LineKind::Row { .. }))?;
        let is_card = |lines: &Range<usize>| {
            let lines = || self.lines_in(lines.clone()).map(|(_, line)| line);
            lines().filter(|line| matches!(line.kind, LineKind::Heading(_))).count() == 1
                && lines().flat_map(|line| self.controls_on(line)).any(|control| control.role != "link")
        };
        let blocks = self.blocks_around(line.block).map(|block| block.lines.clone());
        blocks.take_while(|lines| lines.len() <= MAX_LINES).find(is_card).filter(|lines| lines.contains(&index))
    }

    /// Text that distinguishes a line's controls from their duplicates: its row or, failing that, its section's
    /// heading.
    pub(crate) fn context(&self, index: usize, own_name: &str) -> String {
        let row = self.lines_in(self.row_around(index)).filter(|(_, line)| has_own_text(self, line));
        let row = row.map(|(_, line)| self.plain_text(line)).collect::<Vec<_>>().join(" ");
        let heading = || Some(self.plain_text(self.lines.get(self.lines.get(index)?.heading?)?));
        let context = Some(row).filter(|row| !row.is_empty() && row != own_name).or_else(heading);
        text::shorten(&context.unwrap_or_default(), MAX_CONTEXT_CHARS).into_owned()
    }
}
