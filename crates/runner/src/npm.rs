//! Installs npm packages into the cache.

use crate::locate;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// `node` or `npm`. One in the cache was installed because the one on `PATH` would not do.
pub fn program(name: &str) -> Option<PathBuf> {
    locate::in_cache("node", name).or_else(|| locate::on_path(name))
}

/// Runs `node` or `npm` so that the scripts it starts find the same Node.js.
pub fn command(name: &str) -> Result<Command> {
    let program =
        program(name).with_context(|| format!("{name} is needed. Install Node.js from https://nodejs.org"))?;
    let path = std::env::var_os("PATH").unwrap_or_default();
    let dirs = program.parent().map(PathBuf::from).into_iter().chain(std::env::split_paths(&path));
    let mut command = Command::new(&program);
    command.env("PATH", std::env::join_paths(dirs)?);
    Ok(command)
}

/// Installs `packages` (each `name@version`) into the cache's `folder`, unless that was done before, and returns its
/// `node_modules`. No install script runs.
pub fn install(folder: &str, packages: &[&str]) -> Result<PathBuf> {
    let dir = locate::cache().join(folder);
    let _lock = locate::lock(&dir)?;
    let (modules, wanted) = (dir.join("node_modules"), packages.join(" "));
    let receipt = modules.join(".installed");
    if fs::read_to_string(&receipt).is_ok_and(|installed| installed == wanted) {
        return Ok(modules);
    }
    let mut npm = command("npm")?;
    eprintln!("Installing {wanted} into {}", dir.display());
    fs::create_dir_all(&dir)?;
    fs::write(dir.join("package.json"), r#"{"private": true}"#)?;
    let status = npm
        .args(["install", "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"])
        .args(packages)
        .current_dir(&dir)
        .stdin(Stdio::null())
        .stdout(std::io::stderr())
        .status()
        .context("cannot start npm")?;
    ensure!(status.success(), "npm could not install {wanted}");
    fs::write(receipt, wanted)?;
    Ok(modules)
}
