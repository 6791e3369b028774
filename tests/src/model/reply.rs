//! What the scripted model answers, and how that is put on the wire.

use super::ModelRequest;
use crate::http::{Latch, Response};
use serde_json::{Value, json};

/// Marks a placeholder for a control's number.
const CONTROL: &str = "$control";

/// A reply with text only, which ends a run.
pub fn say(text: &str) -> Reply {
    Reply::default().say(text)
}

/// A reply that calls a tool. Arguments that are a JSON string are sent as that raw text, to simulate a malformed call.
pub fn call(tool: &str, arguments: Value) -> Reply {
    Reply::default().call(tool, arguments)
}

pub fn done(summary: &str) -> Reply {
    call("done", json!({ "summary": summary }))
}

/// In a call's arguments, stands for the number that this control has in what the model was sent.
pub fn control(role: &str, name: &str) -> Value {
    json!({ CONTROL: [role, name] })
}

enum Piece {
    Text(String),
    Reasoning(String),
    Call(String, Value),
    Hold(Latch),
    Cut,
}

enum Kind {
    Stream,
    Raw(Response),
    Computed(Box<dyn FnOnce(&ModelRequest) -> Reply + Send>),
}

pub struct Reply {
    kind: Kind,
    pieces: Vec<Piece>,
    /// Tokens read and written.
    usage: Option<(u64, u64)>,
}

impl Default for Reply {
    fn default() -> Self {
        Self { kind: Kind::Stream, pieces: Vec::new(), usage: None }
    }
}

impl Reply {
    /// A reply that depends on its request.
    pub fn with(compute: impl FnOnce(&ModelRequest) -> Self + Send + 'static) -> Self {
        Self { kind: Kind::Computed(Box::new(compute)), ..Self::default() }
    }

    /// Exactly this HTTP response.
    pub fn raw(response: Response) -> Self {
        Self { kind: Kind::Raw(response), ..Self::default() }
    }

    /// An error in OpenAI's shape.
    pub fn error(status: u16, message: &str) -> Self {
        Self::raw(Response::json(json!({ "error": { "message": message } })).status(status))
    }

    fn and(mut self, piece: Piece) -> Self {
        self.pieces.push(piece);
        self
    }

    pub fn say(self, text: &str) -> Self {
        self.and(Piece::Text(text.into()))
    }

    pub fn think(self, text: &str) -> Self {
        self.and(Piece::Reasoning(text.into()))
    }

    pub fn call(self, tool: &str, arguments: Value) -> Self {
        self.and(Piece::Call(tool.into(), arguments))
    }

    /// The stream waits here until the latch opens.
    pub fn hold(self, latch: &Latch) -> Self {
        self.and(Piece::Hold(latch.clone()))
    }

    /// The connection breaks here.
    pub fn cut(self) -> Self {
        self.and(Piece::Cut)
    }

    /// Reports these token counts. Otherwise none are reported.
    pub fn usage(self, input: u64, output: u64) -> Self {
        Self { usage: Some((input, output)), ..self }
    }

    pub(super) fn render(self, request: &ModelRequest) -> Result<Response, String> {
        match self.kind {
            Kind::Raw(response) => return Ok(response),
            Kind::Computed(compute) => return compute(request).render(request),
            Kind::Stream => {}
        }
        let wire = if request.is_ollama() { Wire::Ollama } else { Wire::OpenAi };
        let (mut response, mut calls) = (Response::new(wire.content_type()), 0);
        for piece in self.pieces {
            response = match piece {
                Piece::Text(text) => response.then(wire.text(&text)),
                Piece::Reasoning(text) => response.then(wire.reasoning(&text)),
                Piece::Call(tool, mut arguments) => {
                    fill_in_controls(&mut arguments, request)?;
                    calls += 1;
                    response.then(wire.call(calls - 1, &format!("call_{}_{calls}", request.index), &tool, &arguments))
                }
                Piece::Hold(latch) => response.then_hold(&latch),
                Piece::Cut => return Ok(response.then_abort()),
            };
        }
        Ok(response.then(wire.end(calls, self.usage)))
    }
}

fn fill_in_controls(value: &mut Value, request: &ModelRequest) -> Result<(), String> {
    if let (Some(role), Some(name)) = (value[CONTROL][0].as_str(), value[CONTROL][1].as_str()) {
        *value = json!(request.control(role, name).ok_or_else(|| format!("no {role} {name:?} was shown"))?);
    }
    match value {
        Value::Object(fields) => fields.values_mut().try_for_each(|field| fill_in_controls(field, request)),
        Value::Array(items) => items.iter_mut().try_for_each(|item| fill_in_controls(item, request)),
        _ => Ok(()),
    }
}

#[derive(Clone, Copy)]
enum Wire {
    OpenAi,
    Ollama,
}

impl Wire {
    fn content_type(self) -> &'static str {
        match self {
            Self::OpenAi => "text/event-stream",
            Self::Ollama => "application/x-ndjson",
        }
    }

    fn delta(self, mut delta: Value) -> String {
        delta["role"] = json!("assistant");
        match self {
            Self::OpenAi => format!("data: {}\n\n", json!({ "choices": [{ "index": 0, "delta": delta }] })),
            Self::Ollama => format!("{}\n", json!({ "message": delta, "done": false })),
        }
    }

    fn text(self, text: &str) -> String {
        text.split_inclusive(' ').map(|word| self.delta(json!({ "content": word }))).collect()
    }

    fn reasoning(self, text: &str) -> String {
        self.delta(match self {
            Self::OpenAi => json!({ "reasoning_content": text }),
            Self::Ollama => json!({ "thinking": text }),
        })
    }

    fn call(self, index: usize, id: &str, tool: &str, arguments: &Value) -> String {
        let deltas = match self {
            Self::OpenAi => {
                let text = arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned);
                let (start, end) = text.split_at(text.floor_char_boundary(text.len() / 2));
                vec![
                    json!({ "index": index, "id": id, "type": "function", "function": { "name": tool, "arguments": start } }),
                    json!({ "index": index, "function": { "arguments": end } }),
                ]
            }
            Self::Ollama => vec![json!({ "function": { "name": tool, "arguments": arguments } })],
        };
        deltas.into_iter().map(|call| self.delta(json!({ "tool_calls": [call] }))).collect()
    }

    fn end(self, calls: usize, usage: Option<(u64, u64)>) -> String {
        match self {
            Self::OpenAi => {
                let reason = if calls == 0 { "stop" } else { "tool_calls" };
                let usage = usage.map(|(input, output)| json!({ "prompt_tokens": input, "completion_tokens": output }));
                let last = json!({ "choices": [{ "index": 0, "delta": {}, "finish_reason": reason }], "usage": usage });
                format!("data: {last}\n\ndata: [DONE]\n\n")
            }
            Self::Ollama => {
                let mut last =
                    json!({ "message": { "role": "assistant", "content": "" }, "done": true, "done_reason": "stop" });
                if let Some((input, output)) = usage {
                    (last["prompt_eval_count"], last["eval_count"]) = (json!(input), json!(output));
                }
                format!("{last}\n")
            }
        }
    }
}
