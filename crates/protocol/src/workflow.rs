//! A task that repeats without a model. `docs/workflows.md` describes the file.

use crate::cards::Effect;
use crate::defaults::is_default;
use crate::ids::{ConversationId, DocumentId, Origin, Seq};
use crate::rows::InputRows;
use crate::target::TargetRecord;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

pub const WORKFLOW_VERSION: u32 = 2;

/// Each parameter's value, by its name.
pub type ParameterValues = BTreeMap<String, String>;

/// A recorded task. Any of its strings may refer to a parameter, as `{{name}}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Workflow {
    pub version: u32,
    pub name: String,
    /// The address at which it begins.
    pub start: String,
    #[serde(default)]
    pub parameters: Vec<Parameter>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub name: String,
    pub default: String,
}

/// The one form in which a field takes its value, as `<input type=date>` takes only `2030-12-31`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldForm {
    /// Any text.
    #[default]
    Text,
    Number,
    Date,
    Time,
    DateTime,
    Month,
    /// `true` or `false`.
    Toggle,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub tool: String,
    /// The tool's arguments without `ref`, which is found from `target` at each replay.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arguments: Map<String, Value>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub target: Option<ElementLocator>,
    /// The only site that it may touch.
    #[serde(default, skip_serializing_if = "is_default")]
    pub site: Option<Origin>,
    /// Its effects that need approval each time, unless the workflow has a standing approval.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<Effect>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Expectation,
    /// The step is skipped if the page is already ready for the next required step, as after an earlier sign-in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
}

/// Finds a control again by what a person would see: its role, its name and the text near it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ElementLocator {
    pub role: String,
    pub name: String,
    /// What its row or section must say. `*` stands for any words.
    #[serde(skip_serializing_if = "is_default")]
    pub near: String,
    /// All the text of its row or section, which settles a tie.
    #[serde(skip_serializing_if = "is_default")]
    pub context: String,
    /// The frames around it, outermost first.
    #[serde(skip_serializing_if = "is_default")]
    pub frames: Vec<String>,
}

/// What a step should bring about. `*` stands for any words or any part of a path, and `#` for one that has a digit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expectation {
    #[serde(skip_serializing_if = "is_default")]
    pub path: String,
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
}

/// A workflow in the user's library.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedWorkflow {
    pub id: String,
    pub workflow: Workflow,
    /// It has a standing approval: its sites, secrets and steps need no card. Any change revokes that.
    pub approved: bool,
    /// The workflow as a model last repaired it, until the user saves or discards the repair.
    pub repaired: Option<Workflow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum WorkflowChange {
    /// Approves the workflow, provided that it still equals this copy, which the user was shown.
    Approve(Workflow),
    Revoke,
    KeepRepair,
    DropRepair,
    Delete,
}

/// Which workflow to run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum WorkflowSource {
    Saved(String),
    Past(PastTask),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PastTask {
    pub conversation: ConversationId,
    /// Any event of the task. `None` means the conversation's latest task.
    pub event: Option<Seq>,
}

/// Everything that a replay needs, so that it can be resumed from the journal alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Replay {
    /// The id of the saved workflow, if it is one.
    pub id: Option<String>,
    pub workflow: Workflow,
    /// It began under the workflow's standing approval, which may be revoked meanwhile.
    pub is_standing: bool,
    pub values: ParameterValues,
    pub rows: Option<InputRows>,
}

/// The state of the page after a view or a call, from which a workflow's step is recorded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StepTrace {
    pub address: String,
    pub document: DocumentId,
    /// The most distinctive line of text that appeared on the page because of the call.
    #[serde(skip_serializing_if = "is_default")]
    pub appeared: String,
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<TargetRecord>,
    #[serde(skip_serializing_if = "is_default")]
    pub site: Option<Origin>,
}
