//! The providers' API formats. Each module encodes a [`Prompt`] as a request, and decodes events into a [`Draft`].
//!
//! Writing is deterministic, and a longer conversation only adds to the end, so that servers' prefix caches hold.

mod anthropic;
mod chat;
mod chat_stream;
mod draft;
mod gemini;
mod ollama;
mod responses;

pub use draft::{Draft, Piece};

use crate::catalogue::ApiFormat;
use crate::failure::Failure;
use crate::prompt::Prompt;
use crate::turns::{Fields, Turn};
use crate::types::Image;
use base64::prelude::{BASE64_STANDARD, Engine};
use protocol::model::{Quirk, ToolSchema};
use serde_json::{Value, json};
use url::Url;

pub struct Encoded {
    pub url: Url,
    pub body: Value,
    /// For each optional feature that the request uses, the quirk that would leave it out.
    pub optional: Vec<Quirk>,
}

pub fn encode(prompt: &Prompt<'_>) -> Encoded {
    let mut options = OptionalParameters { prompt, used: Vec::new() };
    let (url, body) = match prompt.api {
        ApiFormat::Chat => chat::encode(prompt, &mut options),
        ApiFormat::Responses => responses::encode(prompt, &mut options),
        ApiFormat::Anthropic => anthropic::encode(prompt, &mut options),
        ApiFormat::Gemini => gemini::encode(prompt, &mut options),
        ApiFormat::Ollama => ollama::encode(prompt, &mut options),
    };
    let images = prompt.turns.iter().flat_map(Turn::images).count();
    let features = [
        (Quirk::NoTools, !prompt.native_tools.is_empty()),
        (Quirk::NoImages, images > 0),
        (Quirk::OneImage, images > 1),
        (Quirk::NoResponseFormat, prompt.format.is_some()),
        (Quirk::StrictTurns, !prompt.has_strict_turns()),
        (Quirk::NoResponsesApi, prompt.api == ApiFormat::Responses),
    ];
    let mut optional = options.used;
    optional.extend(features.into_iter().filter(|(_, is_used)| *is_used).map(|(quirk, _)| quirk));
    Encoded { url, body, optional }
}

/// Adds one event of a response to `draft`, or returns the error that the event reports.
pub fn decode(api: ApiFormat, event: &Value, draft: &mut Draft) -> Result<(), Failure> {
    let minimax_failed = event["base_resp"]["status_code"].as_u64().is_some_and(|code| code != 0);
    if !event["error"].is_null()
        || event["errors"].get(0).is_some()
        || event["type"] == "error"
        || event["object"] == "error"
        || minimax_failed
    {
        return Err(Failure::in_stream(event.clone()));
    }
    match api {
        ApiFormat::Chat => chat_stream::decode(event, draft),
        ApiFormat::Responses => responses::decode(event, draft),
        ApiFormat::Anthropic => anthropic::decode(event, draft),
        ApiFormat::Gemini => gemini::decode(event, draft),
        ApiFormat::Ollama => {
            ollama::decode(event, draft);
            Ok(())
        }
    }
}

/// Sets the parameters that a server may refuse, and keeps track of them.
struct OptionalParameters<'a> {
    prompt: &'a Prompt<'a>,
    used: Vec<Quirk>,
}

impl OptionalParameters<'_> {
    /// Whether the server accepts the parameter `name`. If so, it is recorded as used.
    fn try_use(&mut self, name: &str) -> bool {
        let quirk = Quirk::NoParameter(name.into());
        let allowed = self.prompt.accepts_parameter(name);
        if allowed && !self.used.contains(&quirk) {
            self.used.push(quirk);
        }
        allowed
    }

    /// Sets `object[name]`, unless `value` is null or the server refuses it.
    fn set(&mut self, object: &mut Value, name: &str, value: impl Into<Value>) {
        let value = value.into();
        if !value.is_null() && self.try_use(name) {
            object[name] = value;
        }
    }
}

fn base64(image: &Image) -> String {
    BASE64_STANDARD.encode(&image.bytes)
}

fn data_url(image: &Image) -> String {
    format!("data:{};base64,{}", image.media_type, base64(image))
}

/// The tool's schema with `type` and `properties`, which some servers need even when it takes nothing.
fn parameters(tool: &ToolSchema) -> Value {
    let mut schema = json!({ "type": "object", "properties": {} });
    extend(&mut schema, tool.parameters.as_object());
    schema
}

/// A tool as Chat Completions and Ollama declare it.
fn function_tool(tool: &ToolSchema, parameters: Value) -> Value {
    json!({ "type": "function", "function": { "name": tool.name, "description": tool.description, "parameters": parameters } })
}

fn extend(object: &mut Value, fields: Option<&Fields>) {
    if let (Some(object), Some(fields)) = (object.as_object_mut(), fields) {
        object.extend(fields.clone());
    }
}

/// The fields of `object` that are not null and whose name passes `keep`.
fn pick(object: &Value, keep: impl Fn(&str) -> bool) -> Fields {
    let fields = object.as_object().into_iter().flatten();
    fields
        .filter(|(name, value)| !value.is_null() && keep(name))
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}
