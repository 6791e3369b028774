//! Decides where lines break, as pieces of text and controls arrive in rendered order.

use super::{Builder, Context};
use crate::control::Control;
use crate::snapshot::{CONTROL, Line, LineKind, NOTE_END, NOTE_START};
use crate::tree::Node;
use crate::{role, text};
use protocol::capture::{Flags, Rect};

/// Blocks up to this tall share a line when they stand side by side.
const MAX_JOINED_HEIGHT_PX: i32 = 72;
const MIN_MARGIN_PX: i32 = 3;

/// The separation between the last piece of a line and the next piece. The greatest one requested wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    Space,
    /// The edge of a block.
    Edge,
    Break,
}

/// The state at the end of the line being built.
#[derive(Default)]
pub(super) struct LineCursor {
    gap: Gap,
    rect: Rect,
    /// The last piece was a control that ends its line, unless the line is a row.
    after_control: bool,
    has_text: bool,
    /// The kind of the next line, where a list item has begun.
    pub item: Option<LineKind>,
    heading: Option<usize>,
    /// The open blocks that have no line yet.
    pub empty_blocks: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Text,
    Link,
    Button,
    Field,
}

impl LineCursor {
    pub fn gap(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    fn is_beside(&self, next: Rect) -> bool {
        let middle = next.top.saturating_add(next.height() / 2);
        let is_short = self.rect.height().max(next.height()) <= MAX_JOINED_HEIGHT_PX;
        is_short && self.rect.within(next).width() <= 2 && (self.rect.top..self.rect.bottom).contains(&middle)
    }

    /// Whether a horizontal margin separates the next piece, in which case a space is inserted.
    fn is_apart_from(&self, next: Rect) -> bool {
        self.rect.within(next).width() <= -MIN_MARGIN_PX && self.is_beside(next)
    }

    fn continues(&self, context: &Context, piece: Piece, rect: Rect) -> bool {
        let ends_after_control = self.after_control && !context.in_item && !(piece == Piece::Button && self.has_text);
        match self.gap {
            _ if context.in_row => true,
            Gap::Break => false,
            _ if ends_after_control => false,
            Gap::Edge => self.is_beside(rect),
            Gap::None | Gap::Space => true,
        }
    }
}

impl Builder<'_> {
    pub(super) fn start_line(&mut self, context: &Context, kind: LineKind) {
        self.finish_line();
        let controls = self.snapshot.controls.len();
        let Context { block, document, layer, live, .. } = *context;
        let line = Line {
            kind,
            controls: controls..controls,
            block,
            document,
            layer,
            live,
            heading: self.cursor.heading,
            ..Line::default()
        };
        if matches!(kind, LineKind::Heading(_)) {
            self.cursor.heading = Some(self.snapshot.lines.len());
        }
        self.snapshot.lines.push(line);
        (self.cursor.gap, self.cursor.after_control, self.cursor.has_text) = (Gap::None, false, false);
    }

    pub(super) fn finish_line(&mut self) {
        if let Some(line) = self.snapshot.lines.last_mut() {
            text::trim_end(&mut line.text);
        }
    }

    /// Keeps superscript digits apart from the number before them: `19^99`.
    pub(super) fn mark_superscript(&mut self, node: Node) {
        let is_digit = |character: char| character.is_ascii_digit();
        let raised = node.descendants().take(4).find_map(Node::text).is_some_and(|text| text.starts_with(is_digit));
        if let Some(line) = self.snapshot.lines.last_mut().filter(|line| raised && line.text.ends_with(is_digit)) {
            line.text.extend((self.cursor.gap == Gap::None).then_some('^'));
        }
    }

    /// Makes the last line a heading, for a heading inside a link, whose text is already shown as the link's name.
    pub(super) fn promote_to_heading(&mut self, level: u8) {
        let index = self.snapshot.lines.len().checked_sub(1);
        if let Some(line) = self.snapshot.lines.last_mut().filter(|line| line.kind == LineKind::Text) {
            line.kind = LineKind::Heading(level);
            self.cursor.heading = index;
        }
    }

    /// The text of the line that the next piece belongs on.
    fn line_for(&mut self, context: &Context, piece: Piece, rect: Rect) -> Option<&mut String> {
        let on_screen = context.visibility.on_screen(rect);
        let same_layer = self.snapshot.lines.last().is_some_and(|line| line.layer == context.layer || context.in_row);
        if !(same_layer && self.cursor.continues(context, piece, on_screen)) {
            let item = self.cursor.item.take().filter(|_| context.kind == LineKind::Text);
            self.start_line(context, item.unwrap_or(context.kind));
        }
        let index = self.snapshot.lines.len().checked_sub(1)?;
        for block in self.cursor.empty_blocks.drain(..) {
            self.snapshot.blocks.get_mut(block)?.lines = index..index;
        }
        let line = self.snapshot.lines.last_mut()?;
        line.position = line.position.min(context.visibility.position(rect));
        line.is_fixed |= context.visibility.is_fixed;
        line.live |= context.live;
        line.is_message |= context.in_message;
        line.style = line.style.max(context.style);
        line.is_status |= context.in_status;
        let between_texts = piece == Piece::Text && !line.text.trim_end().ends_with(CONTROL);
        if self.cursor.gap == Gap::Edge && between_texts && !context.in_row {
            text::append(&mut line.text, " | ");
        } else if self.cursor.gap > Gap::None || self.cursor.is_apart_from(on_screen) {
            text::push_space(&mut line.text);
        }
        (self.cursor.gap, self.cursor.rect, self.cursor.after_control) = (Gap::None, on_screen, false);
        self.cursor.has_text |= piece == Piece::Text;
        Some(&mut line.text)
    }

    pub(super) fn push_text(&mut self, context: &Context, node: Node, whole: &str) {
        if !node.has(Flags::PREFORMATTED) {
            return self.push_text_run(context, node, whole, node.rect());
        }
        // A tall text's lines are taken to be evenly spread over its box.
        let rect = node.rect();
        let count = whole.matches('\n').count() as i64 + 1;
        let top_of = |row: i64| (i64::from(rect.top) + i64::from(rect.height()) * row / count) as i32;
        for (row, run) in (0..).zip(whole.split('\n')) {
            if row > 0 {
                self.cursor.gap(Gap::Break);
            }
            let own = node.own_rect().map_or(rect, |_| Rect { top: top_of(row), bottom: top_of(row + 1), ..rect });
            self.push_text_run(context, node, run, own);
        }
    }

    fn push_text_run(&mut self, context: &Context, node: Node, run: &str, rect: Rect) {
        let verbatim = context.kind == LineKind::Code && node.has(Flags::PREFORMATTED) && !context.in_row;
        if run.is_empty() || (!verbatim && text::is_blank(run)) {
            return self.cursor.gap(if run.contains(char::is_whitespace) { Gap::Space } else { Gap::None });
        }
        if let Some(line) = self.line_for(context, Piece::Text, rect) {
            let run = text::apply_text_transform(run, node.flags(), line);
            if verbatim { text::append_verbatim(line, &run) } else { text::append(line, &run) }
        }
    }

    /// Returns the control's index.
    pub(super) fn push_control(&mut self, context: &Context, mut control: Control, rect: Rect) -> usize {
        let piece = match control.role {
            "link" | "row" => Piece::Link,
            role if role::is_field(role) || role::is_toggle(role) => Piece::Field,
            _ => Piece::Button,
        };
        if piece != Piece::Link {
            self.cursor.gap(Gap::Space);
        }
        if let Some(line) = self.line_for(context, piece, rect) {
            line.push(CONTROL);
        }
        // The line continues after an unlabelled checkbox or radio button, because the next text is its label.
        self.cursor.after_control = piece != Piece::Link && !(control.name_is_guessed && role::is_toggle(control.role));
        if piece != Piece::Link {
            self.cursor.gap(Gap::Space);
        }
        let (index, lines) = (self.snapshot.controls.len(), self.snapshot.lines.len());
        control.lines = lines.saturating_sub(1)..lines;
        (control.document, control.block, control.rect) =
            (context.document, context.block, context.visibility.on_screen(rect));
        self.snapshot.controls.push(control);
        if let Some(line) = self.snapshot.lines.last_mut() {
            line.controls.end = index + 1;
        }
        index
    }

    /// A note among the text, such as an image's description.
    pub(super) fn push_note(&mut self, context: &Context, note: &str, rect: Rect) {
        self.cursor.gap(Gap::Space);
        if let Some(line) = self.line_for(context, Piece::Text, rect) {
            line.push(NOTE_START);
            line.push_str(note);
            line.push(NOTE_END);
        }
        self.cursor.gap(Gap::Space);
    }

    pub(super) fn push_note_line(&mut self, context: &Context, note: &str, rect: Rect) {
        self.cursor.gap(Gap::Break);
        self.push_note(&Context { kind: LineKind::Note, ..*context }, note, rect);
        self.cursor.gap(Gap::Break);
    }
}
