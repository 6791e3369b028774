//! The saved workflows, and what the user does to them.

use crate::file;
use host::{ALL_EVENTS, StoreError, command_error};
use journal::{Records, Services, history};
use protocol::port::CommandError;
use protocol::workflow::{PastTask, SavedWorkflow, Workflow, WorkflowChange};
use words::t;

const MAX_WORKFLOWS: usize = 200;

pub(crate) async fn saved(records: &Records, id: &str) -> Result<SavedWorkflow, CommandError> {
    records
        .workflows()
        .await?
        .into_iter()
        .find(|saved| saved.id == id)
        .ok_or_else(|| command_error(t!("workflow-gone")))
}

/// The workflow that would repeat a finished task.
pub(crate) async fn of_task(services: &Services, task: &PastTask) -> Result<Workflow, CommandError> {
    let events = history::scrubbed(services, &task.conversation, ALL_EVENTS).await?;
    let mut workflow = crate::record::workflow(&events, task.event, &services.records.settings().await?.secrets)?;
    services.records.masks().hide_in_workflow(&mut workflow);
    file::check(&workflow).map(|()| workflow)
}

pub async fn record(
    services: &Services,
    task: &PastTask,
    name: &str,
    new_id: String,
) -> Result<SavedWorkflow, CommandError> {
    let mut workflow = of_task(services, task).await?;
    if !name.trim().is_empty() {
        workflow.name = name.trim().to_owned();
    }
    put(&services.records, new_id, workflow).await
}

/// Stores it under `id`, with a name of its own. It is not approved, unless it is unchanged.
pub async fn put(records: &Records, id: String, mut workflow: Workflow) -> Result<SavedWorkflow, CommandError> {
    file::check(&workflow)?;
    records.settings().await?;
    records.masks().hide_in_workflow(&mut workflow);
    let mut is_full = false;
    let edit = |all: &mut Vec<SavedWorkflow>| {
        let wanted = workflow.name.clone();
        for number in 2.. {
            if !all.iter().any(|it| it.id != id && it.workflow.name.to_lowercase() == workflow.name.to_lowercase()) {
                break;
            }
            workflow.name = format!("{wanted} {number}");
        }
        let (new, count) = (SavedWorkflow { id: id.clone(), workflow, ..SavedWorkflow::default() }, all.len());
        match all.iter_mut().find(|saved| saved.id == id) {
            Some(old) if old.workflow == new.workflow => {}
            Some(old) => *old = new,
            None if count < MAX_WORKFLOWS => all.push(new),
            None => is_full = true,
        }
    };
    records.edit_workflows(edit).await?;
    if is_full { Err(command_error(t!("workflows-full", count = MAX_WORKFLOWS))) } else { saved(records, &id).await }
}

pub async fn change(records: &Records, id: &str, change: WorkflowChange) -> Result<(), CommandError> {
    let now = saved(records, id).await?;
    if matches!(&change, WorkflowChange::Approve(shown) if *shown != now.workflow) {
        return Err(command_error(t!("workflow-changed")));
    }
    let edit = |all: &mut Vec<SavedWorkflow>| {
        all.retain(|saved| saved.id != id || change != WorkflowChange::Delete);
        let Some(saved) = all.iter_mut().find(|saved| saved.id == id) else { return };
        match &change {
            WorkflowChange::Approve(shown) => saved.approved = *shown == saved.workflow,
            WorkflowChange::Revoke | WorkflowChange::Delete => saved.approved = false,
            WorkflowChange::DropRepair => saved.repaired = None,
            WorkflowChange::KeepRepair => {
                if let Some(repaired) = saved.repaired.take() {
                    (saved.workflow, saved.approved) = (repaired, false);
                }
            }
        }
    };
    Ok(records.edit_workflows(edit).await?)
}

/// Keeps a repair for the user to look at, unless the workflow has been changed since it was `ran`.
pub(crate) async fn offer_repair(
    records: &Records,
    id: &str,
    ran: &Workflow,
    repaired: &Workflow,
) -> Result<(), StoreError> {
    let edit = |all: &mut Vec<SavedWorkflow>| {
        for saved in all.iter_mut().filter(|saved| saved.id == id && saved.workflow == *ran) {
            saved.repaired = Some(repaired.clone());
        }
    };
    records.edit_workflows(edit).await
}
