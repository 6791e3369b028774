//! Names, by the W3C's Accessible Name Computation and HTML-AAM, and the text that an element visibly holds.

use crate::role::{self, Role};
use crate::text;
use crate::tree::Node;
use protocol::capture::{Attribute, Flags};

/// Controls can nest and share labels, so without a bound on each name a page could take quadratic time.
const MAX_NODES: usize = 400;
pub const MAX_BYTES: usize = 1500;

/// Whether `aria-labelledby` may still be followed. It is followed only once (step 2B).
#[derive(Clone, Copy, PartialEq)]
enum References {
    Follow,
    Followed,
}

/// An element's accessible name. `by_content` allows the name to come from its content (step 2F).
pub fn of(node: Node, by_content: bool) -> String {
    let said = |attribute| node.non_blank(attribute).map(text::clean);
    let sources: [&dyn Fn() -> Option<String>; 8] = [
        &|| Some(referred(node, Attribute::LabelledBy)),
        &|| said(Attribute::AriaLabel),
        &|| Some(joined(node.labels().map(|label| text_alternative(label, Some(node), References::Follow)))),
        &|| native_name(node),
        &|| by_content.then(|| content(node, None, References::Follow)),
        &|| said(Attribute::Title),
        &|| said(Attribute::Placeholder),
        &|| said(Attribute::AriaPlaceholder),
    ];
    sources.iter().find_map(|source| source().filter(|name| !name.is_empty())).unwrap_or_default()
}

/// The text of the elements that an attribute refers to.
pub fn referred(node: Node, attribute: Attribute) -> String {
    joined(node.referred(attribute).take(20).map(|target| {
        // An element that refers to itself contributes its label, not its value.
        let named = (target.id() == node.id()).then_some(target);
        text_alternative(target, named, References::Followed)
    }))
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    text::clean(&parts.take(20).collect::<Vec<_>>().join(" "))
}

/// The name from HTML attributes such as `alt` and `value` (step 2E). Labels are handled by the caller.
fn native_name(node: Node) -> Option<String> {
    let value = node.non_blank(Attribute::Value);
    let name = match role::input_type(node).as_str() {
        "button" => value,
        "submit" => value.or(Some("Submit")),
        "reset" => value.or(Some("Reset")),
        "image" => node.non_blank(Attribute::Alt).or(value).or(node.non_blank(Attribute::Title)).or(Some("Submit")),
        "file" => node.non_blank(Attribute::Title).or(Some("Choose File")),
        // The content script also puts an SVG element's `title` child here.
        _ if node.tag() != "input" => node.non_blank(Attribute::Alt),
        _ => None,
    };
    name.map(text::clean)
}

fn text_alternative(node: Node, named: Option<Node>, references: References) -> String {
    let is_named = named.is_some_and(|named| named.index == node.index);
    let embedded = if is_named { None } else { embedded_value(node) };
    embedded.or_else(|| own_label(node)).unwrap_or_else(|| content(node, named, references))
}

/// What an element contributes to another's name in place of its content (steps 2D and 2E).
fn own_label(node: Node) -> Option<String> {
    let is_decoration = node.tag() == "img" && (node.attribute(Attribute::Alt).is_some() || role::of(node).is_empty());
    let tooltip =
        || node.non_blank(Attribute::Title).filter(|_| node.text_bytes() == 0 && node.end() == node.index + 1);
    let label = node.non_blank(Attribute::AriaLabel).map(text::clean);
    label.or_else(|| native_name(node)).or_else(|| tooltip().filter(|_| !is_decoration).map(text::clean))
}

/// The value of a field that sits within another's label (step 2C).
fn embedded_value(node: Node) -> Option<String> {
    match node.tag() {
        "select" => Some(selected_options(node).collect::<Vec<_>>().join(" ")),
        "input" | "textarea" if role::is_field(role::of(node)) => node.non_blank(Attribute::Value).map(text::clean),
        _ => node.non_blank(Attribute::AriaValueText).or(node.non_blank(Attribute::AriaValueNow)).map(text::clean),
    }
}

pub fn selected_options<'t>(select: Node<'t>) -> impl Iterator<Item = &'t str> {
    select
        .children()
        .filter(|option| option.has(Flags::CHECKED))
        .filter_map(|option| option.non_blank(Attribute::Value))
}

/// Whether this is a submenu, subtree or popup, whose text is not part of the enclosing item's name.
pub fn is_branch(node: Node, role: Role) -> bool {
    matches!(role, "menu" | "tree" | "listbox" | "dialog") || (role == "list" && node.has(Flags::ABSOLUTE))
}

fn is_branch_of(node: Node, owner: Node) -> bool {
    let role = role::of(node);
    is_branch(node, role) || (matches!(role, "group" | "list") && owner.is(Attribute::Role, "treeitem"))
}

/// How to treat a descendant while collecting an element's text.
enum Step {
    Enter,
    Replace(String),
}

fn content(root: Node, named: Option<Node>, references: References) -> String {
    collect_text(root, Purpose::Name, |node| {
        let is_named = named.is_some_and(|named| named.id().is_some() && named.id() == node.id());
        if is_named || node.is(Attribute::AriaHidden, "true") || (node.tag() != "select" && is_branch_of(node, root)) {
            return Step::Replace(String::new());
        }
        if node.has(Flags::INVISIBLE) {
            return Step::Enter;
        }
        let follows = references == References::Follow && node.attribute(Attribute::LabelledBy).is_some();
        let referred = follows.then(|| referred(node, Attribute::LabelledBy)).filter(|name| !name.is_empty());
        referred.or_else(|| embedded_value(node)).or_else(|| own_label(node)).map_or(Step::Enter, Step::Replace)
    })
}

/// The text that a person sees in an element, on one line.
pub fn visible_text(root: Node) -> String {
    collect_text(root, Purpose::Visible, |node| skip_if_hidden(node, is_branch_of(node, root)))
}

/// The text in an editor, with its line breaks.
pub fn edited_text(root: Node) -> String {
    collect_text(root, Purpose::Edited, |node| skip_if_hidden(node, false))
}

fn skip_if_hidden(node: Node, skip: bool) -> Step {
    if skip || node.has(Flags::TRANSPARENT) || node.is_collapsed() { Step::Replace(String::new()) } else { Step::Enter }
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Name,
    Visible,
    Edited,
}

fn collect_text(root: Node, purpose: Purpose, step: impl Fn(Node) -> Step) -> String {
    // An editor's text needs no bound, because editors do not nest.
    let (max_nodes, max_bytes) = if root.has(Flags::EDITABLE) && purpose == Purpose::Edited {
        (usize::MAX, usize::MAX)
    } else {
        (MAX_NODES, MAX_BYTES)
    };
    let separate = |out: &mut String, is_line: bool| {
        if is_line && purpose == Purpose::Edited && !out.is_empty() {
            text::trim_end(out);
            out.push('\n');
        }
        text::push_space(out);
    };
    let mut out = String::new();
    let mut boxes: Vec<Node> = Vec::new();
    let mut at = root.index + 1;
    let end = root.end().min(at.saturating_add(max_nodes));
    while let Some(node) = root.tree.node(at).filter(|_| at < end && out.len() < max_bytes) {
        while let Some(closed) = boxes.pop_if(|open| open.end() <= at) {
            separate(&mut out, closed.has(Flags::BLOCK));
        }
        at += 1;
        if node.has(Flags::BLOCK | Flags::BOXED) || node.tag() == "br" {
            separate(&mut out, !node.has(Flags::BOXED));
            boxes.push(node);
        }
        let Some(piece) = node.text() else {
            if let Step::Replace(replacement) = step(node) {
                at = node.end();
                if !replacement.is_empty() {
                    text::append(&mut out, &format!(" {replacement} "));
                }
            }
            continue;
        };
        if purpose == Purpose::Name || !node.has(Flags::GENERATED | Flags::TRANSPARENT) {
            let piece = text::apply_text_transform(&piece[..piece.floor_char_boundary(max_bytes)], node.flags(), &out);
            if purpose == Purpose::Edited && node.has(Flags::PREFORMATTED) {
                out.push_str(&piece);
            } else {
                text::append(&mut out, &piece);
            }
        }
    }
    text::trim_end(&mut out);
    out
}

/// Whether an element's content is short enough to be shown entirely as its name.
pub fn has_short_content(node: Node) -> bool {
    node.end() - node.index <= MAX_NODES && node.text_bytes() <= MAX_BYTES * 2 / 3
}
