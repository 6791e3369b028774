//! Why a tool did not do what it was asked to.

use host::{PageError, StoreError};
use page::ActionError;
use protocol::port::CommandError;
use transfers::{ParseError, TransferError};
use view::NoSuchPage;

/// Each text is for a model, which reads it and goes on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ToolError {
    #[error("{0}")]
    Failed(String),
    /// It failed because something lies over the control.
    #[error("{0}")]
    Covered(String),
    /// It was begun, and whether it worked could not be seen.
    #[error("{0}")]
    Unknown(String),
    /// As `Failed`, except that the closing of the conversation's own tab ends the run.
    #[error(transparent)]
    Page(#[from] PageError),
}

impl From<ActionError> for ToolError {
    fn from(error: ActionError) -> Self {
        match error {
            ActionError::Failed(text) => Self::Failed(text),
            ActionError::Covered(text) => Self::Covered(text),
            ActionError::Unknown(text) => Self::Unknown(text),
            ActionError::Page(error) => Self::Page(error),
        }
    }
}

impl From<TransferError> for ToolError {
    fn from(error: TransferError) -> Self {
        match error {
            TransferError::Failed(text) => Self::Failed(text),
            TransferError::Unknown(text) => Self::Unknown(text),
            TransferError::Page(error) => Self::Page(error),
        }
    }
}

impl From<ParseError> for ToolError {
    fn from(error: ParseError) -> Self {
        Self::Failed(error.message)
    }
}

impl From<StoreError> for ToolError {
    fn from(error: StoreError) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<CommandError> for ToolError {
    fn from(error: CommandError) -> Self {
        Self::Failed(error.text)
    }
}

impl From<NoSuchPage> for ToolError {
    fn from(error: NoSuchPage) -> Self {
        Self::Failed(error.to_string())
    }
}
