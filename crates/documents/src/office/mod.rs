//! Word and Excel files, which are zip archives of XML.

pub mod docx;
mod numbering;
pub mod xlsx;
mod xml;

use crate::budget::ByteBudget;
use crate::error::{Error, Result};
use crate::limits::MAX_INFLATED_BYTES;
use std::io::Cursor;
use zip::ZipArchive;
use zip::result::ZipError;

pub enum OfficeKind {
    Xlsx,
    Docx,
}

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
    let has = |name| archive.index_for_name(name).is_some();
    let unsupported = |what, advice| Err(Error::Unsupported { what, advice });
    let kind = if has("xl/workbook.xml") {
        OfficeKind::Xlsx
    } else if word_part(&archive).is_some() {
        OfficeKind::Docx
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
    Ok(kind)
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

/// The error for a Compound File: the container of XLS, DOC and PPT files, and of newer files that have a password.
pub fn compound_file_error(bytes: &[u8]) -> Error {
    let name: Vec<_> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
    if memchr::memmem::find(bytes, &name).is_some() {
        return Error::Encrypted;
    }
    Error::Unsupported { what: "in Office's old format (XLS, DOC or PPT)", advice: "Save it as XLSX, DOCX or PDF." }
}
