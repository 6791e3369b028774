//! Makes a workflow of a finished task's events.

mod calls;
mod inputs;
mod loops;
mod patterns;
mod sign_ins;
mod steps;

pub(crate) use patterns::locator_for;
pub use patterns::place_for;

use crate::secrets::{self, placeholder_for};
use calls::Call;
use gate::Permissions;
use host::command_error;
use inputs::Background;
use protocol::capture::MASK;
use protocol::cards::Effect;
use protocol::ids::Seq;
use protocol::journal::{Body, EndStatus, Event};
use protocol::port::CommandError;
use protocol::settings::{Secret, Settings};
use protocol::workflow::{Step, WORKFLOW_VERSION, Workflow};
use serde_json::Value;
use steps::Recording;
use tools::{StepInput, StepKind, names};
use words::t;

const MAX_NAME_CHARS: usize = 60;
/// What a recorded loop goes through.
const LIST: &str = "items";

/// The events from the message that set the task around `event` up to the next task, and those before them.
fn task(events: &[Event], event: Option<Seq>) -> (&[Event], &[Event]) {
    let begins = |at: &usize| {
        matches!(events[*at..], [Event { body: Body::User { .. }, .. }, Event { body: Body::Start { .. }, .. }, ..])
    };
    let mut starts = (0..events.len()).filter(begins);
    let first = starts.clone().rfind(|at| event.is_none_or(|event| events[*at].seq <= event)).unwrap_or(events.len());
    (&events[first..starts.find(|at| *at > first).unwrap_or(events.len())], &events[..first])
}

/// A password that is masked in the events becomes a placeholder, for a secret that none of the stored ones conflicts with.
pub fn workflow(events: &[Event], event: Option<Seq>, settings: &Settings) -> Result<Workflow, CommandError> {
    let (task, earlier) = task(events, event);
    let ended =
        task.iter().rev().find_map(|it| if let Body::End { status, .. } = it.body { Some(status) } else { None });
    let (Some(Body::User { text }), Some(EndStatus::Finished)) = (task.first().map(|first| &first.body), ended) else {
        return Err(command_error(t!("workflow-unfinished")));
    };
    let replayed = task.iter().rev().find_map(|event| match &event.body {
        Body::Replay(replay) => Some(replay.workflow.clone()),
        Body::Repaired { workflow } => Some((**workflow).clone()),
        _ => None,
    });
    if let Some(mut workflow) = replayed {
        secrets::replace_masked(&mut workflow, &settings.secrets);
        return Ok(workflow);
    }
    let (start, mut calls) = calls::of_task(task);
    let start = start.or(calls.first().map(Call::address)).filter(|_| !calls.is_empty());
    let start = start.ok_or_else(|| command_error(t!("workflow-no-steps")))?;
    calls.iter_mut().for_each(|call| replace_masked_password(call, &settings.secrets));

    let (mut said, mut files) = (Permissions::default(), Vec::new());
    said.record_user_message(&settings.profile);
    for event in earlier.iter().chain(task) {
        match &event.body {
            Body::User { text } | Body::Answer { text, .. } => said.record_user_message(text),
            Body::File(file) => files.push((file.name.as_str(), file.from.is_none())),
            _ => {}
        }
    }
    let background = Background { is_users: &|text| said.user_wrote(text), files };
    let sign_ins = sign_ins::find(&calls);
    let candidates = loops::candidates(&calls, &sign_ins);
    let (parameters, mut steps) = (candidates.iter().map(Some).chain([None]))
        .find_map(|repetition| {
            let variables = inputs::variables(&calls, &sign_ins, repetition, &background)?;
            let recording = Recording { calls: &calls, sign_ins: &sign_ins, repetition, variables: &variables };
            let reads_in_time = recording.table_read_at().zip(repetition).is_none_or(|(at, it)| at <= it.start);
            recording.parameters().zip(recording.steps()).filter(|_| reads_in_time)
        })
        .ok_or_else(|| command_error(t!("workflow-no-steps")))?;
    let start = take_first_address(&mut steps).unwrap_or(start);
    let name = text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(MAX_NAME_CHARS).collect::<String>();
    Ok(Workflow {
        version: WORKFLOW_VERSION,
        name: name.trim().into(),
        start,
        parameters,
        steps,
        ..Workflow::default()
    })
}

/// If the first step only loads another address, the workflow starts there instead.
fn take_first_address(steps: &mut Vec<Step>) -> Option<String> {
    let first = steps.first()?.as_tool().filter(|it| it.tool == names::NAVIGATE && it.expect.sends.is_empty())?;
    let goes_back =
        |step: &Step| step.as_tool().is_some_and(|it| crate::step_facts::rule_of(&it.tool).kind == StepKind::GoesBack);
    let address = first.arguments.get("url")?.as_str().filter(|_| steps.len() > 1 && !goes_back(&steps[1]))?.to_owned();
    steps.remove(0);
    Some(address)
}

fn replace_masked_password(call: &mut Call, stored: &[Secret]) {
    let Some(StepInput::Text(input)) = call.rule.input else { return };
    let Some(Value::String(text)) = call.arguments.get_mut(input) else { return };
    if text.contains(MASK) {
        let label = call.trace.target.as_ref().map_or("", |target| &target.name);
        let enter = &text[text.trim_end_matches('\n').len()..];
        *text = placeholder_for(label, call.trace.site.as_ref(), stored) + enter;
        call.effects.extend((!call.effects.contains(&Effect::Secret)).then_some(Effect::Secret));
    }
}
