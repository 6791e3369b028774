//! The task in one browser, from its start to its end.

use super::interrupts::Interrupts;
use super::output::{self, Output};
use super::results::{Results, rows_begun};
use super::{Options, settings, workflow};
use anyhow::Result;
use protocol::ids::TabId;
use protocol::journal::{Body, EndStatus};
use protocol::port::PutFile;
use protocol::settings::Settings;
use protocol::workflow::WorkflowRun;
use runner::{Chat, Launch, Session};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Duration;
use url::Url;

/// How long a page that has begun to arrive may go on loading before the task starts anyway.
const LOAD_TIMEOUT: Duration = Duration::from_secs(10);
/// How long to wait for the events that are on their way, once the run has been given up.
const LAST_EVENTS_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Task<'a> {
    pub options: &'a Options,
    pub settings: Settings,
    pub files: Vec<PutFile>,
    pub workflow: Option<workflow::Input>,
    pub results: Option<RefCell<Results>>,
    pub interrupts: Interrupts,
}

impl Task<'_> {
    /// `share` is this browser's index and the number of browsers.
    pub async fn run_in_new_browser(&self, share: (u32, u32)) -> Result<EndStatus> {
        let Options { extension, downloads, webdriver, browser, .. } = self.options;
        // Nothing would end a remote browser that is left while it starts.
        let signals_to_leave = if webdriver.is_some() { 2 } else { 1 };
        let webdriver = webdriver.as_ref().map(Url::to_string);
        let launch =
            Launch { extension: extension.clone(), downloads: downloads.clone(), webdriver, ..Launch::default() };
        let session = self.interrupts.unless(signals_to_leave, Session::start(*browser, &launch)).await?;
        let outcome = self.run(&session, share).await;
        let closed = if session.is_remote() { self.interrupts.unless(3, session.quit()).await } else { Ok(()) };
        outcome.and_then(|status| closed.map(|()| status))
    }

    async fn run(&self, session: &Session, share: (u32, u32)) -> Result<EndStatus> {
        let (mut chat, tab, run) = self.interrupts.unless(1, self.prepare(session, share)).await?;
        let followed = async {
            match run {
                Some(run) => workflow::start(&mut chat, tab, run).await?,
                None => chat.send(self.options.prompt.as_deref().unwrap_or_default(), self.options.mode).await?,
            }
            self.follow(&mut chat).await
        };
        let status = self.interrupts.unless(2, followed).await;
        if status.is_err() {
            // The browser may be gone, which `status` already says. The results then go by the events that did come.
            tokio::time::timeout(LAST_EVENTS_TIMEOUT, chat.catch_up()).await.ok();
        }
        self.results.iter().for_each(|results| _ = results.borrow_mut().note(&chat.events));
        let written = self.options.workflow.write_output(&chat.events);
        let signals_to_leave = if status.is_ok() { 2 } else { 3 };
        let has_journal = self.options.json && chat.conversation().is_ok();
        let printed = match has_journal {
            true => self.interrupts.unless(signals_to_leave, output::print_journal(&mut chat)).await,
            false => Ok(()),
        };
        let status = status.and_then(|status| written.and(printed).map(|()| status))?;
        self.interrupts.unless(2, self.save_files(session, &mut chat, status)).await.map(|()| status)
    }

    /// All that comes before the task begins. For a workflow, it gives the run to ask for.
    async fn prepare(&self, session: &Session, share: (u32, u32)) -> Result<(Chat, TabId, Option<WorkflowRun>)> {
        let (mut settings, mut port) = (self.settings.clone(), session.port().await?);
        if !settings.models.is_empty() {
            settings::complete(&mut port, &mut settings).await?;
        }
        settings::save(&mut port, settings).await?;
        let tab = session.visit(self.options.url.as_str(), LOAD_TIMEOUT).await?;
        let mut chat = session.chat(tab.id).await?;
        let run = match &self.workflow {
            Some(workflow) => Some(workflow.store(&mut chat, &self.files, share).await?),
            None => chat.attach(self.files.clone()).await.map(|()| None)?,
        };
        Ok((chat, tab.id, run))
    }

    /// Prints events, answers cards and keeps the results file up to date until the run ends.
    async fn follow(&self, chat: &mut Chat) -> Result<EndStatus> {
        let output = if self.options.json { Output::Events } else { Output::Answer };
        let (mut starting_origin, mut is_stopping, mut allowed_for) = (None, false, BTreeSet::new());
        loop {
            let event = tokio::select! {
                biased;
                () = self.interrupts.reach(1), if !is_stopping => {
                    is_stopping = true;
                    chat.stop().await?;
                    continue;
                }
                event = chat.next_event() => event?,
            };
            output.print(&event)?;
            match event.body {
                Body::Start { origin, .. } => starting_origin = starting_origin.or(origin),
                Body::Card { .. } if is_stopping => {}
                Body::Card { card } => match self.options.approve.answer(&card, starting_origin.as_ref()) {
                    Some(answer) => chat.answer(event.seq, answer).await?,
                    None => chat.stop().await?,
                },
                ref body if !is_stopping && !rows_begun(body).is_subset(&allowed_for) => match self.write_results(chat)
                {
                    Ok(rows) => allowed_for = rows,
                    Err(error) => {
                        eprintln!("Stopping, as the outcomes cannot be saved: {error:#}");
                        is_stopping = true;
                        chat.stop().await?;
                    }
                },
                Body::Paused { .. } => chat.stop().await?,
                Body::End { status, .. } => return Ok(status),
                _ => {}
            }
        }
    }

    /// Returns the rows that can begin without another write.
    fn write_results(&self, chat: &Chat) -> Result<BTreeSet<u32>> {
        let Some(mut results) = self.results.as_ref().map(RefCell::borrow_mut) else { return Ok(BTreeSet::new()) };
        let mut allowed_for = results.note(&chat.events);
        // The browser does not wait for the file, so the next write begins a row early.
        allowed_for.pop_last();
        results.write().map(|()| allowed_for)
    }

    async fn save_files(&self, session: &Session, chat: &mut Chat, status: EndStatus) -> Result<()> {
        if status == EndStatus::Finished {
            self.options.workflow.save(chat).await?;
        }
        if self.options.downloads.is_some() {
            let unfinished =
                async || session.api("downloads.search", serde_json::json!([{ "state": "in_progress" }])).await;
            let all_done = async || Ok(unfinished().await?.as_array().is_none_or(Vec::is_empty).then_some(()));
            runner::wait::until("the downloads to end", all_done).await?;
        }
        Ok(())
    }
}
