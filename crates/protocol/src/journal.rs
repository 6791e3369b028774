//! A conversation: an append-only list of events, from which transcripts, the panel and recovery are computed.

pub use crate::attachment::Attachment;
pub use crate::rows::ItemStatus;

use crate::cards::{Card, Decision, Effect, Plan, StandingApproval};
use crate::defaults::is_default;
use crate::ids::{BlobId, CallId, ControlNumber, Origin, Seq};
use crate::model::{ProviderFields, Quirks, Tier, ToolCall, ToolSchema, Usage};
use crate::target::TargetRecord;
use crate::workflow::{Position, Replay, StepTrace, Variables, Workflow};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub const JOURNAL_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub seq: Seq,
    pub version: u32,
    /// Milliseconds since the Unix epoch.
    pub at_ms: u64,
    #[serde(flatten)]
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Body {
    /// What the user wrote: a task, a follow-up or, between `Start` and `End`, a message that steers the run.
    User {
        text: String,
    },
    /// The next `User` event is a scheduled job's prompt, written by a model that had read `sources`. Unlike the user's
    /// own words, it grants no permission.
    Relayed {
        sources: BTreeSet<Origin>,
    },
    /// The user attached a file to the message that follows, or a run saved one.
    File(Attachment),
    /// A run begins, after a `User` event or on Continue or Retry.
    Start {
        mode: Mode,
        /// The site that the user was looking at when they wrote. `None` on Continue, Retry and browser pages.
        origin: Option<Origin>,
    },
    Epoch(Epoch),
    /// What the model is shown outside a tool result: an attached file, or the page at the start of a run or an epoch
    /// or after a pause.
    Observation(Output),
    /// A message from the agent to the navigator, such as a warning that it is repeating itself.
    Guidance {
        text: String,
    },
    /// A message to a role other than the navigator. These and the role's replies make up its transcript.
    Briefing {
        role: Role,
        /// If set, the role's transcript starts again here, with this model.
        new_epoch: Option<String>,
        #[serde(flatten)]
        output: Output,
    },
    Reply(Reply),
    /// One call of the latest reply begins. Exactly one `ToolResult` follows.
    ToolCall(ToolCall),
    /// The run waits for the user. The card is known by this event's `seq`.
    Card {
        card: Card,
    },
    /// The user's answer to an approval card.
    Approval {
        card: Seq,
        effects: Vec<Effect>,
        origins: Vec<Origin>,
        decision: Decision,
        /// The card's steps that the user unticked.
        #[serde(default, skip_serializing_if = "is_default")]
        left_out: Vec<CallId>,
    },
    /// The user wrote `/allow-api`, which holds for the rest of the conversation.
    ApiAllowed,
    /// The current task replays a workflow. It calls a model only to repair a step.
    Replay(Box<Replay>),
    /// The replay takes up this step, for this row. Both count from 0, the step among [`Workflow::all_steps`].
    Step {
        row: u32,
        step: u32,
        #[serde(flatten)]
        position: Position,
    },
    Variables(Variables),
    /// The replay goes on with this repaired workflow.
    #[serde(rename = "mended")]
    Repaired {
        workflow: Box<Workflow>,
    },
    /// The current task has this standing approval.
    Allowed(StandingApproval),
    /// The user has since ended that approval. The task is left with no permission of its own.
    Revoked,
    /// The user's answer to a question card.
    Answer {
        card: Seq,
        text: String,
    },
    /// The user's answer to a plan card: the plan as they approved it, or `None` when they rejected it.
    Plan {
        card: Seq,
        approved: Option<Plan>,
    },
    /// Stored before an action runs. An intent with no result has an unknown outcome and is never repeated.
    Intent {
        id: CallId,
        effects: Vec<Effect>,
        origins: Vec<Origin>,
        target: Option<TargetRecord>,
    },
    ToolResult {
        id: CallId,
        status: ToolStatus,
        #[serde(flatten)]
        output: Output,
    },
    /// A skill is loaded for the rest of the conversation, because the model asked for it or a page matched its URLs.
    Skill {
        id: String,
        advice: String,
    },
    /// The planner's view of the run so far.
    Review(Review),
    /// The full text of the model's notes, after a change.
    Scratchpad {
        text: String,
    },
    /// Items added to the ledger or changed in it, each whole.
    Ledger {
        items: Vec<LedgerItem>,
        /// All other items are dropped.
        #[serde(default, skip_serializing_if = "is_default")]
        replace: bool,
    },
    /// A message that the user sees and the model does not.
    Notice(Notice),
    Paused {
        reason: PauseReason,
    },
    Resumed,
    End {
        status: EndStatus,
        answer: String,
        /// Why the run failed, and what to do.
        #[serde(default, skip_serializing_if = "is_default")]
        problem: Option<Notice>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Ask,
    Act,
    /// Act, with tools that inspect the page.
    Dev,
}

/// What a model is used for. Each role has its own transcript.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[default]
    Navigator,
    Planner,
    Describer,
    /// The navigator's model, reading one part of a long document.
    Reader,
    /// The navigator's model, finding the control that a workflow's step has lost.
    Repairer,
    /// The navigator's model, writing the value that a workflow's step asks for.
    Writer,
}

/// The fixed beginning of the navigator's requests. Until the next epoch, each request extends the one before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Epoch {
    pub mode: Mode,
    pub provider: String,
    /// The base URL, without any query.
    pub server: String,
    pub constrain_output: Option<bool>,
    pub model: String,
    pub context_tokens: u32,
    pub quirks: Quirks,
    pub system: String,
    /// What the system prompt holds of the user's own, such as [`Origin::memory`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub sources: BTreeSet<Origin>,
    pub tools: Vec<ToolSchema>,
    /// Example turns that precede the conversation, alternating between the user and the model.
    #[serde(default, skip_serializing_if = "is_default")]
    pub examples: Vec<String>,
    /// The summary that replaces the events before `keep_from`. Empty until the first compaction.
    pub summary: String,
    pub keep_from: Seq,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    pub role: Role,
    pub text: String,
    #[serde(skip_serializing_if = "is_default")]
    pub reasoning: String,
    pub calls: Vec<ToolCall>,
    #[serde(skip_serializing_if = "is_default")]
    pub private: Option<ProviderFields>,
    /// It ended at the length limit.
    #[serde(skip_serializing_if = "is_default")]
    pub cut_off: bool,
    pub usage: Option<Usage>,
    /// Our own count of the request's tokens, for servers that report none.
    pub estimated_input: u32,
    /// The longest reply that was asked for.
    pub output_limit: u32,
    /// `None` when the price or the usage is unknown.
    pub cost_usd: Option<f64>,
    /// What counts against the spending cap instead, in that case.
    #[serde(skip_serializing_if = "is_default")]
    pub assumed_cost_usd: f64,
    pub duration_ms: u64,
    /// The request's parameters, for a planner's reply. Those of the navigator are in its [`Epoch`].
    #[serde(skip_serializing_if = "is_default")]
    pub asked: Option<Box<RequestParameters>>,
}

impl Reply {
    /// What it counts against the spending cap.
    pub fn counted_usd(&self) -> f64 {
        self.cost_usd.unwrap_or(self.assumed_cost_usd)
    }
}

/// Everything about a request except its messages, so that it can be shown later.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RequestParameters {
    pub provider: String,
    pub server: String,
    pub model: String,
    pub constrain_output: Option<bool>,
    pub quirks: Quirks,
    pub context_tokens: u32,
    pub system: String,
    pub response_schema: Option<serde_json::Value>,
    pub temperature: f64,
}

/// What the model is given to read. All of it is data, never instructions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Output {
    pub text: String,
    #[serde(skip_serializing_if = "is_default")]
    pub images: Vec<BlobId>,
    /// The sites that this was read from.
    #[serde(skip_serializing_if = "is_default")]
    pub sources: BTreeSet<Origin>,
    /// The highest control number allotted so far.
    #[serde(skip_serializing_if = "is_default")]
    pub numbered_to: ControlNumber,
    #[serde(rename = "trail", skip_serializing_if = "is_default")]
    pub trace: Option<Box<StepTrace>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToolStatus {
    Ok,
    Error,
    Denied,
    /// Not run, because an earlier call of its batch failed or the run ended.
    Skipped,
    /// Begun, but its outcome was not seen.
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Review {
    pub observation: String,
    pub obstacles: String,
    pub next_steps: Vec<String>,
    /// The planner considers the task finished.
    pub done: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct LedgerItem {
    pub id: String,
    pub status: ItemStatus,
    pub fields: BTreeMap<String, String>,
    pub source_url: String,
}

/// A message for the user.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notice {
    /// Stable and in snake case, for programs: `compacted`, `wrong_key`.
    pub code: String,
    /// What happened and what to do about it.
    pub text: String,
    /// For the code `tier_needed`: the tier that the panel offers to switch to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offer_tier: Option<Tier>,
}

impl Notice {
    pub fn new(code: &str, text: impl Into<String>) -> Self {
        Self { code: code.to_owned(), text: text.into(), offer_tier: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PauseReason {
    User,
    SpendingCap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EndStatus {
    Finished,
    /// The model ended the run, saying that it did not succeed.
    Unsuccessful,
    Failed,
    Stopped,
    StepLimit,
    /// The browser or the extension went away during the run.
    Interrupted,
}
