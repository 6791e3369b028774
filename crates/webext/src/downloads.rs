//! The browser's downloads.

use crate::api::{Error, Listener, call, on_event};
use serde::Deserialize;
use serde_json::json;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Download {
    pub id: u64,
    /// Before any redirect in Chrome, and after them in Firefox.
    pub url: String,
    final_url: Option<String>,
    /// Set if an extension began it, and not a page.
    pub by_extension_id: Option<String>,
    pub mime: Option<String>,
    /// Negative or missing while it is unknown.
    pub total_bytes: Option<i64>,
    pub bytes_received: u64,
    pub referrer: Option<String>,
    /// A full path. Chrome leaves it empty at first.
    pub filename: String,
    /// `in_progress`, `interrupted` or `complete`.
    state: String,
    pub error: Option<String>,
}

impl Download {
    pub fn is_complete(&self) -> bool {
        self.state == "complete"
    }

    /// The address that answered.
    pub fn final_url(&self) -> &str {
        self.final_url.as_deref().unwrap_or(&self.url)
    }

    pub fn name(&self) -> &str {
        self.filename.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

pub async fn get(id: u64) -> Result<Option<Download>, Error> {
    Ok(call::<Vec<Download>>("downloads.search", (json!({ "id": id }),)).await?.pop())
}

pub fn on_created(callback: impl Fn(Download) + 'static) -> Result<Listener, Error> {
    on_event("downloads.onCreated", &[], callback)
}

/// Starts a download of `url`, and returns its id. If the name is taken, the browser adds a number.
pub async fn save(url: &str, name: &str) -> Result<u64, Error> {
    call("downloads.download", (json!({ "url": url, "filename": name }),)).await
}
