//! Tells the background when the user takes a page over from a run that has just left it.

use crate::js::{self, Listener, Phase};
use protocol::act::{LATE_REQUEST_MS, USER_INPUT_MESSAGE};
use std::cell::{Cell, RefCell};
use web_sys::Event;

thread_local! {
    static LISTENERS: RefCell<Vec<Listener>> = const { RefCell::new(Vec::new()) };
    /// Later input is of no interest.
    static UNTIL_MS: Cell<f64> = const { Cell::new(0.0) };
}

pub fn report_next() {
    UNTIL_MS.set(js::now_ms() + LATE_REQUEST_MS as f64);
    LISTENERS.set(vec![
        Listener::on_window("pointerdown", Phase::Capture, on_input),
        Listener::on_window("keydown", Phase::Capture, on_input),
    ]);
}

fn on_input(event: &Event) {
    if event.is_trusted() && js::now_ms() < UNTIL_MS.replace(0.0) {
        webext::content::notify_background(USER_INPUT_MESSAGE);
    }
}
