//! The scheduled jobs, and what the user does to them. The host supplies the alarms and the tabs.

pub(crate) mod calendar;
pub(crate) mod checks;
mod start;
mod turns;

pub use calendar::due;
pub use turns::{began, ended, ending, next_wake, take_due, take_now};

use crate::host::{Host, StoreError};
use crate::refusal;
use protocol::ids::Origin;
use protocol::journal::Allowance;
use protocol::port::Refusal;
use protocol::schedule::{Job, Order, Timing};
use std::collections::BTreeSet;
use words::t;

const KEY: &str = "schedules";
pub const MOST_JOBS: usize = 50;

/// The oldest first.
pub async fn list(host: &Host) -> Result<Vec<Job>, StoreError> {
    host.records.read(KEY).await
}

/// Adds the user's job, or changes the one with this `id`. Any change ends its standing approval.
pub async fn save(host: &Host, id: Option<&str>, order: Order) -> Result<Job, Refusal> {
    put(host, id, order, None).await
}

/// Adds a job that a model wrote after reading `sources`. A conversation has one job that continues it, at most.
pub(crate) async fn propose(host: &Host, order: Order, sources: BTreeSet<Origin>) -> Result<Job, Refusal> {
    let continued = match &order.work {
        protocol::schedule::Work::Prompt(prompt) => prompt.continues.as_ref(),
        protocol::schedule::Work::Workflow { .. } => None,
    };
    let earlier = list(host).await?.into_iter().find(|job| continued.is_some() && job.continues() == continued);
    let saved = put(host, earlier.as_ref().map(|job| job.id.as_str()), order, Some(sources)).await?;
    pause(host, &saved.id, false).await.map(|()| saved)
}

async fn put(host: &Host, id: Option<&str>, order: Order, sources: Option<BTreeSet<Origin>>) -> Result<Job, Refusal> {
    let (order, now) = (checks::order(host, order).await?, calendar::now(&*host.clock));
    if let Some(id) = id {
        let change = |job: &mut Job| {
            if job.order.timing != order.timing {
                (job.timed_ms, job.since) = (now.at_ms, now);
            }
            job.allowance.take_if(|_| job.order != order);
            job.order = order;
            job.model_had_read = sources.or(job.model_had_read.take());
            Ok(job.clone())
        };
        return edit_one(host, id, change).await;
    }
    let add = |jobs: &mut Vec<Job>| {
        if jobs.len() >= MOST_JOBS {
            return Err(refusal(t!("job-too-many", most = MOST_JOBS)));
        }
        let ids = (0..=MOST_JOBS).map(|number| format!("{:x}-{number}", now.at_ms));
        let job = Job {
            id: ids.into_iter().find(|id| jobs.iter().all(|job| job.id != *id)).unwrap_or_default(),
            order,
            model_had_read: sources,
            allowance: None,
            paused: false,
            timed_ms: now.at_ms,
            since: now,
            runs: Vec::new(),
        };
        jobs.push(job.clone());
        Ok(job)
    };
    edit(host, add).await
}

/// Gives the standing approval for `order`, which the job must still have, or with `None` revokes it.
pub async fn approve(host: &Host, id: &str, order: &Order, allowance: Option<Allowance>) -> Result<(), Refusal> {
    let settings = host.records.settings().await?;
    let allowance = allowance.map(|allowance| checks::allowance(allowance, &settings)).transpose()?;
    let change = |job: &mut Job| {
        if allowance.is_some() && (job.order != *order || job.prompt().is_none()) {
            return Err(refusal(t!("job-changed")));
        }
        job.allowance = allowance;
        Ok(())
    };
    edit_one(host, id, change).await
}

/// A job that repeats does not make up for the times that passed while it was paused.
pub async fn pause(host: &Host, id: &str, paused: bool) -> Result<(), Refusal> {
    let change = |job: &mut Job| {
        if job.paused && !matches!(job.order.timing, Timing::Once { .. }) {
            job.since = calendar::now(&*host.clock);
        }
        job.paused = paused;
        Ok(())
    };
    edit_one(host, id, change).await
}

/// Its conversations stay, and a run that is under way goes on.
pub async fn delete(host: &Host, id: &str) -> Result<(), Refusal> {
    Ok(host.records.edit(KEY, |jobs: &mut Vec<Job>| jobs.retain(|job| job.id != id)).await.map(drop)?)
}

/// Gives the outcome only once the change is stored.
async fn edit<T>(host: &Host, change: impl FnOnce(&mut Vec<Job>) -> Result<T, Refusal>) -> Result<T, Refusal> {
    let mut outcome = Err(gone());
    host.records.edit(KEY, |jobs| outcome = change(jobs)).await?;
    outcome
}

async fn edit_one<T>(host: &Host, id: &str, change: impl FnOnce(&mut Job) -> Result<T, Refusal>) -> Result<T, Refusal> {
    edit(host, |jobs| change(jobs.iter_mut().find(|job| job.id == id).ok_or_else(gone)?)).await
}

fn gone() -> Refusal {
    refusal(t!("job-gone"))
}
