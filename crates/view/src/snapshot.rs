//! A page at one moment, reduced to lines of text, the controls on them, and the blocks that group them.

use crate::control::Control;
use crate::fingerprint::Fingerprint;
use crate::role::Role;
use protocol::capture::Scroll;
use protocol::ids::{DocumentId, FrameId, NodeId, Origin};
use protocol::workflow::MessageStyle;
use std::ops::Range;

// Markers within a line's text. A page cannot forge them, because its own control characters are removed.
/// Where the line's next control goes.
pub(crate) const CONTROL: char = '\u{1}';
/// The start of a table cell.
pub(crate) const CELL: char = '\u{2}';
/// A cell that is covered by the `rowspan` of a cell above.
pub(crate) const SPANNED: char = '\u{3}';
/// The brackets around a note that the view adds, such as `[image: …]`.
pub(crate) const NOTE_START: char = '\u{4}';
pub(crate) const NOTE_END: char = '\u{5}';

#[derive(Default)]
pub struct Snapshot {
    /// One for each frame, starting with the top frame.
    pub documents: Vec<Document>,
    pub controls: Vec<Control>,
    /// The values of password and card fields. They never appear in rendered text.
    pub secrets: Vec<String>,
    pub(crate) title: String,
    pub(crate) scroll: Scroll,
    /// The capture reached its size limit, so the end of the page is missing.
    pub(crate) partial: bool,
    pub(crate) lines: Vec<Line>,
    pub(crate) blocks: Vec<Block>,
    pub(crate) images: Vec<Image>,
    pub(crate) marked: Vec<MarkedElement>,
    /// One for each control, at the same index.
    pub(crate) fingerprints: Vec<Fingerprint>,
}

#[derive(Clone, Debug)]
pub struct Document {
    pub id: DocumentId,
    pub frame: FrameId,
    pub root: NodeId,
    pub origin: Origin,
    pub url: String,
    /// The names of the enclosing frames, outermost first.
    pub path: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Line {
    pub text: String,
    pub kind: LineKind,
    pub controls: Range<usize>,
    pub block: usize,
    pub document: usize,
    pub position: Position,
    pub layer: Layer,
    /// In an element that stays in place when the page is scrolled.
    pub is_fixed: bool,
    /// In an ARIA live region or a dialog. A change here is reported even when it is off screen.
    pub live: bool,
    /// In an alert, a status or something whose class marks it as a message.
    pub is_message: bool,
    /// What the markup around it makes it out to be.
    pub style: MessageStyle,
    /// In an element with the role `status`.
    pub is_status: bool,
    /// An element with the role `alert` starts on this line.
    pub has_alert: bool,
    /// The index of the nearest heading line above.
    pub heading: Option<usize>,
    /// Hash of the text and of its controls' roles, names, values and states.
    pub hash: u64,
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
    /// A table row. `header` is the index of the table's header line, which may be this line.
    Row {
        header: Option<usize>,
    },
    Code,
    /// A line with only a note, such as `[end of frame]`.
    Note,
}

/// Where something is relative to the viewport, nearest first. A line takes the position of its nearest part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Position {
    OnScreen,
    /// Off screen, in a page or scrolling pane that is at most twice as tall as its visible area.
    Near,
    Above,
    Below,
    /// Scrolled out of a pane, hidden, or off to one side.
    #[default]
    Aside,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Layer {
    /// In a modal dialog or another overlay that covers the page.
    Front,
    #[default]
    Page,
    /// Behind a modal.
    Covered,
}

/// An element that groups lines, such as a section, a list item or a table.
#[derive(Default)]
pub(crate) struct Block {
    pub parent: Option<usize>,
    pub lines: Range<usize>,
    pub role: Role,
    /// The accessible name. Only tables, lists and forms have one.
    pub name: String,
    pub shadow: Option<ShadowRoot>,
}

pub(crate) struct ShadowRoot {
    pub host: String,
    pub closed: bool,
}

pub(crate) struct Image {
    pub name: String,
    pub address: String,
    pub size: (i32, i32),
    pub line: usize,
}

/// An element that the capture was asked to mark, for example because it matches a CSS selector.
pub(crate) struct MarkedElement {
    pub document: usize,
    pub node: NodeId,
    pub tag: String,
    pub role: Role,
    pub text: String,
    /// The index of the control that this element is, or is inside.
    pub control: Option<usize>,
    pub block: usize,
    /// The index of the nearest marked ancestor.
    pub parent: Option<usize>,
}

impl Snapshot {
    /// Whether the screen has almost no text or controls, as when the page is a canvas or an image.
    pub fn looks_empty(&self) -> bool {
        const MIN_TEXT_BYTES: usize = 40;
        let lines = self.uncovered().map(|(_, line)| line).filter(|line| line.position == Position::OnScreen);
        let is_surface = |control: &Control| matches!(control.role, "canvas" | "video" | "frame" | "pane");
        lines.clone().flat_map(|line| self.controls_on(line)).all(is_surface)
            && lines.map(|line| line.text.len()).sum::<usize>() < MIN_TEXT_BYTES
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// The URLs of links and images, if the capture was asked for them.
    pub fn addresses(&self) -> impl Iterator<Item = &str> {
        let images = self.images.iter().map(|image| image.address.as_str());
        self.controls.iter().map(|control| control.address.as_str()).chain(images)
    }

    pub(crate) fn controls_on(&self, line: &Line) -> &[Control] {
        self.controls.get(line.controls.clone()).unwrap_or_default()
    }

    /// Whether the line has nothing but controls that a view of the viewport leaves out.
    pub(crate) fn is_minor(&self, line: &Line) -> bool {
        !line.controls.is_empty()
            && self.controls_on(line).iter().all(|control| control.is_minor)
            && line.text.chars().all(|character| matches!(character, CONTROL | ' '))
    }

    pub(crate) fn lines_in(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &Line)> + Clone {
        range.clone().zip(self.lines.get(range).unwrap_or_default())
    }

    /// The lines that are not behind a modal, starting with the modal's own lines.
    pub(crate) fn uncovered(&self) -> impl Iterator<Item = (usize, &Line)> + Clone {
        let layer = |layer| self.lines.iter().enumerate().filter(move |(_, line)| line.layer == layer);
        layer(Layer::Front).chain(layer(Layer::Page))
    }

    pub(crate) fn has_modal(&self) -> bool {
        self.lines.iter().any(|line| line.layer == Layer::Covered)
    }

    /// A block and its nearest ancestors, innermost first.
    pub(crate) fn blocks_around(&self, block: usize) -> impl Iterator<Item = &Block> {
        std::iter::successors(self.blocks.get(block), |block| self.blocks.get(block.parent?)).take(40)
    }

    pub(crate) fn line_of(&self, control: &Control) -> Option<&Line> {
        self.lines.get(control.lines.start)
    }

    /// A line's text, with each control marker replaced by what `write_control` appends. Cell markers remain.
    pub(crate) fn expand_controls(&self, line: &Line, mut write_control: impl FnMut(&mut String, &Control)) -> String {
        let mut out = String::with_capacity(line.text.len());
        let mut controls = self.controls_on(line).iter();
        for text in line.text.split(CONTROL) {
            out.push_str(text);
            if let Some(control) = controls.next() {
                write_control(&mut out, control);
            }
        }
        out
    }

    /// A line's visible text, without markers, roles or numbers.
    pub(crate) fn plain_text(&self, line: &Line) -> String {
        let expanded = self.expand_controls(line, |out, control| out.push_str(control.shown_text()));
        crate::text::clean(&expanded.replace([CELL, NOTE_START, NOTE_END], " "))
    }
}

impl Control {
    /// The control's visible text, or else its name.
    pub(crate) fn shown_text(&self) -> &str {
        match self {
            _ if !self.text.is_empty() => &self.text,
            // Its content follows as separate text, which the name would repeat.
            Self { role: "row" | "pane", .. } | Self { name_is_in_text: true, .. } => "",
            // The name of an empty one is only its place.
            Self { role: "dropzone", name_is_guessed: true, .. } => "",
            _ => self.identifying_name(),
        }
    }

    /// The name by which numbers and workflows know it.
    pub(crate) fn identifying_name(&self) -> &str {
        if self.naming.is_from_row { self.unlabelled_name() } else { &self.name }
    }

    /// The name that it has without its row and without a label that is only drawn beside it.
    pub(crate) fn unlabelled_name(&self) -> &str {
        self.naming.replaced.as_deref().unwrap_or(&self.name)
    }
}
