//! Why reading a page or acting on it did not work.

use host::Operator;
use host::{Browser, PageError};
use view::NoSuchPage;

/// Each text is for a model, and says what to do next.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ActionError {
    #[error("{0}")]
    Failed(String),
    /// It failed because something, such as a cookie banner, lies over the control.
    #[error("{0}")]
    Covered(String),
    /// It was begun, and whether it worked could not be seen.
    #[error("{0}")]
    Unknown(String),
    #[error(transparent)]
    Page(#[from] PageError),
}

impl From<NoSuchPage> for ActionError {
    fn from(error: NoSuchPage) -> Self {
        Self::Failed(error.to_string())
    }
}

/// The browser's operator, or the error for a host that has none.
pub fn operator(browser: &dyn Browser) -> Result<&dyn Operator, ActionError> {
    browser.operator().ok_or_else(|| ActionError::Failed("This browser can only be read, not acted on.".into()))
}
