//! Signing in to another service, in a window of the browser's own.

use crate::api::{Error, call, from_js, invoke, namespace};
use serde_json::json;

/// An address that the browser intercepts for this extension.
pub fn callback() -> Result<String, Error> {
    from_js(&invoke(&namespace(), "identity.getRedirectURL", &[])?)
}

/// Shows `url`, and gives the address under [`callback`] at which the user arrives.
pub async fn sign_in(url: &str) -> Result<String, Error> {
    call("identity.launchWebAuthFlow", (json!({ "url": url, "interactive": true }),)).await
}
