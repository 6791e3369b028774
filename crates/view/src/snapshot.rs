//! A page at one moment, reduced to lines of text, the controls on them, and the blocks that group them.

use crate::control::Control;
use crate::identity::Print;
use crate::role::Role;
use protocol::capture::Scroll;
use protocol::ids::{DocumentId, FrameId, NodeId, Origin};
use std::ops::Range;

// These stand in a line's text, from which the page's own control characters were removed.
/// The place of the line's next control.
pub(crate) const CONTROL: char = '\u{1}';
/// The start of a table cell.
pub(crate) const CELL: char = '\u{2}';
/// A cell that the one above extends into.
pub(crate) const SPANNED: char = '\u{3}';
/// The brackets of a note of ours.
pub(crate) const NOTE_START: char = '\u{4}';
pub(crate) const NOTE_END: char = '\u{5}';

#[derive(Default)]
pub struct Snapshot {
    /// The top frame's is first.
    pub documents: Vec<Document>,
    pub controls: Vec<Control>,
    /// What its password and card fields hold. No text of a view has them.
    pub secrets: Vec<String>,
    pub(crate) title: String,
    pub(crate) scroll: Scroll,
    pub(crate) partial: bool,
    pub(crate) lines: Vec<Line>,
    pub(crate) blocks: Vec<Block>,
    pub(crate) images: Vec<Image>,
    pub(crate) marked: Vec<Marked>,
    /// One for each control.
    pub(crate) prints: Vec<Print>,
}

#[derive(Clone, Debug)]
pub struct Document {
    pub id: DocumentId,
    pub frame: FrameId,
    pub root: NodeId,
    pub origin: Origin,
    pub url: String,
    /// The frames around it, outermost first.
    pub path: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Line {
    pub text: String,
    pub kind: LineKind,
    pub controls: Range<usize>,
    pub block: usize,
    pub place: Place,
    pub layer: Layer,
    /// A change here is announced to the user, wherever they look.
    pub live: bool,
    /// The nearest heading above it.
    pub heading: Option<usize>,
    /// Of all that it shows.
    pub digest: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum LineKind {
    #[default]
    Text,
    Heading(u8),
    /// The first line of a list's item.
    Item {
        depth: u8,
        ordinal: Option<i32>,
    },
    /// `header` is the line of its table's header row, which may be this one.
    Row {
        header: Option<usize>,
    },
    Code,
    /// A note on the structure, with no content of its own.
    Note,
}

/// Where something is. A line is where the nearest of its parts is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    OnScreen,
    /// Off screen, in a page or pane that is only a little longer than its window.
    Near,
    Above,
    Below,
    /// Out of sight within a pane, or to the side.
    #[default]
    Aside,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Layer {
    /// In a modal, or in what covers the page.
    Front,
    #[default]
    Page,
    Covered,
}

#[derive(Default)]
pub(crate) struct Block {
    pub parent: Option<usize>,
    pub lines: Range<usize>,
    pub role: Role,
    /// Of tables, lists and forms.
    pub name: String,
    pub shadow: Option<Shadow>,
}

pub(crate) struct Shadow {
    pub host: String,
    pub closed: bool,
}

pub(crate) struct Image {
    pub name: String,
    pub address: String,
    pub size: (i32, i32),
    pub line: usize,
}

/// An element that the capture was asked to mark.
pub(crate) struct Marked {
    pub document: usize,
    pub node: NodeId,
    pub tag: String,
    pub role: Role,
    pub text: String,
    /// The control that it is, or is a part of.
    pub control: Option<usize>,
    pub block: usize,
    /// The nearest marked element around it.
    pub parent: Option<usize>,
}

impl Snapshot {
    /// There is next to nothing to read or operate on screen: the page may be a canvas or an image.
    pub fn looks_empty(&self) -> bool {
        const LITTLE_BYTES: usize = 40;
        let lines = self.uncovered().map(|(_, line)| line).filter(|line| line.place == Place::OnScreen);
        let is_surface = |control: &Control| matches!(control.role, "canvas" | "video" | "frame" | "pane");
        lines.clone().flat_map(|line| self.controls_on(line)).all(is_surface)
            && lines.map(|line| line.text.len()).sum::<usize>() < LITTLE_BYTES
    }

    /// Where its links lead and its images come from, if it was captured with them.
    pub fn addresses(&self) -> impl Iterator<Item = &str> {
        let images = self.images.iter().map(|image| image.address.as_str());
        self.controls.iter().map(|control| control.address.as_str()).chain(images)
    }

    pub(crate) fn controls_on(&self, line: &Line) -> &[Control] {
        self.controls.get(line.controls.clone()).unwrap_or_default()
    }

    pub(crate) fn lines_in(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &Line)> + Clone {
        range.clone().zip(self.lines.get(range).unwrap_or_default())
    }

    /// The lines that no modal covers, a modal's own first.
    pub(crate) fn uncovered(&self) -> impl Iterator<Item = (usize, &Line)> + Clone {
        let layer = |layer| self.lines.iter().enumerate().filter(move |(_, line)| line.layer == layer);
        layer(Layer::Front).chain(layer(Layer::Page))
    }

    pub(crate) fn has_modal(&self) -> bool {
        self.lines.iter().any(|line| line.layer == Layer::Covered)
    }

    /// A block and the nearest of those around it, innermost first.
    pub(crate) fn blocks_around(&self, block: usize) -> impl Iterator<Item = &Block> {
        std::iter::successors(self.blocks.get(block), |block| self.blocks.get(block.parent?)).take(40)
    }

    pub(crate) fn line_of(&self, control: &Control) -> Option<&Line> {
        self.lines.get(control.lines.start)
    }

    /// A line's text with `spell` in the place of each control. Cells stay marked.
    pub(crate) fn spelled(&self, line: &Line, mut spell: impl FnMut(&mut String, &Control)) -> String {
        let mut out = String::with_capacity(line.text.len());
        let mut controls = self.controls_on(line).iter();
        for text in line.text.split(CONTROL) {
            out.push_str(text);
            if let Some(control) = controls.next() {
                spell(&mut out, control);
            }
        }
        out
    }

    /// A line as a person would read it out.
    pub(crate) fn plain(&self, line: &Line) -> String {
        let spelled = self.spelled(line, |out, control| out.push_str(control.shown_text()));
        crate::text::clean(&spelled.replace([CELL, NOTE_START, NOTE_END], " "))
    }
}

impl Control {
    /// What a person reads on it.
    pub(crate) fn shown_text(&self) -> &str {
        match self {
            _ if !self.text.is_empty() => &self.text,
            // What follows it says the same, at length.
            Self { role: "row" | "pane", .. } => "",
            _ => &self.name,
        }
    }
}
