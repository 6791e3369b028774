//! Tests a model by having it call a tool. A server can list its models and still refuse to chat.

use crate::client::Client;
use crate::error::Error;
use crate::types::{Message, Request};
use protocol::model::{ModelInfo, ModelSettings, Quirk, Quirks, ToolSchema};
use serde_json::json;

const TOOL: &str = "confirm";

impl Client {
    /// Drops unsupported features until the call works. The result's quirks are `known` plus those that were found.
    pub async fn test_connection(&self, settings: &ModelSettings, known: &Quirks) -> Result<ModelInfo, Error> {
        let mut info = self.model_info(settings).await;
        info.quirks.extend(known.iter().cloned());
        let request = request(info.context_tokens);
        // The loop ends, as each round that does not return adds one of a finite set of quirks.
        loop {
            let error = match self.chat(settings, &info.quirks, &request, &mut |_| {}).await {
                Ok(reply) if reply.calls.iter().any(|call| call.name == TOOL) => return Ok(info),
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
            if !info.quirks.insert(quirk) {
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
