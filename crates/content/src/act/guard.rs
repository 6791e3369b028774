//! Makes sure that a press lands on the element it was meant for, though the page changes while it is on its way.

use super::js::{self, Listener, Phase};
use super::{locate, tree};
use protocol::act::{Landed, Landing};
use protocol::input::Point;
use protocol::page::Refusal;
use std::cell::{Cell, RefCell};
use web_sys::{Element, Event};

const PRESS_EVENTS: [&str; 8] =
    ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];

thread_local! {
    static GUARD: RefCell<Option<(Element, Vec<Listener>)>> = const { RefCell::new(None) };
    static LANDING: Cell<Landing> = const { Cell::new(Landing::Unseen) };
    /// The element outlived the page's handling of the press, and the release is yet to come.
    static HELD: Cell<bool> = const { Cell::new(false) };
}

pub fn begin(element: &Element, guards_presses: bool) {
    let mut listeners = vec![Listener::on_window("pointermove", Phase::Capture, |_| {
        if LANDING.get() == Landing::Unseen {
            LANDING.set(Landing::Arrived);
        }
    })];
    if guards_presses {
        listeners.extend(PRESS_EVENTS.map(|kind| Listener::on_window(kind, Phase::Capture, judge)));
        listeners.push(Listener::on_window("mousedown", Phase::Bubble, |_| {
            HELD.set(guarded().is_some_and(|element| element.is_connected()));
        }));
    }
    LANDING.set(Landing::Unseen);
    HELD.set(false);
    GUARD.set(Some((element.clone(), listeners)));
}

fn guarded() -> Option<Element> {
    GUARD.with_borrow(|guard| guard.as_ref().map(|(element, _)| element.clone()))
}

fn judge(event: &Event) {
    let Some(element) = guarded() else { return };
    match (event.type_().as_str(), LANDING.get()) {
        ("pointerdown", Landing::Unseen | Landing::Arrived) => {
            let at = Point((js::number(event, "clientX") + 0.5) as i32, (js::number(event, "clientY") + 0.5) as i32);
            let hit = tree::at(at).is_some_and(|hit| locate::meets(&hit, &element));
            LANDING.set(if hit { Landing::Hit } else { Landing::Missed });
        }
        ("pointerup", Landing::Hit) if HELD.take() && !element.is_connected() => LANDING.set(Landing::Interrupted),
        _ => {}
    }
    if matches!(LANDING.get(), Landing::Missed | Landing::Interrupted) {
        event.prevent_default();
        event.stop_immediate_propagation();
    }
}

pub fn landed(Landed { finish }: Landed) -> Result<Landing, Refusal> {
    if finish {
        end();
    }
    Ok(LANDING.get())
}

pub fn end() {
    GUARD.take();
}
