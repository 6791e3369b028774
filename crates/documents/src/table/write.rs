//! Writes a table as a file. Its text came from a page, so none of it may become a formula or markup.

use super::cell::Cell;
use super::{distinct_names, markdown, numbers, write_xlsx};
use crate::error::{Error, Result};
use crate::limits::MAX_CELLS;
use protocol::documents::{File, Format, Table};
use protocol::file_name::safe_file_name;
use serde_json::Value;

/// `name` is a suggestion, which is made safe and given the format's extension.
pub fn write_table(table: &Table, format: Format, name: &str) -> Result<File> {
    let width = table.rows.iter().map(Vec::len).fold(table.header.len(), usize::max);
    if width == 0 {
        return Err(Error::NoRows);
    }
    if width.saturating_mul(table.rows.len()) > MAX_CELLS {
        return Err(Error::TooManyCells);
    }
    let mut plain = table.clone();
    plain.rows.iter_mut().for_each(|row| row.resize(width, String::new()));
    if !plain.header.is_empty() {
        plain.header.resize(width, String::new());
    }
    let notes = if format == Format::Md { Vec::new() } else { numbers::normalise(&mut plain) };
    let body = typed_cells(&plain.rows, width);
    let header: Vec<_> = plain.header.iter().map(|name| Cell::Text(name)).collect();
    let (extension, media_type, bytes) = match format {
        Format::Csv => ("csv", "text/csv", csv(&header, &body)?),
        Format::Xlsx => ("xlsx", write_xlsx::MEDIA_TYPE, write_xlsx::write(&header, &body)?),
        Format::Json => ("json", "application/json", json(&distinct_names(&table.header, width), &body)),
        Format::Md => ("md", "text/markdown", md(table)),
    };
    Ok(File { name: safe_file_name(name, Some(extension)), media_type: media_type.into(), bytes, notes })
}

/// Decides which cells are numbers. One code, such as the postcode 01234, makes its whole column text, so that 90210
/// sorts with it.
fn typed_cells(rows: &[Vec<String>], width: usize) -> Vec<Vec<Cell<'_>>> {
    let has_codes: Vec<_> = (0..width).map(|column| rows.iter().any(|row| numbers::is_code(&row[column]))).collect();
    let cell = |(text, has_codes): (_, &bool)| {
        if !has_codes && numbers::is_number(text) { Cell::Number(text) } else { Cell::Text(text) }
    };
    rows.iter().map(|row| row.iter().map(String::as_str).zip(&has_codes).map(cell).collect()).collect()
}

fn csv(header: &[Cell], body: &[Vec<Cell>]) -> Result<Vec<u8>> {
    let field = |cell: &Cell| match *cell {
        Cell::Text(text) if could_be_formula(text) => format!("'{text}"),
        Cell::Text(text) | Cell::Number(text) => text.to_owned(),
    };
    // Without a byte order mark, Excel reads the file in the system's legacy encoding.
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer("\u{FEFF}".as_bytes().to_vec());
    for row in std::iter::once(header).filter(|header| !header.is_empty()).chain(body.iter().map(Vec::as_slice)) {
        writer.write_record(row.iter().map(field)).map_err(|error| Error::damaged("table", error))?;
    }
    writer.into_inner().map_err(|error| Error::damaged("table", error))
}

fn could_be_formula(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && text != "-" && !numbers::is_number(text)
}

fn json(names: &[String], body: &[Vec<Cell>]) -> Vec<u8> {
    let value = |cell: &Cell| match *cell {
        Cell::Number(text) => text.parse().map_or_else(|_| text.into(), Value::Number),
        Cell::Text(text) => text.into(),
    };
    let rows = body.iter().map(|row| Value::Object(names.iter().cloned().zip(row.iter().map(value)).collect()));
    format!("{:#}\n", rows.collect::<Value>()).into_bytes()
}

fn md(table: &Table) -> Vec<u8> {
    let escaped = |row: &Vec<String>| row.iter().map(|cell| markdown::escape(cell)).collect::<Vec<_>>();
    let rows: Vec<_> = table.rows.iter().map(escaped).collect();
    (markdown::table(&escaped(&table.header), &rows) + "\n").into_bytes()
}
