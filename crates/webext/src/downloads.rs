//! The browser's downloads.

use crate::api::{Error, Listener, call, on_event};
use serde::Deserialize;
use serde_json::json;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Download {
    pub id: u64,
    pub url: String,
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
