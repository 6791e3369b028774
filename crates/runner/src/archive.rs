//! Zips a built extension.

use anyhow::{Context, Result};
use std::io::{Cursor, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;

/// Takes relative paths and their contents. Entries carry no date, so the same files give the same bytes.
pub fn zip<P: AsRef<Path>, B: AsRef<[u8]>>(files: impl IntoIterator<Item = (P, B)>, level: i64) -> Result<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in files {
        let name = path.as_ref().to_string_lossy().replace('\\', "/");
        archive.start_file(name, SimpleFileOptions::DEFAULT.compression_level(Some(level)))?;
        archive.write_all(contents.as_ref())?;
    }
    Ok(archive.finish()?.into_inner())
}

pub fn unzip(archive: &Path, to: &Path) -> Result<()> {
    let unpack = || anyhow::Ok(zip::ZipArchive::new(std::fs::File::open(archive)?)?.extract(to)?);
    unpack().with_context(|| format!("cannot unpack {}", archive.display()))
}
