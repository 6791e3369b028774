//! From a selector to an element, and back.

use super::{css, failed, refuse_to_spell_secrets};
use crate::act::{js, tree};
use crate::{document, nodes};
use protocol::dev::Select;
use protocol::ids::NodeId;
use protocol::page::Refusal;
use wasm_bindgen::JsValue;
use web_sys::Element;

const MOST_CANDIDATES: usize = 8;
const MOST_CLASSES: usize = 3;
const MOST_STEPS: usize = 40;

pub fn select(Select { within, selector }: Select) -> Result<NodeId, Refusal> {
    let root = document::get().document_element().ok_or(Refusal::Stale)?;
    let Some(selector) = selector else { return Ok(nodes::id(&root)) };
    if root.matches(&selector).is_err() {
        return failed("That is not a CSS selector. Correct it, or use a control's number as ref.");
    }
    refuse_to_spell_secrets(&selector)?;
    let scope: JsValue = match within.map(tree::connected).transpose()? {
        Some(element) if element != root => element.into(),
        _ => document::get().into(),
    };
    let mut found = tree::select_deep(&scope, &selector);
    found.retain(|element| !is_ours(element));
    match found.as_slice() {
        [only] => Ok(nodes::id(only)),
        [] => failed("Nothing matches that selector. read_page_source shows the markup."),
        several => {
            let candidates: Vec<_> = several.iter().take(MOST_CANDIDATES).map(path).collect();
            failed(format!("{} elements match. Choose one, such as:\n{}", several.len(), candidates.join("\n")))
        }
    }
}

pub fn is_ours(element: &Element) -> bool {
    element.local_name() == crate::act::overlay::TAG
}

fn escaped(name: &str) -> String {
    css("escape", &[name.into()]).as_string().unwrap_or_default()
}

/// Its tag, with its id or else its first classes.
pub fn label(element: &Element) -> String {
    let (tag, id) = (escaped(&element.local_name()), tree::attribute(element, "id"));
    if !id.is_empty() {
        return format!("{tag}#{}", escaped(&id));
    }
    let classes = tree::attribute(element, "class");
    classes.split_ascii_whitespace().take(MOST_CLASSES).fold(tag, |label, class| label + "." + &escaped(class))
}

/// A short selector that matches the element alone in its document or shadow root.
pub fn path(element: &Element) -> String {
    let root = element.get_root_node();
    let mut path = String::new();
    for step in std::iter::successors(Some(element.clone()), |it| it.parent_element()).take(MOST_STEPS) {
        let mut own = label(&step);
        let before = || std::iter::successors(step.previous_element_sibling(), Element::previous_element_sibling);
        let after = std::iter::successors(step.next_element_sibling(), Element::next_element_sibling);
        if before().chain(after).any(|sibling| tree::is(&sibling, &own)) {
            own = format!("{own}:nth-child({})", before().count() + 1);
        }
        path = if path.is_empty() { own } else { format!("{own} > {path}") };
        if tree::select(&root, &path).nth(1).is_none() {
            break;
        }
    }
    path
}

/// Whether the page's scripts cannot reach the element.
pub fn is_closed_off(element: &Element) -> bool {
    let roots = std::iter::successors(Some(JsValue::from(element.get_root_node())), |root| {
        js::some::<Element>(js::get(root, "host"))
            .filter(|_| js::number(root, "nodeType") == f64::from(web_sys::Node::DOCUMENT_FRAGMENT_NODE))
            .map(|host| host.get_root_node().into())
    });
    roots.into_iter().any(|root| js::text(&root, "mode") == "closed")
}
