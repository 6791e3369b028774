//! Makes sure that a click lands on the element that it was meant for. If the page has changed by the time it arrives,
//! its events are cancelled.

use super::hit_test;
use crate::js::{self, Listener, Phase};
use crate::{document, tree};
use protocol::act::{CheckPointer, PointerOutcome};
use protocol::input::Point;
use protocol::page::ContentError;
use std::cell::{Cell, RefCell};
use wasm_bindgen::closure::Closure;
use web_sys::{Element, Event};

const PRESS_EVENTS: [&str; 8] =
    ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];

thread_local! {
    static GUARD: RefCell<Option<(Element, Vec<Listener>)>> = const { RefCell::new(None) };
    static POINTER_OUTCOME: Cell<PointerOutcome> = const { Cell::new(PointerOutcome::NotSeen) };
    /// The element was still in the document after the page handled the press, and the release is yet to come.
    static AWAITING_RELEASE: Cell<bool> = const { Cell::new(false) };
    static HAS_MENU: Cell<bool> = const { Cell::new(false) };
}

pub fn begin(element: &Element, guards_presses: bool) {
    let mut listeners = vec![Listener::on_window("pointermove", Phase::Capture, |_| {
        if POINTER_OUTCOME.get() == PointerOutcome::NotSeen {
            POINTER_OUTCOME.set(PointerOutcome::Arrived);
        }
    })];
    if guards_presses {
        listeners.extend(PRESS_EVENTS.map(|kind| Listener::on_window(kind, Phase::Capture, on_press_event)));
        listeners.push(Listener::on_window("mousedown", Phase::Bubble, |_| {
            // A page that redraws in a microtask has yet to do so if the event is simulated.
            let check = || AWAITING_RELEASE.set(guarded().is_some_and(|element| element.is_connected()));
            js::call(&document::window(), "queueMicrotask", &[Closure::once_into_js(check)]);
        }));
    }
    POINTER_OUTCOME.set(PointerOutcome::NotSeen);
    AWAITING_RELEASE.set(false);
    HAS_MENU.set(false);
    GUARD.set(Some((element.clone(), listeners)));
}

fn guarded() -> Option<Element> {
    GUARD.with_borrow(|guard| guard.as_ref().map(|(element, _)| element.clone()))
}

fn on_press_event(event: &Event) {
    let Some(element) = guarded() else { return };
    match (event.type_().as_str(), POINTER_OUTCOME.get()) {
        ("pointerdown", PointerOutcome::NotSeen | PointerOutcome::Arrived) => {
            let at = Point((js::number(event, "clientX") + 0.5) as i32, (js::number(event, "clientY") + 0.5) as i32);
            let hit = tree::element_at(at).is_some_and(|hit| hit_test::hits(&hit, &element));
            POINTER_OUTCOME.set(if hit { PointerOutcome::Hit } else { PointerOutcome::Missed });
        }
        // A right press has done its part before the release, unless that is what opens the menu.
        ("contextmenu", PointerOutcome::Hit) => HAS_MENU.set(true),
        ("pointerup", PointerOutcome::Hit) if AWAITING_RELEASE.take() && !HAS_MENU.get() && !element.is_connected() => {
            POINTER_OUTCOME.set(PointerOutcome::Interrupted)
        }
        _ => {}
    }
    if matches!(POINTER_OUTCOME.get(), PointerOutcome::Missed | PointerOutcome::Interrupted) {
        event.prevent_default();
        event.stop_immediate_propagation();
    }
}

pub fn check_pointer(CheckPointer { finish }: CheckPointer) -> Result<PointerOutcome, ContentError> {
    if finish {
        end();
    }
    Ok(POINTER_OUTCOME.get())
}

pub fn end() {
    GUARD.take();
}
