//! Puts the applications into the cache.

use anyhow::{Context, Result};
use runner::locate;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tests::pip;

pub use tests::apps::output;

/// Unpacks Debian's packages into one folder, which stands for `/`. Installing them would start a web server on every
/// interface of the machine.
pub fn from_debian(packages: &[&str]) -> Result<PathBuf> {
    let root = locate::cache().join(format!("debian-{}", packages[0]));
    let _lock = locate::lock(&root)?;
    if !root.exists() {
        let work = tempfile::tempdir_in(locate::cache())?;
        output(Command::new("apt-get").arg("download").args(packages).current_dir(&work))
            .with_context(|| format!("cannot download {}. This takes Debian, after `apt-get update`", packages[0]))?;
        let archives = work.path().read_dir()?.collect::<Result<Vec<_>, _>>()?;
        let unpacked = work.path().join("root");
        for archive in archives {
            output(Command::new("dpkg-deb").arg("--extract").arg(archive.path()).arg(&unpacked))?;
        }
        point_links_into(&root, &unpacked)?;
        fs::rename(unpacked, &root)?;
    }
    Ok(root)
}

/// Makes the absolute links below `dir` lead to the same paths below `root`.
fn point_links_into(root: &Path, dir: &Path) -> Result<()> {
    for link in output(Command::new("find").arg(dir).args(["-type", "l", "-lname", "/*"]))?.lines() {
        let target = root.join(fs::read_link(link)?.strip_prefix("/")?);
        output(Command::new("ln").arg("-sfn").arg(target).arg(link))?;
    }
    Ok(())
}

/// Python, with this package from PyPI.
pub fn python_with(package: &str) -> Result<Command> {
    let installed = locate::cache().join(package);
    pip::install(package, &installed, pip::Dependencies::With)?;
    let mut command = pip::python()?;
    command.env("PYTHONPATH", installed);
    Ok(command)
}
