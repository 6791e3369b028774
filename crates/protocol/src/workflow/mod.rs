//! A task that repeats without a model. `docs/workflow-format.md` describes the file, and these types' comments are
//! the descriptions in its JSON Schema.

mod replay;
mod steps;
mod trace;

pub use crate::target::FieldForm;
pub use replay::*;
pub use steps::*;
pub use trace::*;

use crate::attachment::Attachment;
use crate::defaults::is_default;
use crate::ids::{ConversationId, Origin, Seq};
use crate::rows::RowChoices;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub const WORKFLOW_VERSION: u32 = 2;

/// Each parameter's value, by its name.
pub type ParameterValues = BTreeMap<String, String>;

/// A recorded task. Any of its strings may refer to a parameter or a variable, as `{{name}}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Workflow {
    /// Where an editor finds the JSON Schema. Outrigger does not read it.
    #[serde(rename = "$schema", default, skip_serializing_if = "is_default")]
    pub schema: String,
    pub version: u32,
    pub name: String,
    /// The address at which it begins.
    pub start: String,
    #[serde(default)]
    pub parameters: Vec<Parameter>,
    pub steps: Vec<Step>,
}

impl Workflow {
    /// Every step, each before those within it. A step's number is its place here, from 1.
    pub fn all_steps(&self) -> Vec<&Step> {
        Step::flatten(&self.steps)
    }

    pub fn tool_steps(&self) -> impl Iterator<Item = &ToolStep> {
        self.all_steps().into_iter().filter_map(Step::as_tool)
    }

    /// Visits the steps in the order of [`Self::all_steps`].
    pub fn edit_steps(&mut self, mut edit: impl FnMut(&mut Step)) {
        Step::edit_each(&mut self.steps, &mut edit);
    }

    /// All that it starts on, touches or reads.
    pub fn sites(&self, start: Option<Origin>) -> Vec<Origin> {
        let sites: BTreeSet<_> = self.all_steps().into_iter().filter_map(Step::site).cloned().chain(start).collect();
        sites.into_iter().collect()
    }

    /// The file's text.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }
}

/// A value that a run is given, by the user or by a table's column.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    /// In snake case.
    pub name: String,
    /// Without one, a value must be given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: Option<String>,
    /// What the model wrote or worked out when the task was recorded. It is shown, and never sent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub example: String,
    /// What its field is called on the page, if that is not the name. A column may be called so.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub form: FieldForm,
    /// The list for whose items it has a value each. A `for_each` step goes through them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub list: String,
    /// Its value for each item of that list, unless a run is given others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: Vec<String>,
}

impl Parameter {
    /// Whether a run that is given no value for it is refused.
    pub fn is_required(&self) -> bool {
        self.default.is_none() && self.values.is_empty()
    }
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
    /// Replaces a parameter by a step in which the model writes its value, going by the page and `prompt`.
    UseModel {
        parameter: String,
        prompt: String,
    },
    /// Forgets which rows it has sent.
    ForgetRows,
    Delete,
}

/// A run that the user asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkflowRun {
    pub which: WorkflowSource,
    /// Only those that the user gave. Each is text, whatever it holds.
    pub values: ParameterValues,
    /// A table, for each of whose rows it is run.
    pub rows: Option<Attachment>,
    pub choices: RowChoices,
    /// For its steps to upload, besides the conversation's. Like the table, each is a draft until the run starts.
    pub files: Vec<Attachment>,
    /// `(n, count)` if the rows are dealt out to `count` runs, of which this is run `n`, from 0.
    pub share: Option<(u32, u32)>,
}

impl WorkflowRun {
    pub fn once(which: WorkflowSource, values: ParameterValues) -> Self {
        Self { which, values, rows: None, choices: RowChoices::default(), files: Vec::new(), share: None }
    }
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
