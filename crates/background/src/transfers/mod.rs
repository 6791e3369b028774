//! The agent's [`Transfers`]: fetching, parsing and saving files.

mod http;
pub mod page_tasks;

use crate::time::now_ms;
use async_trait::async_trait;
use futures::future::LocalBoxFuture;
use gloo_timers::future::TimeoutFuture;
use host::{HttpRequest, HttpResponse, Transfers};
use protocol::documents::{Reply, Request};
use webext::downloads;

/// How long to wait for a download to complete before returning without its name.
const SAVE_TIMEOUT_MS: u64 = 10_000;

pub struct WebTransfers;

#[async_trait(?Send)]
impl Transfers for WebTransfers {
    async fn fetch(&self, request: &HttpRequest) -> Result<HttpResponse, String> {
        http::fetch(request).await
    }

    async fn parse(&self, request: &Request, bytes: &[u8]) -> Result<Reply, String> {
        let request = serde_json::to_string(request).map_err(|error| error.to_string())?;
        let reply =
            page_tasks::parse(request, bytes).await.map_err(|reason| format!("The file cannot be read. {reason}"))?;
        serde_json::from_str(&reply).map_err(|error| format!("The reader's answer was not understood ({error})."))
    }

    async fn save(&self, name: &str, bytes: &[u8]) -> Result<Option<String>, String> {
        let refused = |reason: String| format!("The browser did not save it ({reason}).");
        let url = page_tasks::blob_url(bytes).await.map_err(refused)?;
        let id = downloads::save(&url, name).await.map_err(|error| refused(error.0))?;
        let deadline = now_ms() + SAVE_TIMEOUT_MS;
        while now_ms() < deadline {
            match downloads::get(id).await.map_err(|error| refused(error.0))? {
                Some(download) if download.is_complete() => return Ok(Some(download.name().to_owned())),
                Some(downloads::Download { error: Some(error), .. }) => return Err(refused(error)),
                Some(_) => TimeoutFuture::new(25).await,
                None => return Err(refused("the download was removed".into())),
            }
        }
        Ok(None)
    }

    fn misses_downloads(&self) -> bool {
        !webext::debugger::exists()
    }

    fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        wasm_bindgen_futures::spawn_local(task);
    }
}
