//! `cargo xtask cycles`: fails if top-level modules of a crate import each other in a cycle.
//!
//! The crate root counts as a module. `mod` and `pub use` in the root import nothing, and a name that the root
//! re-exports belongs to the module that it comes from. Test code counts like any other.

mod graph;
mod parse;
#[cfg(test)]
mod tests;

use crate::process::{CommandExt, cargo};
use anyhow::{Result, ensure};
use serde::Deserialize;
use std::path::{Path, PathBuf};

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    src_path: PathBuf,
}

/// Checks every library, binary and test crate of the workspace.
pub fn check() -> Result<()> {
    let metadata = cargo().args(["metadata", "--format-version", "1", "--no-deps"]).read()?;
    let Metadata { packages, workspace_root } = serde_json::from_str(&metadata)?;
    let crate_roots = packages.into_iter().flat_map(|package| package.targets).map(|target| target.src_path);
    check_crates(crate_roots, &workspace_root)
}

/// The error lists each import that is part of a cycle, with files named relative to `base`.
fn check_crates(crate_roots: impl IntoIterator<Item = PathBuf>, base: &Path) -> Result<()> {
    let relative = |path: &Path| path.strip_prefix(base).unwrap_or(path).display().to_string();
    let mut report = String::new();
    for root in crate_roots {
        let modules = parse::modules(&root)?;
        let imports = graph::cyclic_imports(&modules);
        if !imports.is_empty() {
            report += &format!("\n{}:", relative(&root));
        }
        for graph::Import { from, to, file, path } in imports {
            report += &format!("\n  {from} -> {to}: {} uses {}", relative(file), path.join("::"));
        }
    }
    ensure!(report.is_empty(), "top-level modules import each other in a cycle:{report}");
    Ok(())
}
