//! Moves the focus. A document that is not in front raises no focus events, so they are supplied.

use super::{editing, js, locate, overlay, tree, watch};
use crate::document;
use protocol::act::{Focus, Obstacle};
use protocol::input::Mouse;
use protocol::page::Refusal;
use std::cell::Cell;
use wasm_bindgen::JsValue;
use web_sys::Element;

const FOCUSABLE: &str = "a[href],area[href],button,input,select,textarea,summary,iframe,audio[controls],\
                         video[controls],[tabindex],[contenteditable]:not([contenteditable=false])";

thread_local! {
    static HEARD: Cell<bool> = const { Cell::new(false) };
}

pub fn give(Focus { node, select }: Focus) -> Result<Result<(), Obstacle>, Refusal> {
    let element = tree::connected(node)?;
    if tree::is_disabled(&element) {
        return Ok(Err(Obstacle::Disabled));
    }
    watch::observe(&element.get_root_node());
    locate::reveal(&element, "nearest");
    overlay::mark(&element);
    let holder = editing::host(&element).unwrap_or_else(|| element.clone());
    shift(Some(&holder));
    // A page may hand the focus on to a part of the element, or to the body of an editable frame.
    if !tree::focused().is_some_and(|focused| {
        tree::is_within(&focused, &holder) || focused.contains(Some(&holder)) && editing::takes_text(&focused)
    }) {
        return Ok(Err(if tree::is_rendered(&element) { Obstacle::RefusesFocus } else { Obstacle::Hidden }));
    }
    editing::place_caret(&element, select);
    Ok(Ok(()))
}

/// Gives `to` the focus, or takes it from whatever has it.
pub fn shift(to: Option<&Element>) {
    let from = tree::focused().filter(|from| !tree::is(from, "html,body:read-only"));
    let in_front = document::get().has_focus().unwrap_or(false);
    if from.as_ref() == to && in_front {
        return;
    }
    if from.as_ref() != to && !in_front {
        editing::commit();
    }
    HEARD.set(false);
    let listeners =
        ["focus", "blur"].map(|kind| js::Listener::on_window(kind, js::Phase::Capture, |_| HEARD.set(true)));
    match (to, &from) {
        (Some(to), _) => js::call(to, "focus", &[js::object(&[("preventScroll", JsValue::TRUE)])]),
        (None, Some(from)) => js::call(from, "blur", &[]),
        (None, None) => return,
    };
    drop(listeners);
    if HEARD.get() || in_front || tree::focused() == from && from.as_ref() != to {
        return;
    }
    let raise = |target: Option<&Element>, kinds: [&str; 2], other: Option<&Element>| {
        for (kind, bubbles) in kinds.into_iter().zip([false, true]) {
            let fields = [("bubbles", bubbles.into()), ("relatedTarget", other.cloned().into())];
            target.map(|target| js::fire(target, "FocusEvent", kind, &fields));
        }
    };
    if from.as_ref() != to {
        raise(from.as_ref(), ["blur", "focusout"], to);
        raise(to, ["focus", "focusin"], from.as_ref());
    }
}

/// What a press does by default.
pub fn follow_press(target: &Element, mouse: Mouse) {
    let focusable = tree::closest(target, FOCUSABLE);
    shift(focusable.as_ref());
    if focusable.is_some_and(|element| editing::takes_text(&element)) {
        editing::place_caret_at(target, mouse);
    }
}

/// What a click on a label or an option does by default.
pub fn follow_click(target: &Element) {
    if let Some(control) = tree::closest(target, "label").and_then(|label| js::some(js::get(&label, "control"))) {
        shift(Some(&control));
    } else if let Some(select) = tree::closest(target, "select").filter(|_| tree::is(target, "option:enabled")) {
        super::assign::select_options(&select, std::slice::from_ref(target));
    }
}

/// What Tab does by default.
pub fn tab(from: &Element, backwards: bool) {
    let scope = tree::closest(from, "dialog:modal").map_or_else(|| document::get().into(), JsValue::from);
    let (mut order, mut pending) = (Vec::new(), vec![tree::select(&scope, "*")]);
    while let Some(level) = pending.last_mut() {
        let Some(element) = level.next() else {
            pending.pop();
            continue;
        };
        pending.extend(tree::shadow_root(&element).map(|root| tree::select(&root, "*")));
        if element == *from || is_tab_stop(&element) {
            order.push(element);
        }
    }
    // A positive index comes first, and equals keep their order.
    let rank = |element: &Element| (js::number(element, "tabIndex").max(0.0) as u32).wrapping_sub(1);
    let ranked = || order.iter().enumerate().map(|(place, element)| (rank(element), place));
    let here = ranked().find(|(_, place)| order.get(*place) == Some(from)).filter(|_| !tree::is(from, "html,body"));
    let stops = || ranked().filter(|(_, place)| order.get(*place).is_some_and(is_tab_stop));
    let next = match backwards {
        false => stops().filter(|stop| Some(*stop) > here).min().or_else(|| stops().min()),
        true => stops().filter(|stop| Some(*stop) < here).max().or_else(|| stops().max()),
    };
    if let Some(next) = next.and_then(|(_, place)| order.get(place)) {
        locate::reveal(next, "nearest");
        shift(Some(next));
        editing::place_caret(next, tree::is(next, "input"));
    }
}

fn is_tab_stop(element: &Element) -> bool {
    tree::is(element, FOCUSABLE)
        && !tree::is(element, ":disabled,[tabindex^='-'],[inert] *")
        && tree::is_rendered(element)
}
