//! What the panel knows of each tool. It comes from the tool's declaration, so the panel names no tool itself.

use crate::cards::Effect;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolInfo {
    pub name: String,
    pub display: ToolDisplay,
    /// The effects that the tool declares. A single call may have others besides.
    pub effects: Vec<Effect>,
}

/// How the panel shows a tool's calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToolDisplay {
    /// As a step in the conversation.
    #[default]
    Step,
    /// Not as a step, because the call shows as something else: the run's answer, or a question card.
    Hidden,
    /// As a step, with an approval card that asks whether to run something later.
    Schedule,
}
