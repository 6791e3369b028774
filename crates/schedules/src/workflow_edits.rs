//! Keeps the jobs that run a workflow in step with its parameters.

use crate::jobs::list;
use host::{StoreError, command_error};
use journal::{JOBS, Services};
use protocol::port::CommandError;
use protocol::schedule::{Job, JobTask};
use protocol::workflow::{SavedWorkflow, Workflow};
use std::collections::BTreeMap;
use words::t;

/// Each parameter's new name, by its old one.
pub type Renamed = BTreeMap<String, String>;

/// Refuses an edit after which a job's value might be meant for a new parameter, which would get its default instead.
pub async fn check_workflow_edit(
    services: &Services,
    workflow_id: &str,
    (old, new): (&Workflow, &Workflow),
    renamed: &Renamed,
) -> Result<(), CommandError> {
    let has = |workflow: &Workflow, name: &String| workflow.parameters.iter().any(|it| it.name == *name);
    let has_unexplained =
        new.parameters.iter().any(|it| !has(old, &it.name) && renamed.values().all(|name| *name != it.name));
    for job in list(services).await?.iter().filter(|_| has_unexplained) {
        let JobTask::Workflow { id, values } = &job.order.work else { continue };
        if let Some(name) =
            values.keys().find(|name| id == workflow_id && !has(new, name) && !renamed.contains_key(*name))
        {
            return Err(command_error(t!("workflow-job-value-lost", name = name)));
        }
    }
    Ok(())
}

/// Moves each value to its parameter's new name, and drops those whose parameters have gone. Returns whether any was.
pub async fn follow_workflow_edit(
    services: &Services,
    saved: &SavedWorkflow,
    renamed: &Renamed,
) -> Result<bool, StoreError> {
    let follow = |job: &mut Job| {
        let JobTask::Workflow { id, values } = &mut job.order.work else { return };
        if *id == saved.id {
            let moved = std::mem::take(values)
                .into_iter()
                .map(|(name, value)| (renamed.get(&name).cloned().unwrap_or(name), value));
            *values = moved.filter(|(name, _)| saved.workflow.parameters.iter().any(|it| it.name == *name)).collect();
        }
    };
    services.records.revise(JOBS, |jobs: &mut Vec<Job>| jobs.iter_mut().for_each(follow)).await
}
