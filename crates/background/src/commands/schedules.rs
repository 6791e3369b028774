//! Commands about scheduled jobs.

use crate::{App, scheduler};
use agent::schedules;
use protocol::port::{ApproveJob, PauseJob, Refusal, SaveJob, Update};
use protocol::schedule::Job;

pub async fn save(app: &App, SaveJob { id, order }: SaveJob) -> Result<Job, Refusal> {
    changed(app, schedules::save(&app.host, id.as_deref(), order).await)
}

pub async fn approve(app: &App, ApproveJob { id, order, allowance }: ApproveJob) -> Result<(), Refusal> {
    changed(app, schedules::approve(&app.host, &id, &order, allowance).await)
}

pub async fn pause(app: &App, PauseJob { id, paused }: PauseJob) -> Result<(), Refusal> {
    changed(app, schedules::pause(&app.host, &id, paused).await)
}

pub async fn run(app: &App, id: &str) -> Result<(), Refusal> {
    changed(app, scheduler::run_now(app, id).await)
}

pub async fn delete(app: &App, id: &str) -> Result<(), Refusal> {
    changed(app, schedules::delete(&app.host, id).await)
}

fn changed<T>(app: &App, outcome: T) -> T {
    app.panels.tell_all(&Update::Schedules);
    scheduler::look_soon();
    outcome
}
