//! The ways in which a host fails, and the error that a user's command gets.

use protocol::journal::Notice;
use protocol::page::ContentError;
use protocol::port::CommandError;
use std::fmt;
use words::t;

/// Each message names the cause and what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PageError {
    #[error("The tab was closed. Open the page again and send the task from there.")]
    TabClosed,
    #[error("The browser does not let extensions read {url}. Go to an ordinary web page first.")]
    Unreadable { url: String },
    /// The frame, its document or the element has gone.
    #[error("The page changed meanwhile. Look at it again.")]
    Stale,
    /// Nothing can be read or done in the tab until it is answered.
    #[error("A dialog is open and blocks the page. get_window_info shows it, and handle_dialog answers it.")]
    DialogOpen,
    #[error("The print dialog blocks the page.")]
    Printing,
    #[error("{0}")]
    Failed(String),
}

impl From<ContentError> for PageError {
    fn from(error: ContentError) -> Self {
        match error {
            ContentError::Stale => Self::Stale,
            ContentError::Failed(text) => Self::Failed(text),
        }
    }
}

/// `what` names the data, in the user's language and with a capital.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StoreError {
    Unavailable(String),
    Newer(String),
    Damaged { what: String, reason: String },
}

impl std::error::Error for StoreError {}

impl fmt::Display for StoreError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Unavailable(reason) => t!("store-unavailable", reason = reason),
            Self::Newer(what) => t!("store-newer", what = what),
            Self::Damaged { what, reason } => t!("store-damaged", what = what, reason = reason),
        })
    }
}

impl From<StoreError> for Notice {
    fn from(error: StoreError) -> Self {
        Self::new("storage", error.to_string())
    }
}

impl From<StoreError> for CommandError {
    fn from(error: StoreError) -> Self {
        command_error(error)
    }
}

/// An error that blames no particular field of a form.
pub fn command_error(text: impl ToString) -> CommandError {
    CommandError { text: text.to_string(), field: None }
}
