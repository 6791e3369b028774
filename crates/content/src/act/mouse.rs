//! A simulated mouse. Browsers perform few default actions for synthetic events, so this performs them itself.

use super::mouse_event::{fire, suppress_mouse_events};
use super::{drag, focus, hover, selecting};
use crate::{js, tree};
use protocol::input::{Button, Mouse, MouseAction};
use std::cell::RefCell;
use web_sys::{Element, Event};

thread_local! {
    static HOVERED: RefCell<Option<Element>> = const { RefCell::new(None) };
    /// The element that was pressed, then the ancestors that it had at the time.
    static PRESSED: RefCell<Option<Vec<Element>>> = const { RefCell::new(None) };
    /// The element for which the page called `setPointerCapture`.
    static CAPTURE_TARGET: RefCell<Option<Element>> = const { RefCell::new(None) };
}

pub fn simulate(mouse: Mouse) {
    // A pressed button must be released, even if the pointer has left the page.
    let Some(hit) =
        tree::element_at(mouse.at).or_else(|| PRESSED.with_borrow(|pressed| pressed.as_ref()?.last().cloned()))
    else {
        return;
    };
    let target =
        CAPTURE_TARGET.with_borrow(Clone::clone).filter(|capture_target| capture_target.is_connected()).unwrap_or(hit);
    match mouse.stroke {
        MouseAction::Drag if drag::advance(&target, mouse) => {}
        MouseAction::Move | MouseAction::Drag => {
            move_onto(&target, mouse);
            fire(&target, "pointermove", mouse, &[]);
            fire(&target, "mousemove", mouse, &[]);
            selecting::on_drag(&target, mouse);
        }
        MouseAction::Down => press(&target, mouse),
        MouseAction::Up => release(&target, mouse),
    }
}

/// Leaves the element that the pointer was over, and enters `target`.
fn move_onto(target: &Element, mouse: Mouse) {
    let left = HOVERED.replace(Some(target.clone())).filter(|left| left.is_connected());
    if left.as_ref() == Some(target) {
        return;
    }
    let before: Vec<Element> = left.iter().flat_map(tree::self_and_ancestors).collect();
    let after: Vec<Element> = tree::self_and_ancestors(target).collect();
    hover::mark(&after);
    let (towards, from) = ([("relatedTarget", target.into())], [("relatedTarget", left.clone().into())]);
    for device in ["pointer", "mouse"] {
        let fire_on = |element: &Element, what: &str, related| fire(element, &[device, what].concat(), mouse, related);
        if let Some(left) = &left {
            fire_on(left, "out", &towards);
        }
        for element in before.iter().filter(|element| !after.contains(element)) {
            fire_on(element, "leave", &towards);
        }
        fire_on(target, "over", &from);
        for element in after.iter().rev().filter(|element| !before.contains(element)) {
            fire_on(element, "enter", &from);
        }
    }
}

fn press(target: &Element, mouse: Mouse) {
    PRESSED.set(Some(tree::self_and_ancestors(target).collect()));
    CAPTURE_TARGET.take();
    suppress_mouse_events(!fire(target, "pointerdown", mouse, &[]));
    let allowed = fire(target, "mousedown", mouse, &[]);
    drag::prepare(allowed.then_some((target, mouse)));
    if allowed {
        focus::on_press(target, mouse);
        selecting::on_press(target, mouse);
    }
    if mouse.button == Button::Right {
        fire(target, "contextmenu", mouse, &[]);
    }
}

fn release(target: &Element, mouse: Mouse) {
    selecting::on_release();
    let dropped = drag::finish(target, mouse);
    if !dropped {
        fire(target, "pointerup", mouse, &[]);
        fire(target, "mouseup", mouse, &[]);
    }
    let (capture_target, pressed) = (CAPTURE_TARGET.take(), PRESSED.take().filter(|_| !dropped));
    suppress_mouse_events(false);
    if let Some(capture_target) = &capture_target {
        fire(capture_target, "lostpointercapture", mouse, &[]);
    }
    // The click goes to the common ancestor of the press and the release. So a button whose icon was replaced on the
    // press is still clicked.
    let Some(pressed) = pressed else { return };
    let common_ancestor = || pressed.into_iter().find(|outer| outer.is_connected() && tree::is_within(target, outer));
    let Some(clicked) = capture_target.or_else(common_ancestor) else { return };
    if mouse.button != Button::Left {
        fire(&clicked, "auxclick", mouse, &[]);
    } else if fire(&clicked, "click", mouse, &[]) {
        focus::on_click(&clicked);
    }
    if mouse.button == Button::Left && mouse.count == 2 {
        fire(&clicked, "dblclick", mouse, &[]);
    }
}

/// The element on which the page called a pointer capture method. `None` unless the simulated mouse is pressed, as the
/// call is otherwise about the real one.
fn capture_caller(event: &Event) -> Option<Element> {
    PRESSED.with_borrow(Option::is_some).then(|| js::items(event.composed_path().into()).next())?
}

pub fn set_capture(event: &Event) {
    if let Some(element) = capture_caller(event) {
        CAPTURE_TARGET.set(Some(element));
        event.prevent_default();
    }
}

pub fn has_capture(event: &Event) {
    if capture_caller(event)
        .is_some_and(|element| CAPTURE_TARGET.with_borrow(|capture_target| *capture_target == Some(element)))
    {
        event.prevent_default();
    }
}

pub fn release_capture(event: &Event) {
    if capture_caller(event).is_some() {
        CAPTURE_TARGET.take();
        event.prevent_default();
    }
}
