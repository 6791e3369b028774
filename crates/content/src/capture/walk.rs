//! The walk over the flat tree. It keeps its own stack, as a page may nest deeper than ours can.

use super::cover::Cover;
use super::dom::{self, List, Node, Style, Window};
use super::style::Cursor;
use super::{secrets, sheets};
use protocol::capture::{Attribute, BYTE_LIMIT, Capture, Flags, Mark, NODE_LIMIT, Record, Rect, Writer};
use protocol::ids::NodeId;
use std::collections::BTreeSet;

/// How many more nodes are looked at, past a limit, for the sake of what is on screen.
const SKIM_NODES: u32 = 250_000;
const SKIM_BYTES: usize = 2 << 20;
/// The most nodes taken from an element that names another.
const REFERENCE_NODES: u32 = 300;

pub(super) struct Walk<'a> {
    pub request: &'a Capture,
    pub window: Window,
    pub document: Node,
    pub viewport: Rect,
    pub cover: Option<Cover>,
    pub focused: Option<Node>,
    pub sheets: sheets::Matches,
    pub marked: Option<Node>,
    pub out: Writer,
    pub stack: Vec<Level>,
    pub purpose: Purpose,
    /// Texts written so far that are more than white space.
    pub texts: u32,
    /// White space here would separate nothing.
    pub at_boundary: bool,
    pub scratch: String,
    pub range: Node,
    pub pseudos: [wasm_bindgen::JsValue; 2],
    nodes: u32,
    references: Vec<Node>,
    referenced: BTreeSet<NodeId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Page,
    /// The page is past a limit, and only what is on screen is still taken.
    Skim,
    /// An element that names another. If it is hidden itself, its hidden descendants count too.
    Reference {
        hidden: bool,
    },
}

/// An element that is open.
pub(super) struct Level {
    pub element: Node,
    pub style: Style,
    pub flags: Flags,
    pub rect: Rect,
    pub children: Children,
    pub inherited: Inherited,
    /// It may be a control, and gets hints if it turns out to have no text.
    pub candidate: bool,
    /// Its `::before` and `::after` are captured.
    pub generates: bool,
    pub texts_before: u32,
    /// Read at its first text.
    pub lettering: Option<Flags>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Inherited {
    pub cursor: Cursor,
    /// Within something that has a pointer cursor while hovered.
    pub in_hover: bool,
    /// Within something that may be named by its content, which includes generated text.
    pub in_name: bool,
    /// Within a link, a button or the like, whose parts do nothing of their own.
    pub in_native: bool,
    pub in_front: bool,
    pub in_editor: bool,
    pub in_svg: bool,
    pub in_shadow: bool,
}

pub(super) enum Children {
    /// This node and its later siblings.
    From(Option<Node>),
    /// This node and its earlier siblings.
    Before(Option<Node>),
    Only(Option<Node>),
    Listed(List, u32),
    Queued(std::vec::IntoIter<Node>),
}

pub(super) fn walk(request: &Capture) -> String {
    let mut walk = Walk::new(request);
    let scroll = walk.document.scrolling_element().map(|element| element.scroll()).unwrap_or_default();
    let (id, title) = (crate::document::id(), walk.document.title());
    walk.out.write(Record::Document { id: &id.0, title: &secrets::mask(&title), viewport: walk.viewport, scroll });
    if let Some(root) = walk.document.document_element() {
        walk.tree(root, NODE_LIMIT + SKIM_NODES);
    }
    walk.cover = None;
    for element in std::mem::take(&mut walk.references) {
        let hidden = element.rect() == Rect::default() || walk.window.style(&element).visibility() != "visible";
        walk.purpose = Purpose::Reference { hidden };
        walk.tree(element, (walk.nodes + REFERENCE_NODES).min(NODE_LIMIT + 2 * SKIM_NODES));
    }
    walk.out.finish()
}

impl<'a> Walk<'a> {
    fn new(request: &'a Capture) -> Self {
        let (window, document) = (dom::window(), dom::document());
        let viewport = window.viewport();
        let marked = match request.mark {
            Some(Mark::Node(id)) => crate::nodes::element(id).map(wasm_bindgen::JsCast::unchecked_into),
            _ => None,
        };
        Self {
            request,
            cover: Cover::find(&window, &document, viewport),
            focused: document.focused(),
            sheets: sheets::matches(&document),
            range: document.create_range(),
            marked,
            window,
            document,
            viewport,
            out: Writer::default(),
            stack: Vec::new(),
            purpose: Purpose::Page,
            texts: 0,
            at_boundary: true,
            scratch: String::new(),
            pseudos: ["::before".into(), "::after".into()],
            nodes: 0,
            references: Vec::new(),
            referenced: BTreeSet::new(),
        }
    }

    fn tree(&mut self, root: Node, until_nodes: u32) {
        self.open(root);
        while let Some(level) = self.stack.last_mut() {
            let bytes = self.out.written().len();
            let exhausted = self.nodes >= until_nodes || bytes >= BYTE_LIMIT + SKIM_BYTES;
            let Some(node) = level.children.take_next().filter(|_| !exhausted) else {
                self.close();
                continue;
            };
            self.nodes += 1;
            if self.purpose == Purpose::Page && (self.nodes > NODE_LIMIT || bytes >= BYTE_LIMIT) {
                self.purpose = Purpose::Skim;
                self.out.write(Record::Partial);
            }
            match node.kind() {
                dom::ELEMENT => self.open(node),
                dom::TEXT => self.text(&node),
                _ => {}
            }
        }
    }

    pub fn attribute(&mut self, attribute: Attribute, value: &str) {
        self.out.write(Record::Attribute(attribute, &secrets::mask(super::text::bounded(value))));
    }

    /// Has `element` captured after the page, as a root of its own.
    pub fn refer_to(&mut self, element: Node) -> NodeId {
        let id = element.id();
        if self.referenced.insert(id) {
            self.references.push(element);
        }
        id
    }
}

impl Children {
    fn take_next(&mut self) -> Option<Node> {
        match self {
            Self::From(next) => {
                let node = next.take()?;
                *next = node.next_sibling();
                Some(node)
            }
            Self::Before(next) => {
                let node = next.take()?;
                *next = node.previous_sibling();
                Some(node)
            }
            Self::Only(node) => node.take(),
            Self::Queued(nodes) => nodes.next(),
            Self::Listed(list, index) => {
                *index += 1;
                list.at(*index - 1)
            }
        }
    }
}
