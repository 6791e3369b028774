//! Recording a tab without the browser's dialog, in a hidden page. Only Chrome has either.

use crate::api::{Error, call, member, namespace};
use protocol::ids::TabId;
use serde_json::json;

pub fn has_hidden_page() -> bool {
    member(&namespace(), "offscreen.createDocument").is_function()
}

/// What `getUserMedia` needs to capture the tab. Refused unless the user has invoked the extension on it.
pub async fn stream_id(tab: TabId) -> Result<String, Error> {
    call("tabCapture.getMediaStreamId", (json!({ "targetTabId": tab }),)).await
}
