//! Runs the scheduled jobs: keeps their alarm, gives each run a tab, and tells the user how it went.
//!
//! All of it follows from what is stored, so a new worker or a restarted browser just looks again.

use crate::commands::history;
use crate::{APP, App, report};
use agent::{Conversation, refusal, schedules};
use futures::lock::Mutex;
use protocol::ids::{ConversationId, TabId};
use protocol::journal::EndStatus;
use protocol::port::{Activity, Refusal, Update};
use protocol::schedule::{Job, JobRun, Listed};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use url::Url;
use wasm_bindgen_futures::spawn_local;
use webext::{alarms, alerts, tabs};
use words::t;

const ALARM: &str = "schedules";
/// Begins the name of a result's notification. Its conversation follows.
pub const NOTIFICATION: &str = "job:";
/// After downtime many jobs are due, and a local model serves few at once. Those that wait for the user do not count.
const MOST_AT_WORK: usize = 3;

#[derive(Default)]
pub struct Scheduler {
    /// Held from marking a run as started until it is going, or another look would take it for interrupted.
    looking: Mutex<()>,
    under_way: RefCell<BTreeSet<ConversationId>>,
}

/// Whether a job's run is going on in this conversation.
pub fn runs_in(id: &ConversationId) -> bool {
    APP.with(|app| app.scheduler.under_way.borrow().contains(id))
}

/// For whatever may have made a job due or ended its run: an alarm, a start, a command or the end of any run.
pub fn look_soon() {
    let app = APP.with(Rc::clone);
    spawn_local(async move {
        if let Err(refusal) = look(&app).await {
            report("could not see to its schedules", refusal.text);
        }
    });
}

pub async fn list(app: &App) -> Result<Vec<Listed>, Refusal> {
    let mut listed = Vec::new();
    for job in schedules::list(&app.host).await? {
        let place = place_of(app, job.under_way().and_then(|run| run.conversation.as_ref())).await?;
        let live = place.map(|(tab, conversation)| (tab, conversation.overview().activity));
        listed.push(Listed { next_ms: schedules::due(&job, &*app.host.clock), job, live });
    }
    Ok(listed)
}

pub async fn run_now(app: &App, id: &str) -> Result<(), Refusal> {
    let _looking = app.scheduler.looking.lock().await;
    settle_ended(app).await?;
    launch(app, &schedules::take_now(&app.host, id).await?).await
}

/// Shows the result that a notification stands for: in its own tab if that is still open, or else in a new one.
pub async fn show_result(app: &App, id: ConversationId) -> Result<(), Refusal> {
    if let Some(tab) = app.conversations.bound_to(&id).await? {
        return tabs::bring_up(tab).await.map_err(refusal);
    }
    // Only a click's own handler can open the side panel, so the panel's page is opened as a tab.
    let panel = webext::runtime::url("pkg/panel.html").map_err(refusal)?;
    let tab = tabs::open_behind(&panel).await.map_err(refusal)?;
    tabs::bring_up(tab).await.map_err(refusal)?;
    if id.0.is_empty() { Ok(()) } else { history::reopen(app, tab, id).await }
}

async fn look(app: &App) -> Result<(), Refusal> {
    let _looking = app.scheduler.looking.lock().await;
    let looked_ms = app.host.clock.now_ms();
    // The alarm is set whatever becomes of the jobs, so that one failure is not the end of them all.
    let outcome = start_due(app).await;
    let jobs = schedules::list(&app.host).await?;
    if !jobs.is_empty() {
        app.panels.tell_all(&Update::Schedules);
    }
    match schedules::next_wake(&jobs, looked_ms, &*app.host.clock) {
        Some(at_ms) => alarms::ring_from(ALARM, at_ms).await.map_err(refusal)?,
        None => alarms::clear(ALARM).await.map_err(refusal)?,
    }
    outcome
}

async fn start_due(app: &App) -> Result<(), Refusal> {
    settle_ended(app).await?;
    loop {
        let (mut at_work, mut busy) = (0, BTreeSet::new());
        for Listed { job, live, .. } in list(app).await? {
            at_work += usize::from(matches!(live, Some((_, Activity::Running))));
            let continued = place_of(app, job.continues()).await?;
            busy.extend(continued.is_some_and(|(_, conversation)| conversation.is_running()).then_some(job.id));
        }
        match schedules::take_due(&app.host, |job| at_work >= MOST_AT_WORK || busy.contains(&job.id)).await? {
            Some(job) => launch(app, &job).await?,
            None => return Ok(()),
        }
    }
}

async fn place_of(app: &App, id: Option<&ConversationId>) -> Result<Option<(TabId, Rc<Conversation>)>, Refusal> {
    let Some(id) = id else { return Ok(None) };
    let Some(tab) = app.conversations.bound_to(id).await? else { return Ok(None) };
    Ok(app.conversations.of_tab(tab).await?.map(|conversation| (tab, conversation)))
}

/// A run that cannot begin is a result like any other.
async fn launch(app: &App, job: &Job) -> Result<(), Refusal> {
    let mut own_tab = None;
    let Err(problem) = begin(app, job, &mut own_tab).await else { return Ok(()) };
    schedules::ended(&app.host, &job.id, EndStatus::Failed, Some(problem.text)).await?;
    close_unless_in_front(own_tab).await;
    notify(None, EndStatus::Failed).await;
    Ok(())
}

async fn begin(app: &App, job: &Job, own_tab: &mut Option<TabId>) -> Result<(), Refusal> {
    let tab = match tab_to_go_on_in(app, job).await? {
        Some(tab) => tab,
        None => {
            let tab = *own_tab.insert(tabs::open_behind("about:blank").await.map_err(refusal)?);
            if let Some(id) = job.continues() {
                history::reopen(app, tab, id.clone()).await?;
            }
            tab
        }
    };
    let conversation = app.conversations.ready_to_run(tab).await?;
    schedules::began(&app.host, &job.id, conversation.id().clone(), *own_tab).await?;
    let running = conversation.run_job(job, own_tab.is_some()).await?;
    app.scheduler.under_way.borrow_mut().insert(conversation.id().clone());
    app.panels.show(crate::commands::snapshot(tab, Some(&conversation)), None);
    app.conversations.drive(tab, running);
    Ok(())
}

/// The tab of the conversation that the job continues, unless the user has taken it to another site.
async fn tab_to_go_on_in(app: &App, job: &Job) -> Result<Option<TabId>, Refusal> {
    let Some((tab, _)) = place_of(app, job.continues()).await? else { return Ok(None) };
    let site = |address: &str| Url::parse(address).ok().map(|url| url.origin());
    let wanted = job.prompt().and_then(|prompt| site(&prompt.start));
    Ok(tabs::get(tab).await.is_ok_and(|shown| site(&shown.url) == wanted).then_some(tab))
}

/// Notes the end of each run that is no longer going, whether it finished or the browser cut it short.
async fn settle_ended(app: &App) -> Result<(), Refusal> {
    let mut under_way = BTreeSet::new();
    for job in schedules::list(&app.host).await? {
        let Some(run) = job.under_way() else { continue };
        match place_of(app, run.conversation.as_ref()).await? {
            Some((_, conversation)) if conversation.is_running() => drop(under_way.insert(conversation.id().clone())),
            place => settle(app, &job.id, run, place).await?,
        }
    }
    app.scheduler.under_way.replace(under_way);
    Ok(())
}

async fn settle(app: &App, id: &str, run: &JobRun, place: Option<(TabId, Rc<Conversation>)>) -> Result<(), Refusal> {
    let (status, problem) = match schedules::ending(&app.host, run, place.as_ref().map(|(_, open)| &**open)).await {
        Ok(status) => (status, None),
        Err(error) => (EndStatus::Failed, Some(error.to_string())),
    };
    schedules::ended(&app.host, id, status, problem).await?;
    if let Some((tab, conversation)) = place.filter(|(tab, _)| run.own_tab == Some(*tab)) {
        close_unless_in_front(conversation.opened_tabs().into_iter().chain([tab])).await;
    }
    if status != EndStatus::Stopped {
        notify(run.conversation.as_ref(), status).await;
    }
    Ok(())
}

/// The user may be reading one that is in front.
async fn close_unless_in_front(own: impl IntoIterator<Item = TabId>) {
    for tab in own {
        if tabs::get(tab).await.is_ok_and(|tab| !tab.active) {
            // A page may hold its tab open with a warning, which must not hold up the other jobs.
            spawn_local(async move {
                if let Err(error) = tabs::close(tab).await {
                    report("could not close a job's tab", error);
                }
            });
        }
    }
}

/// It can show on a locked screen, so it says nothing of the task.
async fn notify(conversation: Option<&ConversationId>, status: EndStatus) {
    let title = if status == EndStatus::Finished { t!("job-finished") } else { t!("job-unfinished") };
    let name = format!("{NOTIFICATION}{}", conversation.cloned().unwrap_or_default());
    if let Err(error) = alerts::notify(&name, &title, &t!("job-finished-text")).await {
        report("could not tell of a job's result", error);
    }
}
