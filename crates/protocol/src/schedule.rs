//! Work that starts by the clock. `docs/schedules.md` describes it.

use crate::ids::{ConversationId, Origin, TabId};
use crate::journal::{Allowance, EndStatus, Mode};
use crate::port::Activity;
use crate::workflow::Values;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// What is to be done, and when. A standing approval is for exactly this.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub work: Work,
    pub timing: Timing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Work {
    Prompt(Prompt),
    Workflow { id: String, values: Values },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Prompt {
    pub text: String,
    pub mode: Mode,
    /// The address at which it begins. Empty for a blank tab.
    pub start: String,
    /// It goes on with this conversation, rather than in a new one.
    pub continues: Option<ConversationId>,
}

/// Each `time` is `HH:MM` on the user's own clock.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Timing {
    Once {
        at_ms: u64,
    },
    Every {
        minutes: u32,
    },
    /// Monday is 0.
    Weekly {
        days: BTreeSet<u8>,
        time: String,
    },
    /// A month that is too short has it on its last day.
    Monthly {
        day: u8,
        time: String,
    },
}

/// An instant, and how far the user's clock was ahead of UTC at it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment {
    pub at_ms: u64,
    pub offset_minutes: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub id: String,
    pub order: Order,
    /// Set if a model wrote the prompt: what it had read by then.
    pub model_had_read: Option<BTreeSet<Origin>>,
    /// A prompt's standing approval. A workflow keeps its own.
    pub allowance: Option<Allowance>,
    pub paused: bool,
    /// When it got its timing. Intervals count from here.
    pub timed_ms: u64,
    /// Every time up to this one has been dealt with.
    pub since: Moment,
    /// The latest last.
    pub runs: Vec<JobRun>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct JobRun {
    pub started_ms: u64,
    pub conversation: Option<ConversationId>,
    /// The tab that was opened for it, until it ends.
    pub own_tab: Option<TabId>,
    /// `None` while it is under way.
    pub status: Option<EndStatus>,
    /// Why it could not begin.
    pub problem: Option<String>,
}

/// A job, with what only the background can tell of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub job: Job,
    pub next_ms: Option<u64>,
    /// Where its run is, and what that is doing.
    pub live: Option<(TabId, Activity)>,
}

impl Job {
    pub fn under_way(&self) -> Option<&JobRun> {
        self.runs.last().filter(|run| run.status.is_none())
    }

    pub fn prompt(&self) -> Option<&Prompt> {
        match &self.order.work {
            Work::Prompt(prompt) => Some(prompt),
            Work::Workflow { .. } => None,
        }
    }

    pub fn continues(&self) -> Option<&ConversationId> {
        self.prompt()?.continues.as_ref()
    }
}
