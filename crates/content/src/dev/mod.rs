//! Dev mode's work in a page: inspecting elements, and patching them.

mod css;
pub mod highlight;
pub mod hooks;
pub mod patches;
mod rules;
pub mod selectors;
pub mod source;
pub mod styles;
pub mod tokens;

use protocol::page::ContentError;

fn failed<T>(reason: impl Into<String>) -> Result<T, ContentError> {
    Err(ContentError::Failed(reason.into()))
}
