//! Bytes in, a reply out.

mod properties;
mod streams;
mod written;

use super::*;
use crate::endpoint::Endpoint;
use crate::types::{Message, Request};
use protocol::model::{ModelSettings, Quirks, ToolSchema};

/// A provider of each wire format, and a whole reply in it.
const STREAMS: [(&str, &str); 5] = [
    ("openai-compatible", include_str!("../../../tests/streams/chat.json")),
    ("openai", include_str!("../../../tests/streams/responses.json")),
    ("anthropic", include_str!("../../../tests/streams/anthropic.json")),
    ("gemini", include_str!("../../../tests/streams/gemini.json")),
    ("ollama", include_str!("../../../tests/streams/ollama.json")),
];

struct Case {
    provider: &'static str,
    quirks: Quirks,
    request: Request,
}

#[derive(Debug, PartialEq)]
struct Outcome {
    result: Result<Reply, Error>,
    deltas: Vec<Delta>,
}

impl Case {
    fn new(provider: &'static str) -> Self {
        let tool = |name: &str, properties: Value| ToolSchema {
            name: name.into(),
            description: String::new(),
            parameters: json!({ "type": "object", "properties": properties }),
        };
        let tools = vec![
            tool("click", json!({ "ref": { "type": "integer" } })),
            tool("fill", json!({ "ref": { "type": "integer" }, "value": { "type": "string" } })),
            tool("look", json!({})),
        ];
        let messages = vec![Message::User { text: "Save it.".into(), images: Vec::new() }];
        Self { provider, quirks: Quirks::new(), request: Request { tools, messages, ..Request::default() } }
    }

    fn chat() -> Self {
        Self::new("openai-compatible")
    }

    fn endpoint(&self) -> Endpoint {
        let settings =
            ModelSettings { provider: self.provider.into(), base_url: "localhost".into(), ..ModelSettings::default() };
        Endpoint::new(&settings).unwrap()
    }

    fn read<'b>(&self, chunks: impl IntoIterator<Item = &'b [u8]>) -> Outcome {
        let endpoint = self.endpoint();
        let prompt = Prompt::new(&endpoint, &self.quirks, &self.request);
        let mut deltas = Vec::new();
        let mut on_delta = |delta| deltas.push(delta);
        let mut reader = Reader::new(&prompt, &mut on_delta);
        let result = chunks.into_iter().try_for_each(|chunk| reader.push(chunk)).and_then(|()| reader.finish());
        Outcome { result: result.map_err(|failure| failure.classify(&endpoint, &[])), deltas }
    }

    fn bytes(&self, events: &[Value]) -> Vec<u8> {
        let frame = |event| {
            if self.provider == "ollama" {
                format!("{event}\n")
            } else {
                format!(": ping\r\nevent: x\r\ndata: {event}\r\n\r\n")
            }
        };
        events.iter().map(frame).collect::<String>().into_bytes()
    }

    fn events(&self, events: &[Value]) -> Outcome {
        self.read([self.bytes(events).as_slice()])
    }

    /// A Chat Completions reply of these deltas.
    fn deltas(&self, deltas: impl IntoIterator<Item = Value>, finish_reason: &str) -> Outcome {
        let mut events: Vec<_> = deltas.into_iter().map(|delta| json!({ "choices": [{ "delta": delta }] })).collect();
        events.push(json!({ "choices": [{ "delta": {}, "finish_reason": finish_reason }] }));
        self.events(&events)
    }

    /// A reply that is `text`, `size` characters at a time.
    fn says(&self, text: &str, size: usize) -> Outcome {
        let characters: Vec<_> = text.chars().collect();
        self.deltas(characters.chunks(size).map(|chunk| json!({ "content": String::from_iter(chunk) })), "stop")
    }
}

impl Outcome {
    #[track_caller]
    fn reply(&self) -> &Reply {
        self.result.as_ref().unwrap()
    }

    #[track_caller]
    fn calls(&self) -> Value {
        self.reply().calls.iter().map(|call| json!([call.name, call.arguments])).collect()
    }

    /// The text that the panel ends up with.
    fn shown(&self) -> String {
        self.deltas.iter().fold(String::new(), |shown, delta| match delta {
            Delta::Text(text) => shown + text,
            Delta::Reasoning(_) => shown,
            Delta::Retrying(_) | Delta::Progress(_) => String::new(),
        })
    }
}

fn events_of(stream: &str) -> Vec<Value> {
    serde_json::from_str(stream).unwrap()
}
