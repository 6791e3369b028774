//! Lets the background answer a page's `alert`, `confirm` and `prompt` in Firefox, which has no debugger to do it with.

use super::page_hooks;
use crate::{document, js};
use protocol::act::{DIALOG_TICKET_PREFIX, DIALOG_URL, PRINT_CLOSED_MESSAGE, PRINT_OPENED_MESSAGE};
use protocol::ids::TabId;
use std::cell::Cell;
use wasm_bindgen::closure::Closure;
use web_sys::{Event, XmlHttpRequest};

thread_local! {
    static HELD_FOR_TAB: Cell<Option<TabId>> = const { Cell::new(None) };
    static IN_DIALOG: Cell<bool> = const { Cell::new(false) };
}

/// Has dialogs wait for the background, which is told that they are this tab's. With `None` they show as usual.
pub fn intercept_for_tab(tab: Option<TabId>) {
    HELD_FOR_TAB.set(tab);
}

/// Whether a dialog is waiting. Firefox goes on delivering messages meanwhile, even before the background knows of it.
pub fn is_waiting() -> bool {
    IN_DIALOG.get()
}

/// Blocks the page with synchronous requests, as its dialog would, until the background has the answer. If none comes,
/// the dialog shows as usual.
pub fn on_dialog(event: &Event) {
    let wait = || {
        let (tab, origin) = (HELD_FOR_TAB.get()?, js::string(&document::window(), "origin"));
        let ask = |query: &str| {
            let request = XmlHttpRequest::new().ok()?;
            request.open_with_async("GET", &format!("{DIALOG_URL}?tab={tab}&{query}"), false).ok()?;
            request.send().ok()?;
            request.response_text().ok()?.filter(|reply| !reply.is_empty())
        };
        let details = String::from(js_sys::encode_uri_component(&js::string(event, "detail")));
        let mut reply = ask(&format!("origin={origin}&dialog={details}"))?;
        while reply.starts_with(DIALOG_TICKET_PREFIX) {
            reply = ask(&reply)?;
        }
        Some(reply)
    };
    IN_DIALOG.set(true);
    let answer = wait();
    IN_DIALOG.set(false);
    if let Some(answer) = answer {
        page_hooks::send_with("answer", &answer);
        event.prevent_default();
    }
}

/// Tells of a print dialog that the hooks did not keep from opening. Firefox fires `afterprint` while that is still open,
/// but runs no timer until it has closed.
pub fn on_before_print(event: &Event) {
    if event.is_trusted() && js::is_firefox() {
        webext::content::notify_background(PRINT_OPENED_MESSAGE);
        let on_closed = Closure::once_into_js(|| webext::content::notify_background(PRINT_CLOSED_MESSAGE));
        js::call(&document::window(), "setTimeout", &[on_closed]);
    }
}
