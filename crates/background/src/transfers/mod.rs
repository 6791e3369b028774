//! The agent's [`Transfers`]. What Chrome's worker cannot do itself is an errand for a page: see `errands.js`.

mod http;

use crate::browser::{now_ms, within};
use agent::host::{HttpRequest, HttpResponse, Transfers};
use async_trait::async_trait;
use gloo_timers::future::TimeoutFuture;
use js_sys::{Function, JSON, Promise, Uint8Array};
use protocol::documents::{Reply, Request};
use serde_json::{Value, json};
use std::cell::OnceCell;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use webext::downloads;

/// Longer than the page gives a parser, so this passes only if the page itself has died.
const ERRAND_MS: u32 = 45_000;
const SAVING_MS: u64 = 10_000;

thread_local! {
    static ERRAND: OnceCell<Function> = const { OnceCell::new() };
}

pub fn use_for_errands(errand: Function) {
    ERRAND.with(|cell| _ = cell.set(errand));
}

/// With a `request`, gives the `documents` module's reply. Without one, gives an address for the bytes.
async fn errand(request: Option<String>, bytes: &[u8]) -> Result<String, String> {
    send(request, bytes, json!({})).await
}

pub async fn address_of(bytes: &[u8]) -> Result<String, String> {
    errand(None, bytes).await
}

/// An address for the stored pieces of a video, whose keys begin with `prefix`.
pub async fn address_of_stored(prefix: &str) -> Result<String, String> {
    send(None, &[], json!({ "stored": prefix })).await
}

/// Has the hidden page begin to record.
pub async fn record(order: &str) -> Result<(), String> {
    send(None, &[], json!({ "order": order })).await.map(drop)
}

async fn send(request: Option<String>, bytes: &[u8], video: Value) -> Result<String, String> {
    let run = ERRAND.with(|cell| cell.get().cloned()).ok_or("The extension has not started.")?;
    let reason = |thrown: JsValue| webext::Error::from(thrown).0;
    let video = JSON::parse(&video.to_string()).map_err(reason)?;
    let promise = run.call3(&JsValue::NULL, &request.into(), &Uint8Array::from(bytes), &video).map_err(reason)?;
    let outcome = within(ERRAND_MS, JsFuture::from(Promise::resolve(&promise))).await;
    Ok(outcome.ok_or("The browser did not answer in time.")?.map_err(reason)?.as_string().unwrap_or_default())
}

pub struct WebTransfers;

#[async_trait(?Send)]
impl Transfers for WebTransfers {
    async fn fetch(&self, request: &HttpRequest) -> Result<HttpResponse, String> {
        http::fetch(request).await
    }

    async fn parse(&self, request: &Request, bytes: &[u8]) -> Result<Reply, String> {
        let request = serde_json::to_string(request).map_err(|error| error.to_string())?;
        let reply =
            errand(Some(request), bytes).await.map_err(|reason| format!("The file cannot be read. {reason}"))?;
        serde_json::from_str(&reply).map_err(|error| format!("The reader's answer was not understood ({error})."))
    }

    async fn save(&self, name: &str, bytes: &[u8]) -> Result<Option<String>, String> {
        let refused = |reason: String| format!("The browser did not save it ({reason}).");
        let address = address_of(bytes).await.map_err(refused)?;
        let id = downloads::save(&address, name).await.map_err(|error| refused(error.0))?;
        let deadline = now_ms() + SAVING_MS;
        while now_ms() < deadline {
            match downloads::get(id).await.map_err(|error| refused(error.0))? {
                Some(download) if download.state == "complete" => return Ok(Some(download.name().to_owned())),
                Some(downloads::Download { error: Some(error), .. }) => return Err(refused(error)),
                Some(_) => TimeoutFuture::new(25).await,
                None => return Err(refused("the download was removed".into())),
            }
        }
        Ok(None)
    }
}
