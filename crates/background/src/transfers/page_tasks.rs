//! Calls into `page-tasks.js`, for the work that needs a page and that Chrome's service worker therefore cannot do.

use crate::time::timeout;
use js_sys::{Function, JSON, Promise, Uint8Array};
use serde_json::{Value, json};
use std::cell::OnceCell;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

/// Longer than the page's own limit on a parser, so it is reached only if the page has died.
const TASK_TIMEOUT_MS: u32 = 45_000;

thread_local! {
    static RUNNER: OnceCell<Function> = const { OnceCell::new() };
}

/// Sets the JavaScript function that runs the tasks.
pub fn set_runner(runner: Function) {
    RUNNER.with(|cell| _ = cell.set(runner));
}

/// The reply of the `documents` module to a request about a file. Both are JSON.
pub async fn parse(request: String, file: &[u8]) -> Result<String, String> {
    run(Some(request), file, json!({})).await
}

/// A `blob:` URL from which the browser can download these bytes.
pub async fn blob_url(bytes: &[u8]) -> Result<String, String> {
    run(None, bytes, json!({})).await
}

/// A `blob:` URL for the video whose parts are stored under the keys that begin with `prefix`.
pub async fn stored_video_url(prefix: &str) -> Result<String, String> {
    run(None, &[], json!({ "keyPrefix": prefix })).await
}

/// Starts `recorder.js` in Chrome's offscreen document.
pub async fn start_recorder(config: &str) -> Result<(), String> {
    run(None, &[], json!({ "recorderConfig": config })).await.map(drop)
}

async fn run(request: Option<String>, bytes: &[u8], video: Value) -> Result<String, String> {
    let runner = RUNNER.with(|cell| cell.get().cloned()).ok_or("The extension has not started.")?;
    let reason = |thrown: JsValue| webext::Error::from(thrown).0;
    let video = JSON::parse(&video.to_string()).map_err(reason)?;
    let promise = runner.call3(&JsValue::NULL, &request.into(), &Uint8Array::from(bytes), &video).map_err(reason)?;
    let outcome = timeout(TASK_TIMEOUT_MS, JsFuture::from(Promise::resolve(&promise))).await;
    Ok(outcome.ok_or("The browser did not answer in time.")?.map_err(reason)?.as_string().unwrap_or_default())
}
