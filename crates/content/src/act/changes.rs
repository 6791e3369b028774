//! Tells whether the page is still changing: when its DOM last changed, and whether it is being animated.

use crate::capture::dom::List;
use crate::capture::messages;
use crate::capture::mutations::{self, Observer};
use crate::{document, js, overlay};
use std::cell::{Cell, RefCell};
use wasm_bindgen::prelude::*;

/// An animation that has longer to go than this is taken for decoration, and is not waited for.
const MAX_AWAITED_ANIMATION_MS: f64 = 1_000.0;

/// How late a busy browser may draw a frame.
const MAX_FRAME_DELAY_MS: f64 = 500.0;

/// Transitions of these change how a thing looks, but not whether or where it is.
const COSMETIC_PROPERTIES: [&str; 7] = ["color", "shadow", "outline", "background", "fill", "stroke", "filter"];

thread_local! {
    static OBSERVER: RefCell<Option<Observer>> = const { RefCell::new(None) };
    static CHANGED_AT_MS: Cell<f64> = const { Cell::new(0.0) };
    static HAS_CHANGED: Cell<bool> = const { Cell::new(false) };
    static WAS_ANIMATED: Cell<bool> = const { Cell::new(false) };
    /// Until when to wait for the frame after an animation. That frame sets it to 0.
    static FRAME_DUE_MS: Cell<f64> = const { Cell::new(0.0) };
}

/// Starts observing the document.
pub fn start() {
    OBSERVER.set(Some(Observer::new(on_records)));
    observe(&document::get());
}

fn on_records(records: List) {
    let adds_overlay = |added: List| added.length() == 1 && added.iter().all(|it| overlay::is_ours(it.unchecked_ref()));
    if mutations::each(&records).any(|record| !adds_overlay(record.added())) {
        CHANGED_AT_MS.set(js::now_ms());
        note_change();
        messages::watch(&records);
    }
}

/// Observes this root too, as changes within a shadow root are not reported outside it. Does nothing before [`start`].
pub fn observe(root: &JsValue) {
    OBSERVER.with_borrow(|observer| observer.iter().for_each(|observer| observer.observe(root)));
}

pub fn stop() {
    OBSERVER.take();
}

/// Takes note of the changes that the observer has queued but not yet reported.
pub fn flush() {
    OBSERVER.with_borrow(|observer| observer.as_ref().map(Observer::take_records)).into_iter().for_each(on_records);
}

pub fn note_change() {
    HAS_CHANGED.set(true);
}

/// Whether anything has changed since this was last called.
pub fn take_has_changed() -> bool {
    HAS_CHANGED.take()
}

/// How long the DOM has been unchanged.
pub fn quiet_ms() -> f64 {
    js::now_ms() - CHANGED_AT_MS.get()
}

/// Whether the page is animated, or has yet to be told that an animation has ended. That comes with its next frame.
pub fn awaits_animation() -> bool {
    let is_running = is_animated(&document::get());
    if WAS_ANIMATED.replace(is_running) && !is_running && !document::get().hidden() {
        FRAME_DUE_MS.set(js::now_ms() + MAX_FRAME_DELAY_MS);
        let on_frame = Closure::once_into_js(|| FRAME_DUE_MS.set(0.0));
        js::call(&document::window(), "requestAnimationFrame", &[on_frame]);
    }
    is_running || js::now_ms() < FRAME_DUE_MS.get()
}

/// Whether a document or an element has an animation that moves or reveals something and is about to end.
pub fn is_animated(owner: &JsValue) -> bool {
    js::items::<JsValue>(js::call(owner, "getAnimations", &[])).any(|animation| {
        let timing = js::call(&js::get(&animation, "effect"), "getComputedTiming", &[]);
        let property = js::string(&animation, "transitionProperty");
        js::string(&animation, "playState") == "running"
            && (0.1..MAX_AWAITED_ANIMATION_MS)
                .contains(&(js::number(&timing, "endTime") - js::number(&timing, "localTime")))
            && !COSMETIC_PROPERTIES.iter().any(|cosmetic| property.contains(cosmetic))
    })
}
