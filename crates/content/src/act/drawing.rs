//! Tells whether the browser draws a hidden page. Only then does that learn what has come into view.

use crate::{document, js};
use std::cell::Cell;
use wasm_bindgen::prelude::*;

thread_local! {
    /// `None` until it is first asked.
    static WAS_DRAWN: Cell<Option<bool>> = const { Cell::new(None) };
}

/// Whether the page has been drawn since this was last asked.
pub fn take_was_drawn() -> bool {
    let was_drawn = WAS_DRAWN.replace(Some(false));
    if was_drawn != Some(false) {
        // A new observer is called with the next frame, wherever its element is.
        let on_frame = Closure::once_into_js(|_: JsValue, observer: JsValue| {
            js::call(&observer, "disconnect", &[]);
            WAS_DRAWN.set(Some(true));
        });
        let root = js::get(&document::get(), "documentElement");
        js::call(&js::construct("IntersectionObserver", &[on_frame]), "observe", &[root]);
    }
    was_drawn == Some(true)
}
