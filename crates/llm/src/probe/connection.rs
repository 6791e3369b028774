//! Tests a model by having it call a tool. A server can list its models and still refuse to chat.

use crate::client::Client;
use crate::error::Error;
use crate::types::{Message, Request};
use protocol::model::{Facts, ModelSettings, Quirk, Quirks, ToolSchema};
use serde_json::json;

const TOOL: &str = "confirm";

impl Client {
    /// Steps down until the call works. The facts' quirks are `known` and all that was learnt.
    pub async fn test_connection(&self, settings: &ModelSettings, known: &Quirks) -> Result<Facts, Error> {
        let mut facts = self.facts(settings).await;
        facts.quirks.extend(known.iter().cloned());
        let request = request(facts.context_tokens);
        // Each round that does not return adds a quirk, and there are only so many.
        loop {
            let error = match self.chat(settings, &facts.quirks, &request, &mut |_| {}).await {
                Ok(reply) if reply.calls.iter().any(|call| call.name == TOOL) => return Ok(facts),
                // A model that is still thinking at the limit has not shown that it lacks tools.
                Ok(reply) if reply.cut_off && !reply.reasoning.is_empty() => return Err(Error::NoToolCall),
                Ok(_) => Error::NoToolCall,
                Err(error) => error,
            };
            let quirk = match &error {
                Error::Refused(quirk) => quirk.clone(),
                // Some servers drop tools silently, or refuse them without naming them.
                Error::NoToolCall | Error::Rejected { .. } => Quirk::NoTools,
                _ => return Err(error),
            };
            if !facts.quirks.insert(quirk) {
                return Err(error);
            }
        }
    }
}

fn request(context_tokens: u32) -> Request {
    let parameters = json!({ "type": "object", "properties": { "word": { "type": "string" } }, "required": ["word"] });
    Request {
        system: "This is a connection test.".into(),
        messages: vec![Message::User {
            text: format!("Call the {TOOL} tool with the word \"ready\"."),
            images: Vec::new(),
        }],
        tools: vec![ToolSchema { name: TOOL.into(), description: "Confirms the connection".into(), parameters }],
        response_schema: None,
        temperature: 0.15,
        max_output_tokens: (context_tokens / 2).min(2_048),
        context_tokens,
    }
}
