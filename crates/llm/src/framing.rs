//! Cuts a response's bytes into JSON events.
//!
//! Servers answer with server-sent events, with one JSON value per line or, ignoring `stream`, with one JSON document.
//! The content type does not always say which, so the format is told from each line. The last may lack its line break.

use serde_json::Value;

#[derive(Debug, PartialEq)]
pub enum Frame {
    Json(Value),
    /// `data: [DONE]`.
    Done,
    /// An event that is not JSON. Part of the reply may have been in it.
    Garbled,
}

#[derive(Default)]
pub struct Framer {
    line: Vec<u8>,
    after_return: bool,
    /// The current event's `data` lines, until they make a JSON value.
    data: String,
    /// Lines that belong to no event: a document laid out over several lines, or a web page.
    rest: String,
}

impl Framer {
    pub fn push(&mut self, bytes: &[u8]) -> Vec<Frame> {
        let mut frames = Vec::new();
        for &byte in bytes {
            match byte {
                b'\n' if self.after_return => {}
                b'\n' | b'\r' => frames.extend(self.end_line()),
                _ => self.line.push(byte),
            }
            self.after_return = byte == b'\r';
        }
        frames
    }

    pub fn finish(&mut self) -> Vec<Frame> {
        let last = self.end_line();
        let document = match serde_json::from_str(&self.rest) {
            Ok(Value::Array(events)) => events,
            Ok(event @ Value::Object(_)) => vec![event],
            _ => Vec::new(),
        };
        last.into_iter().chain(document.into_iter().map(Frame::Json)).collect()
    }

    /// What was neither an event nor a line of JSON.
    pub fn rest(&self) -> &str {
        &self.rest
    }

    fn end_line(&mut self) -> Option<Frame> {
        let bytes = std::mem::take(&mut self.line);
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}');
        if let Some(data) = line.strip_prefix("data:") {
            return self.data_line(data.trim());
        }
        if line.is_empty() {
            return (!std::mem::take(&mut self.data).is_empty()).then_some(Frame::Garbled);
        }
        // Older llama.cpp reports a failure in a field of its own.
        if let Some(Ok(error)) = line.strip_prefix("error:").map(serde_json::from_str::<Value>) {
            return Some(Frame::Json(serde_json::json!({ "error": error })));
        }
        if line.starts_with('{')
            && let Ok(event) = serde_json::from_str(line)
        {
            return Some(Frame::Json(event));
        }
        if ![":", "event:", "id:", "retry:"].iter().any(|field| line.starts_with(field)) {
            self.rest.push_str(line);
            self.rest.push('\n');
        }
        None
    }

    fn data_line(&mut self, data: &str) -> Option<Frame> {
        if self.data.is_empty() {
            match data {
                "[DONE]" => return Some(Frame::Done),
                // Anything else that is not an object only keeps the connection alive.
                _ if !data.starts_with('{') => return None,
                _ => {}
            }
        }
        self.data.push_str(data);
        let event = serde_json::from_str(&self.data).ok()?;
        self.data.clear();
        Some(Frame::Json(event))
    }
}
