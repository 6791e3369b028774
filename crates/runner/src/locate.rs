//! Where the checkout, the download cache and programs are.

use anyhow::{Context, Result};
use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// The checkout's root.
pub fn workspace() -> PathBuf {
    // Cargo names the running package's folder, which stays right when a checkout is moved along with its `target`.
    let is_root = |dir: &&Path| dir.join("extension-chrome").is_dir() && dir.join("xtask").is_dir();
    [variable("CARGO_MANIFEST_DIR"), env::current_dir().ok()]
        .iter()
        .flatten()
        .find_map(|start| start.ancestors().find(is_root).map(Path::to_owned))
        .unwrap_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."))
}

/// Holds tools, packages, models and kept profiles, outside the checkout.
pub fn cache() -> PathBuf {
    if let Some(dir) = variable("OUTRIGGER_CACHE") {
        return std::path::absolute(&dir).unwrap_or(dir);
    }
    let home = env::home_dir().unwrap_or_else(env::temp_dir);
    let platform_cache = match env::consts::OS {
        "macos" => home.join("Library/Caches"),
        "windows" => variable("LOCALAPPDATA").unwrap_or(home),
        _ => variable("XDG_CACHE_HOME").unwrap_or_else(|| home.join(".cache")),
    };
    platform_cache.join("outrigger")
}

/// Waits until no other process or thread is changing `dir`. Dropping the file releases the lock.
pub fn lock(dir: &Path) -> Result<File> {
    let mut path = dir.as_os_str().to_owned();
    path.push(".lock");
    let acquire = || {
        fs::create_dir_all(dir.parent().unwrap_or(dir))?;
        let file = File::create(&path)?;
        file.lock().map(|()| file)
    };
    acquire().with_context(|| format!("cannot write to {}", dir.display()))
}

fn program_in(dir: &Path, name: &str) -> Option<PathBuf> {
    let suffixes: &[&str] = if cfg!(windows) { &[".exe", ".cmd", ".bat"] } else { &[""] };
    suffixes.iter().map(|suffix| dir.join(format!("{name}{suffix}"))).find(|path| path.is_file())
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).find_map(|dir| program_in(&dir, name))
}

/// A program that conda, cargo or npm installed into the cache's folder `prefix`.
pub fn in_cache(prefix: &str, name: &str) -> Option<PathBuf> {
    let prefix = cache().join(prefix);
    ["bin", "Library/bin", "node_modules/.bin"].iter().find_map(|dir| program_in(&prefix.join(dir), name))
}

/// A file below one of the folders that macOS and Windows install applications into.
pub fn application(path: &str) -> Option<PathBuf> {
    let macos = [Some(PathBuf::from("/Applications")), env::home_dir().map(|home| home.join("Applications"))];
    let windows = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].map(variable);
    macos.into_iter().chain(windows).flatten().map(|dir| dir.join(path)).find(|path| path.is_file())
}

/// Whether this process has the superuser's rights, without which it needs `sudo` and with which Chromium's sandbox
/// refuses to start.
pub fn is_root() -> bool {
    cfg!(unix) && std::process::Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout.trim_ascii() == b"0")
}
