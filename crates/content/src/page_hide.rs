//! Runs the script's clean-up when the page is hidden by a navigation.
//!
//! A page in the back/forward cache would otherwise come back with the banner and hooks of a run that is long over.

use crate::js::{Listener, Phase};
use std::cell::Cell;

thread_local! {
    static HANDLER: Cell<fn()> = const { Cell::new(|| ()) };
}

pub fn set_handler(handler: fn()) {
    HANDLER.set(handler);
}

/// Calls the handler on `pagehide`, for as long as the listener lives. Whatever changes the page keeps one.
pub fn listen() -> Listener {
    Listener::on_window("pagehide", Phase::Capture, |_| HANDLER.get()())
}
