//! What follows from a workflow's steps.

use host::origin_of;
use protocol::cards::Effect;
use protocol::ids::Origin;
use protocol::workflow::{Expectation, ModelStep, Step, ToolStep, Workflow};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use tools::{Registry, StepKind, StepRule};

/// All that it starts on, touches or reads.
pub fn sites(workflow: &Workflow) -> Vec<Origin> {
    workflow.sites(workflow.start.parse().ok().map(|url| origin_of(&url)))
}

/// How the named tool is recorded and repeated. A tool that no workflow may use gets the default.
pub fn rule_of(tool: &str) -> StepRule {
    thread_local! {
        static RULES: BTreeMap<String, StepRule> = (Registry::built_in().all())
            .filter_map(|tool| Some((tool.declaration().name.to_owned(), tool.declaration().recording.rule()?)))
            .collect();
    }
    RULES.with(|rules| rules.get(tool).copied().unwrap_or_default())
}

/// It sets a field, and does not go on to send it.
pub fn only_fills(rule: StepRule, arguments: &Map<String, Value>) -> bool {
    rule.kind == StepKind::SetsField && arguments.get("submit").is_none_or(|submit| submit == false)
}

/// It was seen to have a site store something.
pub fn is_known_to_store(step: &ToolStep) -> bool {
    !step.expect.sends.is_empty() || step.effects.contains(&Effect::Irreversible)
}

/// Its control's name says that it has an effect which outlasts the page, though it may make no write.
pub fn is_named_for_its_effect(step: &ToolStep) -> bool {
    rule_of(&step.tool).kind == StepKind::Presses
        && step.target.as_ref().is_some_and(|it| gate::fills_a_basket(&it.name))
}

/// Doing it again changes nothing, wherever the page keeps its data.
pub fn is_repeatable(step: &ToolStep) -> bool {
    let (rule, Expectation { path, message, .. }) = (rule_of(&step.tool), &step.expect);
    let is_link = step.target.as_ref().is_some_and(|target| target.role == "link") && !path.is_empty();
    let only_looks =
        matches!(rule.kind, StepKind::Looks | StepKind::Waits | StepKind::GoesBack | StepKind::GoesForward);
    let only_moves = is_link || only_looks || rule.address_argument().is_some() || step.arguments.contains_key("tab");
    let is_idle = step.optional || only_moves || (only_fills(rule, &step.arguments) && step.expect.text.is_empty());
    let has_effect = is_known_to_store(step) || is_named_for_its_effect(step);
    is_idle && !has_effect && message.is_empty() && !step.effects.contains(&Effect::Upload)
}

/// The tool steps among these, at any depth, but for those that sign in.
pub fn working_steps(steps: &[Step]) -> Vec<&ToolStep> {
    let mut found = Vec::new();
    for step in steps.iter().filter(|step| !matches!(step, Step::SignIn(_))) {
        found.extend(step.as_tool());
        found.extend(step.branches().into_iter().flat_map(|branch| working_steps(branch)));
    }
    found
}

/// The names of the variables that a model's answer gives besides its own: an object's properties.
pub fn properties_of(step: &ModelStep) -> Vec<&String> {
    step.schema.get("properties").and_then(Value::as_object).into_iter().flat_map(Map::keys).collect()
}

/// The variables that a pass ends with, which are its results. Those in a loop count only in a loop over parameters,
/// as a row of a table is one item of that.
pub fn outputs(workflow: &Workflow) -> Vec<String> {
    fn collect(steps: &[Step], workflow: &Workflow, found: &mut Vec<String>) {
        for step in steps {
            let names = match step {
                Step::Read(step) => vec![&step.read],
                Step::ReadTable(step) => vec![&step.read_table],
                Step::Keep(step) => vec![&step.keep],
                Step::Ask(step) => vec![&step.ask],
                Step::Model(step) => {
                    Some(properties_of(step)).filter(|all| !all.is_empty()).unwrap_or(vec![&step.model])
                }
                // An answer while signing in may be a one-time code.
                Step::SignIn(_) => continue,
                Step::ForEach(step) if workflow.parameters.iter().all(|it| it.list != step.for_each) => continue,
                Step::Tool(_) | Step::If(_) | Step::ForEach(_) => Vec::new(),
            };
            let new: Vec<_> = names.into_iter().filter(|name| !found.contains(name)).cloned().collect();
            found.extend(new);
            step.branches().into_iter().for_each(|branch| collect(branch, workflow, found));
        }
    }
    let mut found = Vec::new();
    collect(&workflow.steps, workflow, &mut found);
    found
}

/// Whether an upload's cell means the file of this name. It may have the file's folders, and its name in another case.
pub fn is_same_file(name: &str, cell: &str) -> bool {
    name.to_lowercase() == cell.rsplit(['/', '\\']).next().unwrap_or(cell).trim().to_lowercase()
}
