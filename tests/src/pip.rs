//! Installs Python packages into the cache.

use anyhow::{Context, Result, ensure};
use runner::locate;
use std::path::Path;
use std::process::Command;

#[derive(PartialEq, Eq)]
pub enum Dependencies {
    With,
    Without,
}

pub fn python() -> Result<Command> {
    let python = locate::on_path("python3").or_else(|| locate::on_path("python"));
    Ok(Command::new(python.context("this needs Python 3 with pip. Install it first")?))
}

/// Does nothing if `dir` exists. pip fills it only once all is downloaded.
pub fn install(package: &str, dir: &Path, dependencies: Dependencies) -> Result<()> {
    let _lock = locate::lock(dir)?;
    if !dir.exists() {
        let mut pip = python()?;
        pip.args(["-m", "pip", "install", "--quiet", "--target"]).arg(dir).arg(package);
        let status = pip.args((dependencies == Dependencies::Without).then_some("--no-deps")).status()?;
        ensure!(status.success(), "pip could not fetch {package}");
    }
    Ok(())
}
