//! What the journal holds of a replay, so that it can be resumed from the journal alone.

use super::{ParameterValues, Workflow};
use crate::defaults::is_default;
use crate::ids::Origin;
use crate::rows::InputRows;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeSet;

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
    /// Under this name its rows are remembered as sent. Empty if they are not.
    #[serde(skip_serializing_if = "is_default")]
    pub memory: String,
    /// The keys of the rows that were sent before, and that the user wants sent again.
    #[serde(skip_serializing_if = "is_default")]
    pub repeated: BTreeSet<String>,
}

/// All but the step's number that says where a pass through the steps has got to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Position {
    /// The loops around the step, outermost first.
    #[serde(skip_serializing_if = "is_default")]
    pub turns: Vec<Turn>,
    /// An earlier step of the pass has had a site store something.
    #[serde(skip_serializing_if = "is_default")]
    pub has_stored: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub restart: Restart,
    /// The pass's second and further tabs, by their places among the run's.
    #[serde(skip_serializing_if = "is_default")]
    pub tabs: Vec<u32>,
    /// How many tabs the run had had.
    #[serde(skip_serializing_if = "is_default")]
    pub tabs_known: u32,
    /// How many of the conversation's files are from before the pass, or its latest turn.
    #[serde(skip_serializing_if = "is_default")]
    pub files_before: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Turn {
    pub list: String,
    /// From 0.
    pub index: u32,
    /// Where the loop's first turn began.
    pub address: String,
    /// How many of [`Position::tabs`] are from before the loop.
    #[serde(skip_serializing_if = "is_default")]
    pub tabs: u32,
    /// An earlier step of this turn has had a site store something.
    #[serde(skip_serializing_if = "is_default")]
    pub has_stored: bool,
}

/// From where a pass can be taken up again, if its page is lost, without doing anything twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Restart {
    #[default]
    Nowhere,
    Start,
    /// The step with this index, which loads an address or begins a turn.
    Step(u32),
}

/// Variables that a replay has set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Variables {
    /// Each is a text, or a list of objects like this one.
    pub values: Map<String, Value>,
    /// The item that they belong to: a list's name and an index in it, for each loop.
    #[serde(skip_serializing_if = "is_default")]
    pub item: Vec<(String, u32)>,
    /// The sites that they were read from. Empty for what the user gave.
    #[serde(skip_serializing_if = "is_default")]
    pub sources: BTreeSet<Origin>,
    /// For a table, the address of its first page.
    #[serde(skip_serializing_if = "is_default")]
    pub address: String,
}
