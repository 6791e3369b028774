//! A plain flow layout: blocks stack, inline boxes fill lines, and no two boxes overlap.
//!
//! Of CSS it reads only `display`, `width` and `height` in `style` attributes.

use super::tree::{is_hidden, style, tag};
use dom_query::{NodeId, NodeRef};
use protocol::capture::{Flags, Rect};
use std::collections::HashMap;

const CHARACTER_PX: i32 = 7;
const LINE_PX: i32 = 18;
const PARAGRAPH_GAP_PX: i32 = 16;
/// With less room than this left on a line, the next box begins a new one.
const MIN_ROOM_PX: i32 = 200;

/// The box of each rendered node, from the top left of the document.
#[derive(Default)]
pub struct Layout {
    pub boxes: HashMap<NodeId, Rect>,
    pub height: i32,
}

/// [`Flags::BLOCK`], [`Flags::BOXED`], or neither for an inline element.
pub fn display(node: NodeRef) -> Flags {
    match (style(node, "display").as_deref(), tag(node).as_str()) {
        (Some("inline"), _) => Flags::NONE,
        (Some(inline), _) if inline.starts_with("inline-") => Flags::BOXED,
        (Some(_), _) => Flags::BLOCK,
        (None, "button" | "input" | "select" | "textarea" | "progress" | "meter") => Flags::BOXED,
        (
            None,
            "html" | "body" | "div" | "p" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "ul" | "ol" | "li" | "dl" | "dt"
            | "dd" | "table" | "caption" | "thead" | "tbody" | "tfoot" | "tr" | "td" | "th" | "form" | "fieldset"
            | "legend" | "main" | "header" | "footer" | "nav" | "aside" | "section" | "article" | "pre" | "blockquote"
            | "figure" | "figcaption" | "details" | "summary" | "dialog" | "hr" | "address" | "search",
        ) => Flags::BLOCK,
        _ => Flags::NONE,
    }
}

/// The default size of an element whose children are not laid out.
fn intrinsic_size(tag: &str) -> Option<(i32, i32)> {
    match tag {
        "input" | "select" | "progress" | "meter" => Some((150, LINE_PX)),
        "textarea" => Some((150, 2 * LINE_PX)),
        "iframe" | "canvas" | "video" | "audio" | "embed" => Some((300, 150)),
        "img" | "svg" => Some((LINE_PX, LINE_PX)),
        _ => None,
    }
}

fn declared_px(node: NodeRef, side: &str) -> Option<i32> {
    style(node, side).or_else(|| Some(node.attr(side)?.to_string()))?.trim_end_matches("px").parse().ok()
}

impl Layout {
    pub fn of(root: NodeRef, width: i32) -> Self {
        let mut layout = Self::default();
        layout.height = layout.place(root, 0, 0, width).bottom;
        layout
    }

    fn place(&mut self, node: NodeRef, left: i32, top: i32, room: i32) -> Rect {
        let (width, height) = if node.is_text() {
            let length = node.text().trim().chars().count() as i32 * CHARACTER_PX;
            (length.min(room), (length + room - 1) / room * LINE_PX)
        } else {
            let intrinsic = intrinsic_size(&tag(node));
            let (width, height) = intrinsic.unwrap_or_else(|| self.place_children(node, left, top, room));
            // A box grows around its children, so that they never overlap what follows.
            let min_height = if intrinsic.is_some() { 0 } else { height };
            let (width, height) = match display(node) {
                Flags::BOXED => (width.max(LINE_PX), height.max(LINE_PX)),
                _ if starts_a_line(node) => (room, height),
                _ => (width, height),
            };
            (declared_px(node, "width").unwrap_or(width), declared_px(node, "height").unwrap_or(height).max(min_height))
        };
        let rect = Rect { left, top, right: left + width, bottom: top + height };
        self.boxes.insert(node.id, rect);
        rect
    }

    /// Gives the size that they take together.
    fn place_children(&mut self, parent: NodeRef, left: i32, top: i32, room: i32) -> (i32, i32) {
        let (mut x, mut y, mut right, mut bottom) = (left, top, left, top);
        for child in parent.children() {
            if !(child.is_text() || child.is_element()) || is_hidden(child) {
                continue;
            }
            let own_line = starts_a_line(child);
            if own_line || left + room - x < MIN_ROOM_PX {
                (x, y) = (left, bottom);
            }
            let rect = self.place(child, x, y, (left + room - x).max(1));
            let gap = if child.has_name("p") { PARAGRAPH_GAP_PX } else { 0 };
            (x, right, bottom) = (rect.right, right.max(rect.right), bottom.max(rect.bottom + gap));
            if own_line {
                (x, y) = (left, bottom);
            }
        }
        (right - left, bottom - top)
    }
}

fn starts_a_line(node: NodeRef) -> bool {
    node.has_name("br") || (display(node) == Flags::BLOCK && !node.has_name("td") && !node.has_name("th"))
}
