//! The providers' wire formats. Each writes a [`Prompt`] as a request, and reads events into a [`Draft`].
//!
//! Writing is deterministic, and a longer conversation only adds to the end, so that servers' prefix caches hold.

mod anthropic;
mod chat;
mod chat_stream;
mod draft;
mod gemini;
pub mod history;
mod ollama;
mod responses;

pub use draft::{Draft, Piece};

use crate::adapt::Prompt;
use crate::failure::Failure;
use crate::types::Image;
use base64::prelude::{BASE64_STANDARD, Engine};
use history::Fields;
use protocol::model::{Quirk, ToolSchema};
use serde_json::{Value, json};
use url::Url;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wire {
    /// OpenAI's Chat Completions, which most servers imitate.
    Chat,
    Responses,
    Anthropic,
    Gemini,
    Ollama,
}

pub struct Encoded {
    pub url: Url,
    pub body: Value,
    /// What the request uses and could do without.
    pub optional: Vec<Quirk>,
}

impl Wire {
    pub fn encode(self, prompt: &Prompt<'_>) -> Encoded {
        let mut options = Options { prompt, used: Vec::new() };
        let (url, body) = match self {
            Self::Chat => chat::encode(prompt, &mut options),
            Self::Responses => responses::encode(prompt, &mut options),
            Self::Anthropic => anthropic::encode(prompt, &mut options),
            Self::Gemini => gemini::encode(prompt, &mut options),
            Self::Ollama => ollama::encode(prompt, &mut options),
        };
        Encoded { url, body, optional: options.used }
    }

    pub fn decode(self, event: &Value, draft: &mut Draft) -> Result<(), Failure> {
        let minimax_failed = event["base_resp"]["status_code"].as_u64().is_some_and(|code| code != 0);
        if !event["error"].is_null()
            || event["errors"].get(0).is_some()
            || event["type"] == "error"
            || event["object"] == "error"
            || minimax_failed
        {
            return Err(Failure::in_stream(event.clone()));
        }
        match self {
            Self::Chat => chat_stream::decode(event, draft),
            Self::Responses => responses::decode(event, draft),
            Self::Anthropic => anthropic::decode(event, draft),
            Self::Gemini => gemini::decode(event, draft),
            Self::Ollama => {
                ollama::decode(event, draft);
                Ok(())
            }
        }
    }
}

/// Sets the parameters that a server may refuse, and keeps track of them.
struct Options<'a> {
    prompt: &'a Prompt<'a>,
    used: Vec<Quirk>,
}

impl Options<'_> {
    /// Whether `name` may be used, which the caller then does.
    fn claim(&mut self, name: &str) -> bool {
        let quirk = Quirk::NoParameter(name.into());
        let allowed = self.prompt.takes(name);
        if allowed && !self.used.contains(&quirk) {
            self.used.push(quirk);
        }
        allowed
    }

    /// Sets `object[name]`, unless `value` is null or the server refuses it.
    fn set(&mut self, object: &mut Value, name: &str, value: impl Into<Value>) {
        let value = value.into();
        if !value.is_null() && self.claim(name) {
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

/// The fields of `object` that hold something and whose name passes `keep`.
fn pick(object: &Value, keep: impl Fn(&str) -> bool) -> Fields {
    let fields = object.as_object().into_iter().flatten();
    fields
        .filter(|(name, value)| !value.is_null() && keep(name))
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}
