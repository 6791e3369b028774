//! Walks the page as it is rendered, through shadow roots and slots.

use super::{js, overlay};
use crate::{capture, document, nodes};
use protocol::ids::NodeId;
use protocol::input::Point;
use protocol::page::Refusal;
use wasm_bindgen::prelude::*;
use web_sys::Element;

pub fn connected(node: NodeId) -> Result<Element, Refusal> {
    nodes::element(node).filter(|element| element.is_connected()).ok_or(Refusal::Stale)
}

pub fn shadow_root(element: &Element) -> Option<JsValue> {
    capture::dom::shadow_root(element).map(JsValue::from)
}

pub fn parent(element: &Element) -> Option<Element> {
    // A field of that name would hide a form's own property.
    let above = |name| capture::dom::inherited(&capture::dom::document(), name, element.unchecked_ref());
    let Some(parent) = above("parentElement").map(JsCast::unchecked_into::<Element>) else {
        return js::some(js::get(&above("parentNode")?.into(), "host"));
    };
    // `assignedSlot` hides the slots of closed roots.
    let holds = |slot: &Element| js::items::<Element>(js::call(slot, "assignedElements", &[])).any(|e| e == *element);
    shadow_root(&parent).and_then(|root| select(&root, "slot").find(holds)).or(Some(parent))
}

/// The element, then all that it is rendered within.
pub fn ancestry(element: &Element) -> impl Iterator<Item = Element> + use<> {
    std::iter::successors(Some(element.clone()), parent)
}

pub fn is_within(element: &Element, outer: &Element) -> bool {
    ancestry(element).any(|ancestor| ancestor == *outer)
}

pub fn is(element: &Element, selector: &str) -> bool {
    element.matches(selector).unwrap_or(false)
}

pub fn closest(element: &Element, selector: &str) -> Option<Element> {
    ancestry(element).find(|ancestor| is(ancestor, selector))
}

pub fn select(root: &JsValue, selector: &str) -> impl Iterator<Item = Element> + use<> {
    js::items(js::call(root, "querySelectorAll", &[selector.into()]))
}

/// `root` and every shadow root below it.
pub fn roots(root: &JsValue) -> Vec<JsValue> {
    let mut roots = vec![root.clone()];
    roots.extend(js::flag(root, "tagName").then(|| shadow_root(root.unchecked_ref())).flatten());
    let mut searched = 0;
    while let Some(root) = roots.get(searched) {
        let hosts = select(root, "*").filter(|element| !overlay::is_ours(element));
        roots.extend(hosts.filter_map(|element| shadow_root(&element)));
        searched += 1;
    }
    roots
}

pub fn select_deep(root: &JsValue, selector: &str) -> Vec<Element> {
    roots(root).iter().flat_map(|root| select(root, selector)).collect()
}

/// Follows `step` from the document down through shadow roots, for as long as it leads further in.
fn descend(step: &dyn Fn(&JsValue) -> JsValue) -> Option<Element> {
    let mut element: Element = js::some(step(&document::get()))?;
    while let Some(root) = shadow_root(&element)
        && let Some(inner) = js::some::<Element>(step(&root))
        && js::call(&root, "contains", &[inner.clone().into()]).is_truthy()
    {
        element = inner;
    }
    Some(element)
}

/// What the pointer meets at a point. The banner moves out of its way.
pub fn at(Point(x, y): Point) -> Option<Element> {
    overlay::dodge(Point(x, y));
    descend(&|root| js::call(root, "elementFromPoint", &[x.into(), y.into()]))
}

pub fn focused() -> Option<Element> {
    descend(&|root| js::get(root, "activeElement")).or_else(|| document::get().document_element())
}

pub fn style(element: &Element, property: &str) -> String {
    js::text(&js::call(&document::window(), "getComputedStyle", &[element.into()]), property)
}

pub fn is_rendered(element: &Element) -> bool {
    let options = js::object(&[("visibilityProperty", JsValue::TRUE)]);
    let boxed = ancestry(element).find(|element| style(element, "display") != "contents");
    boxed.is_some_and(|element| js::call(&element, "checkVisibility", &[options]).is_truthy())
}

pub fn is_disabled(element: &Element) -> bool {
    closest(element, ":disabled:not(fieldset),[aria-disabled=true],[inert]").is_some()
}

pub fn is_frame(element: &Element) -> bool {
    is(element, "iframe,frame")
}

pub fn attribute(element: &Element, name: &str) -> String {
    element.get_attribute(name).unwrap_or_default()
}

/// The start of what an element says, on one line.
pub fn words(element: &Element, most_chars: usize) -> String {
    let text = [attribute(element, "aria-label"), js::text(element, "innerText"), attribute(element, "title")];
    let text = text.into_iter().find(|text| !text.trim().is_empty()).unwrap_or_default();
    let mut line = String::new();
    for character in
        capture::secrets::mask(&text).split_whitespace().flat_map(|word| word.chars().chain([' '])).take(most_chars)
    {
        line.push(character);
    }
    line.truncate(line.trim_end().len());
    line
}
