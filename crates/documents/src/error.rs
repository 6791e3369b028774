//! Why a file could not be read or written.

use crate::limits::{MAX_CELLS, MAX_INFLATED_BYTES, MEGABYTE};
use protocol::documents::Reply;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("The file is empty. Download or attach it again.")]
    Empty,
    #[error("The file is larger than {limit_megabytes} MB, the limit for its kind. Split it, or use a smaller one.")]
    TooLarge { limit_megabytes: usize },
    #[error(
        "The file unpacks to more than {} MB, which is the limit. Split it, or ask for fewer pages of a PDF.",
        MAX_INFLATED_BYTES / MEGABYTE
    )]
    InflatesTooFar,
    #[error("The table has more than {MAX_CELLS} cells, which is the limit. Split it.")]
    TooManyCells,
    #[error("The file is encrypted. Open it with its password and save a copy that has none.")]
    Encrypted,
    #[error("The file is a picture ({media_type}), which has no text to extract. A vision model can read it.")]
    Image { media_type: &'static str },
    #[error("The file is {what}, which cannot be read. {advice}")]
    Unsupported { what: &'static str, advice: &'static str },
    #[error("The {kind} is damaged or incomplete ({detail}). Download or save it again.")]
    Damaged { kind: &'static str, detail: String },
    #[error("The quotation mark that opens a cell on line {line} is never closed. Close or remove it.")]
    UnclosedQuote { line: u64 },
    #[error("\"{0}\" is not a list of pages. Write it like 3, 1-5, 10- or 2,7-9.")]
    BadPages(String),
    #[error("There is no page {page}. Ask for pages from 1 to {count}.")]
    NoSuchPage { page: u32, count: u32 },
    #[error("Page {0} holds no JPEG picture. Take a screenshot of the page instead.")]
    NoPageImage(u32),
    #[error("The file is {0}, not a table. Use a CSV, XLSX, XLS or ODS file.")]
    NotATable(&'static str),
    #[error("The file has no rows. Use a table with a header and a row for each item.")]
    NoRows,
    #[error("There is no sheet named \"{name}\". Choose from: {}.", .sheets.join(", "))]
    NoSuchSheet { name: String, sheets: Vec<String> },
    #[error("Row {0} is empty, so it cannot be the header. Give the number of the row that names the columns.")]
    NoSuchHeader(usize),
    #[error("A spreadsheet cannot hold {0}. Save the table as CSV or JSON instead.")]
    TooLargeForXlsx(&'static str),
    #[error("The request to the document reader is malformed: {0}.")]
    BadRequest(String),
}

impl Error {
    /// An identifier for programs, which stays the same when the message is reworded.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::TooLarge { .. } => "too_large",
            Self::InflatesTooFar => "inflates_too_far",
            Self::TooManyCells => "too_many_cells",
            Self::Encrypted => "encrypted",
            Self::Image { .. } => "image",
            Self::Unsupported { .. } => "unsupported",
            Self::Damaged { .. } => "damaged",
            Self::UnclosedQuote { .. } => "unclosed_quote",
            Self::BadPages(_) => "bad_pages",
            Self::NoSuchPage { .. } => "no_such_page",
            Self::NoPageImage(_) => "no_page_image",
            Self::NotATable(_) => "not_a_table",
            Self::NoRows => "no_rows",
            Self::NoSuchSheet { .. } => "no_such_sheet",
            Self::NoSuchHeader(_) => "no_such_header",
            Self::TooLargeForXlsx(_) => "too_large_for_xlsx",
            Self::BadRequest(_) => "bad_request",
        }
    }

    pub(crate) fn damaged(kind: &'static str, detail: impl ToString) -> Self {
        Self::Damaged { kind, detail: detail.to_string() }
    }
}

impl From<Error> for Reply {
    fn from(error: Error) -> Self {
        Self::Error { code: error.code().into(), message: error.to_string() }
    }
}
