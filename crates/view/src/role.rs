//! Roles as in WAI-ARIA and HTML-AAM, plus Outrigger's own, such as `clickable` and `pane`.

use crate::tree::Node;
use protocol::capture::{Attribute, Flags};

pub type Role = &'static str;

/// Widgets that take their name from what they hold.
const NAMED_BY_CONTENT: &[Role] = &[
    "link",
    "button",
    "checkbox",
    "radio",
    "switch",
    "tab",
    "menuitem",
    "menuitemcheckbox",
    "menuitemradio",
    "option",
    "treeitem",
];

/// Widgets that hold a value.
const FIELDS: &[Role] = &["textbox", "searchbox", "combobox", "listbox", "slider", "spinbutton"];

/// ARIA roles that are controls only if the page makes them interactive, and Outrigger's own roles.
const OTHER_CONTROLS: &[Role] = &[
    "gridcell",
    "row",
    "columnheader",
    "separator",
    "clickable",
    "draggable",
    "dropzone",
    "pane",
    "frame",
    "canvas",
    "video",
    "audio",
];

/// The other roles that make a difference to the view.
const STRUCTURES: &[Role] = &[
    "alert",
    "alertdialog",
    "application",
    "article",
    "banner",
    "cell",
    "complementary",
    "contentinfo",
    "dialog",
    "form",
    "grid",
    "group",
    "heading",
    "img",
    "list",
    "listitem",
    "log",
    "main",
    "menu",
    "menubar",
    "meter",
    "navigation",
    "progressbar",
    "radiogroup",
    "region",
    "rowheader",
    "search",
    "status",
    "table",
    "tablist",
    "tabpanel",
    "toolbar",
    "tree",
    "treegrid",
];

pub fn is_named_by_content(role: Role) -> bool {
    NAMED_BY_CONTENT.contains(&role)
}

pub fn is_field(role: &str) -> bool {
    FIELDS.contains(&role)
}

pub fn is_toggle(role: &str) -> bool {
    matches!(role, "checkbox" | "radio" | "switch" | "menuitemcheckbox" | "menuitemradio")
}

pub fn is_cell(role: Role) -> bool {
    matches!(role, "cell" | "gridcell" | "columnheader" | "rowheader")
}

/// Whether a view may show a control with this role.
pub fn is_role(word: &str) -> bool {
    [NAMED_BY_CONTENT, FIELDS, OTHER_CONTROLS].iter().any(|roles| roles.contains(&word))
}

/// An element's role. Empty for a generic element such as a plain `div`.
pub fn of(node: Node) -> Role {
    node.role(compute)
}

fn compute(node: Node) -> Role {
    let implied = implicit(node);
    match node.attribute(Attribute::Role).and_then(explicit) {
        // What can take the focus cannot be presentational.
        Some("") if is_field(implied) || is_named_by_content(implied) => implied,
        Some(role) => role,
        None => implied,
    }
}

/// The first token that is a role we know.
fn explicit(tokens: &str) -> Option<Role> {
    tokens.split_ascii_whitespace().find_map(|token| match token.to_ascii_lowercase().as_str() {
        "none" | "presentation" | "generic" => Some(""),
        "image" => Some("img"),
        "doc-backlink" | "doc-biblioref" | "doc-glossref" | "doc-noteref" => Some("link"),
        "clickable" | "draggable" | "dropzone" | "pane" | "frame" | "canvas" | "video" | "audio" => None,
        token => [NAMED_BY_CONTENT, FIELDS, OTHER_CONTROLS, STRUCTURES]
            .into_iter()
            .flatten()
            .copied()
            .find(|&role| role == token),
    })
}

fn implicit(node: Node) -> Role {
    match node.tag() {
        _ if node.has(Flags::EDITABLE) => "textbox",
        "a" | "area" if node.attribute(Attribute::Address).is_some() => "link",
        "button" => "button",
        "summary" if node.parent().is_some_and(|parent| parent.tag() == "details") => "button",
        "input" => input(node),
        "textarea" => "textbox",
        "select" if node.attribute(Attribute::Multiple).is_some() || node.number(Attribute::Size) > Some(1) => {
            "listbox"
        }
        "select" => "combobox",
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
        "img" => "img",
        "ul" | "ol" | "menu" => "list",
        "li" => "listitem",
        "table" => "table",
        "tr" => "row",
        "td" => "cell",
        "th" => "columnheader",
        "form" => "form",
        "dialog" => "dialog",
        "fieldset" => "group",
        "main" => "main",
        "article" => "article",
        "nav" => "navigation",
        "aside" => "complementary",
        "footer" => "contentinfo",
        "output" => "status",
        "progress" => "progressbar",
        "meter" => "meter",
        _ => "",
    }
}

fn input(node: Node) -> Role {
    match input_type(node).as_str() {
        "button" | "submit" | "reset" | "image" | "file" => "button",
        "checkbox" => "checkbox",
        "radio" => "radio",
        "range" => "slider",
        _ if node.attribute(Attribute::List).is_some() => "combobox",
        "number" => "spinbutton",
        "search" => "searchbox",
        _ => "textbox",
    }
}

/// Empty for anything but an `input`.
pub fn input_type(node: Node) -> String {
    Some(node)
        .filter(|node| node.tag() == "input")
        .and_then(|input| input.non_blank(Attribute::Type))
        .unwrap_or_default()
        .to_ascii_lowercase()
}

pub fn heading_level(node: Node) -> u8 {
    let by_tag = || node.tag().strip_prefix('h')?.parse().ok();
    node.number(Attribute::AriaLevel).or_else(by_tag).unwrap_or(2).clamp(1, 6) as u8
}
