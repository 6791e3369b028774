//! Word and Excel files, which are zip archives of XML.

pub mod docx;
mod numbering;
pub mod xlsx;
pub mod xlsx_writer;
mod xml;

use crate::limits::{Budget, INFLATED_BYTES};
use crate::sniff::{Content, contains};
use crate::{Error, Result};
use std::io::Cursor;
use zip::ZipArchive;
use zip::result::ZipError;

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

/// Word on the web calls it `document2.xml`.
fn word_part(archive: &Archive) -> Option<String> {
    let is_main = |name: &str| name.starts_with("word/document") && name.ends_with(".xml");
    archive.file_names().flatten().find(|name| is_main(name)).map(String::from)
}

/// Also makes sure that the archive is safe to unpack.
pub fn sniff_zip(bytes: &[u8]) -> Result<Content> {
    let mut archive = open(bytes)?;
    let has = |name| archive.index_for_name(name).is_some();
    let unsupported = |what, advice| Err(Error::Unsupported { what, advice });
    let content = if has("xl/workbook.xml") {
        Content::Xlsx
    } else if word_part(&archive).is_some() {
        Content::Docx
    } else if has("xl/workbook.bin") {
        return unsupported("a binary Excel workbook", "Save it as XLSX.");
    } else if has("ppt/presentation.xml") {
        return unsupported("a PowerPoint presentation", "Save it as PDF.");
    } else if has("content.xml") {
        return unsupported("an OpenDocument file", "Save it as XLSX, DOCX or PDF.");
    } else {
        return unsupported("a zip archive", "Unpack it first.");
    };
    check_inflation(&mut archive)?;
    Ok(content)
}

/// The stated sizes refuse an honest file at once. They can lie, so the parts are also unpacked and counted.
fn check_inflation(archive: &mut Archive) -> Result<()> {
    if archive.decompressed_size().is_some_and(|size| size > INFLATED_BYTES as u128) {
        return Err(Error::InflatesTooFar);
    }
    let mut budget = Budget::new();
    (0..archive.len()).try_for_each(|index| budget.spend_on(archive.by_index(index).map_err(zip_error)?))
}

/// Office's old container, which also wraps new files that have a password.
pub fn refuse_compound_file(bytes: &[u8]) -> Error {
    let name: Vec<_> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
    if contains(bytes, &name) {
        return Error::Encrypted;
    }
    Error::Unsupported { what: "in Office's old format (XLS, DOC or PPT)", advice: "Save it as XLSX, DOCX or PDF." }
}
