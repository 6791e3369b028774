//! Writes a file so that it is whole whenever the process ends: as it was, or as it is meant to be.

use anyhow::{Context, Result};
use std::io::Write;
use std::path::Path;

pub fn replace_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    replace(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, contents: &[u8]) -> std::io::Result<()> {
    let old = path.metadata().ok();
    // A device or a pipe, such as `/dev/stdout`, must not be replaced by a file.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return std::fs::write(path, contents);
    }
    // A link stays one.
    let path = if old.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut new = builder.prefix(".outrigger-").tempfile_in(path.parent().unwrap_or(&path))?;
    old.iter().try_for_each(|old| new.as_file().set_permissions(old.permissions()))?;
    new.write_all(contents)?;
    new.as_file().sync_all()?;
    new.persist(&path).map(drop).map_err(|failure| failure.error)
}
