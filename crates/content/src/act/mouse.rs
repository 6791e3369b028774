//! A mouse made of events, with the default actions that the browser withholds from them.

use super::{drag, focus, hover, js, tree};
use protocol::input::{Button, Mouse, Stroke};
use std::cell::{Cell, RefCell};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event};

thread_local! {
    static OVER: RefCell<Option<Element>> = const { RefCell::new(None) };
    /// What was pressed, then its ancestors as they were.
static PRESSED: RefCell<Option<Vec<Element>>> = const { RefCell::new(None) };
    static CAPTOR: RefCell<Option<Element>> = const { RefCell::new(None) };
    /// The page cancelled `pointerdown`, which silences mouse events until the release.
    static POINTER_ONLY: Cell<bool> = const { Cell::new(false) };
}

/// Raises a pointer, mouse or drag event, and tells whether its default action may go ahead.
pub fn fire(target: &Element, kind: &str, mouse: Mouse, extra: js::Fields) -> bool {
    let is_pointer = kind.starts_with("pointer");
    let class = match kind {
        "click" | "auxclick" | "contextmenu" => "PointerEvent",
        _ if is_pointer => "PointerEvent",
        _ if kind.starts_with("dr") => "DragEvent",
        _ if POINTER_ONLY.get() && matches!(kind, "mousedown" | "mousemove" | "mouseup") => return false,
        _ => "MouseEvent",
    };
    let moves = matches!(mouse.stroke, Stroke::Move | Stroke::Drag);
    let spreads = JsValue::from(!matches!(kind, "pointerenter" | "pointerleave" | "mouseenter" | "mouseleave"));
    let fields = [
        ("clientX", mouse.at.0.into()),
        ("clientY", mouse.at.1.into()),
        ("screenX", mouse.at.0.into()),
        ("screenY", mouse.at.1.into()),
        ("button", (if moves && is_pointer { -1 } else { mouse.button as i32 }).into()),
        ("buttons", mouse.buttons().into()),
        ("detail", (if moves || is_pointer { 0 } else { mouse.count }).into()),
        ("pointerId", u8::from(!js::is_gecko()).into()),
        ("pointerType", "mouse".into()),
        ("isPrimary", JsValue::TRUE),
        ("pressure", (if mouse.buttons() == 0 { 0.0 } else { 0.5 }).into()),
        ("bubbles", spreads.clone()),
        ("composed", spreads),
    ];
    js::fire(target, class, kind, &[&fields, extra].concat())
}

pub fn play(mouse: Mouse) {
    // A button must come up, wherever the pointer is by then.
    let Some(hit) = tree::at(mouse.at).or_else(|| PRESSED.with_borrow(|pressed| pressed.as_ref()?.last().cloned()))
    else {
        return;
    };
    let target = CAPTOR.with_borrow(Clone::clone).filter(|captor| captor.is_connected()).unwrap_or(hit);
    match mouse.stroke {
        Stroke::Drag if drag::advance(&target, mouse) => {}
        Stroke::Move | Stroke::Drag => {
            cross(&target, mouse);
            fire(&target, "pointermove", mouse, &[]);
            fire(&target, "mousemove", mouse, &[]);
        }
        Stroke::Down => press(&target, mouse),
        Stroke::Up => release(&target, mouse),
    }
}

/// Leaves the element that the pointer was over, and enters `target`.
fn cross(target: &Element, mouse: Mouse) {
    let left = OVER.replace(Some(target.clone())).filter(|left| left.is_connected());
    if left.as_ref() == Some(target) {
        return;
    }
    let before: Vec<Element> = left.iter().flat_map(tree::ancestry).collect();
    let after: Vec<Element> = tree::ancestry(target).collect();
    hover::mark(&after);
    let (towards, from) = ([("relatedTarget", target.into())], [("relatedTarget", left.clone().into())]);
    for device in ["pointer", "mouse"] {
        let raise = |element: &Element, what: &str, related| fire(element, &[device, what].concat(), mouse, related);
        if let Some(left) = &left {
            raise(left, "out", &towards);
        }
        for element in before.iter().filter(|element| !after.contains(element)) {
            raise(element, "leave", &towards);
        }
        raise(target, "over", &from);
        for element in after.iter().rev().filter(|element| !before.contains(element)) {
            raise(element, "enter", &from);
        }
    }
}

fn press(target: &Element, mouse: Mouse) {
    PRESSED.set(Some(tree::ancestry(target).collect()));
    CAPTOR.take();
    POINTER_ONLY.set(!fire(target, "pointerdown", mouse, &[]));
    let allowed = fire(target, "mousedown", mouse, &[]);
    drag::prepare(allowed.then_some((target, mouse)));
    if allowed {
        focus::follow_press(target, mouse);
    }
    if mouse.button == Button::Right {
        fire(target, "contextmenu", mouse, &[]);
    }
}

fn release(target: &Element, mouse: Mouse) {
    let dropped = drag::finish(target, mouse);
    if !dropped {
        fire(target, "pointerup", mouse, &[]);
        fire(target, "mouseup", mouse, &[]);
    }
    let (captor, pressed) = (CAPTOR.take(), PRESSED.take().filter(|_| !dropped));
    POINTER_ONLY.set(false);
    if let Some(captor) = &captor {
        fire(captor, "lostpointercapture", mouse, &[]);
    }
    // The click goes to what holds both ends of it. A press that replaced its own icon still clicks the button.
    let Some(pressed) = pressed else { return };
    let shared = || pressed.into_iter().find(|outer| outer.is_connected() && tree::is_within(target, outer));
    let Some(clicked) = captor.or_else(shared) else { return };
    if mouse.button != Button::Left {
        fire(&clicked, "auxclick", mouse, &[]);
    } else if fire(&clicked, "click", mouse, &[]) {
        focus::follow_click(&clicked);
    }
    if mouse.button == Button::Left && mouse.count == 2 {
        fire(&clicked, "dblclick", mouse, &[]);
    }
}

/// The element whose capture method the page called, if this mouse is pressed and so is the pointer that it means.
fn asker(event: &Event) -> Option<Element> {
    PRESSED.with_borrow(Option::is_some).then(|| js::items(event.composed_path().into()).next())?
}

pub fn set_capture(event: &Event) {
    if let Some(element) = asker(event) {
        CAPTOR.set(Some(element));
        event.prevent_default();
    }
}

pub fn has_capture(event: &Event) {
    if asker(event).is_some_and(|element| CAPTOR.with_borrow(|captor| *captor == Some(element))) {
        event.prevent_default();
    }
}

pub fn release_capture(event: &Event) {
    if asker(event).is_some() {
        CAPTOR.take();
        event.prevent_default();
    }
}
