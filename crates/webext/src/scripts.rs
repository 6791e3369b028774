//! Registered content scripts, which the browser injects before a page's own scripts run.

use crate::api::{Error, call};
use serde::de::IgnoredAny;
use serde_json::json;

/// Runs `file` among the page's own scripts in each document that matches `pattern`, at most until the browser closes.
pub async fn register(id: &str, pattern: &str, file: &str) -> Result<(), Error> {
    let script = json!({
        "id": id,
        "matches": [pattern],
        "js": [file],
        "world": "MAIN",
        "runAt": "document_start",
        "allFrames": true,
        "persistAcrossSessions": false,
    });
    call::<IgnoredAny>("scripting.registerContentScripts", ([script],)).await.map(drop)
}

pub async fn unregister(id: &str) -> Result<(), Error> {
    call::<IgnoredAny>("scripting.unregisterContentScripts", (json!({ "ids": [id] }),)).await.map(drop)
}

pub async fn unregister_all() -> Result<(), Error> {
    call::<IgnoredAny>("scripting.unregisterContentScripts", [(); 0]).await.map(drop)
}
