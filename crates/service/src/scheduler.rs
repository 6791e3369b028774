//! Runs the scheduled jobs: sets their alarm, gives each run a tab, and notifies the user of the result.
//!
//! Everything here is derived from what is stored, so a new service worker or a restarted browser only has to check
//! again.

use crate::conversations::Conversations;
use crate::job_tabs::close_inactive_tabs;
use crate::panels::Panels;
use crate::platform::Platform;
use crate::watching::{Checked, Watching};
use agent::Conversation;
use futures::lock::Mutex;
use journal::Services;
use protocol::ids::{ConversationId, TabId};
use protocol::journal::EndStatus;
use protocol::port::{Activity, CommandError, JobListing, Update};
use protocol::schedule::{Job, JobRun, JobTask};
use protocol::watch::Watch;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use url::Url;
use words::t;

/// The id of a result's notification is this, followed by the id of its conversation.
pub const NOTIFICATION_PREFIX: &str = "job:";
/// After downtime many jobs are due, and a local model serves few at once. Jobs that wait for the user do not count.
const MAX_CONCURRENT_JOBS: usize = 3;

/// The conversations in which a scheduled job is running.
#[derive(Default)]
pub struct RunningJobs(RefCell<BTreeSet<ConversationId>>);

impl RunningJobs {
    pub fn contains(&self, id: &ConversationId) -> bool {
        self.0.borrow().contains(id)
    }
}

/// A conversation, and the tab that it is bound to.
type Bound = (TabId, Rc<Conversation>);

pub struct Scheduler {
    services: Services,
    platform: Rc<dyn Platform>,
    conversations: Rc<Conversations>,
    panels: Rc<Panels>,
    running: Rc<RunningJobs>,
    pub watching: Watching,
    /// Held from storing a run as started until it is running. Otherwise another check would take it for interrupted.
    check_lock: Mutex<()>,
}

impl Scheduler {
    pub fn new(
        services: Services,
        platform: Rc<dyn Platform>,
        conversations: Rc<Conversations>,
        panels: Rc<Panels>,
        running: Rc<RunningJobs>,
    ) -> Self {
        let watching = Watching::new(services.clone(), platform.clone());
        Self { services, platform, conversations, panels, running, watching, check_lock: Mutex::default() }
    }

    pub fn is_running_job_in(&self, id: &ConversationId) -> bool {
        self.running.contains(id)
    }

    /// Queues a check of all jobs. Call it after anything that may have made a job due or ended its run.
    pub fn check_soon(self: &Rc<Self>) {
        let this = self.clone();
        self.platform.spawn(Box::pin(async move {
            if let Err(error) = this.check().await {
                this.platform.log_error("could not check its schedules", &error.text);
            }
        }));
    }

    pub async fn list(&self) -> Result<Vec<JobListing>, CommandError> {
        let mut listed = Vec::new();
        for job in schedules::list(&self.services).await? {
            let bound = self.find_bound(job.under_way().and_then(|run| run.conversation.as_ref())).await?;
            let live = bound.map(|(tab, conversation)| (tab, conversation.overview().activity));
            let findings = match &job.order.watch {
                Some(_) => Some(watches::report(&self.services, &job.id).await?),
                None => None,
            };
            let is_checking = self.watching.jobs_under_way().contains(&job.id);
            listed.push(JobListing {
                next_ms: schedules::due(&job, &*self.services.clock),
                job,
                live,
                findings,
                is_checking,
            });
        }
        Ok(listed)
    }

    pub async fn run_now(self: &Rc<Self>, id: &str) -> Result<(), CommandError> {
        let _lock = self.check_lock.lock().await;
        self.finish_ended_runs().await?;
        self.launch(&schedules::take_now(&self.services, id).await?).await
    }

    /// Shows the result that a notification announced: in the job's tab if that is still open, or else in a new one.
    pub async fn show_result(&self, id: ConversationId) -> Result<(), CommandError> {
        if let Some(tab) = self.conversations.bound_tab(&id).await? {
            return self.platform.focus_tab(tab).await;
        }
        // Only a click's own handler can open the side panel, so the panel's page is opened as a tab.
        let tab = self.platform.open_panel_tab().await?;
        self.platform.focus_tab(tab).await?;
        // A job that could not start has no conversation.
        if id.0.is_empty() { Ok(()) } else { self.conversations.reopen(tab, id).await }
    }

    /// Starts the jobs that are due, and sets the alarm for the next.
    async fn check(self: &Rc<Self>) -> Result<(), CommandError> {
        let _lock = self.check_lock.lock().await;
        let checked_at_ms = self.services.clock.now_ms();
        // The alarm is set even if this fails, so that one failure does not stop all future runs.
        let outcome = self.start_due_jobs().await;
        let jobs = schedules::list(&self.services).await?;
        if !jobs.is_empty() {
            self.panels.broadcast(&Update::Schedules);
        }
        self.platform.set_alarm(schedules::next_wake(&jobs, checked_at_ms, &*self.services.clock)).await?;
        outcome
    }

    async fn start_due_jobs(self: &Rc<Self>) -> Result<(), CommandError> {
        self.finish_ended_runs().await?;
        loop {
            // A job is blocked while the conversation that it would continue is running.
            let mut blocked = self.watching.jobs_under_way();
            let mut running = blocked.len();
            for job in schedules::list(&self.services).await? {
                let live = self.find_bound(job.under_way().and_then(|run| run.conversation.as_ref())).await?;
                running += usize::from(live.is_some_and(|(_, it)| it.overview().activity == Activity::Running));
                let continued = self.find_bound(job.continues()).await?;
                blocked.extend(continued.is_some_and(|(_, conversation)| conversation.is_running()).then_some(job.id));
            }
            let must_wait = |job: &Job| running >= MAX_CONCURRENT_JOBS || blocked.contains(&job.id);
            match schedules::take_due(&self.services, must_wait).await? {
                Some(job) => self.launch(&job).await?,
                None => return Ok(()),
            }
        }
    }

    async fn find_bound(&self, id: Option<&ConversationId>) -> Result<Option<Bound>, CommandError> {
        let Some(id) = id else { return Ok(None) };
        let Some(tab) = self.conversations.bound_tab(id).await? else { return Ok(None) };
        Ok(self.conversations.of_tab(tab).await?.map(|conversation| (tab, conversation)))
    }

    /// Starts a job's run, or a watch's check.
    async fn launch(self: &Rc<Self>, job: &Job) -> Result<(), CommandError> {
        let Some(watch) = job.order.watch.clone() else { return self.launch_work(job).await };
        if !self.watching.claim(&job.id) {
            return Ok(());
        }
        let (this, job, alive) = (self.clone(), job.clone(), self.platform.keep_alive());
        self.platform.spawn(Box::pin(async move {
            if let Err(error) = this.check_watch(&job, &watch).await {
                this.platform.log_error("could not check a watch", &error.text);
            }
            this.check_soon();
            drop(alive);
        }));
        Ok(())
    }

    async fn check_watch(self: &Rc<Self>, job: &Job, watch: &Watch) -> Result<(), CommandError> {
        let checked = self.watching.check(&job.id, watch).await?;
        let _lock = self.check_lock.lock().await;
        // Run now works on a job that is paused, but pausing it during a check stops what would follow.
        let now = schedules::list(&self.services).await?.into_iter().find(|it| it.id == job.id);
        match (checked, now.filter(|now| job.paused || !now.paused)) {
            (Checked::WasEdited, Some(now)) if now.order.watch.is_some() => self.launch(&now).await,
            (Checked::HasHappened, Some(now)) if now.order.work != JobTask::Nothing => {
                self.launch_work(&schedules::take_after_check(&self.services, &job.id).await?).await
            }
            _ => Ok(()),
        }
    }

    /// If the run cannot start, that is stored and announced as a failed run.
    async fn launch_work(&self, job: &Job) -> Result<(), CommandError> {
        let mut own_tab = None;
        let Err(problem) = self.start_run(job, &mut own_tab).await else { return Ok(()) };
        schedules::record_end(&self.services, &job.id, EndStatus::Failed, Some(problem.text)).await?;
        close_inactive_tabs(&self.platform, own_tab).await;
        self.notify_result(None, EndStatus::Failed).await;
        self.drop_old_results(&job.id).await
    }

    async fn drop_old_results(&self, job_id: &str) -> Result<(), CommandError> {
        let is_open = async |id: &ConversationId| Ok(self.conversations.bound_tab(id).await?.is_some());
        schedules::drop_old_results(&self.services, job_id, is_open).await
    }

    /// Sets `own_tab` as soon as it opens a tab, so that the caller can close that tab after a failure.
    async fn start_run(&self, job: &Job, own_tab: &mut Option<TabId>) -> Result<(), CommandError> {
        let tab = match self.reusable_tab(job).await? {
            Some(tab) => tab,
            None => {
                let tab = *own_tab.insert(self.platform.open_tab("about:blank").await?);
                if let Some(id) = job.continues() {
                    self.conversations.reopen(tab, id.clone()).await?;
                }
                tab
            }
        };
        let conversation = self.conversations.prepare_run(tab).await?;
        schedules::record_start(&self.services, &job.id, conversation.id().clone(), *own_tab).await?;
        let running = conversation.run_job(job, own_tab.is_some()).await?;
        self.running.0.borrow_mut().insert(conversation.id().clone());
        self.panels.show(tab, Some(&conversation), None);
        self.conversations.drive(tab, running);
        Ok(())
    }

    /// The tab of the conversation that the job continues, unless the user has taken it to another site.
    async fn reusable_tab(&self, job: &Job) -> Result<Option<TabId>, CommandError> {
        let Some((tab, _)) = self.find_bound(job.continues()).await? else { return Ok(None) };
        let origin = |address: &str| Url::parse(address).ok().map(|url| url.origin());
        let wanted = job.prompt().and_then(|prompt| origin(&prompt.start));
        Ok(self.platform.tab_status(tab).await.is_some_and(|shown| origin(&shown.url) == wanted).then_some(tab))
    }

    /// Stores the result of each run that is no longer running, whether it finished or the browser cut it short.
    async fn finish_ended_runs(&self) -> Result<(), CommandError> {
        let mut running = BTreeSet::new();
        for job in schedules::list(&self.services).await? {
            let Some(run) = job.under_way() else { continue };
            match self.find_bound(run.conversation.as_ref()).await? {
                Some((_, conversation)) if conversation.is_running() => drop(running.insert(conversation.id().clone())),
                bound => self.finish_run(&job.id, run, bound).await?,
            }
        }
        self.running.0.replace(running);
        Ok(())
    }

    async fn finish_run(&self, job_id: &str, run: &JobRun, bound: Option<Bound>) -> Result<(), CommandError> {
        let journal = bound.as_ref().map(|(_, conversation)| conversation.journal());
        let (status, problem) = match schedules::end_status(&self.services, run, journal).await {
            Ok(status) => {
                schedules::record_spending(&self.services, job_id, run, journal).await?;
                (status, None)
            }
            Err(error) => (EndStatus::Failed, Some(error.to_string())),
        };
        schedules::record_end(&self.services, job_id, status, problem).await?;
        if let Some((tab, conversation)) = bound.filter(|(tab, _)| run.own_tab == Some(*tab)) {
            close_inactive_tabs(&self.platform, conversation.opened_tabs().into_iter().chain([tab])).await;
        }
        if status != EndStatus::Stopped {
            self.notify_result(run.conversation.as_ref(), status).await;
        }
        self.drop_old_results(job_id).await
    }

    /// A notification can appear on a locked screen, so it says nothing of the task.
    async fn notify_result(&self, conversation: Option<&ConversationId>, status: EndStatus) {
        let title = if status == EndStatus::Finished { t!("job-finished") } else { t!("job-unfinished") };
        let id = format!("{NOTIFICATION_PREFIX}{}", conversation.cloned().unwrap_or_default());
        if let Err(error) = self.platform.notify(&id, &title, &t!("job-finished-text")).await {
            self.platform.log_error("could not announce a job's result", &error.text);
        }
    }
}
