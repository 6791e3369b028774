//! Finds the rows of a table whose cells run over several lines. Read line by line, their words would be shuffled.

use super::columns::{self, Row};
use super::fragments::Fragment;

const MOST_LINES: usize = 12;

/// One line, or the lines of one row of a table.
pub struct Band<'a, 'b> {
    pub rows: &'b [Row<'a>],
    /// From left to right. A single line has none.
    pub cells: Vec<Vec<Row<'a>>>,
}

pub fn bands<'a, 'b>(mut rows: &'b [Row<'a>]) -> Vec<Band<'a, 'b>> {
    let mut bands = Vec::new();
    while !rows.is_empty() {
        let wrapped = drawn_together(rows).and_then(|rows| Some(Band { rows, cells: cells(rows)? }));
        let band = wrapped.unwrap_or(Band { rows: &rows[..1], cells: Vec::new() });
        rows = &rows[band.rows.len()..];
        bands.push(band);
    }
    bands
}

/// The fewest leading lines that were all drawn before those after them, if that is more than one.
fn drawn_together<'a, 'b>(rows: &'b [Row<'a>]) -> Option<&'b [Row<'a>]> {
    let orders = |rows: &'b [Row<'a>]| rows.iter().flatten().map(|fragment| fragment.order);
    let rows = &rows[..rows.len().min(MOST_LINES + 1)];
    let is_cut = |count: &usize| orders(&rows[..*count]).max() < orders(&rows[*count..]).min().or(Some(usize::MAX));
    (1..=rows.len().min(MOST_LINES)).find(is_cut).filter(|count| *count > 1).map(|count| &rows[..count])
}

/// Nothing unless the lines were drawn as cells, each wholly to the right of the one before.
fn cells<'a>(rows: &[Row<'a>]) -> Option<Vec<Vec<Row<'a>>>> {
    let mut fragments = rows.concat();
    fragments.sort_by_key(|fragment| fragment.order);
    let mut cells: Vec<Vec<&Fragment>> = Vec::new();
    let mut right = f64::MIN;
    for (index, fragment) in fragments.iter().enumerate() {
        match cells.last_mut() {
            Some(cell) if fragments[index..].iter().any(|later| later.left < right) => cell.push(fragment),
            _ => cells.push(vec![fragment]),
        }
        right = right.max(fragment.right);
    }
    let cells: Vec<_> = cells.into_iter().map(columns::rows).collect();
    // A whole table that was drawn column by column looks much the same, and its rows must stay.
    let is_column =
        |cell: &Vec<Row>| cell.len() > 1 && 2 * cell.iter().filter(|row| row[0].is_value()).count() > cell.len();
    let is_full = rows.len() > 2 && cells.iter().all(|cell| cell.len() == rows.len());
    (cells.len() > 1 && !is_full && !cells.iter().any(is_column)).then_some(cells)
}
