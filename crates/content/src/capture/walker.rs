//! The state of a walk over the page. `element`, `attributes`, `fields` and `text` add the methods that capture each
//! part.

use super::backdrop::Backdrop;
use super::dom::{self, List, Node, Style, TextRange, Window};
use super::stretches::{Dependency, Progress, Stretches};
use super::style::Cursor;
use super::{reader, secrets, sheets};
use protocol::capture::{Attribute, Capture, Flags, Mark, Record, Rect, Scroll, Writer};
use protocol::ids::NodeId;
use std::collections::BTreeSet;

/// Longer texts and attributes are truncated.
pub const MAX_TEXT_BYTES: usize = 4 << 20;

pub fn truncated(text: &str) -> &str {
    text.get(..text.floor_char_boundary(MAX_TEXT_BYTES)).unwrap_or_default()
}

pub(super) struct Walker<'a> {
    pub request: &'a Capture,
    pub window: Window,
    pub document: Node,
    pub viewport: Rect,
    pub scroll: Scroll,
    pub backdrop: Option<Backdrop>,
    pub(super) focused: Option<NodeId>,
    pub sheets: sheets::Matches,
    pub marked: Option<Node>,
    pub out: Writer,
    pub stretches: Stretches,
    pub stack: Vec<OpenElement>,
    pub pass: Pass,
    /// How many texts have been written that are more than white space.
    pub text_count: u32,
    /// The output is at the edge of a block or after a space, where more white space would separate nothing.
    pub at_text_boundary: bool,
    pub scratch: String,
    pub range: TextRange,
    pub pseudo_elements: [wasm_bindgen::JsValue; 2],
    pub node_count: u32,
    pub references: Vec<Node>,
    referenced: BTreeSet<NodeId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    Page,
    /// The page has exceeded a limit, and only what is on screen is still captured.
    ViewportOnly,
    /// An element that labels another. If it is hidden itself, its hidden descendants count too.
    Reference {
        hidden: bool,
    },
}

/// An element whose children are being walked.
pub(super) struct OpenElement {
    pub element: Node,
    pub style: Style,
    pub flags: Flags,
    pub rect: Rect,
    pub children: Children,
    pub inherited: Inherited,
    /// It may be a control, and gets hints if it turns out to have no text.
    pub maybe_control: bool,
    /// Its `::before` and `::after` are captured.
    pub has_generated_text: bool,
    pub holds_draggable: bool,
    pub text_count_before: u32,
    pub progress: Progress,
    /// How its text is drawn. Read when its first text is met.
    pub text_flags: Option<Flags>,
}

impl OpenElement {
    /// Its box does not tell whether a text in it is on screen.
    pub fn is_tall(&self, viewport: Rect) -> bool {
        self.rect.height() > viewport.height() / 2 && self.rect.overlaps(viewport)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Inherited {
    pub cursor: Cursor,
    /// Within something that has a pointer cursor while hovered.
    pub in_hover: bool,
    /// Within something that may be named by its content, which includes generated text.
    pub in_name: bool,
    /// Within a link, a button or the like, whose parts do nothing of their own.
    pub in_native_control: bool,
    /// Within the backdrop, or within something on top of it.
    pub in_front: bool,
    pub in_editor: bool,
    pub in_svg: bool,
    pub in_shadow: bool,
    /// Within a pane that scrolls so little that a view of the viewport may take in all of it.
    pub in_short_pane: bool,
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

impl<'a> Walker<'a> {
    pub fn new(request: &'a Capture) -> Self {
        let (window, document) = (dom::window(), dom::document());
        let viewport = window.viewport();
        let marked = match request.mark {
            Some(Mark::Node(id)) => crate::nodes::element(id).map(wasm_bindgen::JsCast::unchecked_into),
            _ => None,
        };
        Self {
            request,
            scroll: document.scrolling_element().map(|element| element.scroll()).unwrap_or_default(),
            backdrop: Backdrop::find(&window, &document, viewport),
            focused: document.focused().map(|focused| focused.id()),
            sheets: sheets::matches(&document),
            range: document.create_range(),
            marked,
            window,
            document,
            viewport,
            out: Writer::default(),
            stretches: Stretches::default(),
            stack: Vec::new(),
            pass: Pass::Page,
            text_count: 0,
            at_text_boundary: true,
            scratch: String::new(),
            pseudo_elements: ["::before".into(), "::after".into()],
            node_count: 0,
            references: Vec::new(),
            referenced: BTreeSet::new(),
        }
    }

    pub fn attribute(&mut self, attribute: Attribute, value: &str) {
        self.out.write(Record::Attribute(attribute, &secrets::mask(truncated(value))));
    }

    /// Gives the open element its id, and says if it has the focus.
    pub fn write_id(&mut self, id: NodeId) {
        self.out.write(Record::Id(id));
        if self.focused == Some(id) {
            self.out.write(Record::Flags(Flags::FOCUSED));
            self.stretches.interrupt();
        }
    }

    /// Queues `element` to be captured after the page, as a root of its own.
    pub fn refer_to(&mut self, element: Node) -> NodeId {
        let id = element.id();
        self.stretches.depend_on(|| Dependency::Reference(element.clone()));
        if self.referenced.insert(id) {
            self.references.push(element);
        }
        id
    }
}

impl Children {
    pub fn take_next(&mut self) -> Option<Node> {
        match self {
            Self::From(next) => {
                let node = next.take()?;
                *next = reader::next_sibling(&node);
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
