//! What a job's runs spend together. Each may stay far below the spending cap, while a run every minute does not.

use crate::calendar::MINUTE_MS;
use protocol::journal::{Body, Event, PauseReason};
use protocol::schedule::{Job, JobSpending};
use protocol::settings::Settings;

const DAY_MS: u64 = 24 * 60 * MINUTE_MS;

/// Whether the job's next run must wait for the user to press Continue.
pub fn has_reached_cap(job: &Job, settings: &Settings, now_ms: u64) -> bool {
    settings.spending_cap_usd.is_some_and(|cap| as_of(job.spending, now_ms).usd >= cap)
}

/// The count begins again once its day is over.
fn as_of(spending: JobSpending, now_ms: u64) -> JobSpending {
    let is_over = now_ms.saturating_sub(spending.since_ms) >= DAY_MS;
    if is_over { JobSpending { since_ms: now_ms, usd: 0.0 } } else { spending }
}

/// Adds what the events of a run spent. Going on from the cap begins the count again.
pub(crate) fn after<'a>(mut spending: JobSpending, run: impl Iterator<Item = &'a Event>) -> JobSpending {
    let mut is_at_cap = false;
    for event in run {
        match &event.body {
            Body::Reply(reply) => {
                spending = as_of(spending, event.at_ms);
                spending.usd += reply.counted_usd();
            }
            Body::Paused { reason } => is_at_cap = *reason == PauseReason::SpendingCap,
            Body::Resumed if is_at_cap => spending = JobSpending { since_ms: event.at_ms, usd: 0.0 },
            _ => {}
        }
    }
    spending
}
