//! This side of the events exchanged with `dev-hooks.js`, which runs among the page's own scripts.

use super::failed;
use super::select::is_closed_off;
use crate::act::js::{self, Listener, Phase};
use crate::act::{overlay, tree};
use crate::document;
use js_sys::Array;
use protocol::dev::{AskHooks, LoadScript};
use protocol::page::Refusal;
use std::cell::Cell;
use wasm_bindgen::prelude::*;

/// Far more than the hooks ever say. A longer answer is the page's.
const MOST_BYTES: usize = 4_000_000;

#[wasm_bindgen]
extern "C" {
    type Blob;
    #[wasm_bindgen(constructor, catch)]
    fn new(parts: &Array, options: &JsValue) -> Result<Blob, JsValue>;
    #[wasm_bindgen(catch, js_namespace = URL, js_name = createObjectURL)]
    fn address_of(blob: &Blob) -> Result<String, JsValue>;
    #[wasm_bindgen(js_namespace = URL, js_name = revokeObjectURL)]
    fn revoke(address: &str);
}

thread_local! {
    static ANSWER: Cell<Option<String>> = const { Cell::new(None) };
}

pub fn ask(question: AskHooks) -> Result<Option<String>, Refusal> {
    let target: JsValue = match &question {
        AskHooks::Listeners(node) => match tree::connected(*node)? {
            element if is_closed_off(&element) => {
                return failed(
                    "That element is in a closed shadow root, where listeners cannot be seen. Try its host.",
                );
            }
            element => element.into(),
        },
        _ => document::window().into(),
    };
    let _listening = Listener::on_window("outrigger-dev-answer", Phase::Capture, |event| {
        ANSWER.set(js::get(event, "detail").as_string().filter(|answer| answer.len() <= MOST_BYTES));
    });
    let (about, value) = match question {
        AskHooks::Console => ("console", JsValue::NULL),
        AskHooks::Timings => ("timings", JsValue::NULL),
        AskHooks::Bodies => ("bodies", JsValue::NULL),
        AskHooks::Listeners(_) => ("listeners", JsValue::NULL),
        AskHooks::Expect(token) => ("expect", token.into()),
        AskHooks::Outcome => ("outcome", JsValue::NULL),
    };
    // Firefox would hide an object of ours from the page.
    let detail = js_sys::JSON::stringify(&js::object(&[("about", about.into()), ("value", value)]));
    js::fire(&target, "CustomEvent", "outrigger-dev-ask", &[("detail", detail.map(JsValue::from).unwrap_or_default())]);
    Ok(ANSWER.take())
}

/// Firefox holds an inline script to the page's policy, but not one whose address a content script set.
pub fn load_script(LoadScript(source): LoadScript) -> Result<(), Refusal> {
    let load = || {
        let kind = js::object(&[("type", "text/javascript;charset=utf-8".into())]);
        let address = address_of(&Blob::new(&Array::of1(&source.into()), &kind).ok()?).ok()?;
        let script = overlay::make("script", "", "")?;
        script.set_attribute("src", &address).ok()?;
        document::get().document_element()?.append_child(&script).ok()?;
        // It runs all the same, and the DOM is as it was.
        script.remove();
        let tidy = Closure::once_into_js(move || revoke(&address));
        Some(js::call(&script, "addEventListener", &["load".into(), tidy]))
    };
    load().map_or_else(|| failed("This document takes no scripts."), |_| Ok(()))
}
