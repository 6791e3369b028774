//! Finds the tables that a workflow ran in a release that kept no keys of the rows that it sent.

use crate::rows::KeylessRun;
use host::{ALL_EVENTS, StoreError};
use journal::{Records, Services, State, history};
use protocol::ids::{ConversationId, is_private};
use protocol::journal::Body;
use protocol::workflow::Replay;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const RECORD: &str = "sent-rows/keyless";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Index {
    /// All conversations have been looked through, which is done once.
    is_complete: bool,
    /// By workflow. The rows stay in the conversations, and are deleted with them.
    conversations: BTreeMap<String, Vec<ConversationId>>,
}

/// Each with its workflow's id. A conversation that cannot be read has none. Opening it reports the error.
async fn runs_in(services: &Services, id: &ConversationId) -> Result<Vec<(Option<String>, KeylessRun)>, StoreError> {
    let events = match history::scrubbed(services, id, ALL_EVENTS).await {
        Err(StoreError::Damaged { .. } | StoreError::Newer(_)) => Vec::new(),
        events => events?,
    };
    let (mut runs, mut is_running) = (Vec::<(Option<String>, KeylessRun)>::new(), false);
    let mut state = State::default();
    for event in events {
        state.apply(&event);
        // A later task may keep a list of its own.
        is_running &= state.task.replay.is_some();
        match event.body {
            Body::Replay(replay) => {
                let Replay { id, rows, values, .. } = *replay;
                let rows = rows.filter(|rows| rows.keys.len() < rows.numbers.len());
                is_running = rows.is_some();
                runs.extend(rows.map(|rows| (id, KeylessRun { rows, values, statuses: [].into() })));
            }
            Body::Ledger { items, .. } if is_running && let Some((_, run)) = runs.last_mut() => {
                run.statuses.extend(items.into_iter().map(|item| (item.id, item.status)));
            }
            _ => {}
        }
    }
    Ok(runs)
}

async fn index(services: &Services) -> Result<Index, StoreError> {
    let index: Index = services.records.read(RECORD).await?;
    if index.is_complete {
        return Ok(index);
    }
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for summary in services.records.conversations().await?.into_iter().filter(|it| !is_private(&it.id.0)) {
        for workflow in runs_in(services, &summary.id).await?.into_iter().filter_map(|(workflow, _)| workflow) {
            found.entry(workflow).or_default().push(summary.id.clone());
        }
    }
    found.values_mut().for_each(Vec::dedup);
    let complete = |index: &mut Index| {
        // What the user had forgotten stays so.
        found.append(&mut index.conversations);
        *index = Index { is_complete: true, conversations: found };
    };
    services.records.edit(RECORD, complete).await
}

/// The earliest first.
pub async fn of_workflow(services: &Services, id: &str) -> Result<Vec<KeylessRun>, StoreError> {
    let mut all = Vec::new();
    for conversation in index(services).await?.conversations.remove(id).unwrap_or_default() {
        let runs = runs_in(services, &conversation).await?.into_iter();
        all.extend(runs.filter(|(workflow, _)| workflow.as_deref() == Some(id)).map(|(_, run)| run));
    }
    Ok(all)
}

pub async fn forget(records: &Records, id: &str) -> Result<(), StoreError> {
    let edit = |index: &mut Index| match index.is_complete {
        true => drop(index.conversations.remove(id)),
        false => drop(index.conversations.insert(id.into(), Vec::new())),
    };
    records.revise(RECORD, edit).await.map(drop)
}
