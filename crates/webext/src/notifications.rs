//! The system's notifications.

use crate::api::{Error, call};
use serde::de::IgnoredAny;
use serde_json::json;

pub async fn show(id: &str, title: &str, message: &str) -> Result<(), Error> {
    let icon = crate::runtime::url("pkg/icons/icon-128.png")?;
    let options = json!({ "type": "basic", "iconUrl": icon, "title": title, "message": message });
    call::<IgnoredAny>("notifications.create", (id, options)).await.map(drop)
}

pub async fn clear(id: &str) -> Result<(), Error> {
    call::<IgnoredAny>("notifications.clear", (id,)).await.map(drop)
}
