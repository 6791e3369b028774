//! Builds a snapshot from a page's frames, in one pass over each.

mod element;
mod lines;
mod neighbours;
mod prices;
mod row_names;
mod table;
mod visibility;

use crate::control::{self, Frame, Nesting};
use crate::snapshot::{Block, Document, Layer, LineKind, Position, Snapshot};
use crate::text::{self, Fnv1a};
use crate::tree::{Node, Tree};
use crate::{name, rows};
use lines::{Gap, LineCursor};
pub use prices::join_cents;
use protocol::capture::Flags;
use protocol::ids::{FrameId, NodeId, Origin};
use protocol::workflow::MessageStyle;
use std::collections::BTreeMap;
pub(crate) use visibility::Visibility;

/// A frame that was captured.
pub struct FrameSource<'a> {
    pub tree: Tree<'a>,
    pub frame: FrameId,
    pub origin: Origin,
    pub url: String,
    /// The content of each frame element. Those without an entry could not be read.
    pub embedded: BTreeMap<NodeId, FrameContent>,
}

#[derive(Clone, Debug)]
pub enum FrameContent {
    /// The index of its [`FrameSource`], which must come after its parent's.
    Captured(usize),
    Withheld(Origin),
}

struct Builder<'a> {
    sources: &'a [FrameSource<'a>],
    snapshot: Snapshot,
    cursor: LineCursor,
    tables: Vec<table::Table>,
    /// For each open list, the number of its next item, or `None` if it is not numbered.
    lists: Vec<Option<i32>>,
    is_for_prices: bool,
}

/// The state that an element passes down to its descendants.
#[derive(Clone, Copy)]
struct Context {
    source: usize,
    document: usize,
    visibility: Visibility,
    block: usize,
    layer: Layer,
    kind: LineKind,
    nesting: Nesting,
    /// The nearest ancestor control that shows its content as its name or value, and the nearest marked ancestor.
    control: Option<usize>,
    marked: Option<usize>,
    /// Text here is already shown as a control's name or value.
    text_is_in_name: bool,
    inert: bool,
    live: bool,
    in_message: bool,
    in_status: bool,
    style: MessageStyle,
    in_row: bool,
    in_item: bool,
}

impl Snapshot {
    /// The first source is the top frame.
    pub fn build(sources: &[FrameSource]) -> Self {
        Self::build_as(sources, false)
    }

    /// As [`Self::build`], with no struck-out text, and each price in one piece.
    pub fn build_for_prices(sources: &[FrameSource]) -> Self {
        Self::build_as(sources, true)
    }

    fn build_as(sources: &[FrameSource], is_for_prices: bool) -> Self {
        let Some(top) = sources.first() else { return Self::default() };
        let snapshot = Self {
            title: text::clean(top.tree.title),
            scroll: top.tree.scroll,
            blocks: vec![Block::default()],
            ..Self::default()
        };
        let mut builder = Builder {
            sources,
            snapshot,
            cursor: LineCursor::default(),
            tables: Vec::new(),
            lists: Vec::new(),
            is_for_prices,
        };
        let context = Context {
            source: 0,
            document: 0,
            visibility: Visibility::of_screen(top.tree.viewport, top.tree.scroll),
            block: 0,
            layer: Layer::Page,
            kind: LineKind::Text,
            nesting: Nesting::default(),
            control: None,
            marked: None,
            text_is_in_name: false,
            inert: false,
            live: false,
            in_message: false,
            in_status: false,
            style: MessageStyle::Plain,
            in_row: false,
            in_item: false,
        };
        builder.document(top, context, Vec::new());
        builder.finish_line();
        for line in builder.snapshot.lines.iter_mut().filter(|_| is_for_prices) {
            line.text = join_cents(&line.text);
        }
        builder.snapshot.finished()
    }

    fn finished(mut self) -> Self {
        if let Some(page) = self.blocks.first_mut() {
            page.lines = 0..self.lines.len();
        }
        neighbours::name_by_neighbours(&mut self);
        row_names::name_by_rows(&mut self);
        for line in &mut self.lines {
            let controls = self.controls.get(line.controls.clone()).unwrap_or_default();
            line.hash =
                controls.iter().fold(Fnv1a::new().text(&line.text), |hash, control| hash.number(control.hash())).0;
        }
        self.fingerprints = rows::fingerprints(&self);
        self
    }
}

impl<'a> Builder<'a> {
    /// Recurses only for frames, whose depth the caller of [`Snapshot::build`] bounds.
    fn document(&mut self, source: &'a FrameSource<'a>, outer: Context, path: Vec<String>) {
        let FrameSource { tree, frame, origin, url, .. } = source;
        let (origin, url) = (origin.clone(), url.clone());
        let root = tree.root().and_then(Node::id).unwrap_or_default();
        self.snapshot.documents.push(Document { id: tree.document(), frame: *frame, root, origin, url, path });
        self.snapshot.partial |= tree.partial;
        self.snapshot.secrets.extend(tree.secrets.iter().map(|&secret| secret.to_owned()));
        let first_line = self.snapshot.lines.len();
        let mut open: Vec<element::OpenElement> = Vec::new();
        let mut has_overlay = false;
        let (mut skipped_until, mut follows_unseen) = (0, false);
        for node in tree.root().into_iter().flat_map(Node::subtree) {
            if node.index < skipped_until {
                continue;
            }
            if self.is_for_prices && node.text().is_none() && (prices::is_struck(node) || prices::is_unseen(node)) {
                (skipped_until, follows_unseen) = (node.end(), prices::is_unseen(node));
                continue;
            }
            while let Some(closed) = open.pop_if(|open| open.node.end() <= node.index) {
                self.close(&closed);
            }
            let context = open.last().map_or(outer, |parent| parent.inside);
            match node.text() {
                Some(_)
                    if context.text_is_in_name
                        || context.visibility.is_hidden()
                        || node.has(Flags::GENERATED | Flags::TRANSPARENT) => {}
                Some(text) => {
                    if let Some(line) = self.snapshot.lines.last_mut().filter(|_| std::mem::take(&mut follows_unseen)) {
                        prices::mark_cents(&mut line.text, text);
                    }
                    self.push_text(&context, node, text);
                }
                None => open.push(self.open(node, context)),
            }
            has_overlay |= node.has(Flags::FRONT);
        }
        while let Some(closed) = open.pop() {
            self.close(&closed);
        }
        if has_overlay && outer.layer == Layer::Page {
            self.classify_overlay(first_line);
        }
    }

    /// Decides whether an overlay that fills the frame's viewport is a modal. It is if it has a control or a note, and
    /// covers other content. Otherwise it is a backdrop or the application's own shell.
    fn classify_overlay(&mut self, first_line: usize) {
        let lines = self.snapshot.lines.get_mut(first_line..).unwrap_or_default();
        let on_screen =
            |layer| lines.iter().filter(move |line| line.layer == layer && line.position == Position::OnScreen);
        let is_modal = on_screen(Layer::Front).any(|line| !line.controls.is_empty() || line.kind == LineKind::Note)
            && on_screen(Layer::Page).next().is_some();
        for line in lines {
            line.layer = match line.layer {
                Layer::Page if is_modal => Layer::Covered,
                Layer::Front if !is_modal => Layer::Page,
                layer => layer,
            };
        }
    }

    /// Adds what a frame element shows, after its control.
    fn frame(&mut self, node: Node, context: &Context, index: usize) {
        let embedded = self.sources.get(context.source).and_then(|source| source.embedded.get(&node.id()?));
        let Some(control) = self.snapshot.controls.get_mut(index) else { return };
        control.name_is_guessed = false;
        let (source_index, source) = match embedded {
            Some(&FrameContent::Captured(at)) if at > context.source => (at, self.sources.get(at)),
            Some(FrameContent::Withheld(origin)) => {
                control.text = text::shorten(&name::of(node, false), 80).into_owned();
                (control.name, control.frame) = (origin.0.clone(), Some(Frame::Withheld(origin.clone())));
                return control.state.push_str(control::WITHHELD_STATE);
            }
            _ => (0, None),
        };
        let Some(source) = source else {
            control.frame = Some(Frame::Unreadable);
            return control.state.push_str(" unreadable");
        };
        let (document, scroll) = (self.snapshot.documents.len(), source.tree.scroll);
        control.frame = Some(Frame::Read(document));
        let names = [name::of(node, false), text::clean(source.tree.title), source.origin.0.clone()];
        control.name =
            text::shorten(names.iter().find(|name| !name.is_empty()).map_or("", |name| name), 80).into_owned();
        if scroll.max_x > 0 || scroll.max_y > 0 {
            control.state.push_str(&control::scrollable(scroll));
        }
        let mut path =
            self.snapshot.documents.get(context.document).map(|outer| outer.path.clone()).unwrap_or_default();
        path.push(control.name.clone());

        let inner = Context {
            source: source_index,
            document,
            visibility: context.visibility.into_frame(node.rect(), scroll),
            kind: LineKind::Text,
            nesting: Nesting::default(),
            control: None,
            text_is_in_name: false,
            in_item: false,
            ..*context
        };
        let lines_before = self.snapshot.lines.len();
        self.cursor.gap(Gap::Break);
        self.document(source, inner, path);
        if self.snapshot.lines.len() > lines_before {
            self.push_note_line(context, "end of frame", node.rect());
        }
    }
}
