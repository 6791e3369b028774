//! Decides where lines break, as pieces of text and controls arrive in rendered order.

use super::{Builder, Scope};
use crate::control::Control;
use crate::snapshot::{CONTROL, Line, LineKind, NOTE_END, NOTE_START};
use crate::tree::Node;
use crate::{role, text};
use protocol::capture::{Flags, Rect};

/// Blocks up to this tall share a line when they stand side by side.
const MAX_JOINED_HEIGHT: i32 = 72;
const MIN_MARGIN: i32 = 3;

/// What lies between the last piece and the next. The strongest wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    Space,
    /// The edge of a block.
    Edge,
    Break,
}

/// The end of the last line.
#[derive(Default)]
pub(super) struct Pen {
    gap: Gap,
    rect: Rect,
    /// The last piece was a control that ends its line, unless the line is a row.
    after_control: bool,
    has_text: bool,
    /// The kind of the next line, where a list item has begun.
    pub item: Option<LineKind>,
    heading: Option<usize>,
    /// The open blocks that have no line yet.
    pub unstarted: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Text,
    Link,
    Button,
    Field,
}

impl Pen {
    pub fn gap(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    fn is_beside(&self, next: Rect) -> bool {
        let middle = next.top.saturating_add(next.height() / 2);
        let is_short = self.rect.height().max(next.height()) <= MAX_JOINED_HEIGHT;
        is_short && self.rect.within(next).width() <= 2 && (self.rect.top..self.rect.bottom).contains(&middle)
    }

    /// A margin parts two pieces of a line as a space would.
    fn is_apart_from(&self, next: Rect) -> bool {
        self.rect.within(next).width() <= -MIN_MARGIN && self.is_beside(next)
    }

    fn continues(&self, scope: &Scope, piece: Piece, rect: Rect) -> bool {
        let ends_after_control = self.after_control && !scope.in_item && !(piece == Piece::Button && self.has_text);
        match self.gap {
            _ if scope.in_row => true,
            Gap::Break => false,
            _ if ends_after_control => false,
            Gap::Edge => self.is_beside(rect),
            Gap::None | Gap::Space => true,
        }
    }
}

impl Builder<'_> {
    pub(super) fn start_line(&mut self, scope: &Scope, kind: LineKind) {
        self.finish_line();
        let controls = self.snapshot.controls.len();
        let Scope { block, layer, live, .. } = *scope;
        let line = Line {
            kind,
            controls: controls..controls,
            block,
            layer,
            live,
            heading: self.pen.heading,
            ..Line::default()
        };
        if matches!(kind, LineKind::Heading(_)) {
            self.pen.heading = Some(self.snapshot.lines.len());
        }
        self.snapshot.lines.push(line);
        (self.pen.gap, self.pen.after_control, self.pen.has_text) = (Gap::None, false, false);
    }

    pub(super) fn finish_line(&mut self) {
        if let Some(line) = self.snapshot.lines.last_mut() {
            text::trim_end(&mut line.text);
        }
    }

    /// Keeps raised digits from joining a number: `19^99`.
    pub(super) fn raise(&mut self, node: Node) {
        let is_digit = |character: char| character.is_ascii_digit();
        let raised = node.descendants().take(4).find_map(Node::text).is_some_and(|text| text.starts_with(is_digit));
        if let Some(line) = self.snapshot.lines.last_mut().filter(|line| raised && line.text.ends_with(is_digit)) {
            line.text.extend((self.pen.gap == Gap::None).then_some('^'));
        }
    }

    /// Makes the last line a heading: one that its link has absorbed.
    pub(super) fn raise_to_heading(&mut self, level: u8) {
        let index = self.snapshot.lines.len().checked_sub(1);
        if let Some(line) = self.snapshot.lines.last_mut().filter(|line| line.kind == LineKind::Text) {
            line.kind = LineKind::Heading(level);
            self.pen.heading = index;
        }
    }

    /// The text of the line that the next piece belongs on.
    fn line_for(&mut self, scope: &Scope, piece: Piece, rect: Rect) -> Option<&mut String> {
        let on_screen = scope.sight.on_screen(rect);
        let same_layer = self.snapshot.lines.last().is_some_and(|line| line.layer == scope.layer || scope.in_row);
        if !(same_layer && self.pen.continues(scope, piece, on_screen)) {
            let item = self.pen.item.take().filter(|_| scope.kind == LineKind::Text);
            self.start_line(scope, item.unwrap_or(scope.kind));
        }
        let index = self.snapshot.lines.len().checked_sub(1)?;
        for block in self.pen.unstarted.drain(..) {
            self.snapshot.blocks.get_mut(block)?.lines = index..index;
        }
        let line = self.snapshot.lines.last_mut()?;
        line.place = line.place.min(scope.sight.place(rect));
        line.live |= scope.live;
        let between_texts = piece == Piece::Text && !line.text.trim_end().ends_with(CONTROL);
        if self.pen.gap == Gap::Edge && between_texts && !scope.in_row {
            text::append(&mut line.text, " | ");
        } else if self.pen.gap > Gap::None || self.pen.is_apart_from(on_screen) {
            text::space(&mut line.text);
        }
        (self.pen.gap, self.pen.rect, self.pen.after_control) = (Gap::None, on_screen, false);
        self.pen.has_text |= piece == Piece::Text;
        Some(&mut line.text)
    }

    pub(super) fn put_text(&mut self, scope: &Scope, node: Node, whole: &str) {
        if !node.has(Flags::PREFORMATTED) {
            return self.put_run(scope, node, whole, node.rect());
        }
        // A tall text's lines are taken to be evenly spread over its box.
        let rect = node.rect();
        let count = whole.matches('\n').count() as i64 + 1;
        let top_of = |row: i64| (i64::from(rect.top) + i64::from(rect.height()) * row / count) as i32;
        for (row, run) in (0..).zip(whole.split('\n')) {
            if row > 0 {
                self.pen.gap(Gap::Break);
            }
            let own = node.own_rect().map_or(rect, |_| Rect { top: top_of(row), bottom: top_of(row + 1), ..rect });
            self.put_run(scope, node, run, own);
        }
    }

    fn put_run(&mut self, scope: &Scope, node: Node, run: &str, rect: Rect) {
        let verbatim = scope.kind == LineKind::Code && node.has(Flags::PREFORMATTED) && !scope.in_row;
        if run.is_empty() || (!verbatim && text::is_blank(run)) {
            return self.pen.gap(if run.contains(char::is_whitespace) { Gap::Space } else { Gap::None });
        }
        if let Some(line) = self.line_for(scope, Piece::Text, rect) {
            let run = text::cased(run, node.flags(), line);
            if verbatim { text::append_verbatim(line, &run) } else { text::append(line, &run) }
        }
    }

    /// Returns the control's index.
    pub(super) fn put_control(&mut self, scope: &Scope, mut control: Control, rect: Rect) -> usize {
        let piece = match control.role {
            "link" | "row" => Piece::Link,
            role if role::is_field(role) || role::is_toggle(role) => Piece::Field,
            _ => Piece::Button,
        };
        if piece != Piece::Link {
            self.pen.gap(Gap::Space);
        }
        if let Some(line) = self.line_for(scope, piece, rect) {
            line.push(CONTROL);
        }
        // The text after a box with no label is its label.
        self.pen.after_control = piece != Piece::Link && !(control.guessed && role::is_toggle(control.role));
        if piece != Piece::Link {
            self.pen.gap(Gap::Space);
        }
        let (index, lines) = (self.snapshot.controls.len(), self.snapshot.lines.len());
        control.lines = lines.saturating_sub(1)..lines;
        (control.document, control.block, control.rect) = (scope.document, scope.block, scope.sight.on_screen(rect));
        self.snapshot.controls.push(control);
        if let Some(line) = self.snapshot.lines.last_mut() {
            line.controls.end = index + 1;
        }
        index
    }

    /// A note among the text, such as an image's description.
    pub(super) fn put_note(&mut self, scope: &Scope, note: &str, rect: Rect) {
        self.pen.gap(Gap::Space);
        if let Some(line) = self.line_for(scope, Piece::Text, rect) {
            line.push(NOTE_START);
            line.push_str(note);
            line.push(NOTE_END);
        }
        self.pen.gap(Gap::Space);
    }

    pub(super) fn put_note_line(&mut self, scope: &Scope, note: &str, rect: Rect) {
        self.pen.gap(Gap::Break);
        self.put_note(&Scope { kind: LineKind::Note, ..*scope }, note, rect);
        self.pen.gap(Gap::Break);
    }
}
