//! `cargo xtask plugin`: packs the LM Studio plugin, and tests it as a user would install it.

use crate::build::{self, Profile};
use crate::files::{Files, walk};
use crate::process::CommandExt;
use crate::{notices, setup};
use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use runner::{locate, npm};
use serde_json::json;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const TEST_TOOLS: [&str; 3] = ["@types/node@22.20.8", "esbuild@0.28.2", "typescript@7.1.2"];

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    profile: Profile,
    /// Instead of filling dist/, install it in a temporary folder, check its types and run its tests
    #[arg(long)]
    test: bool,
}

pub fn plugin(options: &Options) -> Result<()> {
    if options.test {
        return test(options.profile);
    }
    let dist = locate::workspace().join("dist");
    let archive = pack(options.profile, &dist)?;
    eprintln!("Packed {}. crates/lmstudio-plugin/README.md says how to install it", archive.display());
    Ok(())
}

fn source() -> PathBuf {
    locate::workspace().join("crates/lmstudio-plugin")
}

fn copy(name: &str, to: &Path) -> Result<()> {
    let from = source().join(name);
    if from.is_file() {
        return fs::copy(&from, to.join(name)).map(drop).with_context(|| format!("cannot copy {}", from.display()));
    }
    let mut files = Files::default();
    files.add(&from, Path::new(""))?;
    files.mirror(&to.join(name))
}

/// Writes an npm archive into `destination`, and returns its path.
pub fn pack(profile: Profile, destination: &Path) -> Result<PathBuf> {
    setup::node()?;
    let module = build::module("documents", profile)?;
    let staging = tempfile::tempdir()?;
    for name in ["README.md", "manifest.json", "package.json", "src"] {
        copy(name, staging.path())?;
    }
    fs::copy(locate::workspace().join("LICENSE"), staging.path().join("LICENSE"))?;
    fs::write(staging.path().join(notices::FILE), notices::generate(&["documents"], &[])?)?;
    let embedded = [
        ("worker", fs::read_to_string(source().join("src/worker.mjs"))?),
        ("bindings", fs::read_to_string(module.join("documents.js"))?),
        ("wasm", BASE64_STANDARD.encode(fs::read(module.join("documents_bg.wasm"))?)),
    ];
    let exports = embedded.map(|(name, text)| format!("export const {name} = {};\n", json!(text)));
    fs::write(staging.path().join("src/embedded.js"), exports.concat())?;
    fs::create_dir_all(destination)?;
    let name =
        npm::command("npm")?.args(["pack", "--pack-destination"]).arg(destination).current_dir(&staging).read()?;
    Ok(destination.join(name.trim()))
}

pub fn test(profile: Profile) -> Result<()> {
    let outside = tempfile::tempdir()?;
    let archive = pack(profile, outside.path())?;
    Command::new("tar").arg("-xzf").arg(archive).current_dir(&outside).run()?;
    let installed = outside.path().join("package");
    let tool = |name: &str| {
        let mut command = npm::command(name)?;
        command.current_dir(&installed);
        anyhow::Ok(command)
    };
    let quietly =
        ["--no-save", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund", "--no-update-notifier"];
    tool("npm")?.arg("install").args(quietly).args(TEST_TOOLS).run()?;
    copy("test", &installed)?;
    copy("tsconfig.json", &installed)?;
    let types = tool("node")?.arg("node_modules/typescript/bin/tsc").run();
    let files = walk(&installed.join("test"))?;
    let tests = files.iter().filter(|file| file.to_string_lossy().ends_with(".test.mjs"));
    types.and(tool("node")?.args(["--test", "--test-reporter=spec"]).args(tests).run())
}
