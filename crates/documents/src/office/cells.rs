//! Reads a workbook's cells as the text that they stand for.

use crate::budget::ByteBudget;
use crate::error::{Error, Result};
use crate::limits::MAX_CELLS;
use crate::table::{Grid, Merge};
use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use std::io::Cursor;

/// A small file can describe a huge table: shared strings and merged ranges repeat text, and one distant cell makes a
/// long row. So both cells and text are counted.
struct CellBudget {
    cells: usize,
    text: ByteBudget,
}

impl CellBudget {
    fn set(&mut self, grid: &mut Grid, (row, column): (usize, usize), text: String) -> Result<()> {
        let length = grid.rows.get(row).map_or(0, Vec::len);
        let added = (column + 1).saturating_sub(length).max(1) + row.saturating_sub(grid.rows.len());
        self.cells = self.cells.checked_sub(added).ok_or(Error::TooManyCells)?;
        self.text.spend(text.len())?;
        grid.set(row, column, text);
        Ok(())
    }
}

pub fn read(bytes: &[u8]) -> Result<Vec<Grid>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut budget = CellBudget { cells: MAX_CELLS, text: ByteBudget::new() };
    let sheets = workbook.sheets_metadata().to_vec();
    let mut grids = Vec::new();
    for sheet in sheets.into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        let grid = read_sheet(&mut workbook, &sheet.name, &mut budget)?;
        grids.push(Grid { name: Some(sheet.name), hidden: sheet.visible != SheetVisible::Visible, ..grid });
    }
    if grids.iter().map(Grid::area).fold(0, usize::saturating_add) > MAX_CELLS {
        return Err(Error::TooManyCells);
    }
    Ok(grids)
}

fn damaged(error: XlsxError) -> Error {
    Error::damaged("workbook", error)
}

fn read_sheet(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str, budget: &mut CellBudget) -> Result<Grid> {
    let mut grid = Grid::default();
    let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        let text = text(cell.get_value(), format.map_or("", |format| &format.format_code));
        let (row, column) = cell.get_position();
        if !text.is_empty() {
            budget.set(&mut grid, (row as usize, column as usize), text)?;
        }
    }
    drop(reader);
    let (last_row, last_column) = (grid.rows.len().saturating_sub(1), grid.width().saturating_sub(1));
    for range in workbook.merge_cells_by_sheet_name(name).map_err(damaged)? {
        let rows = range.start.0 as usize..=last_row.min(range.end.0 as usize);
        let columns = range.start.1 as usize..=last_column.min(range.end.1 as usize);
        let text = grid.cell(*rows.start(), *columns.start()).to_owned();
        if !text.is_empty() {
            for place in rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column))) {
                budget.set(&mut grid, place, text.clone())?;
            }
            grid.merges.push(Merge { rows, columns });
        }
    }
    Ok(grid)
}

fn text(value: &DataRef, format: &str) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.trim().to_owned(),
        DataRef::SharedString(text) => text.trim().to_owned(),
        DataRef::Int(whole) => number(*whole as f64, format),
        DataRef::Float(value) => number(*value, format),
        DataRef::Bool(value) => if *value { "TRUE" } else { "FALSE" }.to_owned(),
        DataRef::DateTime(time) => date(time),
        DataRef::Error(error) => error.to_string(),
    }
}

/// The full value, not rounded for display. Only formats that change the meaning are applied: percentages and leading
/// zeros.
fn number(value: f64, format: &str) -> String {
    // Like Excel, keep 15 digits, which hides the error of binary fractions.
    let tidy = |value: f64| format!("{value:.14e}").parse().unwrap_or(value);
    if format.ends_with("0%") {
        format!("{}%", tidy(value * 100.0))
    } else if format.len() > 1 && format.bytes().all(|byte| byte == b'0') && value.fract() == 0.0 {
        format!("{value:0width$}", width = format.len().min(u8::MAX.into()))
    } else if value.fract() == 0.0 {
        value.to_string()
    } else {
        tidy(value).to_string()
    }
}

fn date(time: &ExcelDateTime) -> String {
    let days = time.as_f64();
    if time.is_duration() || (0.0..1.0).contains(&days) {
        let (sign, seconds) = (if days < 0.0 { "-" } else { "" }, (days.abs() * 86_400.0).round() as u64);
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match time.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
