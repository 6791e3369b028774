//! What the panel and the background say to each other over the Port. Each message is one JSON string.

use crate::cards::{Access, Decision, Grants, Plan};
use crate::ids::{BlobId, CallId, ConversationId, Origin, Seq, TabId};
use crate::journal::{Attachment, Event, ItemStatus, LedgerItem, Mode};
use crate::model::{ModelInfo, ModelSettings, Usage};
use crate::recording::Recording;
use crate::rows::RowsPlan;
use crate::schedule::{Job, JobSpec};
use crate::settings::Settings;
use crate::skills::{MemoryNote, SkillInfo};
use crate::tools::ToolInfo;
use crate::workflow::{PastTask, SavedWorkflow, WorkflowChange, WorkflowRun};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

pub const PORT_NAME: &str = "outrigger";
/// How many events a snapshot or an earlier page holds at most.
pub const EVENTS_PER_PAGE: usize = 200;
/// The largest file. In base64 it must fit a message, which Chrome limits to 64 MB.
pub const MAX_FILE_MB: u64 = 25;
pub const MAX_FILES_PER_MESSAGE: usize = 10;

/// A command, tied to the type of its reply.
pub trait Request: Into<Command> {
    type Reply: Serialize + DeserializeOwned;
}

macro_rules! commands {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* } -> $reply:ty;)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "type", rename_all = "snake_case")]
        #[allow(clippy::large_enum_variant, reason = "each is made once and passed on")]
        pub enum Command { $($name($name)),* }

        $(
            $(#[$doc])*
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            pub struct $name { $(pub $field: $type),* }

            impl From<$name> for Command {
                fn from(request: $name) -> Self {
                    Self::$name(request)
                }
            }

            impl Request for $name {
                type Reply = $reply;
            }
        )*
    };
}

commands! {
    /// Follows a tab's conversation instead of the one followed so far. An [`Update::Snapshot`] comes first.
    Watch { tab: TabId } -> ();
    /// The page of events that ends just before `before`.
    ReadEarlierEvents { conversation: ConversationId, before: Seq } -> Vec<Event>;
    /// A new task, a follow-up or, during a run, a message that steers it or answers its question.
    SendMessage { tab: TabId, text: String, mode: Mode } -> ConversationId;
    /// Changes the tab's conversation, new if it had none, without starting a run.
    EditConversation { tab: TabId, edit: ConversationEdit } -> ();
    /// Gives the tab a copy of its conversation that ends just before the task `before`. The original stays stored.
    Branch { tab: TabId, conversation: ConversationId, before: Seq } -> ();
    GetNotes { conversation: ConversationId } -> Notes;
    /// Keeps a file for a message that is not yet sent, at most until the browser closes. If it is for a `tab` in a private
    /// window, it is kept in memory, until that tab closes.
    PutFile { name: String, file: FileContents, tab: Option<TabId> } -> Attachment;
    DropFile { id: BlobId } -> ();
    /// Takes a screenshot of the tab, as a file for the next message.
    TakeScreenshot { tab: TabId, whole_page: bool } -> Attachment;
    Transcribe { audio: FileContents } -> String;
    /// If the panel has to do the capturing itself, the reply is the argument to pass to `recorder.js`.
    StartRecording { tab: TabId, full_screen: bool, transcribe: bool } -> Option<String>;
    StopRecording {} -> ();
    ListRecordings {} -> Vec<Recording>;
    /// Tries again to save or transcribe a recording that failed.
    RetryRecording { id: String } -> ();
    /// Removes a recording that has ended from the list, and deletes whatever is still stored of it.
    DismissRecording { id: String } -> ();
    /// Stops the tab's run, if any, and gives the tab an empty conversation. The old one stays stored.
    NewConversation { tab: TabId } -> ();
    Stop { conversation: ConversationId } -> ();
    /// Pauses before the next request or call.
    Pause { conversation: ConversationId } -> ();
    /// Goes on after a pause, in the run's own mode; or after the step limit, a stop or a failure, in `mode`.
    Resume { conversation: ConversationId, mode: Mode } -> ();
    AnswerCard { conversation: ConversationId, card: Seq, answer: CardAnswer } -> ();
    /// The latest stored conversations, of those that have all the `words`.
    FindConversations { words: String, limit: usize } -> Vec<ConversationSummary>;
    /// The page of a stored conversation that starts at `from`, with today's secrets masked. Empty past its end.
    ReadEvents { conversation: ConversationId, from: Seq } -> Vec<Event>;
    /// The end of a stored conversation, to be shown while [`Reopen`] reads all of it.
    ReadLatestEvents { conversation: ConversationId } -> Vec<Event>;
    Rename { conversation: ConversationId, title: String } -> ();
    /// Stops its run, if any, and deletes it with its files. `None` deletes every conversation.
    Delete { conversation: Option<ConversationId> } -> ();
    /// Shows a stored conversation for a tab. A run that the browser cut short can then be continued.
    Reopen { tab: TabId, conversation: ConversationId } -> ();
    /// The request behind a step.
    GetSentRequest { conversation: ConversationId, step: Seq } -> SentRequest;
    /// A stored image or file, as a `data:` URL.
    GetImage { id: BlobId } -> String;
    GetSettings {} -> Settings;
    /// Replies with the settings as they were normalised and stored.
    SaveSettings { settings: Settings } -> Settings;
    /// The stored settings as a file's text. Keys and secrets are left out unless asked for.
    ExportSettings { with_keys: bool } -> String;
    /// The settings in an exported file, completed with the stored keys and secrets. Nothing is stored.
    ReadSettings { file: FileContents } -> ImportedSettings;
    /// The sites that the user allowed always.
    ListGrants {} -> Grants;
    /// Each site that has a standing approval of any kind.
    ListApprovals {} -> BTreeMap<Origin, SiteApprovals>;
    /// Ends all of a site's standing approvals, from the next call on. Replies with the grants that remain.
    RevokeGrant { origin: Origin } -> Grants;
    /// The patches that Dev mode has left on the tab's page.
    ListPatches { tab: TabId } -> Vec<crate::dev::Patch>;
    UndoPatch { tab: TabId, id: String } -> ();
    ListJobs {} -> Vec<JobListing>;
    /// Adds a job, or changes the one with this `id`, which ends its standing approval.
    SaveJob { id: Option<String>, order: JobSpec } -> Job;
    /// Gives a job a standing approval, provided that its spec is still `order`. An `allowance` of `None` revokes it.
    ApproveJob { id: String, order: JobSpec, allowance: Option<crate::cards::StandingApproval> } -> ();
    PauseJob { id: String, paused: bool } -> ();
    /// Runs a job now, whatever its timing.
    RunJob { id: String } -> ();
    DeleteJob { id: String } -> ();
    /// What can be watched on the tab's page: the places that show these words or else the selected ones, and its tables.
    FindWatchable { tab: TabId, words: String } -> Vec<crate::watch::WatchChoice>;
    ListSkills {} -> Vec<SkillInfo>;
    /// Adds a skill, or stores the edited file of the one that it `replaces`.
    SaveSkill { source: String, replaces: Option<String> } -> Vec<SkillInfo>;
    /// Turns a skill on or off. `server` is for one whose endpoints are paths.
    SetSkill { id: String, enabled: bool, server: String } -> Vec<SkillInfo>;
    /// Deletes a skill. For a built-in skill that was edited, this restores the original.
    DeleteSkill { id: String } -> Vec<SkillInfo>;
    /// The text at an address. Nothing is stored.
    FetchSkill { url: String } -> String;
    ListMemory {} -> Vec<MemoryNote>;
    /// Adds a note, or rewrites the note `id`.
    SaveMemory { id: Option<u32>, text: String } -> MemoryNote;
    ForgetMemory { id: u32 } -> MemoryNote;
    /// Every built-in tool, whatever the mode or the tier.
    ListTools {} -> Vec<ToolInfo>;
    ListProviders {} -> Vec<ProviderInfo>;
    ListModels { model: ModelSettings } -> Vec<String>;
    GetModelInfo { model: ModelSettings } -> ModelInfo;
    /// Has the user sign in to the model's provider, and replies with the key that it gives.
    SignIn { model: ModelSettings } -> String;
    /// Checks the settings by having the model make a real tool call.
    TestConnection { model: ModelSettings } -> ModelInfo;
    /// Looks for model servers at `base_urls`, or on their usual loopback ports when that is empty.
    FindServers { base_urls: Vec<String> } -> Vec<FoundServer>;
    ListWorkflows {} -> Vec<SavedWorkflow>;
    /// Makes a workflow of a finished task. An empty `name` takes the task's words.
    RecordWorkflow { task: PastTask, name: String } -> SavedWorkflow;
    /// Stores a workflow's file: as a new one, or in place of `id`.
    PutWorkflow { id: Option<String>, file: FileContents } -> SavedWorkflow;
    ChangeWorkflow { id: String, change: WorkflowChange } -> ();
    /// What running a workflow for the rows of a file from [`PutFile`] would do. Nothing is sent.
    PlanRows { tab: TabId, run: WorkflowRun } -> RowsPlan;
    /// Runs a workflow in the tab. A table is refused while its plan has doubts.
    RunWorkflow { tab: TabId, run: WorkflowRun } -> ConversationId;
    /// Keeps Chrome's worker awake while a panel is open.
    Heartbeat {} -> ();
}

/// From the panel. The reply carries the same `id`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Envelope {
    pub id: u32,
    pub command: Command,
}

/// From the background.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "each is made once and passed on")]
pub enum Update {
    Reply {
        id: u32,
        result: Result<Value, CommandError>,
    },
    /// Replaces all that the panel shows. Sent on `Watch` and when the watched tab gets another conversation.
    Snapshot(Snapshot),
    Event {
        conversation: ConversationId,
        event: Box<Event>,
        overview: Overview,
    },
    /// More of the reply being streamed. Its `Reply` event, or an `End`, replaces what was streamed.
    Delta {
        conversation: ConversationId,
        delta: Delta,
    },
    Settings {
        settings: Settings,
    },
    /// The user chose "Ask about this" in the tab. The text is for their next message.
    Selection {
        tab: TabId,
        file: Attachment,
    },
    Recordings {
        recordings: Vec<Recording>,
    },
    /// The scheduled jobs or their runs may have changed.
    Schedules,
    /// A run ended because its tab was closed, so no panel shows its conversation.
    TabClosed,
    /// The extension restarted itself after a fault, which closed every panel.
    Crashed,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub tab: TabId,
    /// `None` until the tab's first message.
    pub conversation: Option<ConversationId>,
    /// The latest events. There are earlier ones unless the first has `seq` 1.
    pub events: Vec<Event>,
    pub overview: Overview,
    /// The part of the reply that has been streamed so far.
    pub streamed_text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "text", rename_all = "snake_case")]
pub enum Delta {
    Text(String),
    Reasoning(String),
    /// The request failed and will be sent again: forget what was streamed, and show this until more comes.
    Retrying(String),
    /// How far a long step has got.
    Progress(String),
}

/// The state and totals of a whole conversation, including the events that the panel has not loaded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub activity: Activity,
    /// The event at which the run stopped by itself to wait for the user: a card, or a pause at the spending cap.
    pub awaits_user: Option<Seq>,
    /// The mode of the latest run.
    pub mode: Mode,
    pub usage: Usage,
    /// The cost of the replies whose price is known.
    pub cost_usd: f64,
    /// Some reply had no known price, so `cost_usd` is only a lower bound.
    pub cost_unknown: bool,
    /// The size of the navigator's latest request and reply, and of its window.
    pub context_used: u64,
    pub context_tokens: u32,
    pub ledger: BTreeMap<ItemStatus, u32>,
    pub api_allowed: bool,
}

/// All that may be done on one site without a card.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SiteApprovals {
    /// What the user allowed always, for every task.
    pub access: Option<Access>,
    /// The names of the workflows that run there without asking.
    pub workflows: Vec<String>,
    /// The prompt of each job that may act there, and the names of the site's secrets that it may type.
    pub jobs: Vec<(String, Vec<String>)>,
}

/// A file's settings, for the user to look over and save.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImportedSettings {
    /// Each safety setting that the file would loosen keeps its stored value.
    #[serde(flatten)]
    pub settings: Settings,
    /// The labels of those that did.
    pub kept: Vec<String>,
    /// With the file's own value for those too.
    pub as_written: Settings,
}

/// A stored conversation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConversationSummary {
    pub id: ConversationId,
    /// The beginning of its first message.
    pub title: String,
    pub updated_ms: u64,
    /// Its latest run has no end: it is under way, or the browser cut it short.
    pub unfinished: bool,
    /// The user gave it its title.
    #[serde(default, skip_serializing_if = "crate::defaults::is_default")]
    pub renamed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum ConversationEdit {
    /// Files from [`PutFile`].
    Attach(Vec<Attachment>),
    AllowApi,
    AppendNote(String),
    ClearNotes,
    Compact,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    pub scratchpad: String,
    pub ledger: Vec<LedgerItem>,
}

/// A file's contents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileContents {
    pub media_type: String,
    pub base64: String,
}

/// A request to a model, without its key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SentRequest {
    pub url: String,
    pub body: Value,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    #[default]
    Idle,
    Running,
    /// The run waits for the answer to this card.
    Waiting(Seq),
    Paused,
}

/// A scheduled job, with its next time and its live state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobListing {
    pub job: Job,
    pub next_ms: Option<u64>,
    /// The tab and the activity of its run, while there is one.
    pub live: Option<(TabId, Activity)>,
    /// Set for a watch.
    pub findings: Option<crate::watch::WatchReport>,
    pub is_checking: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum CardAnswer {
    Approval(Decision),
    /// Allows an approval card's steps once, apart from these.
    AllBut(Vec<CallId>),
    Question(String),
    /// The plan as approved, edits included, or `None` to reject it.
    Plan(Option<Plan>),
}

/// Why a command was not carried out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommandError {
    pub text: String,
    /// The setting at fault: `step_limit`, or `models.0.api_key`. For a command on one model: `api_key`.
    pub field: Option<String>,
}

/// A row of the provider catalogue, as far as the settings form needs it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProviderInfo {
    pub id: String,
    pub name: String,
    pub base_url: String,
    pub default_model: String,
    pub local: bool,
    pub needs_key: bool,
    pub needs_account_id: bool,
    /// The provider issues an API key through [`SignIn`].
    pub signs_in: bool,
}

impl ProviderInfo {
    /// The id of the provider that stands for any OpenAI-compatible server. The panel translates its name.
    pub const GENERIC: &str = "openai-compatible";
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FoundServer {
    pub provider: String,
    pub base_url: String,
    pub models: Vec<String>,
}

impl FoundServer {
    /// The chat models that run on the server itself, and so can be offered as private.
    pub fn local_chat_models(&self) -> impl Iterator<Item = &String> {
        self.models.iter().filter(|name| crate::model::can_chat(name) && !crate::model::is_cloud(name))
    }
}
