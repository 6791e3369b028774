//! Whose turn it is. A run is stored as started before anything happens, so no crash can bring it about twice.

use crate::jobs::{edit, edit_one, list};
use crate::{calendar, spending};
use host::{ALL_EVENTS, Clock, StoreError, command_error};
use journal::{Journal, Services, stored_events};
use protocol::ids::{ConversationId, TabId};
use protocol::journal::{Body, EndStatus, Event};
use protocol::port::CommandError;
use protocol::schedule::{Job, JobRun, Timing};
use words::t;

/// Nothing tells an extension that the time zone has changed, so it checks the jobs at least this often.
const MAX_SLEEP_MS: u64 = 60 * calendar::MINUTE_MS;

/// Starts a run of the job that has been due longest, however many of its times have passed. A job whose last run is
/// still under way misses its turn, unless that is its only one. Those that are `held` keep theirs for later.
pub async fn take_due(services: &Services, is_held: impl Fn(&Job) -> bool) -> Result<Option<Job>, CommandError> {
    let now = calendar::now(&*services.clock);
    let overdue = |job: &Job| calendar::due(job, &*services.clock).filter(|due| *due <= now.at_ms);
    if list(services).await?.iter().all(|job| overdue(job).is_none()) {
        return Ok(None);
    }
    let take = |jobs: &mut Vec<Job>| {
        for job in jobs.iter_mut().filter(|job| job.under_way().is_some() && overdue(job).is_some()) {
            if !matches!(job.order.timing, Timing::Once { .. }) {
                job.since = now;
            }
        }
        let free = jobs.iter_mut().filter(|job| job.under_way().is_none() && !is_held(job));
        let first = free.filter_map(|job| Some((overdue(job)?, job))).min_by_key(|(due, _)| *due);
        Ok(first.map(|(_, job)| {
            job.since = now;
            add_run(job, now.at_ms)
        }))
    };
    edit(services, take).await
}

/// Starts a run out of turn, which leaves the job's times as they were.
pub async fn take_now(services: &Services, id: &str) -> Result<Job, CommandError> {
    take_out_of_turn(services, id, add_run).await
}

/// Starts the run of a watch that has found what it waits for.
pub async fn take_after_check(services: &Services, id: &str) -> Result<Job, CommandError> {
    take_out_of_turn(services, id, add_work).await
}

async fn take_out_of_turn(services: &Services, id: &str, add: fn(&mut Job, u64) -> Job) -> Result<Job, CommandError> {
    let take = |job: &mut Job| match job.under_way() {
        Some(_) => Err(command_error(t!("job-busy"))),
        None => Ok(add(job, services.clock.now_ms())),
    };
    edit_one(services, id, take).await
}

/// A watch's check is no run: it changes nothing, so nothing of it need outlast a crash.
fn add_run(job: &mut Job, started_ms: u64) -> Job {
    if job.order.watch.is_some() { job.clone() } else { add_work(job, started_ms) }
}

fn add_work(job: &mut Job, started_ms: u64) -> Job {
    job.runs.push(JobRun { started_ms, ..JobRun::default() });
    job.clone()
}

/// Notes where the job's run takes place.
pub async fn record_start(
    services: &Services,
    id: &str,
    conversation: ConversationId,
    own_tab: Option<TabId>,
) -> Result<(), CommandError> {
    edit_run(services, id, |run| (run.conversation, run.own_tab) = (Some(conversation), own_tab)).await
}

/// `problem` is why the run could not begin, in which case it has no conversation to show.
pub async fn record_end(
    services: &Services,
    id: &str,
    status: EndStatus,
    problem: Option<String>,
) -> Result<(), CommandError> {
    let end = |run: &mut JobRun| {
        run.conversation.take_if(|_| problem.is_some());
        (run.status, run.problem, run.own_tab) = (Some(status), problem, None);
    };
    edit_run(services, id, end).await
}

async fn edit_run(services: &Services, id: &str, change: impl FnOnce(&mut JobRun)) -> Result<(), CommandError> {
    edit_one(services, id, |job| Ok(job.runs.last_mut().map(change))).await.map(drop)
}

/// The events of a run that is no longer going. `open` is its conversation's journal, if the host holds that.
async fn events_of(services: &Services, run: &JobRun, open: Option<&Journal>) -> Result<Vec<Event>, StoreError> {
    let own = |events: &[Event]| events.iter().skip_while(|event| event.at_ms < run.started_ms).cloned().collect();
    Ok(match (open, &run.conversation) {
        (Some(open), _) => own(&open.events()),
        (None, Some(id)) => own(&stored_events(services, id, ALL_EVENTS).await?),
        (None, None) => Vec::new(),
    })
}

/// How a run that is no longer going ended. `open` is its conversation's journal, if the host holds that.
pub async fn end_status(services: &Services, run: &JobRun, open: Option<&Journal>) -> Result<EndStatus, StoreError> {
    let status = events_of(services, run, open).await?.iter().rev().find_map(|event| match event.body {
        Body::End { status, .. } => Some(status),
        _ => None,
    });
    Ok(status.unwrap_or(EndStatus::Interrupted))
}

/// Adds what such a run spent to its job's count.
pub async fn record_spending(
    services: &Services,
    id: &str,
    run: &JobRun,
    open: Option<&Journal>,
) -> Result<(), CommandError> {
    let events = events_of(services, run, open).await?;
    let add = |job: &mut Job| {
        job.spending = spending::after(job.spending, events.iter());
        Ok(())
    };
    edit_one(services, id, add).await
}

/// When to look again, having looked at `looked_ms`. `None` if no job has a time left.
pub fn next_wake(jobs: &[Job], looked_ms: u64, clock: &dyn Clock) -> Option<u64> {
    // A job that was already due is waiting for a run to end, and the host checks again when that happens.
    let latest = looked_ms + MAX_SLEEP_MS;
    let wake = |due: u64| if due > looked_ms { due.min(latest) } else { latest };
    jobs.iter().filter_map(|job| calendar::due(job, clock)).map(wake).min()
}
