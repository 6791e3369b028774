//! The capture's format: one string of records, cheap to write and read without allocating.
//!
//! A record is a letter and its fields. A number is base 32, least digit first, in characters that JSON does not
//! escape. A text is its length in bytes and then itself. A rectangle's corner is counted from that of the rectangle
//! before, so that a stretch of records holds wherever the page has been scrolled to.

use super::reply::{CaptureReply, Repeat};
use super::{Attribute, Flags, Rect, Scroll};
use crate::ids::NodeId;
use std::ops::Range;

const LAST_DIGIT: u8 = b'0';
const MORE_DIGITS: u8 = b']';
/// Moves the corner from which the next rectangle is counted. It is no record, and [`Reader`] does not give it.
const MOVE_CORNER: u8 = b'M';

/// `Attribute`, `Id` and `Scroll` are about the innermost element that is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Record<'a> {
    /// The first record.
    Document {
        id: &'a str,
        title: &'a str,
        viewport: Rect,
        scroll: Scroll,
    },
    Open {
        tag: &'a str,
        flags: Flags,
        rect: Rect,
    },
    Attribute(Attribute, &'a str),
    Id(NodeId),
    Scroll(Scroll),
    /// Flags that became known after the element was opened.
    Flags(Flags),
    /// A text node. It has its own `rect` only when its parent is too tall to tell whether the text is on screen.
    Text {
        text: &'a str,
        flags: Flags,
        rect: Option<Rect>,
    },
    Close,
    /// The page is past a limit, and some of it was left out.
    Partial,
    /// What a password or card field holds, so that it can be masked in other documents too.
    Secret(&'a str),
}

/// A place between two records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    /// In bytes of the whole capture, repeated stretches included.
    pub offset: usize,
    corner: (i32, i32),
}

#[derive(Default)]
pub struct Writer {
    out: String,
    corner: (i32, i32),
    repeats: Vec<Repeat>,
    repeated_bytes: usize,
}

impl Writer {
    pub fn write(&mut self, record: Record) {
        match record {
            Record::Document { id, title, viewport, scroll } => {
                self.kind('D').text(id).text(title).rect(viewport).scroll(scroll)
            }
            Record::Open { tag, flags, rect } => self.kind('(').text(tag).number(flags.0).rect(rect),
            Record::Attribute(attribute, value) => self.kind('A').number(attribute as u32).text(value),
            Record::Id(id) => self.kind('I').number(id.0),
            Record::Scroll(scroll) => self.kind('S').scroll(scroll),
            Record::Flags(flags) => self.kind('F').number(flags.0),
            Record::Text { text, flags, rect: None } => self.kind('T').text(text).number(flags.0),
            Record::Text { text, flags, rect: Some(rect) } => self.kind('R').text(text).number(flags.0).rect(rect),
            Record::Close => self.kind(')'),
            Record::Partial => self.kind('P'),
            Record::Secret(value) => self.kind('X').text(value),
        };
    }

    pub fn cursor(&self) -> Cursor {
        Cursor { offset: self.out.len() + self.repeated_bytes, corner: self.corner }
    }

    /// Repeats a stretch of the earlier capture, moved by `x` and `y`. Returns where it is in this one.
    pub fn repeat(&mut self, stretch: &Range<Cursor>, (x, y): (i32, i32)) -> Range<Cursor> {
        let moved = |at: Cursor| (at.corner.0.wrapping_add(x), at.corner.1.wrapping_add(y));
        if self.corner != moved(stretch.start) {
            self.kind(MOVE_CORNER.into()).corner(moved(stretch.start));
        }
        let (start, at) = (self.cursor(), self.out.len());
        let (from, to) = (stretch.start.offset, stretch.end.offset);
        match self.repeats.last_mut() {
            Some(last) if last.at == at && last.to == from => last.to = to,
            _ => self.repeats.push(Repeat { at, from, to }),
        }
        self.repeated_bytes += to - from;
        self.corner = moved(stretch.end);
        start..self.cursor()
    }

    pub fn into_reply(self) -> CaptureReply {
        CaptureReply { records: self.out, repeats: self.repeats, ..CaptureReply::default() }
    }

    /// The records of a capture that repeats nothing.
    pub fn finish(self) -> String {
        self.out
    }

    fn kind(&mut self, letter: char) -> &mut Self {
        self.out.push(letter);
        self
    }

    fn number(&mut self, mut number: u32) -> &mut Self {
        while number >= 32 {
            self.out.push(char::from((MORE_DIGITS + (number & 31) as u8) & 0x7f));
            number >>= 5;
        }
        self.kind(char::from((LAST_DIGIT + number as u8) & 0x7f))
    }

    fn signed(&mut self, number: i32) -> &mut Self {
        self.number(((number << 1) ^ (number >> 31)).cast_unsigned())
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.number(text.len() as u32).out.push_str(text);
        self
    }

    fn rect(&mut self, rect: Rect) -> &mut Self {
        self.corner((rect.left, rect.top)).signed(rect.width()).signed(rect.height())
    }

    fn corner(&mut self, corner: (i32, i32)) -> &mut Self {
        let before = std::mem::replace(&mut self.corner, corner);
        self.signed(corner.0.wrapping_sub(before.0)).signed(corner.1.wrapping_sub(before.1))
    }

    fn scroll(&mut self, scroll: Scroll) -> &mut Self {
        self.signed(scroll.x).signed(scroll.y).signed(scroll.max_x).signed(scroll.max_y)
    }
}

/// The capture is not in this version's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed;

pub struct Reader<'a> {
    source: &'a str,
    at: usize,
    corner: (i32, i32),
}

impl<'a> Iterator for Reader<'a> {
    type Item = Result<Record<'a>, Malformed>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut kind = self.byte()?;
        if kind == MOVE_CORNER {
            kind = self.corner().and_then(|_| self.byte()).unwrap_or(MOVE_CORNER);
        }
        Some(self.record(kind).ok_or(Malformed))
    }
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, at: 0, corner: (0, 0) }
    }

    fn record(&mut self, kind: u8) -> Option<Record<'a>> {
        Some(match kind {
            b'D' => Record::Document {
                id: self.text()?,
                title: self.text()?,
                viewport: self.rect()?,
                scroll: self.scroll()?,
            },
            b'(' => Record::Open { tag: self.text()?, flags: Flags(self.number()?), rect: self.rect()? },
            b'A' => Record::Attribute(*Attribute::ALL.get(self.number()? as usize)?, self.text()?),
            b'I' => Record::Id(NodeId(self.number()?)),
            b'S' => Record::Scroll(self.scroll()?),
            b'F' => Record::Flags(Flags(self.number()?)),
            b'T' => Record::Text { text: self.text()?, flags: Flags(self.number()?), rect: None },
            b'R' => Record::Text { text: self.text()?, flags: Flags(self.number()?), rect: Some(self.rect()?) },
            b')' => Record::Close,
            b'P' => Record::Partial,
            b'X' => Record::Secret(self.text()?),
            _ => return None,
        })
    }

    fn byte(&mut self) -> Option<u8> {
        let byte = *self.source.as_bytes().get(self.at)?;
        self.at += 1;
        Some(byte)
    }

    fn number(&mut self) -> Option<u32> {
        let mut number = 0;
        for shift in (0..32).step_by(5) {
            let byte = self.byte()?;
            match byte.checked_sub(MORE_DIGITS) {
                Some(digit) => number |= u32::from(digit) << shift,
                None => return Some(number | u32::from(byte.checked_sub(LAST_DIGIT)?) << shift),
            }
        }
        None
    }

    fn signed(&mut self) -> Option<i32> {
        let number = self.number()?;
        Some((number >> 1).cast_signed() ^ -(number & 1).cast_signed())
    }

    fn text(&mut self) -> Option<&'a str> {
        let length = self.number()? as usize;
        let text = self.source.get(self.at..)?.get(..length)?;
        self.at += length;
        Some(text)
    }

    fn corner(&mut self) -> Option<(i32, i32)> {
        self.corner = (self.corner.0.wrapping_add(self.signed()?), self.corner.1.wrapping_add(self.signed()?));
        Some(self.corner)
    }

    fn rect(&mut self) -> Option<Rect> {
        let (left, top) = self.corner()?;
        Some(Rect { left, top, right: left.saturating_add(self.signed()?), bottom: top.saturating_add(self.signed()?) })
    }

    fn scroll(&mut self) -> Option<Scroll> {
        Some(Scroll { x: self.signed()?, y: self.signed()?, max_x: self.signed()?, max_y: self.signed()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> (Vec<Record<'static>>, String) {
        let rect = Rect { left: -9999, top: 31, right: 32, bottom: i32::MAX };
        let scroll = Scroll { x: i32::MIN, y: 0, max_x: 1024, max_y: 33_554_432 };
        let records = vec![
            Record::Document { id: "d", title: "世界 \"👋\"", viewport: rect, scroll },
            Record::Open { tag: "my-widget", flags: Flags(u32::MAX), rect },
            Record::Attribute(Attribute::Hints, ""),
            Record::Id(NodeId(32)),
            Record::Scroll(scroll),
            Record::Flags(Flags::ICON),
            Record::Text { text: ")T(", flags: Flags::NONE, rect: None },
            Record::Text { text: "é", flags: Flags::PREFORMATTED, rect: Some(rect) },
            Record::Close,
            Record::Partial,
        ];
        let mut writer = Writer::default();
        records.iter().for_each(|&record| writer.write(record));
        (records, writer.finish())
    }

    #[test]
    fn records_are_read_back_as_written() {
        let (records, written) = sample();
        assert_eq!(Reader::new(&written).collect::<Result<Vec<_>, _>>(), Ok(records));
    }

    #[test]
    fn a_capture_cut_anywhere_never_yields_a_wrong_record() {
        let (records, written) = sample();
        for (end, _) in written.char_indices() {
            let read: Vec<_> = Reader::new(&written[..end]).map_while(Result::ok).collect();
            assert_eq!(read, records[..read.len()]);
        }
    }
}
