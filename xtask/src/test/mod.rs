//! `cargo xtask test`: lints, native tests, browser tests and the plugin's tests.

mod lints;
mod real_model;
mod report;

use crate::build::{self, Profile};
use crate::process::{CommandExt, cargo};
use crate::usage::BadUsage;
use crate::{cycles, dist, plugin, setup};
use anyhow::{Result, bail};
use report::Report;
use runner::Browser;
use std::panic::resume_unwind;
use std::process::Command;
use std::thread;

/// Each thread can hold one browser of each kind.
const MAX_TEST_THREADS: usize = 4;
/// Cargo's default targets.
const NATIVE_TESTS: [&str; 0] = [];
const BROWSER_TESTS: [&str; 2] = ["--test", "browser"];
/// Those of the model client against other people's packages.
const OUTSIDE_TESTS: [&str; 2] = ["--test", "outside"];

#[derive(clap::Args)]
pub struct Options {
    /// Run only the tests whose names contain this, and no lints
    filter: Option<String>,
    #[command(flatten)]
    profile: Profile,
    /// Run endurance cases at their whole length, and repeat the tests of screens in Firefox and in each language
    #[arg(long)]
    slow: bool,
    /// Instead, try the extension with SmolLM2-1.7B behind real Ollama and llama-server (downloads 3.4 GB), and
    /// with Whisper (0.6 GB). The filter `whisper` runs that alone
    #[arg(long)]
    real_model: bool,
}

pub async fn test(options: Options) -> Result<()> {
    if options.real_model {
        return real_model::test(&options).await;
    }
    let report = Report::default();
    match &options.filter {
        Some(filter) => run_matching(&options, filter, &report)?,
        None => run_all(&options, &report),
    }
    report.finish()
}

fn run_all(options: &Options, report: &Report) {
    report.step("rustfmt", lints::rustfmt);
    report.step("import cycles", cycles::check);
    // Downloads and link-time optimisation leave cores idle, so steps go side by side.
    thread::scope(|scope| {
        let browsers = scope.spawn(|| report.step("browsers", || install_browsers(options)));
        let without_the_build = scope.spawn(|| {
            report.step("clippy, native", lints::clippy_native);
            report.step("native tests", || run_tests(options, &NATIVE_TESTS));
            report.step("tests against other packages", || run_outside_tests(options));
            report.step("clippy, wasm", lints::clippy_wasm);
        });
        if !report.step("build", || build::build(options.profile)) {
            return;
        }
        report.step("JavaScript lint and types", lints::javascript);
        report.step("addons-linter", dist::lint);
        report.step("LM Studio plugin", || plugin::test(options.profile));
        // The browser tests have the machine to themselves.
        without_the_build.join().unwrap_or_else(|panic| resume_unwind(panic));
        if browsers.join().unwrap_or_else(|panic| resume_unwind(panic)) {
            report.step("browser tests", || run_tests(options, &BROWSER_TESTS));
        }
    });
}

/// Installs browsers and builds the extension only if a matching test needs them.
fn run_matching(options: &Options, filter: &str, report: &Report) -> Result<()> {
    let has_match = |targets: &[&str]| list_tests(options, targets).map(|names| !names.is_empty());
    let (native, outside, browser) =
        (has_match(&NATIVE_TESTS)?, has_match(&OUTSIDE_TESTS)?, has_match(&BROWSER_TESTS)?);
    if !(native || outside || browser) {
        bail!(BadUsage(format!("no test has `{filter}` in its name")));
    }
    if native {
        report.step("native tests", || run_tests(options, &NATIVE_TESTS));
    }
    if outside {
        report.step("tests against other packages", || run_outside_tests(options));
    }
    if browser
        && report.step("browsers", || install_browsers(options))
        && report.step("build", || build::build(options.profile))
    {
        report.step("browser tests", || run_tests(options, &BROWSER_TESTS));
    }
    Ok(())
}

/// Also installs the other programs that tests start.
fn install_browsers(options: &Options) -> Result<()> {
    // A filter that ends in a browser's name needs only that one.
    let named = options.filter.as_deref().and_then(|filter| filter.rsplit("::").next()?.parse().ok());
    setup::for_running(&named.map_or(Browser::ALL.to_vec(), |browser| vec![browser]))?;
    setup::node()?;
    setup::media::ffmpeg()?;
    setup::media::xvfb().map(drop)
}

/// `cargo test`, up to and including the filter. It always names the whole workspace, because a single package would get
/// other features, and so another build.
fn cargo_test(options: &Options, targets: &[&str]) -> Command {
    let mut command = cargo();
    command.args(["test", "--workspace", "--no-fail-fast"]).args(targets).arg("--").args(&options.filter);
    if options.slow {
        command.env("OUTRIGGER_SLOW", "1");
    }
    command
}

/// The names of the tests that match the filter.
fn list_tests(options: &Options, targets: &[&str]) -> Result<Vec<String>> {
    // On its own, so that the compiler's progress and errors are shown.
    cargo().args(["test", "--workspace", "--no-run"]).args(targets).run()?;
    let listed = cargo_test(options, targets).arg("--list").read()?;
    Ok(listed.lines().filter_map(|line| line.strip_suffix(": test")).map(str::to_owned).collect())
}

fn run_outside_tests(options: &Options) -> Result<()> {
    setup::node()?;
    run_tests(options, &OUTSIDE_TESTS)
}

fn run_tests(options: &Options, targets: &[&str]) -> Result<()> {
    let mut command = cargo_test(options, targets);
    if options.slow || options.filter.is_some() {
        command.arg("--include-ignored");
    }
    if std::env::var_os("RUST_TEST_THREADS").is_none() {
        // One more than there are cores, as a test often waits for its browser's timers.
        let threads = thread::available_parallelism()?.get() + 1;
        command.arg(format!("--test-threads={}", threads.min(MAX_TEST_THREADS)));
    }
    command.run()
}
