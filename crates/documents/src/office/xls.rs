//! Reads a workbook of Excel 95 to 2003.
//!
//! `calamine` gives the values but not their formats, without which the postcode 01234 is 1234 and 7.5% is 0.075. So the
//! formats are read here, from the records that [MS-XLS] describes.

use super::cells::{self, CellBudget};
use crate::error::{Error, Result};
use crate::limits::MAX_CELLS;
use crate::table::Grid;
use calamine::{Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions};
use std::collections::BTreeMap;
use std::io::{Cursor, Read};

/// The name of the stream of records: since Excel 97, and before.
pub const STREAMS: [&str; 2] = ["Workbook", "Book"];

const FORMULA: u16 = 0x0006;
const FILE_PASS: u16 = 0x002F;
const BOUND_SHEET: u16 = 0x0085;
const MUL_RK: u16 = 0x00BD;
const XF: u16 = 0x00E0;
const NUMBER: u16 = 0x0203;
const RK: u16 = 0x027E;
const FORMAT: u16 = 0x041E;
const BOF: u16 = 0x0809;
const EXCEL_97: u16 = 0x0600;

pub fn read(bytes: &[u8]) -> Result<Vec<Grid>> {
    let formats = Formats::read(&records(bytes).map_err(|error| Error::damaged("workbook", error))?)?;
    let mut options = XlsOptions::default();
    // A cell with a formula counts twice.
    options.max_cells = 2 * MAX_CELLS;
    let mut workbook = Xls::new_with_options(Cursor::new(bytes), options).map_err(error)?;
    let (mut budget, mut grids) = (CellBudget::new(), Vec::new());
    let sheets = workbook.sheets_metadata().to_vec();
    for (index, sheet) in sheets.iter().enumerate().filter(|(_, sheet)| sheet.typ == SheetType::WorkSheet) {
        let mut grid = cells::empty_sheet(&sheet.name, sheet.visible != SheetVisible::Visible);
        let range = workbook.worksheet_range(&sheet.name).map_err(error)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let place = (top as usize + row, left as usize + column);
            budget.set(&mut grid, place, cells::text(value, formats.of_cell(index, place)))?;
        }
        let merges = workbook.merge_cells_by_sheet_name(&sheet.name).map_err(error)?;
        budget.merge(&mut grid, merges.iter().map(cells::merge_of))?;
        grids.push(grid);
    }
    cells::within_limit(grids)
}

fn error(error: XlsError) -> Error {
    match error {
        XlsError::CellLimitExceeded { .. } => Error::TooManyCells,
        error => Error::damaged("workbook", error),
    }
}

fn records(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes))?;
    let mut records = Vec::new();
    file.open_stream(STREAMS[0]).or_else(|_| file.open_stream(STREAMS[1]))?.read_to_end(&mut records)?;
    Ok(records)
}

struct Formats {
    codes: BTreeMap<u16, String>,
    /// The id of each style's format.
    styles: Vec<u16>,
    /// The style of each number, by sheet, row and column.
    cells: BTreeMap<(usize, usize, usize), u16>,
}

impl Formats {
    fn read(stream: &[u8]) -> Result<Self> {
        let built_in = [(9, "0%".into()), (10, "0.00%".into())];
        let mut formats = Self { codes: built_in.into(), styles: Vec::new(), cells: BTreeMap::new() };
        let (mut offset, mut sheet, mut sheet_starts, mut code_start) = (0, 0, BTreeMap::new(), 0);
        while let Some((kind, length)) = word(stream, offset).zip(word(stream, offset + 2)) {
            let Some(data) = stream.get(offset + 4..offset + 4 + usize::from(length)) else { break };
            sheet = sheet_starts.get(&offset).copied().unwrap_or(sheet);
            let field = |at| word(data, at).unwrap_or(0);
            let place = |step: usize| (sheet, usize::from(field(0)), usize::from(field(2)) + step);
            match kind {
                FILE_PASS => return Err(Error::Encrypted),
                BOF if offset == 0 => code_start = if field(0) == EXCEL_97 { 5 } else { 3 },
                BOUND_SHEET => {
                    sheet_starts.insert(usize::from(field(0)) | usize::from(field(2)) << 16, sheet_starts.len());
                }
                // Only ASCII matters in a code, so UTF-16 is read by leaving out its zero bytes.
                FORMAT => {
                    let code = data.iter().skip(code_start).filter(|byte| **byte != 0).map(|byte| char::from(*byte));
                    formats.codes.insert(field(0), code.collect());
                }
                XF => formats.styles.push(field(2)),
                NUMBER | RK | FORMULA => formats.cells.extend([(place(0), field(4))]),
                MUL_RK => {
                    formats.cells.extend((0..data.len().saturating_sub(6) / 6).map(|it| (place(it), field(4 + 6 * it))))
                }
                _ => {}
            }
            offset += 4 + data.len();
        }
        Ok(formats)
    }

    fn of_cell(&self, sheet: usize, (row, column): (usize, usize)) -> &str {
        let id = self.cells.get(&(sheet, row, column)).and_then(|style| self.styles.get(usize::from(*style)));
        id.and_then(|id| self.codes.get(id)).map_or("", String::as_str)
    }
}

fn word(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}
