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
mod tables;
mod text;
mod writing;
mod xls;

use documents::{Document, ReadOptions, Source, Table, TableOptions};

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

fn read_table(bytes: impl AsRef<[u8]>) -> documents::Result<(Table, Vec<String>)> {
    documents::read_table(bytes.as_ref(), &Source::default(), &TableOptions::default())
}

/// The first row is the header.
fn table<const WIDTH: usize>(rows: &[[&str; WIDTH]]) -> Table {
    let mut rows: Vec<_> = rows.iter().map(|row| row.map(String::from).to_vec()).collect();
    Table { header: rows.remove(0), rows }
}
