//! What came of a call, as a value for whoever made it.

use crate::error::ToolError;
use crate::output::{FollowUp, ToolOutput};
use host::Blob;
use journal::Ending;
use protocol::ids::Origin;
use protocol::journal::ToolStatus;
use protocol::target::TargetRecord;

pub struct Outcome {
    pub status: ToolStatus,
    /// For a model. It holds the page's words too, so nothing may be concluded from it.
    pub text: String,
    pub image: Option<Blob>,
    pub page_changed: bool,
    /// `text` has a whole view of the page, and not just what changed.
    pub shows_whole_view: bool,
    /// `text` tells of a new toast or alert.
    pub tells_of_message: bool,
    /// Hash of what was on screen afterwards, which `text` leaves out in the middle of a batch.
    pub screen: u64,
    pub problem: Option<ActionProblem>,
    /// It was denied because the user took it off a card, and let the rest of its batch run.
    pub left_out: bool,
    pub follow_up: Option<FollowUp>,
    /// The element and the site that the gate let it touch.
    pub element: Option<TargetRecord>,
    pub site: Option<Origin>,
}

/// Trouble that a caller without a model can deal with itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionProblem {
    /// The call failed because something lay over its control.
    Covered,
    /// The call was carried out, but the server did not take the change.
    Unsaved,
}

impl Outcome {
    pub fn new(status: ToolStatus, text: String) -> Self {
        Self { status, ..ToolOutput::from(text).into() }
    }

    /// Whether the calls after it in the same batch should still run.
    pub fn lets_batch_go_on(&self) -> bool {
        self.status == ToolStatus::Ok || self.left_out
    }
}

impl From<ToolOutput> for Outcome {
    fn from(ToolOutput { text, image, page_changed, write_failed, follow_up }: ToolOutput) -> Self {
        Self {
            status: ToolStatus::Ok,
            text,
            image,
            page_changed,
            shows_whole_view: false,
            tells_of_message: false,
            screen: 0,
            problem: write_failed.then_some(ActionProblem::Unsaved),
            left_out: false,
            follow_up,
            element: None,
            site: None,
        }
    }
}

/// Why a call gave no output. The dispatcher turns all but the last into an [`Outcome`].
pub enum CallFailure {
    LeftOut,
    /// The gate, the user or the offer did not allow it. The text is for a model.
    Denied(String),
    /// The text follows "because".
    Skipped(&'static str),
    Tool(ToolError),
    End(Ending),
}

impl CallFailure {
    /// The user wrote while the call was waiting, which may make it pointless.
    pub const STEERED: Self = Self::Skipped("the user has written again");
}

impl From<Ending> for CallFailure {
    fn from(ending: Ending) -> Self {
        Self::End(ending)
    }
}

impl From<ToolError> for CallFailure {
    fn from(error: ToolError) -> Self {
        Self::Tool(error)
    }
}
