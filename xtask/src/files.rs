//! Makes a folder hold exactly a set of files, touching only those that differ.

use anyhow::{Context, Result, bail};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Contents by relative path.
#[derive(Default)]
pub struct Files(BTreeMap<PathBuf, Vec<u8>>);

impl Files {
    /// Adds all that is below `dir`, placing it below `to`.
    pub fn add(&mut self, dir: &Path, to: &Path) -> Result<()> {
        for path in walk(dir)? {
            let contents = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            if self.0.insert(to.join(path.strip_prefix(dir)?), contents).is_some() {
                bail!("{} has the name of another file of the extension. Rename it", path.display());
            }
        }
        Ok(())
    }

    pub fn put(&mut self, path: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), contents.into());
    }

    pub fn iter(&self) -> impl Iterator<Item = (&PathBuf, &Vec<u8>)> {
        self.0.iter()
    }

    pub fn mirror(&self, dir: &Path) -> Result<()> {
        for path in walk(dir)? {
            if !self.0.contains_key(path.strip_prefix(dir)?) {
                fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
            }
        }
        for (name, contents) in &self.0 {
            let path = dir.join(name);
            if !fs::read(&path).is_ok_and(|present| present == *contents) {
                fs::create_dir_all(path.parent().unwrap_or(dir))
                    .and_then(|()| fs::write(&path, contents))
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
        }
        Ok(())
    }
}

/// The files below `dir`, hidden ones excepted. A folder that does not exist has none.
pub fn walk(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    if dir.is_dir() {
        for entry in fs::read_dir(dir).with_context(|| format!("cannot list {}", dir.display()))? {
            let entry = entry?;
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if entry.file_type()?.is_dir() { files.extend(walk(&entry.path())?) } else { files.push(entry.path()) }
        }
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mirroring_updates_adds_and_removes() {
        let (source, target) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        fs::write(source.path().join("a"), "new").unwrap();
        fs::write(target.path().join("a"), "old").unwrap();
        fs::write(target.path().join("stale"), "").unwrap();
        let mut files = Files::default();
        files.add(source.path(), Path::new("")).unwrap();
        files.add(source.path(), Path::new("inner")).unwrap();
        files.mirror(target.path()).unwrap();
        assert_eq!(fs::read_to_string(target.path().join("a")).unwrap(), "new");
        assert_eq!(fs::read_to_string(target.path().join("inner/a")).unwrap(), "new");
        assert!(!target.path().join("stale").exists());
        assert!(files.add(source.path(), Path::new("")).is_err(), "two files cannot share a name");
    }
}
