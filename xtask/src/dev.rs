//! `cargo xtask dev`: rebuilds whenever a source file changes.

use crate::{build, files};
use anyhow::Result;
use runner::locate;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

const POLL_INTERVAL: Duration = Duration::from_millis(300);

pub fn watch() -> Result<()> {
    let mut built = Vec::new();
    loop {
        let sources = sources()?;
        if sources != built {
            built = sources;
            match build::for_development() {
                Ok(()) => eprintln!("Reload the extension in the browser. Watching for changes; Ctrl-C ends."),
                Err(error) => eprintln!("error: {error:#}\nWatching for changes; Ctrl-C ends."),
            }
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// Each source file and when it was last changed.
fn sources() -> Result<Vec<(PathBuf, Option<SystemTime>)>> {
    let root = locate::workspace();
    let files = [
        files::walk(&root.join("crates"))?,
        files::walk(&root.join("icons"))?,
        vec![root.join("Cargo.toml"), root.join(build::LOCAL_SETTINGS)],
    ];
    // An editor can remove a file between the listing and this look at it.
    let changed = |path: &PathBuf| path.metadata().and_then(|file| file.modified()).ok();
    Ok(files.iter().flatten().map(|path| (path.clone(), changed(path))).collect())
}
