//! Builds a snapshot from a page's frames, in one pass over each.

mod element;
mod lines;
mod sight;
mod table;

use crate::control::{Frame, Setting};
use crate::snapshot::{Block, Document, Layer, LineKind, Place, Snapshot};
use crate::text::{self, Digest};
use crate::tree::{Node, Tree};
use crate::{hint, identity};
use lines::{Gap, Pen};
use protocol::capture::Flags;
use protocol::ids::{FrameId, NodeId, Origin};
use sight::Sight;
use std::collections::BTreeMap;

/// A frame that was captured.
pub struct FrameSource<'a> {
    pub tree: Tree<'a>,
    pub frame: FrameId,
    pub origin: Origin,
    pub url: String,
    /// What its frame elements show. One that is missing could not be read.
    pub embedded: BTreeMap<NodeId, Embedded>,
}

#[derive(Clone, Debug)]
pub enum Embedded {
    /// The index of its source, which comes after its parent's.
    Captured(usize),
    Withheld(Origin),
}

struct Builder<'a> {
    sources: &'a [FrameSource<'a>],
    snapshot: Snapshot,
    pen: Pen,
    tables: Vec<table::Table>,
    /// The next ordinal of each open list that has them.
    lists: Vec<Option<i32>>,
}

/// What holds for everything within an element.
#[derive(Clone, Copy)]
struct Scope {
    source: usize,
    document: usize,
    sight: Sight,
    block: usize,
    layer: Layer,
    kind: LineKind,
    setting: Setting,
    /// The nearest control that stands for its content, and the nearest marked element.
    control: Option<usize>,
    marked: Option<usize>,
    /// Its text is shown as a name or a value.
    absorbed: bool,
    inert: bool,
    live: bool,
    in_row: bool,
    in_item: bool,
}

impl Snapshot {
    /// The first source is the top frame.
    pub fn build(sources: &[FrameSource]) -> Self {
        let Some(top) = sources.first() else { return Self::default() };
        let snapshot = Self {
            title: text::clean(top.tree.title),
            scroll: top.tree.scroll,
            blocks: vec![Block::default()],
            ..Self::default()
        };
        let mut builder = Builder { sources, snapshot, pen: Pen::default(), tables: Vec::new(), lists: Vec::new() };
        let scope = Scope {
            source: 0,
            document: 0,
            sight: Sight::of_screen(top.tree.viewport, top.tree.scroll),
            block: 0,
            layer: Layer::Page,
            kind: LineKind::Text,
            setting: Setting::default(),
            control: None,
            marked: None,
            absorbed: false,
            inert: false,
            live: false,
            in_row: false,
            in_item: false,
        };
        builder.document(top, scope, Vec::new());
        builder.finish_line();
        builder.snapshot.finished()
    }

    fn finished(mut self) -> Self {
        if let Some(page) = self.blocks.first_mut() {
            page.lines = 0..self.lines.len();
        }
        hint::name_by_neighbours(&mut self);
        for line in &mut self.lines {
            let controls = self.controls.get(line.controls.clone()).unwrap_or_default();
            let digest = controls.iter().fold(Digest::new().text(&line.text), |digest, control| {
                let parts = [control.role, &control.name, &control.text, &control.value, &control.state];
                let digest = parts.into_iter().fold(digest, Digest::text).number(control.hidden.into());
                control.options.iter().fold(digest, |digest, option| digest.text(option))
            });
            line.digest = digest.0;
        }
        self.prints = identity::prints(&self);
        self
    }
}

impl<'a> Builder<'a> {
    /// Recurses only for frames, whose depth the caller of [`Snapshot::build`] bounds.
    fn document(&mut self, source: &'a FrameSource<'a>, outer: Scope, path: Vec<String>) {
        let FrameSource { tree, frame, origin, url, .. } = source;
        let (origin, url) = (origin.clone(), url.clone());
        let root = tree.root().and_then(Node::id).unwrap_or_default();
        self.snapshot.documents.push(Document { id: tree.document(), frame: *frame, root, origin, url, path });
        self.snapshot.partial |= tree.partial;
        self.snapshot.secrets.extend(tree.secrets.iter().map(|&secret| secret.to_owned()));
        let first_line = self.snapshot.lines.len();
        let mut open: Vec<element::Open> = Vec::new();
        let mut has_cover = false;
        for node in tree.root().into_iter().flat_map(Node::subtree) {
            while let Some(closed) = open.pop_if(|open| open.node.end() <= node.index) {
                self.close(&closed);
            }
            let scope = open.last().map_or(outer, |parent| parent.inside);
            match node.text() {
                Some(_)
                    if scope.absorbed || scope.sight.is_unseen() || node.has(Flags::GENERATED | Flags::TRANSPARENT) => {
                }
                Some(text) => self.put_text(&scope, node, text),
                None => open.push(self.open(node, scope)),
            }
            has_cover |= node.has(Flags::FRONT);
        }
        while let Some(closed) = open.pop() {
            self.close(&closed);
        }
        if has_cover && outer.layer == Layer::Page {
            self.settle_cover(first_line);
        }
    }

    /// Something fills the frame's viewport. It is a modal if it offers something and hides something: otherwise it
    /// is a backdrop or the application's own shell.
    fn settle_cover(&mut self, first_line: usize) {
        let lines = self.snapshot.lines.get_mut(first_line..).unwrap_or_default();
        let on_screen = |layer| lines.iter().filter(move |line| line.layer == layer && line.place == Place::OnScreen);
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
    fn frame(&mut self, node: Node, scope: &Scope, index: usize) {
        let embedded = self.sources.get(scope.source).and_then(|source| source.embedded.get(&node.id()?));
        let Some(control) = self.snapshot.controls.get_mut(index) else { return };
        control.guessed = false;
        let (source_index, source) = match embedded {
            Some(&Embedded::Captured(at)) if at > scope.source => (at, self.sources.get(at)),
            Some(Embedded::Withheld(origin)) => {
                control.text = text::shorten(&crate::name::of(node, false), 80).into_owned();
                (control.name, control.frame) = (origin.0.clone(), Some(Frame::Withheld(origin.clone())));
                return control.state.push_str(crate::view::WITHHELD);
            }
            _ => (0, None),
        };
        let Some(source) = source else {
            control.frame = Some(Frame::Unreadable);
            return control.state.push_str(" unreadable");
        };
        let (document, scroll) = (self.snapshot.documents.len(), source.tree.scroll);
        control.frame = Some(Frame::Read(document));
        let names = [crate::name::of(node, false), text::clean(source.tree.title), source.origin.0.clone()];
        control.name =
            text::shorten(names.iter().find(|name| !name.is_empty()).map_or("", |name| name), 80).into_owned();
        if scroll.max_x > 0 || scroll.max_y > 0 {
            control.state.push_str(&crate::control::scrollable(scroll));
        }
        let mut path = self.snapshot.documents.get(scope.document).map(|outer| outer.path.clone()).unwrap_or_default();
        path.push(control.name.clone());

        let inner = Scope {
            source: source_index,
            document,
            sight: scope.sight.into_frame(node.rect(), scroll),
            kind: LineKind::Text,
            setting: Setting::default(),
            control: None,
            absorbed: false,
            in_item: false,
            ..*scope
        };
        let lines_before = self.snapshot.lines.len();
        self.pen.gap(Gap::Break);
        self.document(source, inner, path);
        if self.snapshot.lines.len() > lines_before {
            self.put_note_line(scope, "end of frame", node.rect());
        }
    }
}
