//! Commands about scheduled jobs.

use crate::app::App;
use protocol::port::{ApproveJob, CommandError, PauseJob, SaveJob, Update};
use protocol::schedule::Job;

pub async fn save(app: &App, SaveJob { id, order }: SaveJob) -> Result<Job, CommandError> {
    after_change(app, schedules::save(&app.services, id.as_deref(), order).await)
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
    after_change(app, schedules::delete(&app.services, id).await)
}

/// Has the panels and the scheduler read the jobs again, and passes the outcome on.
fn after_change<T>(app: &App, outcome: T) -> T {
    app.panels.broadcast(&Update::Schedules);
    app.scheduler.check_soon();
    outcome
}
