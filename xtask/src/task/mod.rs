//! `cargo xtask task`: runs one task in the built extension, through the same Port as the panel.

mod approve;
mod attach;
mod output;
mod settings;
mod workflow;

use crate::build::{self, Profile};
use crate::setup;
use crate::usage::BadUsage;
use anyhow::{Result, bail};
use approve::Approve;
use output::Output;
use protocol::journal::{Body, EndStatus, Event, Mode};
use protocol::port::PutFile;
use protocol::settings::Settings;
use runner::{Browser, Chat, Launch, Session};
use serde::de::DeserializeOwned;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;
use url::Url;

/// How long a page that has begun to arrive may go on loading before the task starts anyway.
const LOAD_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(after_help = "The key is read from OUTRIGGER_API_KEY.\n\
    Exit status: 0 finished; 1 failed, stopped, at the step limit, unsuccessful or in need of a person; 2 bad usage.")]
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
    /// Give the model this file with the prompt. May be given again
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
    /// Save downloads in this folder. Without it they are gone after the run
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
    let workflow = options.workflow.read(&options.url)?;
    if workflow.is_some() && !options.model.has_model(&settings) {
        settings.models.clear();
    }
    if options.webdriver.is_none() {
        setup::browsers::ensure(options.browser)?;
    }
    if options.extension.is_none() {
        build::build(options.profile)?;
    }

    let shares_rows = options.webdriver.is_some() && options.workflow.rows.is_some();
    let count = if shares_rows { options.browsers } else { 1 };
    let task = Task { options: &options, settings, files, workflow };
    let mut journals = vec![Vec::new(); count as usize];
    let runs = journals.iter_mut().zip(0..).map(|(journal, index)| task.run_in_new_browser((index, count), journal));
    let outcomes = futures::future::join_all(runs).await;
    if shares_rows {
        report_rows(&options, &journals)?;
    }
    let statuses = outcomes.into_iter().collect::<Result<Vec<_>>>()?;
    Ok(if statuses.iter().all(|status| *status == EndStatus::Finished) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Joins the rows' outcomes from all journals, as each browser saves its own results on its own machine.
fn report_rows(options: &Options, journals: &[Vec<Event>]) -> Result<()> {
    let table = workflow::outcomes(journals);
    if table.rows.is_empty() {
        return Ok(());
    }
    let file = documents::write_table(&table, documents::Format::Csv, "results")?;
    match &options.downloads {
        Some(dir) => std::fs::write(dir.join(file.name), file.bytes)?,
        None if options.json => {}
        None => print!("{}", String::from_utf8_lossy(&file.bytes).trim_start_matches('\u{feff}')),
    }
    Ok(())
}

struct Task<'a> {
    options: &'a Options,
    settings: Settings,
    files: Vec<PutFile>,
    workflow: Option<workflow::Input>,
}

impl Task<'_> {
    /// `share` is this browser's index and the number of browsers. `journal` gets the events even if the run fails.
    async fn run_in_new_browser(&self, share: (u32, u32), journal: &mut Vec<Event>) -> Result<EndStatus> {
        let Options { extension, downloads, webdriver, browser, .. } = self.options;
        let webdriver = webdriver.as_ref().map(Url::to_string);
        let launch =
            Launch { extension: extension.clone(), downloads: downloads.clone(), webdriver, ..Launch::default() };
        let session = Session::start(*browser, &launch).await?;
        let outcome = self.run(&session, share, journal).await;
        let closed = if session.is_remote() { session.quit().await } else { Ok(()) };
        outcome.and_then(|status| closed.map(|()| status))
    }

    async fn run(&self, session: &Session, share: (u32, u32), journal: &mut Vec<Event>) -> Result<EndStatus> {
        let (options, mut settings, mut port) = (self.options, self.settings.clone(), session.port().await?);
        if !settings.models.is_empty() {
            settings::complete(&mut port, &mut settings).await?;
        }
        settings::save(&mut port, settings).await?;
        let tab = session.visit(options.url.as_str(), LOAD_TIMEOUT).await?;
        let mut chat = session.chat(tab.id).await?;
        chat.attach(self.files.clone()).await?;
        match self.workflow.clone() {
            Some(workflow) => options.workflow.start(&mut chat, tab.id, workflow, share).await?,
            None => chat.send(options.prompt.as_deref().unwrap_or_default(), options.mode).await?,
        }
        let status = follow(&mut chat, options).await;
        journal.clone_from(&chat.events);
        let printed = if options.json { output::print_journal(&mut chat).await } else { Ok(()) };
        let status = status.and_then(|status| printed.map(|()| status))?;
        if status == EndStatus::Finished && share.0 == 0 {
            options.workflow.save(&mut chat).await?;
        }
        if options.downloads.is_some() {
            let unfinished =
                async || session.api("downloads.search", serde_json::json!([{ "state": "in_progress" }])).await;
            let all_done = async || Ok(unfinished().await?.as_array().is_none_or(Vec::is_empty).then_some(()));
            runner::wait::until("the downloads to end", all_done).await?;
        }
        Ok(status)
    }
}

/// Prints events and answers cards until the run ends.
async fn follow(chat: &mut Chat, options: &Options) -> Result<EndStatus> {
    let output = if options.json { Output::Events } else { Output::Answer };
    let (mut starting_origin, mut interrupted) = (None, false);
    loop {
        let event = tokio::select! {
            event = chat.next_event() => event?,
            signal = tokio::signal::ctrl_c() => {
                signal?;
                if std::mem::replace(&mut interrupted, true) {
                    bail!("interrupted");
                }
                chat.stop().await?;
                continue;
            }
        };
        output.print(&event)?;
        match event.body {
            Body::Start { origin, .. } => starting_origin = starting_origin.or(origin),
            Body::Card { card } => match options.approve.answer(&card, starting_origin.as_ref()) {
                Some(answer) => chat.answer(event.seq, answer).await?,
                None => chat.stop().await?,
            },
            Body::Paused { .. } => chat.stop().await?,
            Body::End { status, .. } => return Ok(status),
            _ => {}
        }
    }
}
