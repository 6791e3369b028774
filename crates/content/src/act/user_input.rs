//! Tells the background when the user takes a page over from a run that has left it.

use crate::js::{Listener, Phase};
use protocol::act::USER_INPUT_MESSAGE;
use std::cell::{Cell, RefCell};
use web_sys::Event;

thread_local! {
    static LISTENERS: RefCell<Vec<Listener>> = const { RefCell::new(Vec::new()) };
    static IS_AWAITED: Cell<bool> = const { Cell::new(false) };
}

pub fn report_next() {
    IS_AWAITED.set(true);
    LISTENERS.set(vec![
        Listener::on_window("pointerdown", Phase::Capture, on_input),
        Listener::on_window("keydown", Phase::Capture, on_input),
    ]);
}

fn on_input(event: &Event) {
    if event.is_trusted() && IS_AWAITED.take() {
        webext::content::notify_background(USER_INPUT_MESSAGE);
    }
}
