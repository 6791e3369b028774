//! What a tool returns when it has done what it was asked to.

use crate::error::ToolError;
use host::{ActionKind, Blob};
use journal::Ending;
use page::act::{self, Action, Performed};
use page::{ActionError, Page};
use protocol::journal::EndStatus;
use schemars::JsonSchema;
use serde::Deserialize;
use transfers::reader::{DocumentQuestion, Shown};

#[derive(Default)]
pub struct ToolOutput {
    /// For a model. No code reads it.
    pub text: String,
    pub image: Option<Blob>,
    /// The call changed what the page shows.
    pub page_changed: bool,
    /// A request that the call set off, and that writes, has failed.
    pub write_failed: bool,
    pub follow_up: Option<FollowUp>,
}

/// What a tool leaves to its caller, since that takes a model or ends the run.
pub enum FollowUp {
    /// The task is said to be over. A planner may check that.
    Finish(FinalAnswer),
    /// The run is over with this answer, and a scheduled job goes on with the task.
    Postpone(String),
    ReadDocument(DocumentQuestion),
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct FinalAnswer {
    pub summary: String,
    pub success: Option<bool>,
}

impl From<FinalAnswer> for Ending {
    fn from(FinalAnswer { summary, success }: FinalAnswer) -> Self {
        Self::with_answer(if success == Some(false) { EndStatus::Unsuccessful } else { EndStatus::Finished }, summary)
    }
}

impl From<String> for ToolOutput {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<Performed> for ToolOutput {
    fn from(Performed { text, page_changed, write_failed }: Performed) -> Self {
        Self { text, page_changed, write_failed, ..Self::default() }
    }
}

impl From<Shown> for ToolOutput {
    fn from(shown: Shown) -> Self {
        match shown {
            Shown::Part(page, image) => Self { text: page.to_string(), image, ..Self::default() },
            Shown::Question(question) => Self { follow_up: Some(FollowUp::ReadDocument(question)), ..Self::default() },
        }
    }
}

/// [`act::perform`], with its result and its error as a tool's.
pub(crate) async fn perform(
    page: &mut Page,
    kind: ActionKind,
    steps: impl AsyncFnOnce(&mut Action) -> Result<String, ActionError>,
) -> Result<ToolOutput, ToolError> {
    Ok(act::perform(page, kind, steps).await?.into())
}
