//! Decides whether the element under the pointer counts as the target.

use super::editing;
use crate::{js, tree};
use web_sys::Element;

/// Elements that handle a click themselves, even when they lie within the target.
pub const CLICK_TARGETS: &str = "a[href],button,input,select,textarea,[role=button],[role=link],[role=checkbox]";

/// Whether a press on `hit` is a press on `element`.
pub fn hits(hit: &Element, element: &Element) -> bool {
    // Text in a slot is reported as its shadow host, though it is drawn within the element.
    let slots_its_text = || {
        js::get(&element.get_root_node(), "host") == wasm_bindgen::JsValue::from(hit)
            && tree::query_all(element, "slot").next().is_some()
            && js::items::<web_sys::Node>(hit.child_nodes().into()).any(|node| node.node_type() == 3)
    };
    // A placeholder or an icon is often laid over a text field, in a wrapper not much larger than the field.
    let decorates_it =
        |wrapper: Element| wrapper.client_height() < element.client_height() * 2 && tree::is_within(hit, &wrapper);
    // The text of an option or a button often leaves the pointer to it. A control that does so is switched off.
    let is_its_caption = || {
        tree::parent(element).as_ref() == Some(hit)
            && tree::style(element, "pointerEvents") == "none"
            && tree::matches(element, ":is(span,div,p,b,i,svg,img):not([role],[tabindex],[onclick])")
    };
    tree::is_within(hit, element)
        || is_its_caption()
        || slots_its_text()
        || (editing::takes_text(element)
            && !tree::matches(hit, CLICK_TARGETS)
            && tree::parent(element).is_some_and(decorates_it))
}
