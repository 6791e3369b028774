//! Questions about nodes that need nothing but the markup.

use dom_query::{Matcher, NodeRef};

pub const FOCUSABLE: &str = "a[href], button, input:not([type=hidden]), select, textarea, summary, iframe, [tabindex]";

/// In lower case. Empty for a node that is no element.
pub fn tag(node: NodeRef) -> String {
    node.node_name().map(|name| name.to_string()).unwrap_or_default()
}

pub fn attribute(node: NodeRef, name: &str) -> String {
    node.attr(name).map(|value| value.to_string()).unwrap_or_default()
}

/// The node itself, then its ancestors.
pub fn ancestry(node: NodeRef<'_>) -> impl Iterator<Item = NodeRef<'_>> {
    std::iter::successors(Some(node), NodeRef::parent)
}

pub fn closest<'a>(node: NodeRef<'a>, selector: &str) -> Option<NodeRef<'a>> {
    let matcher = Matcher::new(selector).ok()?;
    ancestry(node).find(|outer| outer.is_match(&matcher))
}

/// The descendants that match, in document order. `None` if the selector is invalid.
pub fn try_select<'a>(root: NodeRef<'a>, selector: &str) -> Option<Vec<NodeRef<'a>>> {
    let matcher = Matcher::new(selector).ok()?;
    Some(root.descendants().into_iter().filter(|node| node.is_match(&matcher)).collect())
}

/// For the selectors that are written in this crate.
pub fn select<'a>(root: NodeRef<'a>, selector: &str) -> Vec<NodeRef<'a>> {
    try_select(root, selector).unwrap_or_default()
}

pub fn by_id<'a>(within: NodeRef<'a>, id: &str) -> Option<NodeRef<'a>> {
    within.tree.root().descendants().into_iter().find(|node| node.attr("id").is_some_and(|own| &*own == id))
}

/// The value of a property in the `style` attribute. Style sheets are not read.
pub fn style(node: NodeRef, property: &str) -> Option<String> {
    let style = node.attr("style")?;
    let mut declarations = style.split(';').filter_map(|declaration| declaration.split_once(':'));
    declarations.rfind(|(name, _)| name.trim() == property).map(|(_, value)| value.trim().to_owned())
}

/// Whether the element itself is not drawn, whatever its ancestors.
pub fn is_hidden(node: NodeRef) -> bool {
    let is_folded_away = || node.parent().is_some_and(|parent| parent.has_name("details") && !parent.has_attr("open"));
    node.has_attr("hidden")
        || style(node, "display").is_some_and(|display| display == "none")
        || match tag(node).as_str() {
            "head" | "script" | "style" | "template" | "noscript" | "link" | "meta" | "title" | "source"
            | "datalist" => true,
            "input" => attribute(node, "type") == "hidden",
            "dialog" => !node.has_attr("open"),
            "summary" => false,
            _ => is_folded_away(),
        }
}

pub fn is_rendered(node: NodeRef) -> bool {
    !ancestry(node).any(is_hidden)
}

pub fn is_disabled(node: NodeRef) -> bool {
    node.has_attr("disabled") || closest(node, "fieldset[disabled], [aria-disabled=true]").is_some()
}

/// The rendered text, with each run of white space as one space.
pub fn inner_text(node: NodeRef) -> String {
    let texts = node.descendants().into_iter().filter(|inner| inner.is_text() && is_rendered(*inner));
    let text: String = texts.map(|text| text.text().to_string()).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The field that a label is for.
pub fn labelled_field(label: NodeRef<'_>) -> Option<NodeRef<'_>> {
    match label.attr("for") {
        Some(id) => by_id(label, &id),
        None => select(label, "input:not([type=hidden]), select, textarea, button").into_iter().next(),
    }
}

pub fn label_of(field: NodeRef<'_>) -> Option<NodeRef<'_>> {
    let is_for_it = |label: &NodeRef| labelled_field(*label).is_some_and(|labelled| labelled.id == field.id);
    select(field.tree.root(), "label").into_iter().find(is_for_it)
}

pub fn form_of(field: NodeRef<'_>) -> Option<NodeRef<'_>> {
    field.attr("form").map_or_else(|| closest(field, "form"), |id| by_id(field, &id))
}

/// The `type` of an `input`, with its default. Empty for other elements.
pub fn input_type(node: NodeRef) -> String {
    match node.attr("type") {
        _ if !node.has_name("input") => String::new(),
        Some(kind) => kind.to_lowercase(),
        None => "text".into(),
    }
}

pub fn takes_text(node: NodeRef) -> bool {
    node.has_name("textarea")
        || matches!(input_type(node).as_str(), "text" | "search" | "password" | "email" | "url" | "tel" | "number")
}
