//! Walks the flat tree. It keeps its own stack, as a page may nest deeper than recursion could follow.

use super::dom::Node;
use super::reader::{self, Kind};
use super::secrets;
use super::walker::{Pass, Walker};
use crate::js;
use protocol::capture::{Capture, CaptureReply, MAX_CAPTURE_BYTES, MAX_CAPTURE_MS, MAX_CAPTURE_NODES, Record, Rect};

/// Past the limit for the whole page, this many more nodes are visited to capture what is on screen.
const MAX_VIEWPORT_NODES: u32 = 250_000;
const MAX_VIEWPORT_BYTES: usize = 2 << 20;
/// The most nodes captured from an element that labels another.
const MAX_REFERENCE_NODES: u32 = 300;
/// The clock is read once in this many steps.
const CLOCK_STEPS: u32 = 4096;

pub(super) fn page(request: &Capture) -> CaptureReply {
    let mut walker = Walker::new(request);
    if request.is_routine() {
        walker.use_stretches(request.earlier);
    }
    let root = walker.document.document_element();
    reader::want_all_classes(request.all_classes);
    walk(&mut walker, root);
    reader::want_all_classes(false);
    secrets::values().iter().for_each(|value| walker.out.write(Record::Secret(value)));
    let mut reply = walker.out.into_reply();
    reply.serial = walker.stretches.keep();
    reply
}

/// A capture of one element, as if it were all that the page showed.
pub(super) fn element(element: Node) -> String {
    let request = Capture::default();
    let mut walker = Walker::new(&request);
    walker.backdrop = None;
    walk(&mut walker, Some(element));
    walker.out.finish()
}

fn walk(walker: &mut Walker, root: Option<Node>) {
    let (id, title, viewport, scroll) =
        (crate::document::id(), walker.document.title(), walker.viewport, walker.scroll);
    walker.out.write(Record::Document { id: &id.0, title: &secrets::mask(&title), viewport, scroll });
    if let Some(root) = root {
        walk_tree(walker, root, MAX_CAPTURE_NODES + MAX_VIEWPORT_NODES);
    }
    walker.backdrop = None;
    for element in std::mem::take(&mut walker.references) {
        let facts = reader::element(&element, reader::Skipped::default());
        walker.pass = Pass::Reference { hidden: facts.rect == Rect::default() || !facts.is_visible };
        let until_nodes = (walker.node_count + MAX_REFERENCE_NODES).min(MAX_CAPTURE_NODES + 2 * MAX_VIEWPORT_NODES);
        walk_tree(walker, element, until_nodes);
    }
}

fn walk_tree(walker: &mut Walker, root: Node, until_nodes: u32) {
    let (tag, mut steps, mut started_ms) = (root.tag(), 0, None);
    walker.open(root, tag);
    while let Some(level) = walker.stack.last_mut() {
        let bytes = walker.out.cursor().offset;
        let exhausted = walker.node_count >= until_nodes || bytes >= MAX_CAPTURE_BYTES + MAX_VIEWPORT_BYTES;
        let Some(node) = level.children.take_next().filter(|_| !exhausted) else {
            walker.close();
            continue;
        };
        (walker.node_count, steps) = (walker.node_count + 1, steps + 1);
        let is_late =
            steps % CLOCK_STEPS == 0 && js::now_ms() - *started_ms.get_or_insert_with(js::now_ms) > MAX_CAPTURE_MS;
        if walker.pass == Pass::Page && (walker.node_count > MAX_CAPTURE_NODES || bytes >= MAX_CAPTURE_BYTES || is_late)
        {
            walker.pass = Pass::ViewportOnly;
            walker.out.write(Record::Partial);
            walker.stretches.interrupt();
        }
        match reader::kind(&node) {
            Kind::Element(_) if walker.repeat_stretch(&node) => {}
            Kind::Element(tag) => walker.open(node, tag),
            Kind::WhiteSpace if walker.at_text_boundary => {}
            Kind::Text | Kind::WhiteSpace => walker.text(&node),
            Kind::Other => {}
        }
    }
}
