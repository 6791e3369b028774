//! What the `documents` module is asked, and what it answers.

use crate::defaults::is_default;
use serde::{Deserialize, Serialize};

/// BCP 47's tag for what is in no language. No cell of a table with this tag is rewritten.
pub const NO_LANGUAGE: &str = "zxx";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    /// Answered with [`Reply::Document`].
    Read {
        #[serde(flatten)]
        source: Source,
        #[serde(flatten)]
        options: ReadOptions,
    },
    /// Answered with [`Reply::Sheet`].
    ReadRows {
        #[serde(flatten)]
        source: Source,
        #[serde(flatten)]
        options: TableOptions,
    },
    /// Answered with [`Reply::File`].
    PageImage { page: u32 },
    /// Answered with [`Reply::File`].
    WriteTable {
        table: Table,
        format: Format,
        name: String,
        /// The language of the page that the rows came from, as a BCP 47 tag. It helps to tell what `12.500` means.
        /// For rows that are not a page's own text, give [`NO_LANGUAGE`].
        #[serde(default)]
        language: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Reply {
    /// `text` is [`Document::text`], for hosts that are not written in Rust.
    Document {
        document: Document,
        text: String,
    },
    Sheet(Sheet),
    File(File),
    Error {
        code: String,
        message: String,
    },
}

/// What the server or the user says about a file. Any of it may be wrong.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// A whole `Content-Type` header, with its charset.
    pub media_type: Option<String>,
    pub name: Option<String>,
    /// Where it came from, after redirects. Links are resolved against it.
    pub url: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    /// The pages of a PDF to read, such as `3`, `1-5`, `10-` or `2,7-9`.
    pub pages: Option<String>,
    pub scope: Scope,
}

/// How much of a web page to read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// The main article, or the whole page if it has none.
    #[default]
    Article,
    Page,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableOptions {
    /// Without it, the first visible sheet that has rows is read.
    pub sheet: Option<String>,
    /// The row that names the columns, from 1. Without it, title rows are recognised and passed over.
    pub header_row: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Html,
    Text,
    Json,
    Csv,
    Xlsx,
    Xls,
    Ods,
    Docx,
    Odt,
    Pptx,
    Odp,
    Pdf,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    pub kind: Kind,
    pub title: Option<String>,
    /// One for each PDF page asked for and each sheet. Other kinds have one in all.
    pub sections: Vec<Section>,
    /// The number of pages in the whole PDF. A damaged one may not tell.
    pub page_count: Option<u32>,
    /// Every link of a web page, including those outside its article, with each address once.
    pub links: Vec<Link>,
    /// The web page is nearly empty until its scripts run.
    pub needs_scripts: bool,
    /// What was left out or rewritten.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    /// From 1, by position in the file.
    pub page: Option<u32>,
    pub sheet: Option<String>,
    pub text: String,
    pub gap: Option<MissingText>,
}

/// Why some of what a PDF page shows could not be extracted as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MissingText {
    /// A scan whose picture [`Request::PageImage`] gives.
    ScannedJpeg,
    /// A scan in another format.
    Scanned,
    /// Only shapes, which may be letters.
    Drawn,
    UnknownCharacters,
    Damaged,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub text: String,
    pub url: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// A table as its file shows it, with nothing rewritten. Its empty rows and columns are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sheet {
    /// If several sheets have rows and none was asked for, their names. This is the first of them.
    pub candidates: Vec<String>,
    /// The line that names the columns, from 1, if there is text above it.
    pub header_row: Option<usize>,
    /// A name for each column, none empty and no two alike.
    pub header: Vec<String>,
    /// Each column's heading as it is written, after that of its group.
    pub headings: Vec<String>,
    pub rows: Vec<SheetRow>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SheetRow {
    /// One for each column.
    pub cells: Vec<SheetCell>,
    /// By a filter, or by hand.
    #[serde(skip_serializing_if = "is_default")]
    pub is_hidden: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub follows_empty_line: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SheetCell {
    /// What the sheet shows.
    pub text: String,
    #[serde(skip_serializing_if = "is_default")]
    pub value: Option<CellValue>,
}

/// What a cell stands for. Numbers have a decimal point, no grouping and no needless zeros. 7.5% is `7.5`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CellValue {
    /// A workbook's number, not rounded for display.
    Number(String),
    /// A workbook's date or time: `2024-03-01`, `2024-03-01 18:00:00` or `18:00:00`.
    Date(String),
    Boolean(bool),
    /// Text that reads as a number if its decimal mark is a point, or a comma, or either. `unit` may be empty.
    Numeral {
        with_point: Option<String>,
        with_comma: Option<String>,
        unit: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Csv,
    Xlsx,
    Json,
    Md,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    /// Safe to save under.
    pub name: String,
    pub media_type: String,
    #[serde(rename = "base64", with = "as_base64")]
    pub bytes: Vec<u8>,
    /// Notes about numbers that were rewritten, or kept as text because they are ambiguous.
    pub notes: Vec<String>,
}

impl MissingText {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::ScannedJpeg | Self::Scanned => "This page is a scanned picture. Reading it takes a vision model.",
            Self::Drawn => "This page holds only drawings. Reading it takes a vision model.",
            Self::UnknownCharacters => {
                "This page's fonts do not say which characters they show. Reading it takes a vision model."
            }
            Self::Damaged => "This page is damaged, and some or all of its text is missing.",
        }
    }
}

impl Section {
    /// The text under a line that names its page or sheet, and says what is missing.
    pub fn labelled(&self) -> String {
        let page = self.page.map(|page| format!("[page {page}]"));
        let sheet = self.sheet.as_ref().map(|sheet| format!("[sheet {sheet}]"));
        let gap = self.gap.map(|gap| format!("[{}]", gap.explanation()));
        let text = Some(self.text.clone()).filter(|text| !text.is_empty());
        [page, sheet, gap, text].into_iter().flatten().collect::<Vec<_>>().join("\n")
    }
}

impl Document {
    pub fn new(kind: Kind, sections: Vec<Section>) -> Self {
        Self { kind, title: None, sections, page_count: None, links: vec![], needs_scripts: false, notes: vec![] }
    }

    pub fn of_text(kind: Kind, text: String) -> Self {
        Self::new(kind, vec![Section { text, ..Section::default() }])
    }

    /// All sections, labelled, and then the notes.
    pub fn text(&self) -> String {
        let notes = self.notes.iter().map(|note| format!("[{note}]"));
        self.sections.iter().map(Section::labelled).chain(notes).collect::<Vec<_>>().join("\n\n")
    }
}

mod as_base64 {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
