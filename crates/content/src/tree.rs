//! Queries the page as it is rendered (the flat tree), through shadow roots and slots.

use crate::{capture, document, js, nodes, overlay};
use protocol::ids::NodeId;
use protocol::input::Point;
use protocol::page::ContentError;
use wasm_bindgen::prelude::*;
use web_sys::Element;

/// The element with this id, provided that it is still in the document.
pub fn connected_element(id: NodeId) -> Result<Element, ContentError> {
    nodes::element(id).filter(|element| node(element).is_connected()).ok_or(ContentError::Stale)
}

/// For methods that a form's fields cannot hide.
fn node(element: &Element) -> &capture::dom::Node {
    element.unchecked_ref()
}

pub fn shadow_root(element: &Element) -> Option<JsValue> {
    capture::dom::shadow_root(element).map(JsValue::from)
}

pub fn parent(element: &Element) -> Option<Element> {
    let Some(parent) = js::non_null::<Element>(js::get(element, "parentElement")) else {
        return js::non_null(js::get(&js::get(element, "parentNode"), "host"));
    };
    // `assignedSlot` is null for a slot in a closed shadow root, so the slots are searched.
    let holds = |slot: &Element| js::items::<Element>(js::call(slot, "assignedElements", &[])).any(|e| e == *element);
    shadow_root(&parent).and_then(|root| query_all(&root, "slot").find(holds)).or(Some(parent))
}

/// The element, then its ancestors in the flat tree.
pub fn self_and_ancestors(element: &Element) -> impl Iterator<Item = Element> + use<> {
    std::iter::successors(Some(element.clone()), parent)
}

pub fn is_within(element: &Element, outer: &Element) -> bool {
    self_and_ancestors(element).any(|ancestor| ancestor == *outer)
}

pub fn matches(element: &Element, selector: &str) -> bool {
    node(element).try_matches(selector).unwrap_or(false)
}

pub fn closest(element: &Element, selector: &str) -> Option<Element> {
    self_and_ancestors(element).find(|ancestor| matches(ancestor, selector))
}

pub fn query_all(root: &JsValue, selector: &str) -> impl Iterator<Item = Element> + use<> {
    js::items(js::call(root, "querySelectorAll", &[selector.into()]))
}

/// `root` and every shadow root below it.
pub fn roots(root: &JsValue) -> Vec<JsValue> {
    let mut roots = vec![root.clone()];
    roots.extend(js::truthy(root, "tagName").then(|| shadow_root(root.unchecked_ref())).flatten());
    let mut searched = 0;
    while let Some(root) = roots.get(searched) {
        let hosts = query_all(root, "*").filter(|element| !overlay::is_ours(element));
        roots.extend(hosts.filter_map(|element| shadow_root(&element)));
        searched += 1;
    }
    roots
}

pub fn query_all_deep(root: &JsValue, selector: &str) -> Vec<Element> {
    roots(root).iter().flat_map(|root| query_all(root, selector)).collect()
}

/// Follows `step` from the document down through shadow roots, for as long as it leads further in.
fn descend(step: &dyn Fn(&JsValue) -> JsValue) -> Option<Element> {
    let mut element: Element = js::non_null(step(&document::get()))?;
    while let Some(root) = shadow_root(&element)
        && let Some(inner) = js::non_null::<Element>(step(&root))
        && js::call(&root, "contains", &[inner.clone().into()]).is_truthy()
    {
        element = inner;
    }
    Some(element)
}

/// The innermost element at a point. Our banner is moved out of the way first.
pub fn element_at(Point(x, y): Point) -> Option<Element> {
    overlay::move_banner_from(Point(x, y));
    descend(&|root| js::call(root, "elementFromPoint", &[x.into(), y.into()]))
}

pub fn focused() -> Option<Element> {
    descend(&|root| js::get(root, "activeElement")).or_else(|| document::get().document_element())
}

pub fn style(element: &Element, property: &str) -> String {
    js::string(&js::call(&document::window(), "getComputedStyle", &[element.into()]), property)
}

pub fn is_rendered(element: &Element) -> bool {
    let options = js::object(&[("visibilityProperty", JsValue::TRUE)]);
    let boxed = self_and_ancestors(element).find(|element| style(element, "display") != "contents");
    boxed.is_some_and(|element| js::call(&element, "checkVisibility", &[options]).is_truthy())
}

pub fn is_disabled(element: &Element) -> bool {
    closest(element, ":disabled:not(fieldset),[aria-disabled=true],[inert]").is_some()
}

pub fn is_draggable(element: &Element) -> bool {
    self_and_ancestors(element).any(|ancestor| js::truthy(&ancestor, "draggable"))
}

pub fn is_frame(element: &Element) -> bool {
    matches(element, "iframe,frame")
}

pub fn attribute(element: &Element, name: &str) -> String {
    node(element).attribute(name).unwrap_or_default()
}

/// The start of an element's label or text, on one line, with secrets masked.
pub fn short_text(element: &Element, max_chars: usize) -> String {
    let text = [attribute(element, "aria-label"), js::string(element, "innerText"), attribute(element, "title")];
    one_line(&text.into_iter().find(|text| !text.trim().is_empty()).unwrap_or_default(), max_chars)
}

/// The start of a text, on one line, with secrets masked.
pub fn one_line(text: &str, max_chars: usize) -> String {
    let mut line = String::new();
    for character in
        capture::secrets::mask(text).split_whitespace().flat_map(|word| word.chars().chain([' '])).take(max_chars)
    {
        line.push(character);
    }
    line.truncate(line.trim_end().len());
    line
}
