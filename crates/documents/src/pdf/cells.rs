//! Finds table rows whose cells wrap over several lines. Reading those line by line would mix the cells' words.

use super::columns::{self, Row};
use super::fragments::Fragment;

const MAX_LINES_PER_ROW: usize = 12;

/// One line, or the lines of one row of a table.
pub struct LogicalRow<'a, 'b> {
    pub rows: &'b [Row<'a>],
    /// From left to right. A single line has none.
    pub cells: Vec<Vec<Row<'a>>>,
}

pub fn logical_rows<'a, 'b>(mut rows: &'b [Row<'a>]) -> Vec<LogicalRow<'a, 'b>> {
    let mut logical_rows = Vec::new();
    while !rows.is_empty() {
        let wrapped = drawn_together(rows).and_then(|rows| Some(LogicalRow { rows, cells: cells(rows)? }));
        let logical_row = wrapped.unwrap_or(LogicalRow { rows: &rows[..1], cells: Vec::new() });
        rows = &rows[logical_row.rows.len()..];
        logical_rows.push(logical_row);
    }
    logical_rows
}

/// The shortest run of leading lines that were all drawn before any later line, if it has more than one line.
fn drawn_together<'a, 'b>(rows: &'b [Row<'a>]) -> Option<&'b [Row<'a>]> {
    let orders = |rows: &'b [Row<'a>]| rows.iter().flatten().map(|fragment| fragment.order);
    let rows = &rows[..rows.len().min(MAX_LINES_PER_ROW + 1)];
    let is_cut = |count: &usize| orders(&rows[..*count]).max() < orders(&rows[*count..]).min().or(Some(usize::MAX));
    (1..=rows.len().min(MAX_LINES_PER_ROW)).find(is_cut).filter(|count| *count > 1).map(|count| &rows[..count])
}

/// Splits the lines into cells. `None` unless they were drawn cell by cell, each entirely to the right of the previous
/// one.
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
    // A whole table that was drawn column by column looks similar, but must not be merged into one row.
    let is_column =
        |cell: &Vec<Row>| cell.len() > 1 && 2 * cell.iter().filter(|row| row[0].is_value()).count() > cell.len();
    let is_full = rows.len() > 2 && cells.iter().all(|cell| cell.len() == rows.len());
    (cells.len() > 1 && !is_full && !cells.iter().any(is_column)).then_some(cells)
}
