//! Starts a job's run in a conversation.

use super::{Conversation, Running};
use crate::run::Shared;
use host::origin_of;
use host::{ActionKind, Destination, PageError, SiteFilter, command_error};
use journal::{Ending, RunResult};
use page::act::{self, WaitLimits};
use page::{ActionError, Page};
use protocol::ids::TabId;
use protocol::journal::{Body, Notice, PauseReason};
use protocol::port::CommandError;
use protocol::schedule::{Job, JobTask};
use protocol::workflow::{WorkflowRun, WorkflowSource};
use schedules::checks;
use url::Url;
use words::t;
use workflows::ValueKind;

impl Conversation {
    /// A tab that `is_blank` is first taken to the job's address.
    pub async fn run_job(&self, job: &Job, is_blank: bool) -> Result<Option<Running>, CommandError> {
        let (journal, services) = (self.journal(), &self.journal().services);
        let is_at_cap = schedules::has_reached_cap(job, &services.records.settings().await?, services.clock.now_ms());
        let running = self.begin_job(job, is_blank).await?;
        if is_at_cap {
            journal.add(Body::Notice(Notice::new("job_at_cap", t!("job-at-cap"))));
            journal.add(Body::Paused { reason: PauseReason::SpendingCap });
        }
        Ok(running)
    }

    async fn begin_job(&self, job: &Job, is_blank: bool) -> Result<Option<Running>, CommandError> {
        let prompt = match &job.order.work {
            JobTask::Prompt(prompt) => prompt,
            JobTask::Nothing => return Err(command_error(t!("job-no-prompt"))),
            JobTask::Workflow { id, values } => {
                let run = WorkflowRun::once(WorkflowSource::Saved(id.clone()), values.clone());
                return self.replay(&run, ValueKind::Stored).await;
            }
        };
        let settings = self.journal().services.records.settings().await?;
        let start = checks::start(&prompt.start, &settings)?;
        self.until_closed().await;
        if self.is_running() {
            return Err(command_error(t!("conversation-busy")));
        }
        if let Some(sources) = job.model_had_read.clone() {
            self.journal().add(Body::Relayed { sources });
        }
        self.journal().add(Body::User { text: prompt.text.clone() });
        // Not the site that the tab ends up on, which a redirect would choose.
        self.journal().add(Body::Start { mode: prompt.mode, origin: start.as_ref().map(origin_of) });
        if let Some(allowance) = job.allowance.clone() {
            self.journal().add(Body::Allowed(allowance));
        }
        self.shared.last_tab.set(self.shared.home);
        let (shared, running) = (self.shared.clone(), self.start());
        Ok(Some(Box::pin(async move {
            if let Some(url) = start.filter(|_| is_blank)
                && let Err(ending) = load_start_page(&shared, url, SiteFilter::of(&settings)).await
            {
                shared.control.stop(ending);
            }
            running.await;
        })))
    }

    /// The tabs that its runs opened, and have not closed.
    pub fn opened_tabs(&self) -> Vec<TabId> {
        let tabs = self.shared.browser.operator().map(|operator| operator.tabs()).unwrap_or_default();
        tabs.iter().filter(|tab| tab.opener.is_some() && !tab.closed).map(|tab| tab.id).collect()
    }
}

async fn load_start_page(shared: &Shared, url: Url, filter: SiteFilter) -> RunResult {
    shared.journal.update_listing(true).await?;
    shared.journal.flush().await?;
    shared.browser.set_site_filter(filter);
    let problem = Notice::new("start_not_loaded", t!("job-not-loaded", url = url.to_string()));
    let mut page = Page::new(shared.browser.clone(), shared.home);
    let loaded = act::perform(&mut page, ActionKind::Operate, async |action| {
        action.operator.go(action.tab(), &Destination::Url(url)).await?;
        action.wait_limits = WaitLimits::LOAD;
        Ok(String::new())
    });
    match loaded.await {
        // An error status is no failure to load: a sign-in form may come with one.
        Ok(_) | Err(ActionError::Unknown(_)) => Ok(()),
        Err(ActionError::Page(PageError::TabClosed)) => Err(Ending::tab_closed()),
        Err(ActionError::Failed(_) | ActionError::Covered(_) | ActionError::Page(_)) => Err(problem.into()),
    }
}
