//! Workflows: made from finished tasks, kept in the library, and started. `run/replay` carries them out.

mod file;
mod progress;
mod record;
mod rows;
mod start;
pub mod template;

pub use file::read;
pub use progress::Progress;
pub use start::{Order, sites};

use crate::host::{Host, StoreError};
use crate::journal::{ALL_EVENTS, stored_events};
use crate::records::Records;
use crate::refusal;
use protocol::port::Refusal;
use protocol::workflow::{Change, PastTask, Saved, Workflow};
use words::t;

const KEY: &str = "workflows";
const MOST: usize = 200;
/// The field of a row's item in the ledger that says what went wrong.
pub(crate) const PROBLEM: &str = "problem";

pub async fn list(records: &Records) -> Result<Vec<Saved>, StoreError> {
    records.read(KEY).await
}

async fn saved(records: &Records, id: &str) -> Result<Saved, Refusal> {
    list(records).await?.into_iter().find(|saved| saved.id == id).ok_or_else(|| refusal(t!("workflow-gone")))
}

/// The workflow that would repeat a finished task.
async fn of_task(host: &Host, task: &PastTask) -> Result<Workflow, Refusal> {
    host.records.settings().await?;
    let mut workflow = record::workflow(&stored_events(host, &task.conversation, ALL_EVENTS).await?, task.event)?;
    host.records.masks().hide_in_workflow(&mut workflow);
    file::check(&workflow).map(|()| workflow)
}

pub async fn record(host: &Host, task: &PastTask, name: &str, new_id: String) -> Result<Saved, Refusal> {
    let mut workflow = of_task(host, task).await?;
    if !name.trim().is_empty() {
        workflow.name = name.trim().to_owned();
    }
    put(&host.records, new_id, workflow).await
}

/// Stores it under `id`, with a name of its own. It is not approved, unless it is unchanged.
pub async fn put(records: &Records, id: String, mut workflow: Workflow) -> Result<Saved, Refusal> {
    file::check(&workflow)?;
    records.settings().await?;
    records.masks().hide_in_workflow(&mut workflow);
    let mut is_full = false;
    let edit = |all: &mut Vec<Saved>| {
        let wanted = workflow.name.clone();
        for number in 2.. {
            if !all.iter().any(|it| it.id != id && it.workflow.name.to_lowercase() == workflow.name.to_lowercase()) {
                break;
            }
            workflow.name = format!("{wanted} {number}");
        }
        let (new, count) = (Saved { id: id.clone(), workflow, ..Saved::default() }, all.len());
        match all.iter_mut().find(|saved| saved.id == id) {
            Some(old) if old.workflow == new.workflow => {}
            Some(old) => *old = new,
            None if count < MOST => all.push(new),
            None => is_full = true,
        }
    };
    records.edit(KEY, edit).await?;
    if is_full { Err(refusal(t!("workflows-full", count = MOST))) } else { saved(records, &id).await }
}

pub async fn change(records: &Records, id: &str, change: Change) -> Result<(), Refusal> {
    let now = saved(records, id).await?;
    if matches!(&change, Change::Approve(shown) if *shown != now.workflow) {
        return Err(refusal(t!("workflow-changed")));
    }
    let edit = |all: &mut Vec<Saved>| {
        all.retain(|saved| saved.id != id || change != Change::Delete);
        let Some(saved) = all.iter_mut().find(|saved| saved.id == id) else { return };
        match &change {
            Change::Approve(shown) => saved.approved = *shown == saved.workflow,
            Change::Revoke | Change::Delete => saved.approved = false,
            Change::DropRepair => saved.repaired = None,
            Change::KeepRepair => {
                if let Some(repaired) = saved.repaired.take() {
                    (saved.workflow, saved.approved) = (repaired, false);
                }
            }
        }
    };
    Ok(records.edit(KEY, edit).await.map(drop)?)
}

/// Keeps a repair for the user to look at, unless the workflow has been changed since it was `ran`.
pub(crate) async fn offer_repair(
    records: &Records,
    id: &str,
    ran: &Workflow,
    repaired: &Workflow,
) -> Result<(), StoreError> {
    let edit = |all: &mut Vec<Saved>| {
        for saved in all.iter_mut().filter(|saved| saved.id == id && saved.workflow == *ran) {
            saved.repaired = Some(repaired.clone());
        }
    };
    records.edit(KEY, edit).await.map(drop)
}
