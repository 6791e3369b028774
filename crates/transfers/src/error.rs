//! Why a file could not be fetched, read or saved.

use host::Transfers;
use host::{Browser, PageError, StoreError};
use page::ActionError;

/// Each text is for a model, and says what to do next.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TransferError {
    #[error("{0}")]
    Failed(String),
    /// A request that writes may have arrived.
    #[error("{0}")]
    Unknown(String),
    #[error(transparent)]
    Page(#[from] PageError),
}

impl From<StoreError> for TransferError {
    fn from(error: StoreError) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<ActionError> for TransferError {
    fn from(error: ActionError) -> Self {
        match error {
            ActionError::Failed(text) | ActionError::Covered(text) => Self::Failed(text),
            ActionError::Unknown(text) => Self::Unknown(text),
            ActionError::Page(error) => Self::Page(error),
        }
    }
}

/// Why a file has no text.
pub struct ParseError {
    /// As the `documents` module gives it.
    pub code: String,
    pub message: String,
}

impl From<ParseError> for TransferError {
    fn from(error: ParseError) -> Self {
        Self::Failed(error.message)
    }
}

/// The browser's means of transferring files, or the error for a host that has none.
pub fn transfers(browser: &dyn Browser) -> Result<&dyn Transfers, TransferError> {
    browser.transfers().ok_or_else(|| TransferError::Failed("This browser cannot fetch, parse or save files.".into()))
}
