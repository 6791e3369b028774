//! Commands about scheduled jobs.

use crate::app::App;
use host::command_error;
use protocol::port::{ApproveJob, CommandError, FindWatchable, PauseJob, SaveJob, Update};
use protocol::schedule::Job;
use protocol::watch::WatchChoice;
use words::t;

/// A new or changed watch is checked at once, so that it has something to compare with.
pub async fn save(app: &App, SaveJob { id, order }: SaveJob) -> Result<Job, CommandError> {
    let before = schedules::list(&app.services).await?.into_iter().find(|job| Some(&job.id) == id.as_ref());
    let job = schedules::save(&app.services, id.as_deref(), order).await?;
    if job.order.watch != before.and_then(|job| job.order.watch) {
        watches::forget(&app.services, &job.id).await?;
        if job.order.watch.is_some() && !job.paused && job.under_way().is_none() {
            app.scheduler.run_now(&job.id).await?;
        }
    }
    after_change(app, Ok(job))
}

/// A private window's page is refused, as its address would be stored and then opened in an ordinary one.
pub async fn find_watchable(
    app: &App,
    FindWatchable { tab, words }: FindWatchable,
) -> Result<Vec<WatchChoice>, CommandError> {
    if app.conversations.is_private_tab(tab).await {
        return Err(command_error(t!("watch-private")));
    }
    if app.conversations.of_tab(app.conversations.home_tab(tab)).await?.is_some_and(|it| it.is_running()) {
        return Err(command_error(t!("conversation-busy")));
    }
    app.scheduler.watching.choices(tab, &words).await
}

pub async fn approve(app: &App, ApproveJob { id, order, allowance }: ApproveJob) -> Result<(), CommandError> {
    after_change(app, schedules::approve(&app.services, &id, &order, allowance).await)
}

pub async fn pause(app: &App, PauseJob { id, paused }: PauseJob) -> Result<(), CommandError> {
    after_change(app, schedules::pause(&app.services, &id, paused).await)
}

pub async fn run(app: &App, id: &str) -> Result<(), CommandError> {
    after_change(app, app.scheduler.run_now(id).await)
}

pub async fn delete(app: &App, id: &str) -> Result<(), CommandError> {
    schedules::delete(&app.services, id).await?;
    after_change(app, Ok(watches::forget(&app.services, id).await?))
}

/// Has the panels and the scheduler read the jobs again, and passes the outcome on.
fn after_change<T>(app: &App, outcome: T) -> T {
    app.panels.broadcast(&Update::Schedules);
    app.scheduler.check_soon();
    outcome
}
