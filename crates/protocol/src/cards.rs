//! What the user is asked during a run, and what their answers allow.

use crate::ids::{CallId, Origin};
use crate::is_default;
use crate::journal::{Plan, TargetRecord};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// What a call does, as far as the gate cares. A card is worded by the last of its effects in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Fetches a link that a page showed, unchanged and without cookies.
    Fetch,
    /// Reads a site as the signed-in user.
    Read,
    /// Loads an address in one of the run's tabs.
    Navigate,
    /// Changes a page.
    Act,
    /// Sends a request that is neither GET nor HEAD, past the page's interface.
    Api,
    /// Sends a site text that the model wrote after reading something else.
    Disclose,
    /// Types a stored secret.
    Secret,
    Upload,
    /// Runs code in a page.
    Script,
    /// Pays, deletes, sends or publishes.
    Irreversible,
    /// Stores what will steer later runs: a memory or a schedule.
    Remember,
}

impl Effect {
    pub fn changes_a_site(self) -> bool {
        !matches!(self, Self::Fetch | Self::Read | Self::Disclose | Self::Remember)
    }

    /// A grant for the site covers it.
    pub fn is_about_a_site(self) -> bool {
        matches!(self, Self::Read | Self::Navigate | Self::Act)
    }

    pub fn is_asked_each_time(self) -> bool {
        matches!(self, Self::Secret | Self::Upload | Self::Script | Self::Irreversible | Self::Remember)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Card {
    Approval {
        effects: Vec<Effect>,
        origins: Vec<Origin>,
        tool: String,
        /// The call that is waiting, then the like ones of the same reply.
        steps: Vec<Proposal>,
        /// For [`Effect::Disclose`]: what the text could have come from.
        #[serde(default, skip_serializing_if = "is_default")]
        sources: Vec<Origin>,
    },
    Question {
        question: String,
        options: Vec<String>,
    },
    Plan {
        plan: Plan,
    },
}

/// One call on a card. The user's yes holds only while all of this does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Proposal {
    pub id: CallId,
    pub arguments: Value,
    pub origins: Vec<Origin>,
    pub target: Option<TargetRecord>,
    /// The address or the text that the site would receive.
    pub text: Option<String>,
    /// For [`Effect::Irreversible`]: the names and values of the fields that go with it.
    pub values: Vec<(String, String)>,
}

/// Any yes allows the card's steps once, and its sites for the task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Once,
    /// Also more text from the same sources, until the user's task ends. Continue and Retry go on with the same task.
    Task,
    /// As `Task`, and the sites for good.
    Always,
    Deny,
}

/// What the user has allowed on a site. Acting includes reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Read,
    Act,
}

/// A standing approval: what the user allowed a saved job beforehand, so that it runs unattended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Allowance {
    /// It may read and act on these.
    pub sites: Vec<Origin>,
    /// The names of the secrets that it may type, each on its own site.
    pub secrets: Vec<String>,
}

pub type Grants = BTreeMap<Origin, Access>;
