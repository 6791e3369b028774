//! Tells whether the page is still changing: when its DOM last changed, and whether it is being animated.

use crate::{document, js};
use std::cell::{Cell, RefCell};
use wasm_bindgen::prelude::*;

/// An animation that has longer to go than this is taken for decoration, and is not waited for.
const MAX_AWAITED_ANIMATION_MS: f64 = 1_000.0;

/// Transitions of these change how a thing looks, but not whether or where it is.
const COSMETIC_PROPERTIES: [&str; 7] = ["color", "shadow", "outline", "background", "fill", "stroke", "filter"];

struct Observer {
    observer: JsValue,
    _on_mutation: Closure<dyn Fn()>,
}

thread_local! {
    static OBSERVER: RefCell<Option<Observer>> = const { RefCell::new(None) };
    static CHANGED_AT_MS: Cell<f64> = const { Cell::new(0.0) };
}

/// Starts observing the document.
pub fn start() {
    let on_mutation = Closure::<dyn Fn()>::new(|| CHANGED_AT_MS.set(js::now_ms()));
    let observer = js::construct("MutationObserver", &[on_mutation.as_ref().clone()]);
    OBSERVER.set(Some(Observer { observer, _on_mutation: on_mutation }));
    observe(&document::get());
}

/// Observes this root too, as changes within a shadow root are not reported outside it. Does nothing before [`start`].
pub fn observe(root: &JsValue) {
    let options =
        js::object(&["subtree", "childList", "attributes", "characterData"].map(|what| (what, JsValue::TRUE)));
    call_observer("observe", &[root.clone(), options]);
}

pub fn stop() {
    call_observer("disconnect", &[]);
    OBSERVER.take();
}

/// Takes note of the changes that the observer has queued but not yet reported.
pub fn flush() {
    if call_observer("takeRecords", &[]).is_some_and(|records| js::truthy(&records, "length")) {
        CHANGED_AT_MS.set(js::now_ms());
    }
}

fn call_observer(method: &str, arguments: &[JsValue]) -> Option<JsValue> {
    OBSERVER.with_borrow(|it| it.as_ref().map(|it| js::call(&it.observer, method, arguments)))
}

/// How long the DOM has been unchanged.
pub fn quiet_ms() -> f64 {
    js::now_ms() - CHANGED_AT_MS.get()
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
