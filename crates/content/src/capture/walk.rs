//! Walks the flat tree. It keeps its own stack, as a page may nest deeper than recursion could follow.

use super::dom::{self, Node};
use super::secrets;
use super::walker::{Pass, Walker};
use protocol::capture::{Capture, MAX_CAPTURE_BYTES, MAX_CAPTURE_NODES, Record, Rect};

/// Past the limit for the whole page, this many more nodes are visited to capture what is on screen.
const MAX_VIEWPORT_NODES: u32 = 250_000;
const MAX_VIEWPORT_BYTES: usize = 2 << 20;
/// The most nodes captured from an element that labels another.
const MAX_REFERENCE_NODES: u32 = 300;

pub(super) fn walk(request: &Capture) -> String {
    let mut walker = Walker::new(request);
    let scroll = walker.document.scrolling_element().map(|element| element.scroll()).unwrap_or_default();
    let (id, title) = (crate::document::id(), walker.document.title());
    walker.out.write(Record::Document { id: &id.0, title: &secrets::mask(&title), viewport: walker.viewport, scroll });
    if let Some(root) = walker.document.document_element() {
        walk_tree(&mut walker, root, MAX_CAPTURE_NODES + MAX_VIEWPORT_NODES);
    }
    walker.backdrop = None;
    for element in std::mem::take(&mut walker.references) {
        let hidden = element.rect() == Rect::default() || walker.window.style(&element).visibility() != "visible";
        walker.pass = Pass::Reference { hidden };
        let until_nodes = (walker.node_count + MAX_REFERENCE_NODES).min(MAX_CAPTURE_NODES + 2 * MAX_VIEWPORT_NODES);
        walk_tree(&mut walker, element, until_nodes);
    }
    walker.out.finish()
}

fn walk_tree(walker: &mut Walker, root: Node, until_nodes: u32) {
    walker.open(root);
    while let Some(level) = walker.stack.last_mut() {
        let bytes = walker.out.written().len();
        let exhausted = walker.node_count >= until_nodes || bytes >= MAX_CAPTURE_BYTES + MAX_VIEWPORT_BYTES;
        let Some(node) = level.children.take_next().filter(|_| !exhausted) else {
            walker.close();
            continue;
        };
        walker.node_count += 1;
        if walker.pass == Pass::Page && (walker.node_count > MAX_CAPTURE_NODES || bytes >= MAX_CAPTURE_BYTES) {
            walker.pass = Pass::ViewportOnly;
            walker.out.write(Record::Partial);
        }
        match node.kind() {
            dom::ELEMENT => walker.open(node),
            dom::TEXT => walker.text(&node),
            _ => {}
        }
    }
}
