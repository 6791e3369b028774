//! Writes a table as a workbook with one sheet. Text is always stored as a string, never as a formula or a link.

use super::cell::Cell;
use crate::error::{Error, Result};
use rust_xlsxwriter::{ColNum, Format, RowNum, Workbook, XlsxError};
use std::collections::BTreeMap;

pub const MEDIA_TYPE: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

const MAX_COLUMN_CHARS: usize = 60;
const COLUMN_PADDING_CHARS: usize = 3;
/// The width of a digit in Excel's default font.
const CHAR_PIXELS: usize = 7;
/// Excel's Text format, with which a cell stays text even after it is edited.
const TEXT_FORMAT: &str = "@";

/// All rows must have the same length. An empty `header` is left out.
pub fn write(header: &[Cell], body: &[Vec<Cell>]) -> Result<Vec<u8>> {
    workbook_bytes(header, body).map_err(|error| match error {
        XlsxError::RowColumnLimitError => Error::TooLargeForXlsx("more than 1,048,576 rows or 16,384 columns"),
        XlsxError::MaxStringLengthExceeded => Error::TooLargeForXlsx("more than 32,767 characters in a cell"),
        error => Error::damaged("workbook", error),
    })
}

fn workbook_bytes(header: &[Cell], body: &[Vec<Cell>]) -> Result<Vec<u8>, XlsxError> {
    let body_format = Format::new().set_num_format(TEXT_FORMAT);
    let header_format = body_format.clone().set_bold();
    let header = (!header.is_empty()).then_some((header, &header_format));
    let rows = header.into_iter().chain(body.iter().map(|row| (row.as_slice(), &body_format)));

    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    let mut number_formats = BTreeMap::new();
    let mut column_chars = BTreeMap::new();
    for (row, (cells, text_format)) in rows.enumerate() {
        let row = RowNum::try_from(row).map_err(|_| XlsxError::RowColumnLimitError)?;
        for (column, cell) in cells.iter().enumerate() {
            let column = ColNum::try_from(column).map_err(|_| XlsxError::RowColumnLimitError)?;
            let (Cell::Text(text) | Cell::Number(text)) = *cell;
            let chars = column_chars.entry(column).or_insert(0);
            *chars = text.encode_utf16().count().clamp(*chars, MAX_COLUMN_CHARS);
            if let Cell::Number(_) = cell
                && let Ok(number) = text.parse::<f64>()
            {
                let decimals = text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
                let format = number_formats.entry(decimals).or_insert_with(|| number_format(decimals));
                sheet.write_number_with_format(row, column, number, format)?;
            } else if !text.is_empty() {
                sheet.write_string_with_format(row, column, text, text_format)?;
            }
        }
    }
    for (column, chars) in column_chars {
        sheet.set_column_width_pixels(column, ((chars + COLUMN_PADDING_CHARS) * CHAR_PIXELS) as u32)?;
    }
    workbook.save_to_buffer()
}

/// Shows as many decimals as the page did, so that 1.50 does not become 1.5.
fn number_format(decimals: usize) -> Format {
    match decimals {
        // The General format would show twelve digits with an exponent.
        0 => Format::new().set_num_format("0"),
        _ => Format::new().set_num_format(format!("0.{}", "0".repeat(decimals))),
    }
}
