//! Reads a workbook of Excel 95 to 2003.
//!
//! `calamine` gives the values but not their formats, without which the postcode 01234 is 1234 and 7.5% is 0.075. So the
//! formats are read here, with the rows that are hidden, from the records that [MS-XLS] describes.

use super::Detail;
use super::cells::{self, CellBudget};
use super::number_formats::NumberFormats;
use crate::error::{Error, Result};
use crate::limits::MAX_CELLS;
use crate::table::Grid;
use calamine::{Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read};

/// The name of the stream of records: since Excel 97, and before.
pub const STREAMS: [&str; 2] = ["Workbook", "Book"];

const FORMULA: u16 = 0x0006;
const FILE_PASS: u16 = 0x002F;
const BOUND_SHEET: u16 = 0x0085;
const MUL_RK: u16 = 0x00BD;
const XF: u16 = 0x00E0;
const NUMBER: u16 = 0x0203;
const ROW: u16 = 0x0208;
const RK: u16 = 0x027E;
const FORMAT: u16 = 0x041E;
const BOF: u16 = 0x0809;
const EXCEL_97: u16 = 0x0600;
/// Among the flags of a `ROW` record.
const ROW_IS_HIDDEN: u16 = 0x0020;

pub fn read(bytes: &[u8], detail: Detail) -> Result<Vec<Grid>> {
    let formats = Formats::read(&records(bytes).map_err(|error| Error::damaged("workbook", error))?)?;
    let mut options = XlsOptions::default();
    // A cell with a formula counts twice.
    options.max_cells = 2 * MAX_CELLS;
    let mut workbook = Xls::new_with_options(Cursor::new(bytes), options).map_err(error)?;
    let (mut budget, mut grids) = (CellBudget::new(), Vec::new());
    let mut number_formats = NumberFormats::new(workbook.has_1904_epoch());
    let sheets = workbook.sheets_metadata().to_vec();
    for (index, sheet) in sheets.iter().enumerate().filter(|(_, sheet)| sheet.typ == SheetType::WorkSheet) {
        let mut grid = cells::empty_sheet(&sheet.name, sheet.visible != SheetVisible::Visible);
        let range = workbook.worksheet_range(&sheet.name).map_err(error)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let place = (top as usize + row, left as usize + column);
            let (id, code) = formats.of_cell(index, place);
            budget.set(&mut grid, place, cells::text(value, code))?;
            if detail == Detail::Appearance {
                budget.show(&mut grid, place, number_formats.shown(value, id.into(), code))?;
            }
        }
        let hidden = formats.hidden_rows.range((index, 0)..(index + 1, 0));
        grid.hidden_rows = hidden.map(|(_, row)| *row..row + 1).collect();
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

#[derive(Default)]
struct Formats {
    codes: BTreeMap<u16, String>,
    /// The id of each style's format.
    styles: Vec<u16>,
    /// The style of each number, by sheet, row and column.
    cells: BTreeMap<(usize, usize, usize), u16>,
    /// By sheet and row.
    hidden_rows: BTreeSet<(usize, usize)>,
}

impl Formats {
    fn read(stream: &[u8]) -> Result<Self> {
        let mut formats = Self::default();
        let (mut offset, mut sheet, mut sheet_starts, mut is_excel_97) = (0, 0, BTreeMap::new(), false);
        while let Some((kind, length)) = word(stream, offset).zip(word(stream, offset + 2)) {
            let Some(data) = stream.get(offset + 4..offset + 4 + usize::from(length)) else { break };
            sheet = sheet_starts.get(&offset).copied().unwrap_or(sheet);
            let field = |at| word(data, at).unwrap_or(0);
            let place = |step: usize| (sheet, usize::from(field(0)), usize::from(field(2)) + step);
            match kind {
                FILE_PASS => return Err(Error::Encrypted),
                BOF if offset == 0 => is_excel_97 = field(0) == EXCEL_97,
                BOUND_SHEET => {
                    sheet_starts.insert(usize::from(field(0)) | usize::from(field(2)) << 16, sheet_starts.len());
                }
                FORMAT => formats.codes.extend([(field(0), format_code(data, is_excel_97))]),
                ROW if field(12) & ROW_IS_HIDDEN != 0 => formats.hidden_rows.extend([(sheet, usize::from(field(0)))]),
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

    /// The id and the code of a cell's format.
    fn of_cell(&self, sheet: usize, (row, column): (usize, usize)) -> (u16, &str) {
        let id = self.cells.get(&(sheet, row, column)).and_then(|style| self.styles.get(usize::from(*style)));
        let id = id.copied().unwrap_or(0);
        let code = self.codes.get(&id).map(String::as_str).or_else(|| ssfmt::format_code_from_id(id.into()));
        (id, code.unwrap_or_default())
    }
}

/// Since Excel 97, a flag before the text says whether it is in UTF-16.
fn format_code(record: &[u8], is_excel_97: bool) -> String {
    let is_wide = is_excel_97 && record.get(4).is_some_and(|flags| flags & 1 == 1);
    let encoding = if is_wide { encoding_rs::UTF_16LE } else { encoding_rs::WINDOWS_1252 };
    let text = record.get(if is_excel_97 { 5 } else { 3 }..).unwrap_or_default();
    encoding.decode_without_bom_handling(text).0.into_owned()
}

fn word(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}
