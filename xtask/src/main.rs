//! `cargo xtask`: sets up, builds, runs and tests Outrigger.

mod build;
mod dev;
mod dist;
mod models;
mod plugin;
mod process;
mod run;
mod setup;
mod task;
mod test;

use anyhow::Result;
use clap::Parser;
use process::Run;
use runner::Browser;
use std::process::ExitCode;

/// Sets up, builds, runs and tests Outrigger. Missing tools are installed into a cache outside the checkout.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Builds extension-chrome/ and extension-firefox/
    Build(build::Profile),
    /// Builds quickly, and again whenever a source file changes
    Dev,
    /// Builds, finds or starts a model, and opens a browser with the extension
    Run(run::Options),
    /// Runs the lints and all tests
    Test(test::Options),
    /// Runs one task in the built extension, headless
    Task(Box<task::Options>),
    /// Writes a zip for each browser, and the LM Studio plugin, into dist/
    Dist(dist::Options),
    /// Packs the LM Studio plugin into dist/
    Plugin(plugin::Options),
    /// Builds, then runs a benchmark. Without a name, lists them
    Bench {
        #[command(flatten)]
        profile: build::Profile,
        /// The benchmark's name and arguments
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
}

/// A mistake in the command line or in a file that it names.
#[derive(Debug)]
struct BadUsage(String);

impl std::fmt::Display for BadUsage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for BadUsage {}

fn bench(mut profile: build::Profile, mut arguments: Vec<String>) -> Result<ExitCode> {
    profile.fast |= arguments.extract_if(.., |argument| argument == "--fast").count() > 0;
    if arguments.first().is_some_and(|name| name == "read") {
        setup::poppler::ensure()?;
        setup::node()?;
        arguments.push(format!("--module={}", build::module("documents", profile)?.display()));
    } else if !arguments.is_empty() {
        setup::for_running(&Browser::ALL)?;
        setup::node()?;
        build::build(profile)?;
    }
    let target = ["--package", "tests", "--features", "bench", "--bin", "bench"];
    process::cargo().arg("build").args(target).run()?;
    let status = process::cargo().args(["run", "--quiet"]).args(target).arg("--").args(arguments).status()?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}

async fn execute(command: Command) -> Result<ExitCode> {
    match command {
        Command::Build(profile) if profile.fast => build::for_development()?,
        Command::Build(profile) => build::build(profile)?,
        Command::Dev => dev::watch()?,
        Command::Run(options) => run::run(options).await?,
        Command::Test(options) => test::test(options).await?,
        Command::Task(options) => return task::task(*options).await,
        Command::Dist(options) => dist::dist(&options)?,
        Command::Plugin(options) => plugin::plugin(&options)?,
        Command::Bench { profile, arguments } => return bench(profile, arguments),
    }
    Ok(ExitCode::SUCCESS)
}

#[tokio::main]
async fn main() -> ExitCode {
    execute(Command::parse()).await.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(if error.is::<BadUsage>() { 2 } else { 1 })
    })
}
