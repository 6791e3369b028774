//! Microsoft Office and OpenDocument files. All but XLS are zip archives of XML.

mod cells;
mod docx;
mod number_formats;
mod numbering;
mod odf;
mod pptx;
mod slides;
mod xls;
mod xlsx;
mod xml;

use crate::budget::ByteBudget;
use crate::error::{Error, Result};
use crate::limits::MAX_INFLATED_BYTES;
use crate::table::Grid;
use protocol::documents::{Document, Kind};
use std::io::Cursor;
use xml::Element;
use zip::ZipArchive;
use zip::result::ZipError;

#[derive(Clone, Copy)]
pub enum OfficeKind {
    Xlsx,
    Xls,
    Ods,
    Docx,
    Odt,
    Pptx,
    Odp,
}

/// How much of a workbook is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Values,
    /// Also how each value is shown, and which rows are hidden.
    Appearance,
}

impl OfficeKind {
    pub fn read(self, bytes: &[u8]) -> Result<Document> {
        let workbook = |kind| Ok(crate::table::document(kind, self.sheets(bytes, Detail::Values)?));
        match self {
            Self::Xlsx => workbook(Kind::Xlsx),
            Self::Xls => workbook(Kind::Xls),
            Self::Ods => workbook(Kind::Ods),
            Self::Docx => Ok(Document::of_text(Kind::Docx, docx::read(bytes)?)),
            Self::Odt => Ok(Document::of_text(Kind::Odt, odf::read_text(bytes)?)),
            Self::Pptx => Ok(slides::document(Kind::Pptx, pptx::read(bytes)?)),
            Self::Odp => Ok(slides::document(Kind::Odp, odf::read_slides(bytes)?)),
        }
    }

    pub fn sheets(self, bytes: &[u8], detail: Detail) -> Result<Vec<Grid>> {
        match self {
            Self::Xlsx => xlsx::read(bytes, detail),
            Self::Xls => xls::read(bytes, detail),
            Self::Ods => odf::read_sheets(bytes, detail),
            Self::Docx => Err(Error::NotATable("a Word document")),
            Self::Odt => Err(Error::NotATable("a text document")),
            Self::Pptx | Self::Odp => Err(Error::NotATable("a presentation")),
        }
    }
}

const MANIFEST: &str = "META-INF/manifest.xml";

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

fn open(bytes: &[u8]) -> Result<Archive<'_>> {
    ZipArchive::new(Cursor::new(bytes)).map_err(zip_error)
}

fn zip_error(error: ZipError) -> Error {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Error::Encrypted,
        error => Error::damaged("zip archive", error),
    }
}

/// The name of the main document part. Word for the web calls it `document2.xml`.
fn word_part(archive: &Archive) -> Option<String> {
    let is_main = |name: &str| name.starts_with("word/document") && name.ends_with(".xml");
    archive.file_names().flatten().find(|name| is_main(name)).map(String::from)
}

/// Detects which Office format a zip archive has, and checks that it decompresses within the limit.
pub fn sniff_zip(bytes: &[u8]) -> Result<OfficeKind> {
    let mut archive = open(bytes)?;
    // When a file is cut off, the index that is found may be that of a workbook embedded in it.
    if archive.offset() > 0 {
        return Err(Error::damaged("zip archive", "its index is missing"));
    }
    let has = |name| archive.index_for_name(name).is_some();
    let unsupported = |what, advice| Err(Error::Unsupported { what, advice });
    let kind = if has("xl/workbook.xml") {
        OfficeKind::Xlsx
    } else if word_part(&archive).is_some() {
        OfficeKind::Docx
    } else if has("xl/workbook.bin") {
        return unsupported("a binary Excel workbook", "Save it as XLSX.");
    } else if has("ppt/presentation.xml") {
        OfficeKind::Pptx
    } else if has(MANIFEST) {
        check_inflation(&mut archive)?;
        return open_document_kind(&mut archive);
    } else {
        return unsupported("a zip archive", "Unpack it first.");
    };
    check_inflation(&mut archive)?;
    Ok(kind)
}

fn open_document_kind(archive: &mut Archive) -> Result<OfficeKind> {
    let manifest = Element::load(archive, MANIFEST)?;
    if !manifest.find_all("encryption-data").is_empty() {
        return Err(Error::Encrypted);
    }
    let root = manifest.children.iter().find(|entry| entry.attribute("full-path") == Some("/"));
    let kind = root.and_then(|root| root.attribute("media-type")?.strip_prefix("application/vnd.oasis.opendocument."));
    // A template's type has a suffix, as in `text-template`.
    match kind.and_then(|kind| kind.split('-').next()) {
        Some("spreadsheet") => Ok(OfficeKind::Ods),
        Some("text") => Ok(OfficeKind::Odt),
        Some("presentation") => Ok(OfficeKind::Odp),
        _ => Err(Error::Unsupported {
            what: "an OpenDocument file of another kind than ODT, ODS or ODP",
            advice: "Save it as PDF.",
        }),
    }
}

/// The sizes that the archive declares allow a quick refusal. They can be false, so the parts are also decompressed and
/// counted.
fn check_inflation(archive: &mut Archive) -> Result<()> {
    if archive.decompressed_size().is_some_and(|size| size > MAX_INFLATED_BYTES as u128) {
        return Err(Error::InflatesTooFar);
    }
    let mut budget = ByteBudget::new();
    (0..archive.len()).try_for_each(|index| budget.spend_stream(archive.by_index(index).map_err(zip_error)?))
}

/// Detects what a Compound File holds. It is the container of XLS, DOC and PPT files, and of newer files that have a
/// password.
pub fn sniff_compound_file(bytes: &[u8]) -> Result<OfficeKind> {
    let file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(|error| Error::damaged("Office file", error))?;
    if file.is_stream("EncryptedPackage") {
        Err(Error::Encrypted)
    } else if xls::STREAMS.iter().any(|name| file.is_stream(name)) {
        Ok(OfficeKind::Xls)
    } else {
        Err(Error::Unsupported {
            what: "in an old Office format, such as DOC or PPT",
            advice: "Save it as DOCX, PPTX or PDF.",
        })
    }
}
