//! Recording a tab without the browser's picker, in an offscreen document. Both are Chrome only.

use crate::api::{Error, call, namespace, property};
use protocol::ids::TabId;
use serde_json::json;

pub fn has_offscreen_document() -> bool {
    property(&namespace(), "offscreen.createDocument").is_function()
}

/// What `getUserMedia` needs to capture the tab. Refused unless the user has invoked the extension on it.
pub async fn stream_id(tab: TabId) -> Result<String, Error> {
    call("tabCapture.getMediaStreamId", (json!({ "targetTabId": tab }),)).await
}
