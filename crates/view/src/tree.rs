//! The decoded capture of one frame. Nodes are stored in document order, so a subtree is a range and no recursion is
//! needed.

use protocol::capture::{Attribute, Flags, Malformed, Reader, Record, Rect, Scroll};
use protocol::ids::{DocumentId, NodeId};
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Tree<'a> {
    document: &'a str,
    pub(crate) title: &'a str,
    pub(crate) viewport: Rect,
    pub(crate) scroll: Scroll,
    pub(crate) partial: bool,
    /// What the document's password and card fields hold.
    pub secrets: Vec<&'a str>,
    nodes: Vec<NodeData<'a>>,
    /// A linked list for each element: every entry has the index of the element's previous attribute.
    attributes: Vec<(Attribute, &'a str, u32)>,
    scrolls: BTreeMap<usize, Scroll>,
    /// Elements that `aria-labelledby` and the like refer to. They are captured as extra roots after the page.
    references: BTreeMap<NodeId, usize>,
    labels: BTreeMap<NodeId, Vec<usize>>,
    /// For each labelled field, the index of the node at which it is shown.
    fields: BTreeMap<NodeId, usize>,
    /// The [`Attribute::Likeness`] of each element that holds something draggable.
    lists_of_draggables: BTreeSet<&'a str>,
    text_bytes: u32,
}

struct NodeData<'a> {
    /// An element's tag, or a text.
    text: &'a str,
    is_text: bool,
    flags: Flags,
    rect: Option<Rect>,
    id: NodeId,
    parent: u32,
    end: u32,
    last_attribute: u32,
    /// A bit for each kind of attribute that it has, as most lookups are for one that it lacks.
    attribute_kinds: u64,
    role: Cell<Option<&'static str>>,
    text_bytes_before: u32,
}

/// An element or a text.
#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    pub tree: &'t Tree<'t>,
    pub index: usize,
    data: &'t NodeData<'t>,
}

impl<'a> Tree<'a> {
    pub fn parse(capture: &'a str) -> Result<Self, Malformed> {
        // Pages take about 20 bytes of capture for a node.
        let mut tree = Self { nodes: Vec::with_capacity(capture.len() / 16), ..Self::default() };
        let mut open = NONE;
        for record in Reader::new(capture) {
            match record? {
                Record::Document { id, title, viewport, scroll } => {
                    (tree.document, tree.title, tree.viewport, tree.scroll) = (id, title, viewport, scroll);
                }
                Record::Partial => tree.partial = true,
                Record::Secret(value) => tree.secrets.push(value),
                Record::Open { tag, flags, rect } => open = tree.push(tag, flags, Some(rect), open, false),
                Record::Text { text, flags, rect } => {
                    tree.push(text, flags, rect, open, true);
                    let drawn = if flags.has(Flags::GENERATED) { 0 } else { text.trim().len() };
                    tree.text_bytes = tree.text_bytes.saturating_add(drawn as u32);
                }
                record => open = tree.apply_record(open, record).ok_or(Malformed)?,
            }
        }
        if open != NONE || tree.document.is_empty() {
            return Err(Malformed);
        }
        tree.index_by_id();
        Ok(tree)
    }

    pub fn document(&self) -> DocumentId {
        DocumentId(self.document.to_owned())
    }

    /// Whether the capture reached its size limit.
    pub fn is_partial(&self) -> bool {
        self.partial
    }

    /// The frame elements that are rendered at some size.
    pub fn frame_elements(&self) -> Vec<NodeId> {
        let page = self.root().into_iter().flat_map(Node::subtree);
        page.filter(|node| node.is_frame()).filter_map(Node::id).collect()
    }

    fn push(&mut self, text: &'a str, flags: Flags, rect: Option<Rect>, parent: u32, is_text: bool) -> u32 {
        let index = self.nodes.len() as u32;
        let (id, end, text_bytes_before) = (NodeId(0), index + 1, self.text_bytes);
        self.nodes.push(NodeData {
            text,
            is_text,
            flags,
            rect,
            id,
            parent,
            end,
            last_attribute: NONE,
            attribute_kinds: 0,
            role: Cell::new(None),
            text_bytes_before,
        });
        index
    }

    /// Applies a record to the open element, and returns the element that is open after it.
    fn apply_record(&mut self, open: u32, record: Record<'a>) -> Option<u32> {
        let count = self.nodes.len() as u32;
        let element = self.nodes.get_mut(open as usize)?;
        match record {
            Record::Attribute(attribute, value) => {
                self.attributes.push((attribute, value, element.last_attribute));
                element.last_attribute = self.attributes.len() as u32 - 1;
                element.attribute_kinds |= 1 << attribute as u32;
                let is_empty = || self.nodes.iter().skip(open as usize + 1).all(|inner| inner.is_text);
                if attribute == Attribute::Likeness && !is_empty() {
                    self.lists_of_draggables.insert(value);
                }
                if let (Attribute::LabelFor, Ok(field)) = (attribute, value.parse()) {
                    self.labels.entry(NodeId(field)).or_default().push(open as usize);
                }
            }
            Record::Id(id) => element.id = id,
            Record::Flags(flags) => element.flags = element.flags | flags,
            Record::Scroll(scroll) => drop(self.scrolls.insert(open as usize, scroll)),
            Record::Close => {
                element.end = count;
                return Some(element.parent);
            }
            Record::Document { .. }
            | Record::Open { .. }
            | Record::Text { .. }
            | Record::Partial
            | Record::Secret(_) => return None,
        }
        Some(open)
    }

    fn index_by_id(&mut self) {
        let page_end = self.nodes.first().map_or(0, |root| root.end as usize);
        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.id != NodeId(0)) {
            if index >= page_end && node.parent == NONE {
                self.references.insert(node.id, index);
            } else if index < page_end && self.labels.contains_key(&node.id) {
                let known = self.fields.get(&node.id).and_then(|&known| self.nodes.get(known));
                if known.is_none_or(|known| !known.flags.has(Flags::DRAWN_BY_LABEL)) {
                    self.fields.insert(node.id, index);
                }
            }
        }
        // A label that is also referred to was captured twice.
        for labels in self.labels.values_mut().filter(|labels| labels.iter().any(|&label| label < page_end)) {
            labels.retain(|&label| label < page_end);
        }
    }

    pub(crate) fn node(&self, index: usize) -> Option<Node<'_>> {
        Some(Node { tree: self, index, data: self.nodes.get(index)? })
    }

    pub(crate) fn root(&self) -> Option<Node<'_>> {
        self.node(0)
    }
}

impl<'t> Node<'t> {
    pub fn text(self) -> Option<&'t str> {
        self.data.is_text.then_some(self.data.text)
    }

    /// Empty for a text.
    pub fn tag(self) -> &'t str {
        if self.data.is_text { "" } else { self.data.text }
    }

    pub fn flags(self) -> Flags {
        self.data.flags
    }

    pub fn has(self, flags: Flags) -> bool {
        self.data.flags.has(flags)
    }

    pub fn id(self) -> Option<NodeId> {
        Some(self.data.id).filter(|id| id.0 != 0)
    }

    pub fn own_rect(self) -> Option<Rect> {
        self.data.rect
    }

    /// Most text nodes have no rectangle of their own, and get their parent's.
    pub fn rect(self) -> Rect {
        self.data.rect.or_else(|| self.parent()?.data.rect).unwrap_or_default()
    }

    pub fn parent(self) -> Option<Self> {
        self.tree.node(self.data.parent as usize)
    }

    /// The index after its last descendant.
    pub fn end(self) -> usize {
        self.data.end as usize
    }

    pub fn subtree(self) -> impl Iterator<Item = Self> {
        (self.index..self.end()).filter_map(move |index| self.tree.node(index))
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.subtree().skip(1)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let child = move |index: usize| self.tree.node(index).filter(|_| index < self.end());
        std::iter::successors(child(self.index + 1), move |previous| child(previous.end()))
    }

    /// The length of all the text inside it.
    pub fn text_bytes(self) -> usize {
        let after = self.tree.nodes.get(self.end()).map_or(self.tree.text_bytes, |next| next.text_bytes_before);
        (after - self.data.text_bytes_before) as usize
    }

    /// Its role, which `compute` works out the first time.
    pub fn role(self, compute: fn(Self) -> &'static str) -> &'static str {
        let role = self.data.role.get().unwrap_or_else(|| compute(self));
        self.data.role.set(Some(role));
        role
    }

    /// Whether it has the tag and classes of an element that holds something draggable.
    pub fn is_like_a_list_of_draggables(self) -> bool {
        self.attribute(Attribute::Likeness).is_some_and(|likeness| self.tree.lists_of_draggables.contains(likeness))
    }

    #[inline]
    pub fn attribute(self, wanted: Attribute) -> Option<&'t str> {
        if self.data.attribute_kinds & (1 << wanted as u32) == 0 {
            return None;
        }
        let mut at = self.data.last_attribute;
        while let Some(&(attribute, value, previous)) = self.tree.attributes.get(at as usize) {
            if attribute == wanted {
                return Some(value);
            }
            at = previous;
        }
        None
    }

    /// The trimmed value of an attribute, unless that is empty.
    pub fn non_blank(self, wanted: Attribute) -> Option<&'t str> {
        self.attribute(wanted).map(str::trim).filter(|value| !value.is_empty())
    }

    pub fn is(self, attribute: Attribute, value: &str) -> bool {
        self.non_blank(attribute).is_some_and(|actual| actual.eq_ignore_ascii_case(value))
    }

    pub fn number(self, attribute: Attribute) -> Option<i32> {
        self.non_blank(attribute)?.parse().ok()
    }

    pub fn scroll(self) -> Option<Scroll> {
        self.has(Flags::CLIPS).then(|| self.tree.scrolls.get(&self.index).copied()).flatten()
    }

    pub fn is_frame(self) -> bool {
        let shown = || !self.has(Flags::INVISIBLE) && self.rect().width() > 2 && self.rect().height() > 2;
        matches!(self.tag(), "iframe" | "frame") && shown()
    }

    /// Whether it clips its content to at most one pixel of width or height.
    pub fn is_collapsed(self) -> bool {
        self.has(Flags::CLIPS) && (self.rect().width() <= 1 || self.rect().height() <= 1)
    }

    /// The elements that an attribute with a list of ids refers to.
    pub fn referred(self, attribute: Attribute) -> impl Iterator<Item = Self> {
        let ids = self.attribute(attribute).unwrap_or_default().split(' ').filter_map(|id| id.parse().ok());
        ids.filter_map(move |id| self.tree.node(*self.tree.references.get(&NodeId(id))?))
    }

    pub fn labels(self) -> impl Iterator<Item = Self> {
        let labels = self.tree.labels.get(&self.data.id).into_iter().flatten();
        labels.filter_map(move |&label| self.tree.node(label))
    }

    /// The field that this label is for, if it is shown.
    pub fn labelled(self) -> Option<Self> {
        let id = NodeId(self.attribute(Attribute::LabelFor)?.parse().ok()?);
        self.tree.node(*self.tree.fields.get(&id)?).filter(|field| !field.has(Flags::INVISIBLE))
    }

    /// Whether this field is shown at another node: a hidden input is shown where its label is drawn.
    pub fn is_shown_at_label(self) -> bool {
        self.tree.fields.get(&self.data.id).is_some_and(|&shown| shown != self.index)
    }
}
