//! Exchanges DOM events with `page-hooks.js`, which runs among the page's own scripts.

use crate::document;
use crate::js::{self, Listener, Phase};
use web_sys::Event;

/// Sends an event to the hooks. Returns whether they cancelled it, which is how they answer yes.
pub fn send(name: &str) -> bool {
    send_with(name, "")
}

pub fn send_with(name: &str, detail: &str) -> bool {
    !js::fire(&document::window(), "CustomEvent", &format!("outrigger-{name}"), &[("detail", detail.into())])
}

/// Listens for an event from the hooks. The callback cancels the event to say that it has handled it.
pub fn on(name: &str, callback: fn(&Event)) -> Listener {
    Listener::on_window(&format!("outrigger-{name}"), Phase::Capture, callback)
}
