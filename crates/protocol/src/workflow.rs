//! A task that repeats without a model. `docs/workflows.md` describes the file.

use crate::documents::Table;
use crate::ids::{ConversationId, DocumentId, Origin, Seq};
use crate::is_default;
use crate::journal::{Effect, TargetRecord};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

pub const WORKFLOW_VERSION: u32 = 1;

/// Each parameter's value, by its name.
pub type Values = BTreeMap<String, String>;

/// Its texts may hold a parameter, as `{{name}}`.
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub tool: String,
    /// Without `ref`, which the target stands for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arguments: Map<String, Value>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub target: Option<Meaning>,
    /// The only site that it may touch.
    #[serde(default, skip_serializing_if = "is_default")]
    pub site: Option<Origin>,
    /// What it does that is asked each time, unless the workflow is approved.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<Effect>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Expectation,
    /// It is passed over when the page is ready for the next step that is not, as a sign-in is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
}

/// A control as a person would find it again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Meaning {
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
pub struct Saved {
    pub id: String,
    pub workflow: Workflow,
    /// Its sites, secrets and steps run without a card. Any change ends that.
    pub approved: bool,
    /// The workflow as a model last mended it, until the user saves or discards that.
    pub repaired: Option<Workflow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum Change {
    /// Holds only if the workflow is still this one, which the user was shown.
    Approve(Workflow),
    Revoke,
    KeepRepair,
    DropRepair,
    Delete,
}

/// Which workflow to run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum Which {
    Saved(String),
    Past(PastTask),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PastTask {
    pub conversation: ConversationId,
    /// Any of its events. `None` for the conversation's latest task.
    pub event: Option<Seq>,
}

/// All that a replay needs, so that it goes on from the journal alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Replay {
    /// Of the saved workflow, if it is one.
    pub id: Option<String>,
    pub workflow: Workflow,
    /// It began under the workflow's standing approval, which may be revoked meanwhile.
    pub is_standing: bool,
    pub values: Values,
    pub rows: Option<Rows>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rows {
    /// The name of their file.
    pub file: String,
    pub table: Table,
    /// Each row's place among all of the file's, from 1.
    pub numbers: Vec<u32>,
    /// The column of each parameter that has one.
    pub columns: BTreeMap<String, usize>,
}

/// Where a view or a call left the run, for making a workflow of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trail {
    pub address: String,
    pub document: DocumentId,
    /// The most telling line that the call brought onto the page.
    #[serde(skip_serializing_if = "is_default")]
    pub appeared: String,
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<TargetRecord>,
    #[serde(skip_serializing_if = "is_default")]
    pub site: Option<Origin>,
}
