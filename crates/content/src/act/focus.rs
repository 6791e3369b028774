//! Moves the focus. Browsers fire no focus events in a document that is in the background, so this fires them itself.

use super::{changes, editing, scroll, set_value, text};
use crate::{document, js, overlay, tree};
use protocol::act::{Focus, Obstacle};
use protocol::input::Mouse;
use protocol::page::ContentError;
use std::cell::{Cell, RefCell};
use wasm_bindgen::JsValue;
use web_sys::Element;

const FOCUSABLE: &str = "a[href],area[href],button,input,select,textarea,summary,iframe,audio[controls],\
                         video[controls],[tabindex],[contenteditable]:not([contenteditable=false])";

thread_local! {
    static BROWSER_FIRED_EVENT: Cell<bool> = const { Cell::new(false) };
    /// The element that was last told that it has the focus. The page's own scripts move the focus without telling.
    static TOLD: RefCell<Option<Element>> = const { RefCell::new(None) };
}

pub fn focus(Focus { node, select }: Focus) -> Result<Result<(), Obstacle>, ContentError> {
    let element = tree::connected_element(node)?;
    if tree::is_disabled(&element) {
        return Ok(Err(Obstacle::Disabled));
    }
    changes::observe(&element.get_root_node());
    scroll::into_view(&element, "nearest");
    overlay::highlight(&element);
    let holder = editing::editing_host(&element).unwrap_or_else(|| text::code::input_of(&element));
    move_to(Some(&holder));
    // A page may hand the focus on to a part of the element, or to the body of an editable frame.
    if !tree::focused().is_some_and(|focused| {
        tree::is_within(&focused, &holder) || focused.contains(Some(&holder)) && editing::takes_text(&focused)
    }) {
        return Ok(Err(if tree::is_rendered(&element) { Obstacle::RefusesFocus } else { Obstacle::Hidden }));
    }
    if !text::code::is_editor(&element) {
        editing::place_caret(&element, select);
    }
    Ok(Ok(()))
}

/// Gives `to` the focus, or takes it from whatever has it.
pub fn move_to(to: Option<&Element>) {
    let from = tree::focused().filter(|from| !tree::matches(from, "html,body:read-only"));
    let has_focus = document::get().has_focus().unwrap_or(false);
    if from.as_ref() == to && has_focus {
        return;
    }
    if from.as_ref() != to && !has_focus {
        editing::commit();
    }
    BROWSER_FIRED_EVENT.set(false);
    let listeners = ["focus", "blur"]
        .map(|kind| js::Listener::on_window(kind, js::Phase::Capture, |_| BROWSER_FIRED_EVENT.set(true)));
    match (to, &from) {
        (Some(to), _) => js::call(to, "focus", &[js::object(&[("preventScroll", JsValue::TRUE)])]),
        (None, Some(from)) => js::call(from, "blur", &[]),
        (None, None) => return,
    };
    drop(listeners);
    if BROWSER_FIRED_EVENT.get() || has_focus || tree::focused() == from && from.as_ref() != to {
        return;
    }
    let fire = |target: Option<&Element>, kinds: [&str; 2], other: Option<&Element>| {
        for (kind, bubbles) in kinds.into_iter().zip([false, true]) {
            let fields = [("bubbles", bubbles.into()), ("relatedTarget", other.cloned().into())];
            target.map(|target| js::fire(target, "FocusEvent", kind, &fields));
        }
    };
    let told = TOLD.replace(to.cloned());
    let from = if from.as_ref() == to { told } else { from };
    if from.as_ref() != to {
        fire(from.as_ref(), ["blur", "focusout"], to);
        fire(to, ["focus", "focusin"], from.as_ref());
    }
}

/// The default action of a mouse press.
pub fn on_press(target: &Element, mouse: Mouse) {
    let focusable = tree::closest(target, FOCUSABLE);
    move_to(focusable.as_ref());
    if focusable.is_some_and(|element| editing::takes_text(&element)) {
        editing::place_caret_at(target, mouse);
    }
}

/// The default action of a click on a label or an option.
pub fn on_click(target: &Element) {
    if let Some(control) = tree::closest(target, "label").and_then(|label| js::non_null(js::get(&label, "control"))) {
        move_to(Some(&control));
    } else if let Some(select) = tree::closest(target, "select").filter(|_| tree::matches(target, "option:enabled")) {
        set_value::select_options(&select, std::slice::from_ref(target));
    }
}

/// The default action of the Tab key.
pub fn on_tab_key(from: &Element, backwards: bool) {
    let scope = tree::closest(from, "dialog:modal").map_or_else(|| document::get().into(), JsValue::from);
    let (mut order, mut pending) = (Vec::new(), vec![tree::query_all(&scope, "*")]);
    while let Some(level) = pending.last_mut() {
        let Some(element) = level.next() else {
            pending.pop();
            continue;
        };
        pending.extend(tree::shadow_root(&element).map(|root| tree::query_all(&root, "*")));
        if element == *from || is_tab_stop(&element) {
            order.push(element);
        }
    }
    // Elements with a positive `tabindex` come first, and those with the same one are in document order.
    let rank = |element: &Element| (js::number(element, "tabIndex").max(0.0) as u32).wrapping_sub(1);
    let ranked = || order.iter().enumerate().map(|(place, element)| (rank(element), place));
    let here =
        ranked().find(|(_, place)| order.get(*place) == Some(from)).filter(|_| !tree::matches(from, "html,body"));
    let stops = || ranked().filter(|(_, place)| order.get(*place).is_some_and(is_tab_stop));
    let next = match backwards {
        false => stops().filter(|stop| Some(*stop) > here).min().or_else(|| stops().min()),
        true => stops().filter(|stop| Some(*stop) < here).max().or_else(|| stops().max()),
    };
    if let Some(next) = next.and_then(|(_, place)| order.get(place)) {
        scroll::into_view(next, "nearest");
        move_to(Some(next));
        editing::place_caret(next, tree::matches(next, "input"));
    }
}

fn is_tab_stop(element: &Element) -> bool {
    tree::matches(element, FOCUSABLE)
        && !tree::matches(element, ":disabled,[tabindex^='-'],[inert] *")
        && tree::is_rendered(element)
}
