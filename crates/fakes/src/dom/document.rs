//! One loaded document.

use super::layout::Layout;
use super::tree;
use dom_query::NodeRef;
use protocol::capture::Rect;
use protocol::ids::{DocumentId, NodeId};
use protocol::input::Point;
use protocol::page::ContentError;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use tokio::time::Instant;
use url::Url;

pub struct Document {
    pub id: DocumentId,
    /// What relative addresses start from. A `srcdoc` frame has its parent's.
    pub url: RefCell<Url>,
    pub media_type: String,
    html: dom_query::Document,
    /// Each node that was given an id, at that id less one.
    nodes: RefCell<Vec<dom_query::NodeId>>,
    ids: RefCell<HashMap<dom_query::NodeId, NodeId>>,
    fields: RefCell<HashMap<dom_query::NodeId, FieldState>>,
    focused: Cell<Option<dom_query::NodeId>>,
    viewport: Cell<Point>,
    scroll_y: Cell<i32>,
    layout: RefCell<Option<Rc<Layout>>>,
    changed_at: Cell<Option<Instant>>,
}

/// What has been done to a field since it was parsed.
#[derive(Clone, Default)]
pub struct FieldState {
    pub value: Option<String>,
    /// Of a checkbox, a radio button or an option.
    pub checked: Option<bool>,
    /// The next edit replaces all of its text.
    pub all_selected: bool,
    /// It counts as a password field, whatever its type.
    pub concealed: bool,
    /// It has kept its form from being sent.
    pub was_refused: bool,
    pub file: Option<SelectedFile>,
}

#[derive(Clone)]
pub struct SelectedFile {
    pub name: String,
    pub media_type: String,
    pub bytes: Vec<u8>,
}

impl Document {
    pub fn parse(id: DocumentId, url: Url, media_type: &str, html: &str, viewport: Point) -> Self {
        let (nodes, ids, fields, focused, scroll_y, layout, changed_at) = Default::default();
        let (url, media_type, viewport) = (RefCell::new(url), media_type.to_owned(), Cell::new(viewport));
        let html = dom_query::Document::from(html);
        let document =
            Self { id, url, media_type, html, nodes, ids, fields, focused, viewport, scroll_y, layout, changed_at };
        document.set_focus(tree::select(document.root(), "[autofocus]").into_iter().next());
        document
    }

    /// The document node, above `<html>`.
    pub fn root(&self) -> NodeRef<'_> {
        self.html.root()
    }

    pub fn html_element(&self) -> NodeRef<'_> {
        self.html.html_root()
    }

    pub fn title(&self) -> String {
        self.html.select_single("title").text().trim().to_owned()
    }

    pub fn resolve(&self, address: &str) -> Option<Url> {
        self.url.borrow().join(address).ok()
    }

    /// A node keeps its id for as long as the document lives.
    pub fn id_of(&self, node: NodeRef) -> NodeId {
        *self.ids.borrow_mut().entry(node.id).or_insert_with(|| {
            let mut nodes = self.nodes.borrow_mut();
            nodes.push(node.id);
            NodeId(nodes.len() as u32)
        })
    }

    /// It may have been taken out of the document.
    pub fn node(&self, id: NodeId) -> Option<NodeRef<'_>> {
        self.html.tree.get(self.nodes.borrow().get((id.0 as usize).checked_sub(1)?)?)
    }

    pub fn connected(&self, id: NodeId) -> Result<NodeRef<'_>, ContentError> {
        self.node(id).filter(|node| is_connected(*node)).ok_or(ContentError::Stale)
    }

    pub fn field(&self, node: NodeRef) -> FieldState {
        self.fields.borrow().get(&node.id).cloned().unwrap_or_default()
    }

    pub fn edit_field(&self, node: NodeRef, edit: impl FnOnce(&mut FieldState)) {
        edit(self.fields.borrow_mut().entry(node.id).or_default());
    }

    /// The body, while nothing else has the focus.
    pub fn focused(&self) -> NodeRef<'_> {
        let focused = self.focused.get().and_then(|id| self.html.tree.get(&id)).filter(|node| is_connected(*node));
        focused.or_else(|| self.html.body()).unwrap_or_else(|| self.html_element())
    }

    pub fn set_focus(&self, node: Option<NodeRef>) {
        self.focused.set(node.map(|node| node.id));
    }

    /// To be called after any change to the markup.
    pub fn mark_changed(&self) {
        self.layout.take();
        self.changed_at.set(Some(Instant::now()));
    }

    pub fn quiet_ms(&self) -> u32 {
        self.changed_at.get().map_or(u32::MAX, |at| at.elapsed().as_millis().try_into().unwrap_or(u32::MAX))
    }

    pub fn viewport(&self) -> Point {
        self.viewport.get()
    }

    pub fn resize(&self, viewport: Point) {
        self.viewport.set(viewport);
        self.mark_changed();
    }

    fn layout(&self) -> Rc<Layout> {
        let lay_out = || Rc::new(Layout::of(self.html_element(), self.viewport().0));
        self.layout.borrow_mut().get_or_insert_with(lay_out).clone()
    }

    /// Relative to the viewport. `None` for a node that is not rendered.
    pub fn rect(&self, node: NodeRef) -> Option<Rect> {
        Some(self.layout().boxes.get(&node.id)?.moved(0, -self.scroll_y()))
    }

    /// The innermost element at a point of the viewport.
    pub fn element_at(&self, Point(x, y): Point) -> NodeRef<'_> {
        let point = Rect { left: x, top: y, right: x + 1, bottom: y + 1 };
        let is_hit = |node: &NodeRef| self.rect(*node).is_some_and(|rect| rect.overlaps(point));
        let root = self.html_element();
        std::iter::successors(Some(root), |outer| outer.element_children().into_iter().find(is_hit))
            .last()
            .unwrap_or(root)
    }

    pub fn scroll_y(&self) -> i32 {
        self.scroll_y.get().min(self.max_scroll_y())
    }

    pub fn max_scroll_y(&self) -> i32 {
        (self.layout().height - self.viewport().1).max(0)
    }

    pub fn scroll_to(&self, y: i32) {
        self.scroll_y.set(y.clamp(0, self.max_scroll_y()));
    }

    pub fn scroll_to_centre(&self, node: NodeRef) {
        if let Some(rect) = self.rect(node) {
            self.scroll_to(self.scroll_y() + (rect.top + rect.bottom - self.viewport().1) / 2);
        }
    }
}

fn is_connected(node: NodeRef) -> bool {
    tree::ancestry(node).any(|outer| outer.is_document())
}
