//! Builds and fires the DOM events of a simulated mouse.

use crate::js;
use protocol::input::{Mouse, MouseAction};
use std::cell::Cell;
use wasm_bindgen::JsValue;
use web_sys::Element;

thread_local! {
    static MOUSE_EVENTS_SUPPRESSED: Cell<bool> = const { Cell::new(false) };
}

/// When a page cancels `pointerdown`, browsers send it no `mousedown`, `mousemove` or `mouseup` until the release.
pub fn suppress_mouse_events(suppress: bool) {
    MOUSE_EVENTS_SUPPRESSED.set(suppress);
}

/// Fires a pointer, mouse or drag event. Returns whether its default action may go ahead.
pub fn fire(target: &Element, kind: &str, mouse: Mouse, extra: js::Props) -> bool {
    let is_pointer = kind.starts_with("pointer");
    let class = match kind {
        "click" | "auxclick" | "contextmenu" => "PointerEvent",
        _ if is_pointer => "PointerEvent",
        _ if kind.starts_with("dr") => "DragEvent",
        _ if MOUSE_EVENTS_SUPPRESSED.get() && matches!(kind, "mousedown" | "mousemove" | "mouseup") => return false,
        _ => "MouseEvent",
    };
    let moves = matches!(mouse.stroke, MouseAction::Move | MouseAction::Drag);
    let bubbles = JsValue::from(!matches!(kind, "pointerenter" | "pointerleave" | "mouseenter" | "mouseleave"));
    let fields = [
        ("clientX", mouse.at.0.into()),
        ("clientY", mouse.at.1.into()),
        ("screenX", mouse.at.0.into()),
        ("screenY", mouse.at.1.into()),
        ("button", (if moves && is_pointer { -1 } else { mouse.button as i32 }).into()),
        ("buttons", mouse.buttons().into()),
        ("detail", (if moves || is_pointer { 0 } else { mouse.count }).into()),
        ("pointerId", u8::from(!js::is_firefox()).into()),
        ("pointerType", "mouse".into()),
        ("isPrimary", JsValue::TRUE),
        ("pressure", (if mouse.buttons() == 0 { 0.0 } else { 0.5 }).into()),
        ("bubbles", bubbles.clone()),
        ("composed", bubbles),
    ];
    js::fire(target, class, kind, &[&fields, extra].concat())
}
