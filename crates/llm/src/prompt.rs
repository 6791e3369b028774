//! Adapts a request to what the model supports, before it is written in a provider's format.

use crate::catalogue::{ApiFormat, models};
use crate::endpoint::Endpoint;
use crate::text_protocol;
use crate::turns::{self, Turn};
use crate::types::Request;
use protocol::model::{Quirk, Quirks, ToolSchema};
use serde_json::Value;
use std::borrow::Cow;

/// On a server without a response format, the model gives a JSON reply as the arguments of this tool.
pub const ANSWER_TOOL: &str = "answer";

/// A request as it will be sent, after working around the model's quirks.
pub struct Prompt<'a> {
    pub endpoint: &'a Endpoint,
    pub request: &'a Request,
    quirks: &'a Quirks,
    pub api: ApiFormat,
    /// Identifies the API, server and model. Only provider fields with this owner are sent back, and the reply's get
    /// it.
    pub owner: String,
    pub system: String,
    pub turns: Vec<Turn<'a>>,
    /// The tools that are declared through the API's own tool calling.
    pub native_tools: Cow<'a, [ToolSchema]>,
    /// The JSON schema that the server is asked to enforce on the reply.
    pub format: Option<Value>,
    /// The tools are described in the system prompt, and calls are read from the reply's text.
    pub on_text_protocol: bool,
}

impl<'a> Prompt<'a> {
    pub fn new(endpoint: &'a Endpoint, quirks: &'a Quirks, request: &'a Request) -> Self {
        let api = match endpoint.provider.api {
            ApiFormat::Responses if quirks.contains(&Quirk::NoResponsesApi) => ApiFormat::Chat,
            api => api,
        };
        let owner = format!("{api:?} {}", endpoint.owner);
        let no_tools = quirks.contains(&Quirk::NoTools);
        let mut prompt = Self {
            endpoint,
            request,
            quirks,
            api,
            system: request.system.clone(),
            turns: turns::from_messages(&request.messages, &owner),
            owner,
            native_tools: Cow::Borrowed(if no_tools { &[] } else { &request.tools }),
            format: None,
            on_text_protocol: no_tools && !request.tools.is_empty(),
        };
        // Anthropic enforces only a narrow subset of JSON Schema.
        let can_format = api != ApiFormat::Anthropic && !quirks.contains(&Quirk::NoResponseFormat);

        if prompt.on_text_protocol {
            prompt.instruct(&text_protocol::instructions(&request.tools));
            if can_format && endpoint.settings.constrain_output != Some(false) {
                prompt.format = Some(text_protocol::schema(&request.tools));
            }
        } else if let Some(schema) = prompt.response_schema() {
            if can_format {
                prompt.format = Some(schema.clone());
            } else if no_tools {
                prompt.instruct(&format!("Reply with nothing but JSON that fits this schema:\n{schema}"));
            } else {
                prompt.instruct(&format!("Reply by calling {ANSWER_TOOL}."));
                let description = "Gives your reply".into();
                prompt.native_tools =
                    vec![ToolSchema { name: ANSWER_TOOL.into(), description, parameters: schema.clone() }].into();
            }
        }

        // Some servers also refuse earlier calls in a request that offers no tools.
        if no_tools || request.tools.is_empty() {
            prompt.turns = text_protocol::calls_as_text(prompt.turns);
        }
        if quirks.contains(&Quirk::NoImages) {
            turns::drop_images(&mut prompt.turns);
        } else if quirks.contains(&Quirk::OneImage) {
            turns::keep_latest_image(&mut prompt.turns);
        }
        if prompt.has_strict_turns() {
            turns::merge_system_prompt(&mut prompt.turns, std::mem::take(&mut prompt.system));
        }
        prompt
    }

    /// The schema of the JSON reply that the caller asked for. It is ignored in a request that has tools.
    pub fn response_schema(&self) -> Option<&'a Value> {
        self.request.response_schema.as_ref().filter(|_| self.request.tools.is_empty())
    }

    /// The tools that the model may call, natively or in writing.
    pub fn callable_tools(&self) -> &[ToolSchema] {
        if self.on_text_protocol { &self.request.tools } else { &self.native_tools }
    }

    pub fn accepts_parameter(&self, parameter: &str) -> bool {
        !self.quirks.contains(&Quirk::NoParameter(parameter.into()))
    }

    pub fn has_strict_turns(&self) -> bool {
        self.quirks.contains(&Quirk::StrictTurns)
    }

    pub fn temperature(&self) -> Option<f64> {
        Some(self.request.temperature).filter(|_| !models::has_fixed_temperature(self.endpoint.model()))
    }

    pub fn max_output_tokens(&self) -> Option<u32> {
        Some(self.request.max_output_tokens).filter(|tokens| *tokens > 0)
    }

    /// Drops the provider's own fields, such as signed reasoning, from every turn. Returns whether there were any.
    pub fn drop_provider_fields(&mut self) -> bool {
        let mut any = false;
        for turn in &mut self.turns {
            if let Turn::Assistant(assistant) = turn {
                any |= !std::mem::take(&mut assistant.stored_parts).is_empty();
            }
        }
        any
    }

    fn instruct(&mut self, text: &str) {
        turns::append(&mut self.system, text);
    }
}
