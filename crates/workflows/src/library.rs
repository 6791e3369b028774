//! The saved workflows, and what the user does to them.

use crate::keyless_runs;
use crate::rows::SentRows;
use crate::{file, template};
use host::{ALL_EVENTS, StoreError, command_error};
use journal::{Records, Services, history};
use protocol::port::CommandError;
use protocol::workflow::{FieldForm, ModelStep, PastTask, SavedWorkflow, Step, Workflow, WorkflowChange};
use serde_json::json;
use std::collections::BTreeMap;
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
    let mut workflow = crate::record::workflow(&events, task.event, &services.records.settings().await?)?;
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
    match &change {
        WorkflowChange::UseModel { parameter, prompt } => {
            return put(records, now.id, with_model_step(now.workflow, parameter, prompt)?).await.map(drop);
        }
        WorkflowChange::ForgetRows | WorkflowChange::Delete => {
            keyless_runs::forget(records, id).await?;
            SentRows::new(records, id).forget_all().await?;
        }
        _ => {}
    }
    let edit = |all: &mut Vec<SavedWorkflow>| {
        all.retain(|saved| saved.id != id || change != WorkflowChange::Delete);
        let Some(saved) = all.iter_mut().find(|saved| saved.id == id) else { return };
        match &change {
            WorkflowChange::Approve(shown) => saved.approved = *shown == saved.workflow,
            WorkflowChange::Revoke | WorkflowChange::Delete => saved.approved = false,
            WorkflowChange::UseModel { .. } | WorkflowChange::ForgetRows => {}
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

/// The workflow with a model's step in place of a parameter, just before the first step that uses it.
fn with_model_step(mut workflow: Workflow, name: &str, prompt: &str) -> Result<Workflow, CommandError> {
    fn insert(steps: &mut Vec<Step>, name: &str, new: &Step) {
        let uses_it = |step: &Step| template::names_used_by(step).iter().any(|used| used == name);
        let users: Vec<_> =
            (0..steps.len()).filter(|at| Step::flatten(&steps[*at..=*at]).into_iter().any(uses_it)).collect();
        match users[..] {
            [only] if let Step::ForEach(repeated) = &mut steps[only] => insert(&mut repeated.steps, name, new),
            [first, ..] => steps.insert(first, new.clone()),
            [] => {}
        }
    }
    let known = workflow.parameters.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
    let parameter = workflow.parameters.extract_if(.., |it| it.name == name).next();
    let parameter =
        parameter.ok_or_else(|| command_error(t!("workflow-value-unknown", name = name, parameters = known)))?;
    let schema = match parameter.form {
        FieldForm::Text => json!({}),
        FieldForm::Number => json!({ "type": "number" }),
        FieldForm::Toggle => json!({ "type": "boolean" }),
        FieldForm::Date => json!({ "type": "string", "description": "YYYY-MM-DD" }),
        FieldForm::Time => json!({ "type": "string", "description": "HH:MM" }),
        FieldForm::DateTime => json!({ "type": "string", "description": "YYYY-MM-DDTHH:MM" }),
        FieldForm::Month => json!({ "type": "string", "description": "YYYY-MM" }),
    };
    let schema = schema.as_object().cloned().unwrap_or_default();
    insert(
        &mut workflow.steps,
        name,
        &Step::Model(ModelStep { model: parameter.name, prompt: prompt.into(), schema, page: true }),
    );
    Ok(workflow)
}

/// The new name of each parameter that an edit has renamed: the one that is now entered at the same control.
pub fn renamed_parameters(old: &Workflow, new: &Workflow) -> BTreeMap<String, String> {
    let only_in = |own: &Workflow, other: &Workflow| {
        let is_own = |name: &String| {
            own.parameters.iter().any(|it| it.name == *name) && other.parameters.iter().all(|it| it.name != *name)
        };
        let uses = own.all_steps().into_iter().flat_map(|step| {
            let control = step.as_tool().map(|it| (it.tool.clone(), it.target.as_ref().map(|it| it.name.clone())));
            template::names_used_by(step).into_iter().map(move |name| (control.clone(), name))
        });
        let in_start = template::names_in(&own.start).map(|name| (None, name.to_owned()));
        in_start.chain(uses).filter(|(_, name)| is_own(name)).collect::<Vec<_>>()
    };
    let (gone, mut added, mut renamed) = (only_in(old, new), only_in(new, old), BTreeMap::new());
    for (control, name) in gone {
        if let Some((_, new_name)) = added.extract_if(.., |(other, _)| *other == control).next() {
            renamed.entry(name).or_insert(new_name);
        }
    }
    renamed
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
