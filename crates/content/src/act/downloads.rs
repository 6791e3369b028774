//! The page's part in keeping a copy of a download.

use super::page_hooks;
use crate::{document, js};
use base64::prelude::*;
use js_sys::Uint8Array;
use protocol::page::ContentError;
use protocol::resources::{DOWNLOAD_FRAGMENT, HasOffered, ReadCached, ReleaseWindows};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::Event;

#[wasm_bindgen]
extern "C" {
    /// Only Firefox has it. The content script's own `fetch` does not look in the page's part of the cache.
    #[wasm_bindgen(js_namespace = ["globalThis", "content"], js_name = fetch)]
    fn fetch_as_page(address: &str, options: &JsValue) -> JsValue;
}

/// Comes to hold a body, or the error that reading it gave.
type Outcome = Rc<OnceCell<JsValue>>;

thread_local! {
    /// The reading from the cache that is under way, and its address.
    static PENDING_READ: Cell<Option<(String, Outcome)>> = Cell::default();
}

pub fn read_cached(ReadCached { address, size_bytes }: ReadCached) -> Result<Option<String>, ContentError> {
    let begun = PENDING_READ.take().filter(|(begun, _)| *begun == address);
    let outcome = begun.map_or_else(|| ask_cache(&address), |(_, outcome)| outcome);
    let Some(body) = outcome.get() else {
        PENDING_READ.set(Some((address, outcome)));
        return Ok(None);
    };
    if js::get(body, "byteLength").as_f64() != Some(size_bytes.into()) {
        return Err(ContentError::Failed("The cache does not hold that file.".into()));
    }
    Ok(Some(BASE64_STANDARD.encode(Uint8Array::new(body).to_vec())))
}

fn ask_cache(address: &str) -> Outcome {
    let options = js::object(&[("cache", "only-if-cached".into()), ("mode", "same-origin".into())]);
    let response = fetch_as_page(address, &options);
    let read = Closure::once_into_js(|response: JsValue| js::call(&response, "arrayBuffer", &[]));
    let outcome = Outcome::default();
    let own = outcome.clone();
    let settle = Closure::once_into_js(move |value: JsValue| drop(own.set(value)));
    js::call(&js::call(&response, "then", &[read]), "then", &[settle.clone(), settle]);
    outcome
}

pub fn has_offered(HasOffered(address): HasOffered) -> Result<bool, ContentError> {
    Ok(page_hooks::send_with("offered", &address))
}

pub fn release_windows(_: ReleaseWindows) -> Result<(), ContentError> {
    page_hooks::send("windows");
    Ok(())
}

/// Loads a link's download in a hidden frame, where Firefox lets the background read it. The event's detail is the
/// address, a `#` and the file name. The page's CSP does not apply to a frame that the extension makes.
pub fn load_in_frame(event: &Event) {
    let (document, detail) = (document::get(), js::string(event, "detail"));
    let frame = js::call(&document, "createElement", &["iframe".into()]);
    js::set(&js::get(&frame, "style"), "display", &"none".into());
    // A refusal's error page runs no scripts.
    js::set(&frame, "sandbox", &"allow-downloads allow-same-origin".into());
    js::set(&frame, "src", &detail.replacen('#', DOWNLOAD_FRAGMENT, 1).into());
    js::call(&js::get(&document, "documentElement"), "append", &[frame]);
}
