//! Reads an XLSX workbook's cells as the text that they stand for.

use super::cells::{self, CellBudget};
use crate::error::{Error, Result};
use crate::table::Grid;
use calamine::{Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use std::io::Cursor;

pub fn read(bytes: &[u8]) -> Result<Vec<Grid>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut budget = CellBudget::new();
    let sheets = workbook.sheets_metadata().to_vec();
    let mut grids = Vec::new();
    for sheet in sheets.into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        let mut grid = cells::empty_sheet(&sheet.name, sheet.visible != SheetVisible::Visible);
        let mut reader = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let text = cells::text(&cell.get_value().clone().into(), format.map_or("", |format| &format.format_code));
            let (row, column) = cell.get_position();
            budget.set(&mut grid, (row as usize, column as usize), text)?;
        }
        drop(reader);
        let merges = workbook.merge_cells_by_sheet_name(&sheet.name).map_err(damaged)?;
        budget.merge(&mut grid, merges.iter().map(cells::merge_of))?;
        grids.push(grid);
    }
    cells::within_limit(grids)
}

fn damaged(error: XlsxError) -> Error {
    Error::damaged("workbook", error)
}
