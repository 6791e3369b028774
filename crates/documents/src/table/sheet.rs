//! One sheet's header and rows as they are shown, for a caller that sends them on.

use super::{Grid, amounts, distinct_names};
use crate::error::{Error, Result};
use protocol::documents::{Sheet, SheetCell, SheetRow, TableOptions};

/// The sheet that `options` asks for, or else the first of those that it could mean.
pub fn select_sheet(grids: Vec<Grid>, options: &TableOptions) -> Result<Sheet> {
    let names = |grids: &[Grid]| grids.iter().filter_map(|grid| grid.name.clone()).collect::<Vec<_>>();
    let sheets = names(&grids);
    let wanted = options.sheet.as_deref().filter(|_| !sheets.is_empty());
    let is_exact = wanted.is_some_and(|wanted| sheets.iter().any(|name| name == wanted));
    let is_wanted = |grid: &Grid| match wanted.zip(grid.name.as_deref()) {
        Some((wanted, name)) if is_exact => wanted == name,
        Some((wanted, name)) => wanted.trim().to_lowercase() == name.trim().to_lowercase(),
        None => !grid.hidden && !grid.is_empty(),
    };
    let grids: Vec<_> = grids.into_iter().filter(is_wanted).collect();
    let candidates = if grids.len() > 1 { names(&grids) } else { Vec::new() };
    let grid = match (grids.into_iter().next(), wanted) {
        (Some(grid), _) if !grid.is_empty() => grid,
        (None, Some(name)) => return Err(Error::NoSuchSheet { name: name.into(), sheets }),
        _ => return Err(Error::NoRows),
    };
    // Until the sheet is settled, the header's number may be meant for another one.
    let header = match options.header_row.filter(|_| candidates.is_empty()) {
        Some(row) => row.checked_sub(1).filter(|index| grid.has_text_in(*index)).ok_or(Error::NoSuchHeader(row))?,
        None => grid.find_header(),
    };
    Ok(Sheet { candidates, ..sheet_below(grid, header) })
}

fn sheet_below(mut grid: Grid, header: usize) -> Sheet {
    let (body, columns) = (grid.body_start(header), grid.used_columns(header));
    let headings: Vec<_> = columns.iter().map(|column| grid.heading(header..body, *column)).collect();
    let mut shown = std::mem::take(&mut grid.shown);
    grid.hidden_rows.sort_by_key(|rows| rows.start);
    let row = |row: usize| {
        let cell = |column: &usize| {
            let text = grid.cell(row, *column);
            shown.remove(&(row, *column)).unwrap_or_else(|| SheetCell { text: text.into(), value: amounts::read(text) })
        };
        let begun = grid.hidden_rows.partition_point(|rows| rows.start <= row);
        SheetRow {
            cells: columns.iter().map(cell).collect(),
            is_hidden: grid.hidden_rows[..begun].last().is_some_and(|rows| rows.contains(&row)),
            follows_empty_line: !grid.has_text_in(row - 1),
        }
    };
    Sheet {
        candidates: Vec::new(),
        header_row: (0..header).any(|row| grid.has_text_in(row)).then_some(header + 1),
        header: distinct_names(&headings, headings.len()),
        headings,
        rows: (body..grid.rows.len()).filter(|row| grid.has_text_in(*row)).map(row).collect(),
    }
}
