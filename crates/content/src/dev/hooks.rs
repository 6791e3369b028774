//! Exchanges DOM events with `dev-hooks.js`, which runs among the page's own scripts.

use super::failed;
use super::selectors::is_in_closed_shadow_root;
use crate::js::{self, Listener, Phase};
use crate::{document, overlay, tree};
use js_sys::Array;
use protocol::dev::{LoadScript, QueryHooks};
use protocol::page::ContentError;
use std::cell::Cell;
use wasm_bindgen::prelude::*;

/// Far more than the hooks ever send. A longer answer was forged by the page.
const MAX_ANSWER_BYTES: usize = 4_000_000;

#[wasm_bindgen]
extern "C" {
    type Blob;
    #[wasm_bindgen(constructor, catch)]
    fn new(parts: &Array, options: &JsValue) -> Result<Blob, JsValue>;
    #[wasm_bindgen(catch, js_namespace = URL, js_name = createObjectURL)]
    fn create_object_url(blob: &Blob) -> Result<String, JsValue>;
    #[wasm_bindgen(js_namespace = URL, js_name = revokeObjectURL)]
    fn revoke_object_url(url: &str);
}

thread_local! {
    static ANSWER: Cell<Option<String>> = const { Cell::new(None) };
}

pub fn ask(question: QueryHooks) -> Result<Option<String>, ContentError> {
    let target: JsValue = match &question {
        QueryHooks::Listeners(node) => match tree::connected_element(*node)? {
            element if is_in_closed_shadow_root(&element) => {
                return failed(
                    "That element is in a closed shadow root, where listeners cannot be seen. Try its host.",
                );
            }
            element => element.into(),
        },
        _ => document::window().into(),
    };
    let _listening = Listener::on_window("outrigger-dev-answer", Phase::Capture, |event| {
        ANSWER.set(js::get(event, "detail").as_string().filter(|answer| answer.len() <= MAX_ANSWER_BYTES));
    });
    let (about, value) = match question {
        QueryHooks::Console => ("console", JsValue::NULL),
        QueryHooks::Timings => ("timings", JsValue::NULL),
        QueryHooks::Bodies => ("bodies", JsValue::NULL),
        QueryHooks::Listeners(_) => ("listeners", JsValue::NULL),
        QueryHooks::Expect(token) => ("expect", token.into()),
        QueryHooks::Outcome => ("outcome", JsValue::NULL),
    };
    // Sent as JSON, as Firefox would hide an object of ours from the page.
    let detail = js_sys::JSON::stringify(&js::object(&[("about", about.into()), ("value", value)]));
    js::fire(&target, "CustomEvent", "outrigger-dev-ask", &[("detail", detail.map(JsValue::from).unwrap_or_default())]);
    Ok(ANSWER.take())
}

/// Runs a script from a `blob:` URL. Firefox applies the page's content security policy to an inline script, but not to
/// one whose `src` a content script set.
pub fn load_script(LoadScript(source): LoadScript) -> Result<(), ContentError> {
    let load = || {
        let kind = js::object(&[("type", "text/javascript;charset=utf-8".into())]);
        let url = create_object_url(&Blob::new(&Array::of1(&source.into()), &kind).ok()?).ok()?;
        let script = overlay::create_element("script", "", "")?;
        script.set_attribute("src", &url).ok()?;
        document::get().document_element()?.append_child(&script).ok()?;
        // The script still runs, and the DOM is left as it was.
        script.remove();
        let tidy = Closure::once_into_js(move || revoke_object_url(&url));
        Some(js::call(&script, "addEventListener", &["load".into(), tidy]))
    };
    load().map_or_else(|| failed("This document takes no scripts."), |_| Ok(()))
}
