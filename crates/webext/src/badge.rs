//! The badge on the toolbar icon.

use crate::api::{Error, call, namespace, property};
use serde::de::IgnoredAny;
use serde_json::json;

/// An empty text removes the badge.
pub async fn set_text(text: &str) -> Result<(), Error> {
    let action = if property(&namespace(), "action").is_undefined() { "browserAction" } else { "action" };
    call::<IgnoredAny>(&format!("{action}.setBadgeText"), (json!({ "text": text }),)).await.map(drop)
}
