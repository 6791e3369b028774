//! The control that a tool call acted on, as the journal, cards and workflows store it.

use crate::defaults::is_default;
use crate::ids::ControlNumber;
use serde::{Deserialize, Serialize};

/// Describes a control by role, name and context, which stay valid after its number and its document are gone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TargetRecord {
    pub number: Option<ControlNumber>,
    pub role: String,
    pub name: String,
    /// What distinguishes it from controls with the same name: the text of its row or item, or its section's heading.
    pub context: String,
    /// The frames around it, outermost first. Empty in the top frame.
    pub frame_path: Vec<String>,
    /// The name alone does not identify it: other controls share the name, or it belongs to one row of several.
    #[serde(skip_serializing_if = "is_default")]
    pub needs_context: bool,
    /// A field for a password or a card's number or code.
    #[serde(skip_serializing_if = "is_default")]
    pub is_secret: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub details: TargetDetails,
}

/// What a workflow needs to name a control's parameter, and to tell a control from its twins.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TargetDetails {
    /// What the user sees a field called, if that is not its name.
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    /// The legend, heading or row that a field is under. For a radio button, what its group is called.
    #[serde(skip_serializing_if = "is_default")]
    pub section: String,
    /// The headings of the table that it is in.
    #[serde(skip_serializing_if = "is_default")]
    pub columns: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub form: FieldForm,
    #[serde(skip_serializing_if = "is_default")]
    pub is_checked: bool,
    /// How many controls with its role and name come before it, and after it.
    #[serde(skip_serializing_if = "is_default")]
    pub twins: (u32, u32),
    /// One of those also has its context.
    #[serde(skip_serializing_if = "is_default")]
    pub has_exact_twin: bool,
    /// None of those has its section.
    #[serde(skip_serializing_if = "is_default")]
    pub has_own_section: bool,
    /// It takes one of a list of options, as a `select` does.
    #[serde(skip_serializing_if = "is_default")]
    pub has_options: bool,
}

/// The one form in which a field takes its value, as `<input type=date>` takes only `2030-12-31`. A table's cells are
/// converted to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
