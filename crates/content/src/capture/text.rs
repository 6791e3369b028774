//! Captures text, with its white space as it is drawn.

use super::dom::Node;
use super::walk::{Purpose, Walk};
use super::{secrets, style};
use protocol::capture::{Flags, Mark, Record};

/// The most of one text or attribute that is captured.
const MAX_TEXT_BYTES: usize = 4 << 20;

pub fn bounded(text: &str) -> &str {
    text.get(..text.floor_char_boundary(MAX_TEXT_BYTES)).unwrap_or_default()
}

impl Walk<'_> {
    pub fn text(&mut self, node: &Node) {
        let Some(parent) = self.stack.last_mut().filter(|parent| !parent.flags.has(Flags::INVISIBLE)) else { return };
        let data = node.data();
        let trimmed = data.trim_ascii();
        if trimmed.is_empty() && (self.at_boundary || data.is_empty()) {
            return;
        }
        let preformatted = (data.contains('\n') || data.contains("  ")) && style::keeps_line_breaks(&parent.style);
        if trimmed.is_empty() && !preformatted {
            self.at_boundary = true;
            return self.out.write(Record::Text { text: " ", flags: Flags::NONE, rect: None });
        }

        if parent.lettering.is_none() && self.request.mark == Some(Mark::TextHolders) {
            self.out.write(Record::Id(parent.element.id()));
            self.out.write(Record::Flags(Flags::MARKED));
        }
        let mut flags = *parent.lettering.get_or_insert_with(|| style::lettering(&parent.style));
        flags.set(Flags::PREFORMATTED, preformatted);
        let is_tall = parent.rect.height() > self.viewport.height() / 2 && parent.rect.overlaps(self.viewport);
        let rect = is_tall.then(|| {
            self.range.select(node);
            self.range.rect()
        });
        if self.purpose == Purpose::Skim && rect.is_some_and(|rect| !rect.overlaps(self.viewport)) {
            return;
        }
        if data.len() > MAX_TEXT_BYTES {
            self.out.write(Record::Partial);
        }
        let masked = secrets::mask(bounded(&data));
        let text = if preformatted { &masked } else { collapse(&masked, &mut self.scratch) };
        self.out.write(Record::Text { text, flags, rect });
        self.at_boundary = false;
        self.texts += u32::from(!trimmed.is_empty());
    }

    /// Writes the text of the open element's `::before` (0) or `::after` (1).
    pub fn generated(&mut self, side: usize) {
        let (Some(level), Some(pseudo)) = (self.stack.last(), self.pseudos.get(side)) else { return };
        let style = self.window.pseudo_style(&level.element, pseudo);
        let text = style::generated_text(&style.content(), |name| level.element.attribute(name));
        if text.is_empty() || style.visibility() != "visible" {
            return;
        }
        if let Some(layout) = style::layout(&style) {
            let flags = layout | style::lettering(&style) | Flags::GENERATED;
            self.out.write(Record::Text { text: &secrets::mask(&text), flags, rect: None });
            self.at_boundary = false;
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
