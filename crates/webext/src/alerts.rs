//! The toolbar icon's badge, and the system's notifications.

use crate::api::{Error, call, member, namespace};
use serde::de::IgnoredAny;
use serde_json::json;

/// An empty text takes the badge off.
pub async fn set_badge(text: &str) -> Result<(), Error> {
    let action = if member(&namespace(), "action").is_undefined() { "browserAction" } else { "action" };
    call::<IgnoredAny>(&format!("{action}.setBadgeText"), (json!({ "text": text }),)).await.map(drop)
}

pub async fn notify(id: &str, title: &str, message: &str) -> Result<(), Error> {
    let icon = crate::runtime::url("pkg/icons/icon-128.png")?;
    let options = json!({ "type": "basic", "iconUrl": icon, "title": title, "message": message });
    call::<IgnoredAny>("notifications.create", (id, options)).await.map(drop)
}

pub async fn withdraw(id: &str) -> Result<(), Error> {
    call::<IgnoredAny>("notifications.clear", (id,)).await.map(drop)
}
