//! The checks that read the code without running it.

use crate::build;
use crate::process::{CommandExt, cargo};
use crate::setup::{self, rust::WasmToolchain};
use anyhow::Result;
use runner::locate;

const JAVASCRIPT_TOOLS: [&str; 3] = ["@types/chrome@0.3.10", "oxlint@1.99.0", "typescript@7.1.2"];
/// Crates that run only in a browser, which [`clippy_wasm`] covers.
const BROWSER_ONLY_CRATES: [&str; 3] = ["background", "content", "webext"];
const DENY_WARNINGS: [&str; 3] = ["--", "--deny", "warnings"];

pub fn rustfmt() -> Result<()> {
    setup::rust::ensure_component("rustfmt", "fmt")?;
    cargo().args(["fmt", "--all", "--check"]).run()
}

pub fn clippy_native() -> Result<()> {
    setup::rust::ensure_component("clippy", "clippy")?;
    let clippy = |targets: &[&str]| {
        let excluded = BROWSER_ONLY_CRATES.iter().flat_map(|package| ["--exclude", package]);
        let mut command = cargo();
        command.args(["clippy", "--workspace", "--features", "tests/bench"]).args(excluded);
        command.args(targets).args(DENY_WARNINGS).run()
    };
    // `--all-targets` leaves out the tests that a plain `cargo test` does.
    clippy(&["--all-targets"]).and(clippy(&["--test", "*"]))
}

/// Clippy also checks the workspace's crates that these depend on.
pub fn clippy_wasm() -> Result<()> {
    let packages = build::MODULES.iter().flat_map(|package| ["--package", package]);
    let mut command = WasmToolchain::ensure()?.cargo("clippy")?;
    command.args(packages).arg("--all-targets").args(DENY_WARNINGS).run()
}

/// Needs the build, for the types of what the WASM modules export.
pub fn javascript() -> Result<()> {
    setup::node()?;
    let modules = runner::npm::install("javascript-tools", &JAVASCRIPT_TOOLS)?;
    let tool = |path: &str| {
        let mut command = runner::npm::command("node")?;
        command.arg(modules.join(path)).current_dir(locate::workspace());
        anyhow::Ok(command)
    };
    let lint = tool("oxlint/bin/oxlint")?.arg("--deny-warnings").run();
    let types = tool("typescript/bin/tsc")?.arg("--typeRoots").arg(modules.join("@types")).run();
    lint.and(types)
}
