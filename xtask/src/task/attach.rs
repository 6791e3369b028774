//! Reads the files of `--attach`.

use crate::usage::BadUsage;
use anyhow::{Result, bail};
use base64::prelude::*;
use protocol::port::{FileContents, MAX_FILE_MB, PutFile};
use std::path::Path;

pub fn read(path: &Path) -> Result<PutFile> {
    let bad = |reason: String| BadUsage(format!("cannot read {}: {reason}", path.display()));
    let size = path.metadata().map_err(|error| bad(error.to_string()))?.len();
    if !(1..=MAX_FILE_MB << 20).contains(&size) {
        bail!(bad(format!("it is empty, or over {MAX_FILE_MB} MB")));
    }
    let base64 = BASE64_STANDARD.encode(std::fs::read(path).map_err(|error| bad(error.to_string()))?);
    let media_type = mime_guess::from_path(path).first_or_octet_stream().to_string();
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(PutFile { name, file: FileContents { media_type, base64 }, tab: None })
}
