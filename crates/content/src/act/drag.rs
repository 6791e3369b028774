//! Simulates HTML drag and drop, which browsers start only for a real mouse.

use super::mouse_event;
use crate::{js, tree};
use protocol::input::Mouse;
use std::cell::RefCell;
use wasm_bindgen::JsValue;
use web_sys::Element;

enum Drag {
    /// The mouse was pressed on something draggable.
    Possible {
        source: Element,
        press: Mouse,
    },
    Active {
        source: Element,
        data: JsValue,
        over: Option<Element>,
        accepted: bool,
    },
}

thread_local! {
    static DRAG: RefCell<Option<Drag>> = const { RefCell::new(None) };
}

/// Takes a press that the page did not cancel, which may become a drag, or else `None`.
pub fn prepare(press: Option<(&Element, Mouse)>) {
    DRAG.set(press.and_then(|(target, press)| {
        let source = tree::self_and_ancestors(target).find(|element| js::truthy(element, "draggable"))?;
        Some(Drag::Possible { source, press })
    }));
}

/// Handles a move. Returns whether it belongs to a drag, and so fires no mouse events.
pub fn advance(target: &Element, mouse: Mouse) -> bool {
    match DRAG.take() {
        None => return false,
        Some(Drag::Possible { source, press }) => {
            let data = js::construct("DataTransfer", &[]);
            if !mouse_event::fire(&source, "dragstart", press, &[("dataTransfer", data.clone())]) {
                return false;
            }
            mouse_event::fire(&source, "pointercancel", mouse, &[]);
            DRAG.set(Some(Drag::Active { source, data, over: None, accepted: false }));
        }
        Some(Drag::Active { source, data, over, .. }) => {
            let fire = |target: &Element, kind, related: Option<&Element>| {
                mouse_event::fire(
                    target,
                    kind,
                    mouse,
                    &[("dataTransfer", data.clone()), ("relatedTarget", related.cloned().into())],
                )
            };
            fire(&source, "drag", None);
            if over.as_ref() != Some(target) {
                fire(target, "dragenter", over.as_ref());
                if let Some(left) = &over {
                    fire(left, "dragleave", Some(target));
                }
            }
            let accepted = !fire(target, "dragover", None);
            DRAG.set(Some(Drag::Active { source, data, over: Some(target.clone()), accepted }));
        }
    }
    true
}

/// Handles a release. Returns whether it ended a drag.
pub fn finish(target: &Element, mouse: Mouse) -> bool {
    let Some(Drag::Active { source, data, over, accepted }) = DRAG.take() else { return false };
    let fields = [("dataTransfer", data)];
    let target = over.as_ref().filter(|over| over.is_connected()).unwrap_or(target);
    mouse_event::fire(target, if accepted { "drop" } else { "dragleave" }, mouse, &fields);
    mouse_event::fire(&source, "dragend", mouse, &fields);
    true
}
