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
}
