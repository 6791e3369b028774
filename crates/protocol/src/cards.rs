//! Cards, which are the questions that a run puts to the user, and the permissions that their answers give.

use crate::defaults::is_default;
use crate::ids::{CallId, Origin};
use crate::target::TargetRecord;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// What a call does, for the gate to decide on. A card's wording follows whichever of its effects comes last here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Fetches a link that a page showed, unchanged and without cookies.
    Fetch,
    /// Reads a site as the signed-in user.
    Read,
    /// Loads an address in one of the run's tabs.
    Navigate,
    /// Clicks or types in a page.
    Act,
    /// Has a site store something, in a way that is not known to be irreversible.
    Change,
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
    /// Has one of the [`Consequence`]s.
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

/// Why a step cannot be undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Consequence {
    /// The page warns of it or asks to confirm it, and does not say more that we understand.
    Unspecified,
    Pay,
    Delete,
    Send,
    Publish,
    Merge,
    Invite,
    Block,
    /// Changes a password, a key or an address for recovery.
    Credentials,
    Permissions,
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
    /// For a change or an irreversible step: the labels and values of the fields that go with it.
    pub values: Vec<(String, String)>,
    #[serde(skip_serializing_if = "is_default")]
    pub consequence: Option<Consequence>,
    #[serde(skip_serializing_if = "is_default")]
    pub request: Option<RequestDetails>,
}

/// The request that a step would make, or has made, as a card shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RequestDetails {
    pub method: String,
    /// Without its query, whose parameters are among `fields`.
    pub address: String,
    /// By the names that the server knows, with passwords and tokens masked.
    pub fields: Vec<(String, String)>,
    /// The page has made it already, and the browser is holding it.
    pub is_held: bool,
}

/// The answer to an approval card. Anything but `Deny` allows the card's steps once, and its sites for the task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// Further changes on the sites are still asked about.
    Once,
    /// Until the task ends, also allows more text from the same sources and, on a card for a change or for acting on
    /// a site, all changes there. Continue and Retry stay within the same task.
    Task,
    /// Like `Task`, and also stores a permanent grant for the sites.
    Always,
    Deny,
}

/// What the user has allowed on a site. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Read,
    /// Clicking and typing, with a card for each change. It is only ever given for a task.
    Operate,
    /// Changes too.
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
