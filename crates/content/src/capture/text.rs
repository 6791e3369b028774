//! Captures text, with its white space as it is drawn.

use super::dom::Node;
use super::walker::{MAX_TEXT_BYTES, Pass, Walker, truncated};
use super::{reader, secrets, style};
use protocol::capture::{Flags, Mark, Record};

impl Walker<'_> {
    pub fn text(&mut self, node: &Node) {
        let Some(parent) = self.stack.last_mut().filter(|parent| !parent.flags.has(Flags::INVISIBLE)) else { return };
        let data = node.data();
        let trimmed = data.trim_ascii();
        if trimmed.is_empty() && (self.at_text_boundary || data.is_empty()) {
            return;
        }
        let preformatted = (data.contains('\n') || data.contains("  ")) && reader::keeps_line_breaks(&parent.style);
        if trimmed.is_empty() && !preformatted {
            self.at_text_boundary = true;
            return self.out.write(Record::Text { text: " ", flags: Flags::NONE, rect: None });
        }

        if parent.text_flags.is_none() && self.request.mark == Some(Mark::TextHolders) {
            self.out.write(Record::Id(parent.element.id()));
            self.out.write(Record::Flags(Flags::MARKED));
        }
        let mut flags = *parent.text_flags.get_or_insert_with(|| reader::text_flags(&parent.style));
        flags.set(Flags::PREFORMATTED, preformatted);
        let rect = parent.is_tall(self.viewport).then(|| self.range.measure(node));
        if self.pass == Pass::ViewportOnly && rect.is_some_and(|rect| !rect.overlaps(self.viewport)) {
            return;
        }
        if data.len() > MAX_TEXT_BYTES {
            self.out.write(Record::Partial);
        }
        let masked = secrets::mask(truncated(&data));
        let text = if preformatted { &masked } else { collapse(&masked, &mut self.scratch) };
        self.out.write(Record::Text { text, flags, rect });
        self.at_text_boundary = false;
        self.text_count += u32::from(!trimmed.is_empty());
    }

    /// Writes the text of the open element's `::before` (0) or `::after` (1).
    pub fn generated(&mut self, side: usize) {
        let (Some(level), Some(pseudo)) = (self.stack.last(), self.pseudo_elements.get(side)) else { return };
        let style = self.window.pseudo_style(&level.element, pseudo);
        let text = style::generated_text(&style.content(), |name| level.element.attribute(name));
        if text.is_empty() || style.property("visibility") != "visible" {
            return;
        }
        if let Some(layout) = style::layout(&style.property("display")) {
            let flags = layout | reader::text_flags(&style) | Flags::GENERATED;
            self.out.write(Record::Text { text: &secrets::mask(&text), flags, rect: None });
            self.at_text_boundary = false;
        }
    }
}

/// `text` with each run of white space as one space.
fn collapse<'a>(text: &'a str, scratch: &'a mut String) -> &'a str {
    let mut previous = b'.';
    let is_collapsed = text.bytes().all(|byte| {
        let is_plain = byte > b' ' || (byte == b' ' && previous != b' ');
        previous = byte;
        is_plain
    });
    if is_collapsed {
        return text;
    }
    scratch.clear();
    if text.starts_with(|first: char| first.is_ascii_whitespace()) {
        scratch.push(' ');
    }
    for word in text.split_ascii_whitespace() {
        scratch.push_str(word);
        scratch.push(' ');
    }
    if !text.ends_with(|last: char| last.is_ascii_whitespace()) {
        scratch.pop();
    }
    scratch
}
