//! This side of the events exchanged with `page-hooks.js`, which runs among the page's own scripts.

use super::js::{self, Listener, Phase};
use super::{mouse, watch};
use crate::document;
use protocol::act::{DIALOG_URL, DIALOG_WAITS};
use std::cell::Cell;
use web_sys::{Event, XmlHttpRequest};

thread_local! {
    static IN_DIALOG: Cell<bool> = const { Cell::new(false) };
}

/// Firefox goes on answering messages while a dialog waits, even before the background has heard of it.
pub fn is_in_dialog() -> bool {
    IN_DIALOG.get()
}

/// Whether the hooks took the event.
pub fn raise(name: &str) -> bool {
    raise_with(name, "")
}

fn raise_with(name: &str, detail: &str) -> bool {
    !js::fire(&document::window(), "CustomEvent", &format!("outrigger-{name}"), &[("detail", detail.into())])
}

pub fn listen() -> Vec<Listener> {
    let on = |name: &str, callback| Listener::on_window(&format!("outrigger-{name}"), Phase::Capture, callback);
    vec![
        on("dialog", on_dialog),
        on("open", |event| _ = watch::want_tab(js::text(event, "detail"))),
        on("picker", watch::on_picker),
        on("setPointerCapture", mouse::set_capture),
        on("hasPointerCapture", mouse::has_capture),
        on("releasePointerCapture", mouse::release_capture),
    ]
}

/// Blocks the page, as its dialog would, until the background has the answer. Without one the dialog shows as usual.
fn on_dialog(event: &Event) {
    let wait = || {
        let (tab, origin) = (watch::holds_dialogs()?, js::text(&document::window(), "origin"));
        let ask = |query: &str| {
            let request = XmlHttpRequest::new().ok()?;
            request.open_with_async("GET", &format!("{DIALOG_URL}?tab={tab}&{query}"), false).ok()?;
            request.send().ok()?;
            request.response_text().ok()?.filter(|reply| !reply.is_empty())
        };
        let details = String::from(js_sys::encode_uri_component(&js::text(event, "detail")));
        let mut reply = ask(&format!("origin={origin}&dialog={details}"))?;
        while reply.starts_with(DIALOG_WAITS) {
            reply = ask(&reply)?;
        }
        Some(reply)
    };
    IN_DIALOG.set(true);
    let answer = wait();
    IN_DIALOG.set(false);
    if let Some(answer) = answer {
        raise_with("answer", &answer);
        event.prevent_default();
    }
}
