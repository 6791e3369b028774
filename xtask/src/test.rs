//! `cargo xtask test`: lints, native tests, browser tests and the plugin's tests.

use crate::BadUsage;
use crate::build::{self, Profile};
use crate::models::{llama_server, ollama::Ollama, smollm, whisper};
use crate::process::{Run, cargo};
use crate::setup::{self, rust::WasmToolchain};
use anyhow::{Result, bail, ensure};
use protocol::model::ModelSettings;
use runner::{Browser, locate};
use std::time::Instant;

const JAVASCRIPT_TOOLS: [&str; 3] = ["@types/chrome@0.3.10", "oxlint@1.99.0", "typescript@7.1.2"];
/// Each thread can hold one browser of each kind.
const MOST_THREADS: usize = 4;

#[derive(clap::Args)]
pub struct Options {
    /// Run only the tests whose names contain this, and no lints
    filter: Option<String>,
    #[command(flatten)]
    profile: Profile,
    /// Run endurance cases at their whole length
    #[arg(long)]
    slow: bool,
    /// Instead, try the extension with SmolLM2-1.7B behind real Ollama and llama-server (downloads 3.4 GB), and
    /// with Whisper (0.6 GB). The filter `whisper` runs that alone
    #[arg(long)]
    real_model: bool,
}

/// Runs every step even after one has failed, so that one run shows all that is wrong.
#[derive(Default)]
struct Report {
    lines: Vec<String>,
    failed: bool,
}

impl Report {
    fn step(&mut self, name: &str, work: impl FnOnce() -> Result<()>) -> bool {
        eprintln!("\n== {name}");
        let start = Instant::now();
        let outcome = work().inspect_err(|error| eprintln!("error: {error:#}"));
        let verdict = if outcome.is_ok() { "ok" } else { "FAILED" };
        self.lines.push(format!("{verdict:<6} {:>4} s  {name}", start.elapsed().as_secs()));
        self.failed |= outcome.is_err();
        outcome.is_ok()
    }

    fn finish(self) -> Result<()> {
        eprintln!("\n{}", self.lines.join("\n"));
        ensure!(!self.failed, "not all steps passed");
        Ok(())
    }
}

pub async fn test(options: Options) -> Result<()> {
    if options.real_model {
        return real_model(&options).await;
    }
    let mut report = Report::default();
    if options.filter.is_none() {
        report.step("rustfmt", || {
            setup::rust::ensure_component("rustfmt", "fmt")?;
            cargo().args(["fmt", "--all", "--check"]).run()
        });
        report.step("clippy, native", clippy_native);
        report.step("clippy, wasm", clippy_wasm);
    }
    if report.step("browsers and build", || prepare(&options)) {
        if options.filter.is_none() {
            report.step("JavaScript lint and types", check_javascript);
            report.step("addons-linter", crate::dist::lint);
        }
        report.step("native and browser tests", || cargo_test(&options, &["--workspace"], &[], None));
    }
    if options.filter.is_none() {
        report.step("LM Studio plugin", || crate::plugin::test(options.profile));
    }
    report.finish()
}

fn prepare(options: &Options) -> Result<()> {
    // A filter that ends in a browser's name needs only that one.
    let named = options.filter.as_deref().and_then(|filter| filter.rsplit("::").next()?.parse().ok());
    setup::for_running(&named.map_or(Browser::ALL.to_vec(), |browser| vec![browser]))?;
    setup::node()?;
    setup::media::ffmpeg()?;
    setup::media::xvfb()?;
    build::build(options.profile)
}

fn clippy_native() -> Result<()> {
    setup::rust::ensure_component("clippy", "clippy")?;
    let targets = ["--workspace", "--all-targets", "--features", "tests/bench"];
    cargo().arg("clippy").args(targets).args(["--", "--deny", "warnings"]).run()
}

/// Clippy also checks the workspace's crates that these depend on.
fn clippy_wasm() -> Result<()> {
    let packages = build::MODULES.iter().flat_map(|package| ["--package", package]);
    WasmToolchain::ensure()?.cargo("clippy")?.args(packages).args(["--all-targets", "--", "--deny", "warnings"]).run()
}

/// Needs the build, for the types of what the WASM modules export.
fn check_javascript() -> Result<()> {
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

fn cargo_test(options: &Options, targets: &[&str], skips: &[&str], real_model: Option<&ModelSettings>) -> Result<()> {
    let command = || {
        let mut command = cargo();
        command.args(["test", "--no-fail-fast"]).args(targets);
        command
    };
    if let Some(filter) = &options.filter {
        command().arg("--no-run").run()?;
        if !command().args(["--", "--list", filter]).read()?.contains(": test") {
            bail!(BadUsage(format!("no test has `{filter}` in its name")));
        }
    }
    let mut command = command();
    command.arg("--").args(&options.filter).args(skips.iter().flat_map(|name| ["--skip", name]));
    if options.slow {
        command.env("OUTRIGGER_SLOW", "1");
    } else if options.filter.is_none() {
        command.args(["--skip", "apps::", "--skip", "translated"]);
    }
    if let Some(model) = real_model {
        command.env("OUTRIGGER_REAL_MODEL", serde_json::to_string(model)?);
        command.args(["--ignored", "--test-threads=1", "--no-capture"]);
    } else if std::env::var_os("RUST_TEST_THREADS").is_none() {
        command.arg(format!("--test-threads={}", std::thread::available_parallelism()?.get().min(MOST_THREADS)));
    }
    command.run()
}

/// The servers run one after the other, as each takes all cores. One that no chosen test needs is not even installed.
async fn real_model(options: &Options) -> Result<()> {
    const TARGETS: [&str; 4] = ["--package", "tests", "--test", "real_model"];
    prepare(options)?;
    cargo().args(["test", "--no-run"]).args(TARGETS).run()?;
    let listed = cargo().arg("test").args(TARGETS).args(["--", "--list"]).args(&options.filter).read()?;
    let names = listed.lines().filter_map(|line| line.strip_suffix(": test"));
    let (speech, chat): (Vec<_>, Vec<_>) = names.partition(|name| name.starts_with("whisper::"));
    if let (Some(filter), [], []) = (&options.filter, &speech[..], &chat[..]) {
        bail!(BadUsage(format!("no test with a real model has `{filter}` in its name")));
    }
    let mut report = Report::default();
    if !speech.is_empty() {
        setup::media::espeak()?;
        let (_server, settings) = whisper::start().await?;
        report.step("Whisper", || cargo_test(options, &TARGETS, &chat, Some(&settings)));
    }
    if !chat.is_empty() {
        let ollama = Ollama::start().await?;
        smollm::ensure(&ollama).await?;
        let weights = ollama.weights(smollm::NAME).await?;
        report.step("Ollama", || cargo_test(options, &TARGETS, &speech, Some(&ollama.settings(smollm::NAME))));
        drop(ollama);
        let (_server, settings) = llama_server::start(&weights).await?;
        report.step("llama-server", || cargo_test(options, &TARGETS, &speech, Some(&settings)));
    }
    report.finish()
}
