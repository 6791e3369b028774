//! Fits a request to what the model refuses, in no provider's format yet.

use crate::catalogue::models;
use crate::codec::history::{self, Turn};
use crate::codec::{Encoded, Wire};
use crate::endpoint::Endpoint;
use crate::text::protocol as text_protocol;
use crate::types::Request;
use protocol::model::{Quirk, Quirks, ToolSchema};
use serde_json::Value;
use std::borrow::Cow;

/// The tool whose arguments stand in for a response format.
pub const ANSWER_TOOL: &str = "answer";

/// What is really sent.
pub struct Prompt<'a> {
    pub endpoint: &'a Endpoint,
    pub request: &'a Request,
    quirks: &'a Quirks,
    pub wire: Wire,
    /// Whose private fields may be sent, and whose the reply's will be.
    pub owner: String,
    pub system: String,
    pub turns: Vec<Turn<'a>>,
    /// The tools that the server is told of.
    pub native_tools: Cow<'a, [ToolSchema]>,
    /// The schema that the server holds the reply to.
    pub format: Option<Value>,
    /// Tools are described in the system prompt instead.
    pub on_text_protocol: bool,
}

impl<'a> Prompt<'a> {
    pub fn new(endpoint: &'a Endpoint, quirks: &'a Quirks, request: &'a Request) -> Self {
        let wire = match endpoint.provider.wire {
            Wire::Responses if quirks.contains(&Quirk::NoResponsesApi) => Wire::Chat,
            wire => wire,
        };
        let owner = format!("{wire:?} {}", endpoint.owner);
        let no_tools = quirks.contains(&Quirk::NoTools);
        let mut prompt = Self {
            endpoint,
            request,
            quirks,
            wire,
            system: request.system.clone(),
            turns: history::turns(&request.messages, &owner),
            owner,
            native_tools: Cow::Borrowed(if no_tools { &[] } else { &request.tools }),
            format: None,
            on_text_protocol: no_tools && !request.tools.is_empty(),
        };
        // Anthropic enforces only a narrow subset of JSON Schema.
        let can_format = wire != Wire::Anthropic && !quirks.contains(&Quirk::NoResponseFormat);

        if prompt.on_text_protocol {
            prompt.instruct(&text_protocol::instructions(&request.tools));
            if can_format && endpoint.settings.constrain_output != Some(false) {
                prompt.format = Some(text_protocol::schema(&request.tools));
            }
        } else if let Some(schema) = prompt.wanted_json() {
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
            prompt.turns = text_protocol::history(prompt.turns);
        }
        if quirks.contains(&Quirk::NoImages) {
            history::drop_images(&mut prompt.turns);
        } else if quirks.contains(&Quirk::OneImage) {
            history::keep_latest_image(&mut prompt.turns);
        }
        if prompt.has_strict_turns() {
            history::fold_system(&mut prompt.turns, std::mem::take(&mut prompt.system));
        }
        prompt
    }

    pub fn encode(&self) -> Encoded {
        let mut encoded = self.wire.encode(self);
        let images = self.turns.iter().flat_map(Turn::images).count();
        let used = [
            (Quirk::NoTools, !self.native_tools.is_empty()),
            (Quirk::NoImages, images > 0),
            (Quirk::OneImage, images > 1),
            (Quirk::NoResponseFormat, self.format.is_some()),
            (Quirk::StrictTurns, !self.has_strict_turns()),
            (Quirk::NoResponsesApi, self.wire == Wire::Responses),
        ];
        encoded.optional.extend(used.into_iter().filter(|(_, used)| *used).map(|(quirk, _)| quirk));
        encoded
    }

    /// The schema that the reply's text should fit.
    pub fn wanted_json(&self) -> Option<&'a Value> {
        self.request.response_schema.as_ref().filter(|_| self.request.tools.is_empty())
    }

    /// The tools that the model may call, natively or in writing.
    pub fn callable(&self) -> &[ToolSchema] {
        if self.on_text_protocol { &self.request.tools } else { &self.native_tools }
    }

    pub fn takes(&self, parameter: &str) -> bool {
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

    /// Leaves out the provider's private fields from now on. Returns whether there were any.
    pub fn forget_private(&mut self) -> bool {
        let mut any = false;
        for turn in &mut self.turns {
            if let Turn::Assistant(said) = turn {
                any |= !std::mem::take(&mut said.slots).is_empty();
            }
        }
        any
    }

    fn instruct(&mut self, text: &str) {
        history::append(&mut self.system, text);
    }
}
