//! `cargo xtask task`: runs one task in the built extension, through the same Port as the panel.

mod approve;
mod atomic;
mod attach;
mod earlier;
mod fixed_values;
mod interrupts;
mod output;
mod results;
mod run;
mod settings;
mod table;
mod workflow;

use crate::build::{self, Profile};
use crate::setup;
use crate::usage::BadUsage;
use anyhow::{Result, bail};
use approve::Approve;
use interrupts::Interrupts;
use protocol::journal::{EndStatus, Mode};
use results::Results;
use run::Task;
use runner::Browser;
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::path::PathBuf;
use std::process::ExitCode;
use url::Url;

#[derive(clap::Args)]
#[command(after_help = "The key is read from OUTRIGGER_API_KEY.\n\
    Exit status: 0 finished; 1 failed, stopped, at the step limit, unsuccessful, in need of a person or with a row \
    that is not done; 2 bad usage or an ambiguous table.")]
pub struct Options {
    /// The page to start on
    #[arg(long, value_parser = page_url)]
    url: Url,
    #[arg(long, default_value = "chrome", value_name = "chrome|firefox")]
    browser: Browser,
    #[arg(long, default_value = "ask", value_name = "ask|act|dev", value_parser = by_name::<Mode>)]
    mode: Mode,
    #[command(flatten)]
    model: settings::Flags,
    /// Which cards to accept
    #[arg(long, default_value = "none")]
    approve: Approve,
    /// Never open, read or act on this host or its subdomains. May be given again
    #[arg(long, value_name = "HOST")]
    block: Vec<String>,
    /// Give this file to the model with the prompt, or to the workflow to upload. May be given again
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
    /// Save downloads, and the results of --rows, in this folder. Without it downloads are gone after the run
    #[arg(long, value_name = "DIR")]
    downloads: Option<PathBuf>,
    /// Use this built extension instead of building one
    #[arg(long, value_name = "DIR")]
    extension: Option<PathBuf>,
    #[command(flatten)]
    profile: Profile,
    /// Print the journal's events at the end, one a line, instead of the answer
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    workflow: workflow::Flags,
    /// Have this WebDriver endpoint start the browsers, such as a Selenium Grid
    #[arg(long, value_name = "URL")]
    webdriver: Option<Url>,
    /// How many of its browsers share the rows
    #[arg(long, value_name = "COUNT", default_value = "2", requires = "webdriver", value_parser = clap::value_parser!(u32).range(1..=32))]
    browsers: u32,
    /// What to ask or do
    #[arg(required_unless_present = "workflow")]
    prompt: Option<String>,
}

fn page_url(text: &str) -> Result<Url, &'static str> {
    // `localhost:3000` parses too, with `localhost` as its scheme.
    let is_whole = |url: &Url| !url.cannot_be_a_base() || url.scheme() == "about";
    Url::parse(text).ok().filter(is_whole).ok_or("give a whole address, such as https://example.org/")
}

/// Parses a variant by the name that it is stored under.
fn by_name<T: DeserializeOwned>(name: &str) -> Result<T, serde_json::Error> {
    serde_json::from_value(name.into())
}

pub async fn task(options: Options) -> Result<ExitCode> {
    if options.prompt.as_ref().is_some_and(|prompt| prompt.trim().is_empty()) {
        bail!(BadUsage("the prompt is empty. Say what to ask or do".into()));
    }
    let mut settings = options.model.settings(std::env::var("OUTRIGGER_API_KEY").ok())?;
    settings.blocked_sites.extend_from_slice(&options.block);
    if let Some(dir) = options.extension.as_ref().filter(|dir| !dir.join("pkg/background.js").is_file()) {
        bail!(BadUsage(format!("{} holds no built extension. `cargo xtask build` makes one", dir.display())));
    }
    let files = options.attach.iter().map(|path| attach::read(path)).collect::<Result<Vec<_>>>()?;
    if let Some(dir) = &options.downloads {
        std::fs::create_dir_all(dir).map_err(|error| BadUsage(format!("cannot save in {}: {error}", dir.display())))?;
    }
    let (workflow, mut results) = options.workflow.read(&options.url, &files, options.downloads.as_deref())?;
    if workflow.is_some() && !options.model.has_model(&settings) {
        settings.models.clear();
    }
    let count = if options.webdriver.is_some() && results.is_some() { options.browsers } else { 1 };
    let mut shares: Vec<_> = (0..count).map(|index| (index, count)).collect();
    if let Some((results, input)) = results.as_mut().zip(options.workflow.table.rows.as_ref()) {
        if let Some(dir) = options.downloads.as_ref().filter(|_| options.webdriver.is_some()) {
            results.add_summary(dir, input)?;
        }
        results
            .write()
            .map_err(|error| BadUsage(format!("{error:#}. Name a folder for the results with --downloads")))?;
        shares.retain(|share| results.has_rows_for(*share));
    }
    if shares.is_empty() {
        eprintln!("No row is left to send.");
    } else {
        if options.webdriver.is_none() {
            setup::browsers::ensure(options.browser)?;
        }
        if options.extension.is_none() {
            build::build(options.profile)?;
        }
    }

    let (results, interrupts) = (results.map(RefCell::new), Interrupts::listen()?);
    let task = Task { options: &options, settings, files, workflow, results, interrupts };
    let outcomes = futures::future::join_all(shares.into_iter().map(|share| task.run_in_new_browser(share))).await;
    let is_all_done = task.results.map_or(Ok(true), |results| report_rows(&options, &results.into_inner()));
    let statuses = outcomes.into_iter().collect::<Result<Vec<_>>>();
    if let (Err(error), Err(_)) = (&is_all_done, &statuses) {
        eprintln!("error: {error:#}");
    }
    let is_finished = statuses?.iter().all(|status| *status == EndStatus::Finished);
    Ok(if is_all_done? && is_finished { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Saves the outcomes from all the browsers. Returns whether every row that was to be sent is done.
fn report_rows(options: &Options, results: &Results) -> Result<bool> {
    let saved = results.finish();
    // If the file cannot be written, this is all that is left of them.
    if saved.is_err() || (options.webdriver.is_some() && options.downloads.is_none() && !options.json) {
        output::print_csv(&results.summary_csv()?)?;
    }
    saved.map(|()| results.is_all_done())
}
