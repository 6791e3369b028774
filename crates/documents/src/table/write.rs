//! Writes a table as a file. Its text came from a page, so none of it may become a formula or markup.

use super::cell::Cell;
use super::numbers::Outcome;
use super::{distinct_names, markdown, numbers, write_xlsx};
use crate::error::{Error, Result};
use crate::limits::MAX_CELLS;
use protocol::documents::{File, Format, Table};
use protocol::file_name::safe_file_name;
use serde_json::Value;

/// `name` is a suggestion, which is made safe and given the format's extension.
pub fn write_table(table: &Table, format: Format, name: &str) -> Result<File> {
    write_table_in_language(table, format, name, None)
}

/// [`write_table`] for cells from a page whose language, a BCP 47 tag, helps to tell what its numbers mean.
pub fn write_table_in_language(table: &Table, format: Format, name: &str, language: Option<&str>) -> Result<File> {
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
    let columns = if format == Format::Md { Vec::new() } else { numbers::normalise(&mut plain, language) };
    let notes = columns.iter().enumerate().filter_map(|(column, outcome)| outcome.note(&plain, column)).collect();
    let body = typed_cells(&plain.rows, &columns);
    let header: Vec<_> = plain.header.iter().map(|name| Cell::Text(name)).collect();
    let (extension, media_type, bytes) = match format {
        Format::Csv => ("csv", "text/csv", csv(&header, &body)?),
        Format::Xlsx => ("xlsx", write_xlsx::MEDIA_TYPE, write_xlsx::write(&header, &body)?),
        Format::Json => ("json", "application/json", json(&distinct_names(&table.header, width), &body)),
        Format::Md => ("md", "text/markdown", md(table)),
    };
    Ok(File { name: safe_file_name(name, Some(extension)), media_type: media_type.into(), bytes, notes })
}

fn typed_cells<'a>(rows: &'a [Vec<String>], columns: &[Outcome]) -> Vec<Vec<Cell<'a>>> {
    let cell = |(text, column): (&'a String, &Outcome)| match column {
        Outcome::Numbers(_) if numbers::has_digit(text) => Cell::Number(text),
        _ => Cell::Text(text),
    };
    rows.iter().map(|row| row.iter().zip(columns).map(cell).collect()).collect()
}

fn csv(header: &[Cell], body: &[Vec<Cell>]) -> Result<Vec<u8>> {
    let field = |cell: &Cell| match *cell {
        Cell::Text(text) => protocol::formulas::guard(text),
        Cell::Number(text) => text.to_owned(),
    };
    // Without a byte order mark, Excel reads the file in the system's legacy encoding.
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer("\u{FEFF}".as_bytes().to_vec());
    for row in std::iter::once(header).filter(|header| !header.is_empty()).chain(body.iter().map(Vec::as_slice)) {
        writer.write_record(row.iter().map(field)).map_err(|error| Error::damaged("table", error))?;
    }
    writer.into_inner().map_err(|error| Error::damaged("table", error))
}

/// Numbers are written digit for digit, which `serde_json` would not do for `1.10`.
fn json(names: &[String], body: &[Vec<Cell>]) -> Vec<u8> {
    let member = |(name, cell): (&String, &Cell)| match *cell {
        Cell::Number(digits) => format!("    {}: {digits}", Value::from(name.as_str())),
        Cell::Text(text) => format!("    {}: {}", Value::from(name.as_str()), Value::from(text)),
    };
    let object = |row: &Vec<Cell>| {
        format!("\n  {{\n{}\n  }}", names.iter().zip(row).map(member).collect::<Vec<_>>().join(",\n"))
    };
    format!("[{}\n]\n", body.iter().map(object).collect::<Vec<_>>().join(",")).into_bytes()
}

fn md(table: &Table) -> Vec<u8> {
    let escaped = |row: &Vec<String>| row.iter().map(|cell| markdown::escape(cell)).collect::<Vec<_>>();
    let rows: Vec<_> = table.rows.iter().map(escaped).collect();
    (markdown::table(&escaped(&table.header), &rows) + "\n").into_bytes()
}
