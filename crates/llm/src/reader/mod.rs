//! Turns a response's bytes into deltas and a reply. However the bytes are split, the result is the same.

#[cfg(test)]
mod tests;

use crate::codec::{self, Draft, Piece};
use crate::error::Error;
use crate::failure::Failure;
use crate::framing::{Frame, Framer};
use crate::prompt::{ANSWER_TOOL, Prompt};
use crate::text::{self, ReasoningSplitter, VisibleText, loose_json};
use crate::types::Reply;
use protocol::ids::CallId;
use protocol::model::{ProviderFields, ToolCall};
use protocol::port::Delta;
use serde_json::{Value, json};

pub struct Reader<'a> {
    prompt: &'a Prompt<'a>,
    on_delta: &'a mut dyn FnMut(Delta),
    framer: Framer,
    draft: Draft,
    splitter: ReasoningSplitter,
    visible: VisibleText,
    /// How much of the reasoning has been passed on, in bytes.
    reasoning_shown: usize,
    has_events: bool,
}

impl<'a> Reader<'a> {
    pub fn new(prompt: &'a Prompt<'a>, on_delta: &'a mut dyn FnMut(Delta)) -> Self {
        let (framer, draft, splitter, visible) = Default::default();
        Self { prompt, on_delta, framer, draft, splitter, visible, reasoning_shown: 0, has_events: false }
    }

    /// Parses text that the server itself failed to parse. `None` unless it holds a tool call.
    pub fn recover_calls(prompt: &Prompt<'_>, written: &str) -> Option<Reply> {
        let mut ignore = |_| {};
        let mut reader = Reader::new(prompt, &mut ignore);
        reader.splitter.push(written);
        Some(reader.reply()).filter(|reply| !reply.calls.is_empty())
    }

    pub fn is_complete(&self) -> bool {
        self.draft.complete
    }

    pub fn is_closed(&self) -> bool {
        self.draft.closed
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        self.framer.push(bytes).into_iter().try_for_each(|frame| self.read(frame))
    }

    pub fn finish(mut self) -> Result<Reply, Failure> {
        self.framer.finish().into_iter().try_for_each(|frame| self.read(frame))?;
        if self.draft.complete {
            return Ok(self.reply());
        }
        let (endpoint, rest) = (self.prompt.endpoint, self.framer.rest().trim_start());
        let is_partial_field = ["data:", "event:"].iter().any(|field| field.starts_with(rest.trim_end()));
        if self.has_events || is_partial_field || rest.starts_with(['{', '[']) {
            return Err(Error::CutShort.into());
        }
        let detail = if rest.starts_with('<') { String::new() } else { endpoint.sanitize(rest) };
        Err(Error::WrongAddress { server: endpoint.display_url(), detail }.into())
    }

    fn read(&mut self, frame: Frame) -> Result<(), Failure> {
        if self.draft.closed {
            return Ok(());
        }
        self.has_events = true;
        match frame {
            Frame::Done => (self.draft.complete, self.draft.closed) = (true, true),
            Frame::Garbled if self.draft.complete => {}
            Frame::Garbled => return Err(Error::CutShort.into()),
            Frame::Json(event) => codec::decode(self.prompt.api, &event, &mut self.draft)?,
        }
        for piece in std::mem::take(&mut self.draft.pieces) {
            match piece {
                Piece::Text(text) => self.splitter.push(&text),
                Piece::Reasoning(text) => self.splitter.reasoning.push_str(&text),
            }
            self.emit_deltas();
        }
        Ok(())
    }

    fn emit_deltas(&mut self) {
        if self.splitter.take_retraction() && !std::mem::take(&mut self.visible).is_blank() {
            (self.on_delta)(Delta::Retrying(String::new()));
            self.reasoning_shown = 0;
        }
        let reasoning = self.splitter.reasoning.get(self.reasoning_shown..).unwrap_or_default();
        if !reasoning.is_empty() {
            (self.on_delta)(Delta::Reasoning(reasoning.into()));
            self.reasoning_shown = self.splitter.reasoning.len();
        }
        if self.prompt.response_schema().is_none() {
            let text = self.visible.advance(&self.splitter.text, self.prompt.callable_tools());
            if !text.is_empty() {
                (self.on_delta)(Delta::Text(text.into()));
            }
        }
    }

    fn reply(mut self) -> Reply {
        self.splitter.finish();
        self.emit_deltas();
        let (mut text, mut written) = text::take_calls(&self.splitter.text, self.prompt);
        // Some chat templates write the opening reasoning tag themselves. If the reply was cut off before the closing
        // tag, its text may all be reasoning, so well-formed calls in it are not made.
        if self.draft.cut_off && self.splitter.reasoning.is_empty() && !text.is_empty() {
            written.retain(|call| call.arguments.is_string());
        }
        let native = self.native_calls();
        // A server that parsed the calls may also leave them in the text.
        let mut calls = if native.is_empty() { written } else { native };

        if self.prompt.response_schema().is_some() {
            let answer = calls.drain(..).find(|call| call.name == ANSWER_TOOL).map(|call| call.arguments);
            text = match answer.or_else(|| loose_json::find_object(&text)) {
                Some(Value::String(broken)) => broken,
                Some(json) => json.to_string(),
                None => text,
            };
        } else if let Some(rest) = self.visible.rest(&self.splitter.text, &text) {
            (self.on_delta)(Delta::Text(rest.into()));
        }
        let private = self
            .draft
            .parts_to_store()
            .map(|stored_parts| ProviderFields { owner: self.prompt.owner.clone(), fields: json!(stored_parts) });
        let reasoning = self.splitter.reasoning.trim().to_owned();
        Reply { text, reasoning, calls, private, usage: self.draft.usage, cut_off: self.draft.cut_off }
    }

    fn native_calls(&self) -> Vec<ToolCall> {
        let last = self.draft.calls.len().saturating_sub(1);
        let calls = self.draft.calls.iter().enumerate().map(|(place, call)| {
            // Empty arguments usually mean that none are needed, but in the last call of a cut-off reply they may be
            // missing.
            let unwritten = self.draft.cut_off && place == last && call.arguments.trim().is_empty();
            let arguments = if unwritten { "".into() } else { loose_json::arguments(&call.arguments) };
            ToolCall { id: CallId(call.id.clone()), name: text::tool_name(&call.name).into(), arguments }
        });
        calls.collect()
    }
}
