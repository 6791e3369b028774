//! What a frame answers when it is asked for a capture: new records, and where stretches of the earlier capture go.

use super::Malformed;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CaptureReply {
    /// Names this capture, for [`super::Capture::earlier`]. `None` if nothing can be repeated from it.
    pub serial: Option<u32>,
    /// A capture of each toast or alert that has shown since the last reply.
    pub messages: Vec<String>,
    pub(crate) records: String,
    pub(crate) repeats: Vec<Repeat>,
}

/// The earlier capture's bytes `from..to` belong at byte `at` of the new records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Repeat {
    pub at: usize,
    pub from: usize,
    pub to: usize,
}

impl CaptureReply {
    /// Whether the whole capture could hold this text. What is repeated is not at hand, and so could.
    pub fn may_contain(&self, text: &str) -> bool {
        !self.repeats.is_empty() || self.records.contains(text)
    }

    /// The whole capture, for [`super::Reader`]. `earlier` is the whole of the one that the request named.
    pub fn into_whole(self, earlier: &str) -> Result<String, Malformed> {
        if self.repeats.is_empty() {
            return Ok(self.records);
        }
        let (mut whole, mut taken) = (String::with_capacity(earlier.len() + self.records.len()), 0);
        for Repeat { at, from, to } in self.repeats {
            whole.push_str(self.records.get(std::mem::replace(&mut taken, at)..at).ok_or(Malformed)?);
            whole.push_str(earlier.get(from..to).ok_or(Malformed)?);
            if whole.len() > earlier.len() + self.records.len() {
                return Err(Malformed);
            }
        }
        Ok(whole + self.records.get(taken..).ok_or(Malformed)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::capture::{Flags, Reader, Record, Rect, Writer};

    fn text(text: &str, top: i32) -> Record<'_> {
        Record::Text { text, flags: Flags::NONE, rect: Some(Rect { left: 5, top, right: 9, bottom: top + 20 }) }
    }

    #[test]
    fn a_repeated_stretch_is_read_where_it_has_moved_to() {
        let mut first = Writer::default();
        first.write(text("a", 0));
        let start = first.cursor();
        first.write(text("b\u{100}", 20));
        first.write(text("c", 40));
        let (mut stretch, mut whole) = (start..first.cursor(), first.finish());

        for (moved, top) in [(100, 120), (-7, 113), (0, 113)] {
            let mut next = Writer::default();
            next.write(text("世界", 3));
            stretch = next.repeat(&stretch, (0, moved));
            next.write(text("d", 500));
            let reply = next.into_reply();
            assert_eq!(reply.clone().into_whole(""), Err(Malformed));
            whole = reply.into_whole(&whole).unwrap();
            let expected = [text("世界", 3), text("b\u{100}", top), text("c", top + 20), text("d", 500)];
            assert_eq!(Reader::new(&whole).collect::<Result<Vec<_>, _>>(), Ok(expected.into()));
        }
    }
}
