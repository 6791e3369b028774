//! Puts fragments in reading order: columns of text one after the other, and tables row by row.

use super::fragments::{Fragment, MAX_BASELINE_SHIFT_EMS, OVERPRINT_EMS};
use super::unicode;
use std::collections::BTreeMap;
use std::ops::Range;

/// Fragments on one baseline, from left to right. Never empty.
pub type Row<'a> = Vec<&'a Fragment>;

const MAX_SPLIT_DEPTH: usize = 12;
const MAX_EDGES: usize = 24;
const MIN_COLUMN_LINES: usize = 3;
const MIN_PROSE_WIDTH_EMS: f64 = 9.0;
const MIN_GUTTER_EMS: f64 = 0.7;
const HEADER_GAP_EMS: f64 = 2.2;
/// How many times wider than the next line gap the gap at a page header or footer must be. The second value is tried
/// for a page header directly above a heading.
const MARGIN_CONTRASTS: [f64; 2] = [1.5, 0.0];

/// Splits a page into blocks of rows, in reading order.
pub fn blocks(fragments: &[Fragment]) -> Vec<Vec<Row<'_>>> {
    let mut blocks = Vec::new();
    split(rows(fragments.iter().collect()), 0, &mut blocks);
    blocks
}

pub fn rows(mut fragments: Vec<&Fragment>) -> Vec<Row<'_>> {
    fragments.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows = Vec::<Row>::new();
    for fragment in fragments {
        let is_level = |first: &Fragment| {
            // A drop cap or a large heading next to small lines must not merge them into one row.
            let size = first.size.max(fragment.size).min(1.5 * first.size.min(fragment.size));
            fragment.baseline - first.baseline < MAX_BASELINE_SHIFT_EMS * size
        };
        match rows.last_mut().filter(|row| is_level(row[0])) {
            Some(row) => row.push(fragment),
            None => rows.push(vec![fragment]),
        }
    }
    for row in &mut rows {
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
        row.dedup_by(|a, b| a.text == b.text && a.left - b.left < OVERPRINT_EMS * a.size);
    }
    rows
}

fn split<'a>(mut all: Vec<Row<'a>>, depth: usize, blocks: &mut Vec<Vec<Row<'a>>>) {
    let Some((edge, range)) = (depth < MAX_SPLIT_DEPTH).then(|| tallest_gutter(&all)).flatten() else {
        return blocks.extend(Some(all).filter(|rows| !rows.is_empty()));
    };
    let below = all.split_off(range.end);
    let beside = all.split_off(range.start).concat();
    let is_right_to_left = unicode::is_mostly_right_to_left(beside.iter().flat_map(|it| it.text.chars()));
    let (first, second) = beside.into_iter().partition(|fragment| (fragment.left < edge) != is_right_to_left);
    for part in [all, rows(first), rows(second), below] {
        split(part, depth + 1, blocks);
    }
}

/// The tallest gap between two columns: the x at which the second column starts, and the rows that it spans.
fn tallest_gutter(rows: &[Row]) -> Option<(f64, Range<usize>)> {
    let mut best: Option<(f64, Range<usize>)> = None;
    for edge in edges(rows) {
        let is_clear =
            |row: &Row| row.iter().all(|it| it.left >= edge || it.right + MIN_GUTTER_EMS * it.size <= edge + 1.0);
        let mut start = 0;
        for run in rows.split(|row| !is_clear(row)) {
            let whole = start..start + run.len();
            start = whole.end + 1;
            let fewest = best.as_ref().map_or(MIN_COLUMN_LINES, |(_, best)| best.len() + 1);
            let ranges = MARGIN_CONTRASTS.map(|contrast| without_margins(rows, whole.clone(), contrast));
            let found =
                ranges.into_iter().find(|range| range.len() >= fewest && are_columns(&rows[range.clone()], edge));
            best = found.map(|range| (edge, range)).or(best);
        }
    }
    best
}

/// Candidate column edges, from left to right: just left of the x positions at which the most fragments start.
fn edges(rows: &[Row]) -> Vec<f64> {
    let mut counts = BTreeMap::<i64, usize>::new();
    rows.iter().flatten().for_each(|fragment| *counts.entry(fragment.left.floor() as i64).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts.truncate(MAX_EDGES);
    counts.sort_unstable();
    counts.into_iter().map(|(left, _)| left as f64 - 0.5).collect()
}

/// Drops a page header or page number from `range`. It does not cross the gutter, but belongs to neither column.
fn without_margins(rows: &[Row], mut range: Range<usize>, contrast: f64) -> Range<usize> {
    let gap = |above: usize| (rows[above + 1][0].baseline - rows[above][0].baseline) / rows[above + 1][0].size;
    let is_apart = |above: usize, next: usize| gap(above) > HEADER_GAP_EMS && gap(above) > contrast * gap(next);
    if range.len() > MIN_COLUMN_LINES && is_apart(range.start, range.start + 1) {
        range.start += 1;
    }
    if range.len() > MIN_COLUMN_LINES && is_apart(range.end - 2, range.end - 3) {
        range.end -= 1;
    }
    range
}

fn are_columns(rows: &[Row], edge: f64) -> bool {
    let halves = rows.iter().map(|row| row.split_at(row.partition_point(|fragment| fragment.left < edge)));
    let (mut left, mut right): (Vec<_>, Vec<_>) = halves.unzip();
    left.retain(|half| !half.is_empty());
    right.retain(|half| !half.is_empty());
    let shorter = left.len().min(right.len());
    if shorter < 2 {
        return false;
    }
    let paired = left.len() + right.len() - rows.len();
    let with_values = rows.iter().filter(|row| row.len() > 1 && row.iter().any(|it| it.is_value())).count();
    if 10 * paired >= 9 * shorter && 2 * with_values > paired {
        return false;
    }
    let is_prose = shorter >= MIN_COLUMN_LINES
        && is_prose(left.iter().filter_map(|half| half.last()))
        && is_prose(right.iter().filter_map(|half| half.first()));
    is_prose || is_drawn_column_by_column(rows, edge) && 2 * side_by_side(&left, &right) >= shorter
}

/// Lines of running text are long, and most fill their column. Cells of a table are short or uneven.
fn is_prose<'a>(lines: impl Iterator<Item = &'a &'a Fragment>) -> bool {
    let mut widths: Vec<_> = lines.map(|line| (line.right - line.left) / line.size).collect();
    widths.sort_by(f64::total_cmp);
    let (usual, full) = (widths[widths.len() / 2], widths[widths.len() * 9 / 10]);
    usual >= MIN_PROSE_WIDTH_EMS && usual >= 0.8 * full
}

/// Programs draw a table row by row, and finish one column of text before the next.
fn is_drawn_column_by_column(rows: &[Row], edge: f64) -> bool {
    let mut sides: Vec<_> = rows.iter().flatten().map(|fragment| (fragment.order, fragment.left < edge)).collect();
    sides.sort_unstable();
    sides.dedup_by_key(|(_, side)| *side);
    sides.len() == 2
}

/// How many lines of one side lie within the height of the other. Text that is merely indented has none.
fn side_by_side(left: &[&[&Fragment]], right: &[&[&Fragment]]) -> usize {
    let within = |lines: &[&[&Fragment]], other: &[&[&Fragment]]| {
        let (top, bottom) = (other[0][0], other[other.len() - 1][0]);
        lines
            .iter()
            .filter(|line| (top.baseline - top.size..bottom.baseline + bottom.size).contains(&line[0].baseline))
            .count()
    };
    within(left, right).min(within(right, left))
}
