//! The page's context menu. The loader, `host.js`, handles its clicks.

use crate::api::{Error, call, invoke, namespace, to_js};
use serde::de::IgnoredAny;
use serde_json::json;

/// Sets the extension's only entry, which is shown for selected text on web pages.
pub async fn set_selection_entry(title: &str) -> Result<(), Error> {
    call::<IgnoredAny>("contextMenus.removeAll", [(); 0]).await?;
    let pages = ["http://*/*", "https://*/*"];
    let entry = json!({ "id": "selection", "title": title, "contexts": ["selection"], "documentUrlPatterns": pages });
    invoke(&namespace(), "contextMenus.create", &[to_js(&entry)?]).map(drop)
}
