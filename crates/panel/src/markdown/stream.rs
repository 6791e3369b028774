//! Cuts a growing text into pieces that no longer change, so that a delta only ever redraws a short tail.
//!
//! A cut can part what belongs together, such as a link and its definition. That lasts only until the whole reply
//! replaces the stream.

use super::parser;
use pulldown_cmark::{CodeBlockKind, Event, Tag};

/// The tail is cut when it grows past this.
pub(super) const MAX_TAIL_BYTES: usize = 2_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Piece {
    pub source: String,
    /// It continues the previous piece's table or code block, and begins with a copy of that block's opening lines.
    pub continues: bool,
}

#[derive(Debug, Default)]
pub struct Stream {
    tail: Piece,
}

impl Stream {
    pub fn tail(&self) -> &Piece {
        &self.tail
    }

    /// Adds text, and returns the pieces that are now final.
    pub fn push(&mut self, mut text: &str) -> Vec<Piece> {
        let mut settled = Vec::new();
        while !text.is_empty() {
            let (part, rest) = text.split_at(text.floor_char_boundary(MAX_TAIL_BYTES / 4));
            text = rest;
            self.tail.source.push_str(part);
            while self.tail.source.len() > MAX_TAIL_BYTES {
                let (at, opening) = split_point(&self.tail.source);
                let next =
                    Piece { source: [opening, &self.tail.source[at..]].concat(), continues: !opening.is_empty() };
                self.tail.source.truncate(at);
                settled.push(std::mem::replace(&mut self.tail, next));
            }
        }
        settled
    }
}

/// Where to cut `source`, and the lines that the rest must begin with. What is cut off is longer than those lines.
fn split_point(source: &str) -> (usize, &str) {
    let whole_lines = &source[..line_start(source, source.len())];
    let (mut depth, mut boundary, mut opening_lines) = (0_usize, 0, 0);
    for (event, range) in parser(whole_lines).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                if depth == 0 || (depth == 1 && tag == Tag::Item) {
                    boundary = line_start(source, range.start);
                    opening_lines = match tag {
                        Tag::CodeBlock(CodeBlockKind::Fenced(_)) => 1,
                        Tag::Table(_) => 2,
                        _ => 0,
                    };
                }
                depth += 1;
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    if boundary > 0 {
        return (boundary, "");
    }
    // One block fills the tail. Its last whole line stays, as that may be the fence that closes it.
    let opening = &source[..whole_lines.split_inclusive('\n').take(opening_lines).map(str::len).sum()];
    let last_line = line_start(source, whole_lines.trim_end().len());
    if last_line > opening.len() {
        return (last_line, opening);
    }
    let after_space = source.rfind(' ').map(|space| space + 1).filter(|at| *at > MAX_TAIL_BYTES / 2);
    (after_space.unwrap_or(source.len()), if opening.len() < MAX_TAIL_BYTES / 2 { opening } else { "" })
}

fn line_start(source: &str, offset: usize) -> usize {
    source[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}
