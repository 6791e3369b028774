//! Scheduled jobs. `docs/schedules.md` describes them.

use crate::cards::StandingApproval;
use crate::ids::{ConversationId, Origin, TabId};
use crate::journal::{EndStatus, Mode};
use crate::watch::Watch;
use crate::workflow::ParameterValues;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// What a job does, and when. A standing approval is void once any of this changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobSpec {
    pub work: JobTask,
    pub timing: Timing,
    /// If set, the timing is that of its checks, and `work` is done when one finds what it waits for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub watch: Option<Watch>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum JobTask {
    Prompt(Prompt),
    Workflow {
        id: String,
        values: ParameterValues,
    },
    /// For a watch that only notifies.
    Nothing,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Prompt {
    pub text: String,
    pub mode: Mode,
    /// The address at which it begins. Empty for a blank tab.
    pub start: String,
    /// The conversation that the job continues. `None` starts a new one.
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
    /// In a month with fewer days than `day`, it runs on the last day.
    Monthly {
        day: u8,
        time: String,
    },
}

/// An instant, and how far the user's clock was ahead of UTC at it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ZonedTime {
    pub at_ms: u64,
    pub offset_minutes: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub id: String,
    /// What to run, and when.
    pub order: JobSpec,
    /// Set if a model wrote the prompt: what it had read by then.
    pub model_had_read: Option<BTreeSet<Origin>>,
    /// A prompt's standing approval. A workflow keeps its own.
    pub allowance: Option<StandingApproval>,
    pub paused: bool,
    /// When its timing was last set. Intervals count from here.
    pub timed_ms: u64,
    /// Every scheduled time up to this one has been handled.
    pub since: ZonedTime,
    /// Its recent runs, oldest first.
    pub runs: Vec<JobRun>,
    #[serde(default)]
    pub spending: JobSpending,
}

/// What a job's runs have spent together, which counts against the spending cap for a day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JobSpending {
    /// When that day began.
    pub since_ms: u64,
    pub usd: f64,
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

impl Job {
    pub fn under_way(&self) -> Option<&JobRun> {
        self.runs.last().filter(|run| run.status.is_none())
    }

    pub fn prompt(&self) -> Option<&Prompt> {
        match &self.order.work {
            JobTask::Prompt(prompt) => Some(prompt),
            JobTask::Workflow { .. } | JobTask::Nothing => None,
        }
    }

    pub fn continues(&self) -> Option<&ConversationId> {
        self.prompt()?.continues.as_ref()
    }
}
