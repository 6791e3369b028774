//! Watches what follows from an action, to tell when the page is at rest.

use super::js::{self, Listener, Phase};
use super::{hooks, tree, upload};
use crate::document;
use protocol::act::{Pulse, Signs, Watch};
use protocol::page::Refusal;
use std::cell::{Cell, RefCell};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event};

/// An animation that has longer to go than this is decoration.
const SHORT_ANIMATION_MS: f64 = 1_000.0;

/// Transitions of these change how a thing looks, but not whether or where it is.
const COSMETIC: [&str; 7] = ["color", "shadow", "outline", "background", "fill", "stroke", "filter"];

struct Watcher {
    observer: JsValue,
    _on_mutation: Closure<dyn Fn()>,
    _listeners: Vec<Listener>,
}

thread_local! {
    static WATCHER: RefCell<Option<Watcher>> = const { RefCell::new(None) };
    static WATCH: Cell<Watch> = const { Cell::new(Watch { hold_dialogs: None, catch_links: false }) };
    static CHANGED_AT_MS: Cell<f64> = const { Cell::new(0.0) };
    /// What the page has asked for since the action began.
    static SEEN: RefCell<Signs> = RefCell::default();
    /// Until when a click or a new window is taken to be the agent's and not the user's.
    static ACTING_UNTIL_MS: Cell<f64> = const { Cell::new(0.0) };
}

pub fn begin(watch: Watch) -> Result<bool, Refusal> {
    WATCH.set(watch);
    upload::forget();
    SEEN.take();
    ACTING_UNTIL_MS.set(f64::INFINITY);
    start();
    Ok(hooks::raise("arm"))
}

fn start() {
    if WATCHER.with_borrow(Option::is_some) {
        return;
    }
    let on_mutation = Closure::<dyn Fn()>::new(|| CHANGED_AT_MS.set(js::now_ms()));
    let observer = js::construct("MutationObserver", &[on_mutation.as_ref().clone()]);
    let mut listeners = hooks::listen();
    listeners.extend([
        Listener::on_window("beforeunload", Phase::Capture, |_| SEEN.with_borrow_mut(|seen| seen.leaving = true)),
        Listener::on_window("pagehide", Phase::Capture, |_| super::leave()),
        Listener::on_window("click", Phase::Bubble, on_click),
        Listener::on_window("submit", Phase::Bubble, on_submit),
    ]);
    WATCHER.set(Some(Watcher { observer, _on_mutation: on_mutation, _listeners: listeners }));
    observe(&document::get());
}

/// Extends the watch to a root, as changes within a shadow root are not reported outside it.
pub fn observe(root: &JsValue) {
    let options =
        js::object(&["subtree", "childList", "attributes", "characterData"].map(|what| (what, JsValue::TRUE)));
    WATCHER.with_borrow(|watcher| watcher.as_ref().map(|w| js::call(&w.observer, "observe", &[root.clone(), options])));
}

pub fn end() {
    hooks::raise("release");
    if let Some(watcher) = WATCHER.take() {
        js::call(&watcher.observer, "disconnect", &[]);
    }
}

pub fn holds_dialogs() -> Option<protocol::ids::TabId> {
    WATCH.get().hold_dialogs
}

pub fn quiet_ms() -> f64 {
    js::now_ms() - CHANGED_AT_MS.get()
}

/// Notes that the page wanted a new tab. One gesture is good for one, as with the browser's own popup blocker.
pub fn want_tab(url: String) -> bool {
    let granted = js::now_ms() < ACTING_UNTIL_MS.replace(0.0);
    if granted {
        SEEN.with_borrow_mut(|seen| seen.wanted_tabs.push(url));
    }
    granted
}

/// A form's navigation is queued, and a busy browser may begin it after the page has seemed quiet.
fn on_submit(event: &Event) {
    let form = js::some::<Element>(js::get(event, "target"));
    let leaves =
        form.is_some_and(|form| tree::is(&form, "form:not([method=dialog i]):is(:not([target]),[target=_self])"));
    if leaves && event.is_trusted() && !event.default_prevented() {
        SEEN.with_borrow_mut(|seen| seen.leaving = true);
    }
}

/// Keeps the system's file picker shut, and notes the input that it would have filled.
pub fn on_picker(event: &Event) {
    let target = js::items::<Element>(event.composed_path().into()).next();
    if let Some(target) = target.filter(|_| js::now_ms() <= ACTING_UNTIL_MS.get()) {
        event.prevent_default();
        upload::note_input(&target);
        SEEN.with_borrow_mut(|seen| seen.wanted_file = true);
    }
}

/// Takes over the default actions that would reach beyond the tab.
fn on_click(event: &Event) {
    let Some(target) = js::items::<Element>(event.composed_path().into()).next() else { return };
    if event.default_prevented() || js::now_ms() > ACTING_UNTIL_MS.get() {
        return;
    }
    if tree::is(&target, "input[type=file]") {
        on_picker(event);
    } else if let Some(link) = tree::closest(&target, "a[href],area[href]") {
        let url = js::text(&link, "href");
        let base = tree::select(&document::get(), "base[target]").next();
        let window = link.get_attribute("target").or_else(|| base?.get_attribute("target")).unwrap_or_default();
        if link.has_attribute("download") {
            SEEN.with_borrow_mut(|seen| seen.leaving = true);
        } else if WATCH.get().catch_links && window == "_blank" && url.starts_with("http") && want_tab(url) {
            event.prevent_default();
        }
    }
}

pub fn pulse(_: Pulse) -> Result<Signs, Refusal> {
    /// A page may act on a click this long after the last pulse.
    const AFTERMATH_MS: f64 = 1_000.0;
    if ACTING_UNTIL_MS.get() > 0.0 {
        ACTING_UNTIL_MS.set(js::now_ms() + AFTERMATH_MS);
    }
    let document = document::get();
    let busy = hooks::is_in_dialog() || hooks::raise("pulse") || is_animated(&document);
    // The pulse may have run callbacks, whose changes the observer has not yet heard of.
    let records = WATCHER.with_borrow(|watcher| watcher.as_ref().map(|w| js::call(&w.observer, "takeRecords", &[])));
    if records.is_some_and(|records| js::flag(&records, "length")) {
        CHANGED_AT_MS.set(js::now_ms());
    }
    let ready = js::text(&document, "readyState");
    let seen = SEEN.take();
    SEEN.with_borrow_mut(|kept| kept.leaving = seen.leaving);
    Ok(Signs {
        busy,
        parsing: ready == "loading",
        loading: ready == "interactive",
        quiet_ms: quiet_ms() as u32,
        hidden: document.hidden(),
        ..seen
    })
}

/// Whether a document or an element has an animation that moves or reveals something and is about to end.
pub fn is_animated(owner: &JsValue) -> bool {
    js::items::<JsValue>(js::call(owner, "getAnimations", &[])).any(|animation| {
        let timing = js::call(&js::get(&animation, "effect"), "getComputedTiming", &[]);
        let property = js::text(&animation, "transitionProperty");
        js::text(&animation, "playState") == "running"
            && (0.1..SHORT_ANIMATION_MS).contains(&(js::number(&timing, "endTime") - js::number(&timing, "localTime")))
            && !COSMETIC.iter().any(|cosmetic| property.contains(cosmetic))
    })
}
