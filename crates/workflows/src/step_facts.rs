//! What follows from a workflow's steps.

use host::origin_of;
use protocol::ids::Origin;
use protocol::workflow::Workflow;
use std::collections::BTreeSet;
use tools::{Registry, StepRule};

/// All that it starts on or touches.
pub fn sites(workflow: &Workflow) -> Vec<Origin> {
    let start = workflow.start.parse().ok().map(|url| origin_of(&url));
    let all: BTreeSet<_> = workflow.steps.iter().filter_map(|step| step.site.clone()).chain(start).collect();
    all.into_iter().collect()
}

/// How the named tool is recorded and repeated. A tool that no workflow may use gets the default.
pub fn rule_of(tool: &str) -> StepRule {
    Registry::built_in().get(tool).and_then(|tool| tool.declaration().recording.rule()).unwrap_or_default()
}
