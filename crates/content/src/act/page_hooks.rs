//! Exchanges DOM events with `page-hooks.js`, which runs among the page's own scripts.

use crate::document;
use crate::js::{self, Listener, Phase};
use wasm_bindgen::JsValue;
use web_sys::Event;

/// Sends an event to the hooks. Returns whether they cancelled it, which is how they answer yes.
pub fn send(name: &str) -> bool {
    send_with(name, "")
}

pub fn send_with(name: &str, detail: &str) -> bool {
    send_from(&document::window(), name, detail)
}

/// As [`send_with`], for an event that is about `target`.
pub fn send_from(target: &JsValue, name: &str, detail: &str) -> bool {
    !js::fire(target, "CustomEvent", &format!("outrigger-{name}"), &[("detail", detail.into())])
}

/// Listens for an event from the hooks. The callback cancels the event to say that it has handled it.
pub fn on(name: &str, callback: fn(&Event)) -> Listener {
    Listener::on_window(&format!("outrigger-{name}"), Phase::Capture, callback)
}
