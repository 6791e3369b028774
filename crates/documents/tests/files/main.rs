//! Tests through the public interface, on files that the tests build.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "all of this crate is tests")]

mod build;
mod docx;
mod html;
mod interface;
mod numbers;
mod open_document;
mod pdf;
mod pdf_layout;
mod pptx;
mod rows;
mod tables;
mod text;
mod writing;
mod xls;

use documents::{Document, ReadOptions, Sheet, Source, Table, TableOptions};

fn typed(media_type: &str) -> Source {
    Source { media_type: Some(media_type.into()), ..Source::default() }
}

fn read(bytes: impl AsRef<[u8]>) -> documents::Result<Document> {
    documents::read(bytes.as_ref(), &Source::default(), &ReadOptions::default())
}

fn text(bytes: impl AsRef<[u8]>) -> String {
    read(bytes).unwrap().text()
}

fn refusal(bytes: impl AsRef<[u8]>) -> &'static str {
    read(bytes).unwrap_err().code()
}

fn read_rows(bytes: impl AsRef<[u8]>) -> documents::Result<Sheet> {
    documents::read_rows(bytes.as_ref(), &Source::default(), &TableOptions::default())
}

fn shown(sheet: Sheet) -> Table {
    let rows = sheet.rows.into_iter().map(|row| row.cells.into_iter().map(|cell| cell.text).collect());
    Table { header: sheet.header, rows: rows.collect() }
}

fn read_table(bytes: impl AsRef<[u8]>) -> documents::Result<Table> {
    read_rows(bytes).map(shown)
}

/// The rows of a file's one table, as a model is given them.
fn model_rows(bytes: impl AsRef<[u8]>) -> Vec<Vec<String>> {
    let source = Source { name: Some("table.csv".into()), ..Source::default() };
    let text = documents::read(bytes.as_ref(), &source, &ReadOptions::default()).unwrap().text();
    let lines = text.lines().filter_map(|line| line.strip_prefix("| ")?.strip_suffix(" |")).skip(2);
    lines.map(|line| line.split(" | ").map(String::from).collect()).collect()
}

/// The first row is the header.
fn table<const WIDTH: usize>(rows: &[[&str; WIDTH]]) -> Table {
    let mut rows: Vec<_> = rows.iter().map(|row| row.map(String::from).to_vec()).collect();
    Table { header: rows.remove(0), rows }
}
