//! Writes the DOM as indented markup, shadow roots included.
//!
//! Nothing is escaped: it is for reading, and a secret must stand as it is written to be masked.

use super::select::is_ours;
use crate::act::{js, tree};
use crate::capture::secrets;
use protocol::capture::MASK;
use protocol::dev::{Source, is_sensitive};
use protocol::page::Refusal;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node};

const MOST_BYTES: usize = 2_000_000;
const MOST_INDENT: usize = 20;
/// Of an inline picture or a drawing's outline.
const DATA_CHARS: usize = 40;
const VOID: &str = "area,base,br,col,embed,hr,img,input,link,meta,source,track,wbr";

pub const TOKEN_HOLDERS: &str = "meta,input[type=hidden i]";

enum Step {
    Open(Node),
    Close(String),
}

pub fn source(Source(node): Source) -> Result<String, Refusal> {
    let (mut out, mut steps) = (String::new(), vec![(0, Step::Open(tree::connected(node)?.into()))]);
    while let Some((depth, step)) = steps.pop() {
        let (line, children, end) = match step {
            Step::Open(node) => open(&node),
            Step::Close(end) => (end, Vec::new(), None),
        };
        if out.len() + line.len() > MOST_BYTES {
            // It ends between words, so that no half of a token escapes masking.
            let room = &line[..line.floor_char_boundary(MOST_BYTES.saturating_sub(out.len()))];
            let words = room.trim_end_matches(|it: char| !it.is_whitespace() && !";,".contains(it));
            return Ok(out + words + "\n(The rest is left out. Give a selector to read a part.)");
        }
        if !line.is_empty() {
            out.extend([&" ".repeat(depth.min(MOST_INDENT)), line.as_str(), "\n"]);
        }
        steps.extend(end.map(|end| (depth, Step::Close(end))));
        steps.extend(children.into_iter().rev().map(|child| (depth + 1, Step::Open(child))));
    }
    Ok(out)
}

/// A node's first line, the nodes within it, and its last line if that is another.
fn open(node: &Node) -> (String, Vec<Node>, Option<String>) {
    let text = |node: &Node| node.node_value().unwrap_or_default().trim().to_owned();
    let alone = |line| (line, Vec::new(), None);
    let mut children: Vec<Node> = js::items(js::get(node, "childNodes")).collect();
    let element: &Element = match node.node_type() {
        Node::ELEMENT_NODE => node.unchecked_ref(),
        Node::TEXT_NODE | Node::CDATA_SECTION_NODE => return alone(text(node)),
        Node::COMMENT_NODE => return alone(format!("<!-- {} -->", text(node))),
        Node::DOCUMENT_FRAGMENT_NODE if js::flag(node, "mode") => {
            return (format!("#shadow-root ({})", js::text(node, "mode")), children, None);
        }
        _ => return alone(String::new()),
    };
    if is_ours(element) {
        return alone(String::new());
    }
    let (start, end) = (start_tag(element), format!("</{}>", element.local_name()));
    if tree::is(element, "template") {
        children.extend(js::items::<Node>(js::get(&js::get(element, "content"), "childNodes")));
    }
    children.splice(..0, tree::shadow_root(element).map(JsCast::unchecked_into));
    match children.as_slice() {
        [] if tree::is(element, VOID) => alone(start),
        [] => alone(start + &end),
        _ if secrets::is_secret(element) => alone(start + MASK + &end),
        [only] if only.node_type() == Node::TEXT_NODE => alone(start + &text(only) + &end),
        _ => (start, children, Some(end)),
    }
}

fn start_tag(element: &Element) -> String {
    let mut tag = format!("<{}", element.local_name());
    for name in attribute_names(element) {
        tag = match shown_value(element, &name, tree::attribute(element, &name)) {
            value if value.is_empty() => format!("{tag} {name}"),
            value if value.len() > DATA_CHARS && (value.starts_with("data:") || name == "d") => {
                format!("{tag} {name}=\"{}…\"", value.chars().take(DATA_CHARS).collect::<String>())
            }
            value => format!("{tag} {name}=\"{value}\""),
        };
    }
    tag + ">"
}

pub fn attribute_names(element: &Element) -> Vec<String> {
    element.get_attribute_names().iter().filter_map(|name| name.as_string()).collect()
}

pub fn holds_a_token(element: &Element) -> bool {
    tree::is(element, TOKEN_HOLDERS) && ["name", "id"].iter().any(|name| is_sensitive(&tree::attribute(element, name)))
}

/// Masks the value of a password field, and of a hidden field or `meta` element that is named like a token.
pub fn shown_value(element: &Element, attribute: &str, value: String) -> String {
    let is_masked = matches!(attribute, "value" | "content")
        && !value.is_empty()
        && (secrets::is_secret(element) || holds_a_token(element));
    if is_masked { MASK.to_owned() } else { value }
}
