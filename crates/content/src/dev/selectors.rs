//! Finds the element for a CSS selector, and builds a selector for an element.

use super::tokens::refuse_leaky_selectors;
use super::{css, failed};
use crate::{document, js, nodes, overlay, tree};
use protocol::dev::QuerySelector;
use protocol::ids::NodeId;
use protocol::page::ContentError;
use wasm_bindgen::JsValue;
use web_sys::Element;

const MAX_CANDIDATES: usize = 8;
const MAX_CLASSES: usize = 3;
const MAX_DEPTH: usize = 40;

pub fn select(QuerySelector { within, selector }: QuerySelector) -> Result<NodeId, ContentError> {
    let root = document::get().document_element().ok_or(ContentError::Stale)?;
    let Some(selector) = selector else { return Ok(nodes::id(&root)) };
    if root.matches(&selector).is_err() {
        return failed("That is not a CSS selector. Correct it, or use a control's number as ref.");
    }
    refuse_leaky_selectors(&selector)?;
    let scope: JsValue = match within.map(tree::connected_element).transpose()? {
        Some(element) if element != root => element.into(),
        _ => document::get().into(),
    };
    let mut found = tree::query_all_deep(&scope, &selector);
    found.retain(|element| !is_ours(element));
    match found.as_slice() {
        [only] => Ok(nodes::id(only)),
        [] => failed("Nothing matches that selector. read_page_source shows the markup."),
        several => {
            let candidates: Vec<_> = several.iter().take(MAX_CANDIDATES).map(unique_selector).collect();
            failed(format!("{} elements match. Choose one, such as:\n{}", several.len(), candidates.join("\n")))
        }
    }
}

pub fn is_ours(element: &Element) -> bool {
    element.local_name() == overlay::TAG_NAME
}

fn escaped(name: &str) -> String {
    css::call("escape", &[name.into()]).as_string().unwrap_or_default()
}

/// The element's tag, with its id or else its first classes.
pub fn short_selector(element: &Element) -> String {
    let (tag, id) = (escaped(&element.local_name()), tree::attribute(element, "id"));
    if !id.is_empty() {
        return format!("{tag}#{}", escaped(&id));
    }
    let classes = tree::attribute(element, "class");
    classes.split_ascii_whitespace().take(MAX_CLASSES).fold(tag, |selector, class| selector + "." + &escaped(class))
}

/// A short selector that matches the element alone in its document or shadow root.
pub fn unique_selector(element: &Element) -> String {
    let root = element.get_root_node();
    let mut path = String::new();
    for step in std::iter::successors(Some(element.clone()), |it| it.parent_element()).take(MAX_DEPTH) {
        let mut own = short_selector(&step);
        let before = || std::iter::successors(step.previous_element_sibling(), Element::previous_element_sibling);
        let after = std::iter::successors(step.next_element_sibling(), Element::next_element_sibling);
        if before().chain(after).any(|sibling| tree::matches(&sibling, &own)) {
            own = format!("{own}:nth-child({})", before().count() + 1);
        }
        path = if path.is_empty() { own } else { format!("{own} > {path}") };
        if tree::query_all(&root, &path).nth(1).is_none() {
            break;
        }
    }
    path
}

/// Whether the page's scripts cannot reach the element.
pub fn is_in_closed_shadow_root(element: &Element) -> bool {
    let roots = std::iter::successors(Some(JsValue::from(element.get_root_node())), |root| {
        js::non_null::<Element>(js::get(root, "host"))
            .filter(|_| js::number(root, "nodeType") == f64::from(web_sys::Node::DOCUMENT_FRAGMENT_NODE))
            .map(|host| host.get_root_node().into())
    });
    roots.into_iter().any(|root| js::string(&root, "mode") == "closed")
}
