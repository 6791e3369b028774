//! Signing in to another service, in a window of the browser's own.

use crate::api::{Error, call, from_js, invoke, namespace};
use serde_json::json;

/// The OAuth redirect URL that the browser intercepts for this extension.
pub fn redirect_url() -> Result<String, Error> {
    from_js(&invoke(&namespace(), "identity.getRedirectURL", &[])?)
}

/// Shows `url`, and returns the URL under [`redirect_url`] to which the service sends the user back.
pub async fn sign_in(url: &str) -> Result<String, Error> {
    call("identity.launchWebAuthFlow", (json!({ "url": url, "interactive": true }),)).await
}
