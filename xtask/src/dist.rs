//! `cargo xtask dist`: the packages that users download.

use crate::build::{self, Profile};
use crate::files::Files;
use crate::process::CommandExt;
use crate::{notices, plugin, setup};
use anyhow::{Context, Result, ensure};
use runner::{Browser, archive, locate, npm};
use std::fs;
use std::path::{Path, PathBuf};

const LINTER: &str = "addons-linter@10.16.0";

#[derive(clap::Args)]
pub struct Options {
    /// Write there instead of dist/
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Zip the extension folders as they stand, and leave out the plugin
    #[arg(long)]
    no_build: bool,
}

pub fn dist(options: &Options) -> Result<()> {
    let out = std::path::absolute(options.out.clone().unwrap_or_else(|| locate::workspace().join("dist")))?;
    let mut packages = Vec::new();
    if !options.no_build {
        build::build(Profile { fast: false })?;
        packages.push(plugin::pack(Profile { fast: false }, &out)?);
    }
    let notices = extension_notices()?;
    for browser in Browser::ALL {
        packages.push(pack(browser, &notices, &out)?);
    }
    for package in packages {
        println!("{} ({:.1} MB)", package.display(), fs::metadata(&package)?.len() as f64 / 1e6);
    }
    Ok(())
}

fn extension_notices() -> Result<String> {
    notices::generate(&build::MODULES, &[build::autoconsent::package()?])
}

fn pack(browser: Browser, notices: &str, out: &Path) -> Result<PathBuf> {
    let dir = browser.extension_dir();
    ensure!(dir.join("pkg").is_dir(), "{} is not built. Run: cargo xtask build", dir.display());
    let mut files = Files::default();
    files.add(&dir, Path::new(""))?;
    // A development build holds its developer's keys.
    files.put("pkg/local-settings.js", build::local_settings(None)?);
    files.put("LICENSE", fs::read_to_string(locate::workspace().join("LICENSE"))?);
    files.put(notices::FILE, notices);
    let shipped = files.iter().filter(|(path, _)| !path.to_string_lossy().ends_with(".d.ts"));
    let path = out.join(format!("outrigger-{browser}.zip"));
    let bytes = archive::zip(shipped, 6)?;
    fs::create_dir_all(out)
        .and_then(|()| fs::write(&path, bytes))
        .with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}

/// Runs Mozilla's linter on the Firefox package of the current build, as Mozilla does before signing.
pub fn lint() -> Result<()> {
    setup::node()?;
    let (out, modules) = (tempfile::tempdir()?, npm::install("addons-linter", &[LINTER])?);
    let package = pack(Browser::Firefox, &extension_notices()?, out.path())?;
    npm::command("node")?.arg(modules.join("addons-linter/bin/addons-linter")).arg("--boring").arg(package).run()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_packages_have_the_workspaces_version() {
        let manifests = Browser::ALL.map(|browser| browser.extension_dir().join("manifest.json"));
        for path in manifests.into_iter().chain([locate::workspace().join("crates/lmstudio-plugin/package.json")]) {
            let manifest: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
            assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"), "{}", path.display());
        }
    }
}
