//! Keeps a job's results, and with them its conversations, from growing without end.

use crate::jobs::{edit_one, list};
use host::{ALL_EVENTS, StoreError};
use journal::{Services, history, stored_events};
use protocol::ids::ConversationId;
use protocol::journal::Body;
use protocol::port::CommandError;
use protocol::schedule::Job;

const MAX_RESULTS: usize = 50;

/// The user has named it, or written in it after the job's own message.
async fn is_the_users(services: &Services, id: &ConversationId) -> Result<bool, StoreError> {
    if services.records.conversations().await?.iter().any(|it| it.id == *id && it.renamed) {
        return Ok(true);
    }
    match stored_events(services, id, ALL_EVENTS).await {
        Ok(events) => Ok(events.iter().filter(|it| matches!(it.body, Body::User { .. })).count() > 1),
        Err(StoreError::Damaged { .. } | StoreError::Newer(_)) => Ok(true),
        Err(error) => Err(error),
    }
}

/// Takes the oldest results off the job's list, and deletes their conversations, but for those that are the user's by
/// now, that a job will continue, or that some tab shows.
pub async fn drop_old_results(
    services: &Services,
    id: &str,
    is_open: impl AsyncFn(&ConversationId) -> Result<bool, CommandError>,
) -> Result<(), CommandError> {
    let jobs = list(services).await?;
    let Some(job) = jobs.iter().find(|job| job.id == id) else { return Ok(()) };
    let old = &job.runs[..job.runs.len().saturating_sub(MAX_RESULTS)];
    for conversation in old.iter().filter_map(|run| run.conversation.as_ref()) {
        let is_continued = jobs.iter().any(|job| job.continues() == Some(conversation));
        if !is_continued && !is_open(conversation).await? && !is_the_users(services, conversation).await? {
            history::delete(services, conversation).await?;
        }
    }
    if old.is_empty() {
        return Ok(());
    }
    let shorten = |job: &mut Job| {
        job.runs.retain(|run| !old.contains(run));
        Ok(())
    };
    edit_one(services, id, shorten).await
}
