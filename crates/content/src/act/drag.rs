//! The browser's own drag and drop, which it starts only for a real mouse.

use super::{js, mouse, tree};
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
    Underway {
        source: Element,
        data: JsValue,
        over: Option<Element>,
        accepted: bool,
    },
}

thread_local! {
    static DRAG: RefCell<Option<Drag>> = const { RefCell::new(None) };
}

/// A press that the page let go ahead may become a drag.
pub fn prepare(press: Option<(&Element, Mouse)>) {
    DRAG.set(press.and_then(|(target, press)| {
        let source = tree::ancestry(target).find(|element| js::flag(element, "draggable"))?;
        Some(Drag::Possible { source, press })
    }));
}

/// Whether this move belongs to a drag, and so raises no mouse events.
pub fn advance(target: &Element, mouse: Mouse) -> bool {
    match DRAG.take() {
        None => return false,
        Some(Drag::Possible { source, press }) => {
            let data = js::construct("DataTransfer", &[]);
            if !mouse::fire(&source, "dragstart", press, &[("dataTransfer", data.clone())]) {
                return false;
            }
            mouse::fire(&source, "pointercancel", mouse, &[]);
            DRAG.set(Some(Drag::Underway { source, data, over: None, accepted: false }));
        }
        Some(Drag::Underway { source, data, over, .. }) => {
            let raise = |target: &Element, kind, related: Option<&Element>| {
                mouse::fire(
                    target,
                    kind,
                    mouse,
                    &[("dataTransfer", data.clone()), ("relatedTarget", related.cloned().into())],
                )
            };
            raise(&source, "drag", None);
            if over.as_ref() != Some(target) {
                raise(target, "dragenter", over.as_ref());
                if let Some(left) = &over {
                    raise(left, "dragleave", Some(target));
                }
            }
            let accepted = !raise(target, "dragover", None);
            DRAG.set(Some(Drag::Underway { source, data, over: Some(target.clone()), accepted }));
        }
    }
    true
}

/// Whether this release ended a drag.
pub fn finish(target: &Element, mouse: Mouse) -> bool {
    let Some(Drag::Underway { source, data, over, accepted }) = DRAG.take() else { return false };
    let fields = [("dataTransfer", data)];
    let target = over.as_ref().filter(|over| over.is_connected()).unwrap_or(target);
    mouse::fire(target, if accepted { "drop" } else { "dragleave" }, mouse, &fields);
    mouse::fire(&source, "dragend", mouse, &fields);
    true
}
