//! Cards, which are the questions that a run puts to the user, and the permissions that their answers give.

use crate::defaults::is_default;
use crate::ids::{CallId, Origin};
use crate::target::TargetRecord;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// What a call does, for the gate to decide on. A card's wording follows whichever of its effects comes last here.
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
    /// Sends a request other than GET or HEAD directly, bypassing the page's interface.
    Api,
    /// Sends a site text that the model wrote after reading something else.
    Disclose,
    /// In Ask mode, sends the user's cookies to an address that the model made up. Loading one can change things.
    SignedIn,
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
        !matches!(self, Self::Fetch | Self::Read | Self::Disclose | Self::SignedIn | Self::Remember)
    }

    /// Whether a grant for the site is enough to allow it.
    pub fn is_about_a_site(self) -> bool {
        matches!(self, Self::Read | Self::Navigate | Self::Act)
    }

    pub fn is_asked_each_time(self) -> bool {
        matches!(
            self,
            Self::SignedIn | Self::Secret | Self::Upload | Self::Script | Self::Irreversible | Self::Remember
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Card {
    Approval {
        effects: Vec<Effect>,
        origins: Vec<Origin>,
        tool: String,
        /// The call that is waiting, followed by similar calls from the same reply.
        steps: Vec<ProposedCall>,
        /// For [`Effect::Disclose`]: the sources that the text could have come from.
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

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    pub goal: String,
    pub steps: Vec<String>,
}

/// One call on an approval card. The approval is void if any of this changes before the call runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProposedCall {
    pub id: CallId,
    pub arguments: Value,
    pub origins: Vec<Origin>,
    pub target: Option<TargetRecord>,
    /// The address or the text that the site would receive.
    pub text: Option<String>,
    /// For [`Effect::Irreversible`]: the names and values of the fields that go with it.
    pub values: Vec<(String, String)>,
}

/// The answer to an approval card. Anything but `Deny` allows the card's steps once, and its sites for the task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Once,
    /// Also allows more text from the same sources until the task ends. Continue and Retry stay within the same task.
    Task,
    /// Like `Task`, and also stores a permanent grant for the sites.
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

/// What the user allowed a saved job in advance, so that it can run unattended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct StandingApproval {
    /// It may read and act on these.
    pub sites: Vec<Origin>,
    /// The names of the secrets that it may type, each on its own site.
    pub secrets: Vec<String>,
}

pub type Grants = BTreeMap<Origin, Access>;
