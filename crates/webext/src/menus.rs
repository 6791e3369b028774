//! The page's context menu. The loader hears its clicks.

use crate::api::{Error, call, invoke, namespace, to_js};
use serde::de::IgnoredAny;
use serde_json::json;

/// Makes this the extension's one entry, shown for selected text on web pages.
pub async fn offer_for_selection(title: &str) -> Result<(), Error> {
    call::<IgnoredAny>("contextMenus.removeAll", [(); 0]).await?;
    let pages = ["http://*/*", "https://*/*"];
    let entry = json!({ "id": "selection", "title": title, "contexts": ["selection"], "documentUrlPatterns": pages });
    invoke(&namespace(), "contextMenus.create", &[to_js(&entry)?]).map(drop)
}
