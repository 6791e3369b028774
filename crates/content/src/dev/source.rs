//! Writes the DOM as indented markup, shadow roots included.
//!
//! Nothing is escaped: the text is only for reading, and an escaped secret would not be found and masked.

use super::selectors::is_ours;
use super::tokens::holds_a_token;
use crate::capture::secrets;
use crate::{js, tree};
use protocol::capture::MASK;
use protocol::dev::GetMarkup;
use protocol::page::ContentError;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node};

const MAX_SOURCE_BYTES: usize = 2_000_000;
const MAX_INDENT: usize = 20;
/// How much is shown of a `data:` URL or an SVG path.
const MAX_DATA_CHARS: usize = 40;
const VOID_ELEMENTS: &str = "area,base,br,col,embed,hr,img,input,link,meta,source,track,wbr";

enum Step {
    Open(Node),
    Close(String),
}

pub fn source(GetMarkup(node): GetMarkup) -> Result<String, ContentError> {
    let (mut out, mut steps) = (String::new(), vec![(0, Step::Open(tree::connected_element(node)?.into()))]);
    while let Some((depth, step)) = steps.pop() {
        let (line, children, end) = match step {
            Step::Open(node) => open(&node),
            Step::Close(end) => (end, Vec::new(), None),
        };
        if out.len() + line.len() > MAX_SOURCE_BYTES {
            // It ends between words, so that no half of a token escapes masking.
            let room = &line[..line.floor_char_boundary(MAX_SOURCE_BYTES.saturating_sub(out.len()))];
            let words = room.trim_end_matches(|it: char| !it.is_whitespace() && !";,".contains(it));
            return Ok(out + words + "\n(The rest is left out. Give a selector to read a part.)");
        }
        if !line.is_empty() {
            out.extend([&" ".repeat(depth.min(MAX_INDENT)), line.as_str(), "\n"]);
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
        Node::DOCUMENT_FRAGMENT_NODE if js::truthy(node, "mode") => {
            return (format!("#shadow-root ({})", js::string(node, "mode")), children, None);
        }
        _ => return alone(String::new()),
    };
    if is_ours(element) {
        return alone(String::new());
    }
    let (start, end) = (start_tag(element), format!("</{}>", element.local_name()));
    if tree::matches(element, "template") {
        children.extend(js::items::<Node>(js::get(&js::get(element, "content"), "childNodes")));
    }
    children.splice(..0, tree::shadow_root(element).map(JsCast::unchecked_into));
    match children.as_slice() {
        [] if tree::matches(element, VOID_ELEMENTS) => alone(start),
        [] => alone(start + &end),
        _ if secrets::is_secret(element) => alone(start + MASK + &end),
        [only] if only.node_type() == Node::TEXT_NODE => alone(start + &text(only) + &end),
        _ => (start, children, Some(end)),
    }
}

fn start_tag(element: &Element) -> String {
    let mut tag = format!("<{}", element.local_name());
    for name in attribute_names(element) {
        tag = match masked_value(element, &name, tree::attribute(element, &name)) {
            value if value.is_empty() => format!("{tag} {name}"),
            value if value.len() > MAX_DATA_CHARS && (value.starts_with("data:") || name == "d") => {
                format!("{tag} {name}=\"{}…\"", value.chars().take(MAX_DATA_CHARS).collect::<String>())
            }
            value => format!("{tag} {name}=\"{value}\""),
        };
    }
    tag + ">"
}

pub fn attribute_names(element: &Element) -> Vec<String> {
    element.get_attribute_names().iter().filter_map(|name| name.as_string()).collect()
}

/// Masks the value of a password field, and of a hidden field or `meta` element that is named like a token.
pub fn masked_value(element: &Element, attribute: &str, value: String) -> String {
    let is_masked = matches!(attribute, "value" | "content")
        && !value.is_empty()
        && (secrets::is_secret(element) || holds_a_token(element));
    if is_masked { MASK.to_owned() } else { value }
}
