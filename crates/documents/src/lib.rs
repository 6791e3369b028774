//! Turns web pages, PDFs and office files into text, and tables into files. `docs/documents.md` is the manual.
//!
//! The crate uses no browser API and no disk. The host runs it in a worker that it can terminate, which limits the time
//! spent and contains a parser that panics.

mod budget;
mod charset;
mod error;
mod html;
pub mod limits;
mod office;
mod pdf;
mod sniff;
mod table;

pub use error::{Error, Result};
pub use protocol::documents::*;
pub use protocol::file_name::safe_file_name;
pub use table::{write_table, write_table_in_language};

use sniff::Content;

/// The entry point for a host in another thread. `bytes` is the file that the request is about, if any.
pub fn handle(request: &Request, bytes: &[u8]) -> Reply {
    let reply = match request {
        Request::Read { source, options } => read(bytes, source, options).map(|document| {
            let text = document.text();
            Reply::Document { document, text }
        }),
        Request::ReadRows { source, options } => read_rows(bytes, source, options).map(Reply::Sheet),
        Request::PageImage { page } => page_image(bytes, *page).map(Reply::File),
        Request::WriteTable { table, format, name, language } => {
            write_table_in_language(table, *format, name, language.as_deref()).map(Reply::File)
        }
    };
    reply.unwrap_or_else(Reply::from)
}

/// [`handle`], with the request and the reply as JSON. The WASM module exports this as `handle`. If that throws, a
/// parser has panicked and the instance must be discarded.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen::prelude::wasm_bindgen(js_name = handle))]
pub fn handle_json(request: &str, bytes: &[u8]) -> String {
    let reply = match serde_json::from_str(request) {
        Ok(request) => handle(&request, bytes),
        Err(error) => Error::BadRequest(error.to_string()).into(),
    };
    serde_json::json!(reply).to_string()
}

/// Reads a file as text. Its format is detected from its content, and `source` decides only ambiguous cases.
pub fn read(bytes: &[u8], source: &Source, options: &ReadOptions) -> Result<Document> {
    match sniff::sniff(bytes, source)? {
        Content::Pdf => pdf::read(bytes, options.pages.as_deref()),
        Content::Office(kind) => kind.read(bytes),
        Content::Csv(text) => Ok(table::document(Kind::Csv, vec![table::csv::read(&text)?])),
        Content::Html(text) => Ok(html::read(&text, source.url.as_deref(), options.scope)),
        Content::Json(text) => Ok(Document::of_text(Kind::Json, text)),
        Content::Text(text) => Ok(Document::of_text(Kind::Text, text)),
    }
}

/// A CSV file's or a workbook's header and rows, as the sheet shows them.
pub fn read_rows(bytes: &[u8], source: &Source, options: &TableOptions) -> Result<Sheet> {
    let grids = match sniff::sniff(bytes, source)? {
        Content::Office(kind) => kind.sheets(bytes, office::Detail::Appearance)?,
        // A CSV file with one column has no delimiter, so it is detected as plain text.
        Content::Csv(text) | Content::Text(text) => vec![table::csv::read(&text)?],
        // Many sites export a web page under the name of a spreadsheet.
        Content::Html(text) => html::largest_table(&text).into_iter().collect(),
        Content::Pdf => return Err(Error::NotATable("a PDF")),
        Content::Json(_) => return Err(Error::NotATable("JSON")),
    };
    table::select_sheet(grids, options)
}

/// The picture of a PDF page whose `Section::gap` is `MissingText::ScannedJpeg`. Pages count from 1.
pub fn page_image(bytes: &[u8], page: u32) -> Result<File> {
    budget::check_size(bytes.len(), limits::MAX_FILE_BYTES)?;
    let bytes = pdf::page_jpeg(bytes, page)?;
    Ok(File { name: format!("page-{page}.jpg"), media_type: "image/jpeg".into(), bytes, notes: Vec::new() })
}
