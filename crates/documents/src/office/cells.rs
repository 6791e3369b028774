//! What all kinds of workbook share: the text that a value stands for, and filling sheets within the limits.

use crate::budget::ByteBudget;
use crate::error::{Error, Result};
use crate::limits::MAX_CELLS;
use crate::table::{Grid, Merge};
use calamine::{Data, Dimensions, ExcelDateTime};
use protocol::documents::SheetCell;

/// A small file can describe a huge table: shared strings and merged ranges repeat text, and one distant cell makes a
/// long row. So both cells and text are counted.
pub struct CellBudget {
    cells: usize,
    text: ByteBudget,
}

impl CellBudget {
    pub fn new() -> Self {
        Self { cells: MAX_CELLS, text: ByteBudget::new() }
    }

    /// Does nothing if `text` is empty.
    pub fn set(&mut self, grid: &mut Grid, (row, column): (usize, usize), text: String) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        let length = grid.rows.get(row).map_or(0, Vec::len);
        let added = column.saturating_sub(length).saturating_add(row.saturating_sub(grid.rows.len())).saturating_add(1);
        self.cells = self.cells.checked_sub(added).ok_or(Error::TooManyCells)?;
        self.text.spend(text.len())?;
        grid.set(row, column, text);
        Ok(())
    }

    /// Notes how the value at a place is shown, if it is one that has a format.
    pub fn show(&mut self, grid: &mut Grid, place: (usize, usize), cell: Option<SheetCell>) -> Result<()> {
        let Some(cell) = cell else { return Ok(()) };
        self.text.spend(cell.text.len())?;
        grid.shown.insert(place, cell);
        Ok(())
    }

    /// Gives each cell of a range the text of its first, as far as the sheet has rows and columns.
    pub fn merge(&mut self, grid: &mut Grid, ranges: impl IntoIterator<Item = Merge>) -> Result<()> {
        let (last_row, last_column) = (grid.rows.len().saturating_sub(1), grid.width().saturating_sub(1));
        for range in ranges {
            let rows = *range.rows.start()..=last_row.min(*range.rows.end());
            let columns = *range.columns.start()..=last_column.min(*range.columns.end());
            let text = grid.cell(*rows.start(), *columns.start()).to_owned();
            let shown = grid.shown.get(&(*rows.start(), *columns.start())).cloned();
            if !text.is_empty() {
                for place in rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column))) {
                    self.set(grid, place, text.clone())?;
                    self.show(grid, place, shown.clone())?;
                }
                grid.merges.push(Merge { rows, columns });
            }
        }
        Ok(())
    }
}

pub fn empty_sheet(name: &str, hidden: bool) -> Grid {
    Grid { name: Some(name.into()), hidden, is_typed: true, ..Grid::default() }
}

pub fn merge_of(range: &Dimensions) -> Merge {
    Merge {
        rows: range.start.0 as usize..=range.end.0 as usize,
        columns: range.start.1 as usize..=range.end.1 as usize,
    }
}

pub fn within_limit(grids: Vec<Grid>) -> Result<Vec<Grid>> {
    let cells = grids.iter().map(Grid::area).fold(0, usize::saturating_add);
    if cells > MAX_CELLS { Err(Error::TooManyCells) } else { Ok(grids) }
}

pub fn text(value: &Data, format: &str) -> String {
    match value {
        Data::Empty => String::new(),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => text.trim().to_owned(),
        Data::Int(whole) => number(*whole as f64, format),
        Data::Float(value) => number(*value, format),
        Data::Bool(value) => if *value { "TRUE" } else { "FALSE" }.to_owned(),
        Data::DateTime(time) => date(time),
        Data::Error(error) => error.to_string(),
    }
}

/// The full value, not rounded for display. Only formats that change the meaning are applied: percentages and leading
/// zeros.
pub fn number(value: f64, format: &str) -> String {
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

pub fn date(time: &ExcelDateTime) -> String {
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
