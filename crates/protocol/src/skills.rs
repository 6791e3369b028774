//! Skills and memory, as the panel shows them.

use serde::{Deserialize, Serialize};

/// The largest skill file.
pub const MAX_SKILL_KB: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SkillInfo {
    pub id: String,
    pub description: String,
    /// The text of the skill's file.
    pub source: String,
    /// The URL patterns on which it is loaded. A skill that has any is a site adapter.
    pub urls: Vec<String>,
    pub tools: Vec<SkillToolInfo>,
    pub enabled: bool,
    /// For a skill whose endpoints are on a server of the user's choice: its address, empty until they give it.
    pub server: Option<String>,
    /// A skill with this id is built into the extension.
    pub shipped: bool,
    /// The user wrote, imported or edited it.
    pub own: bool,
    /// Why the stored file cannot be used.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SkillToolInfo {
    pub name: String,
    pub method: String,
    pub endpoint: String,
    pub effect: SkillEffect,
}

/// What a skill says that one of its tools does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SkillEffect {
    Read,
    /// Saves the answer among the user's downloads.
    Download,
    /// Changes something on the server.
    Change,
}

/// A note that is given to the model in every conversation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemoryNote {
    /// Never given to another note.
    pub id: u32,
    pub text: String,
}
