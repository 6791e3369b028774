//! `cargo xtask`: sets up, builds, runs and tests Outrigger.

mod bench;
mod build;
mod cycles;
mod dev;
mod dist;
mod files;
mod models;
mod notices;
mod plugin;
mod process;
mod run;
mod settings_file;
mod setup;
mod task;
mod test;
mod usage;

use anyhow::Result;
use clap::Parser;
use std::process::ExitCode;
use usage::BadUsage;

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
    /// Checks that no top-level modules of a crate import each other in a cycle
    Cycles,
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

async fn execute(command: Command) -> Result<ExitCode> {
    match command {
        Command::Build(profile) if profile.fast => build::for_development()?,
        Command::Build(profile) => build::build(profile)?,
        Command::Dev => dev::watch()?,
        Command::Run(options) => run::run(options).await?,
        Command::Test(options) => test::test(options).await?,
        Command::Cycles => cycles::check()?,
        Command::Task(options) => return task::task(*options).await,
        Command::Dist(options) => dist::dist(&options)?,
        Command::Plugin(options) => plugin::plugin(&options)?,
        Command::Bench { profile, arguments } => return bench::bench(profile, arguments),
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
