//! Writes requests in OpenAI's Chat Completions format.

use super::gemini::PLACEHOLDER_SIGNATURE;
use super::{OptionalParameters, data_url, extend, function_tool, parameters};
use crate::catalogue::ProviderFlag;
use crate::prompt::Prompt;
use crate::turns::{AssistantTurn, Part, Turn, UserTurn, short_id};
use serde_json::{Value, json};
use url::Url;

/// The field under which a reply's `thinking` chunks are stored. They are sent back as part of its `content`.
pub const THINKING_CHUNKS: &str = "thinking";

pub(super) fn encode(prompt: &Prompt<'_>, options: &mut OptionalParameters<'_>) -> (Url, Value) {
    let endpoint = prompt.endpoint;
    let mut messages = Vec::new();
    if !prompt.system.is_empty() {
        messages.push(json!({ "role": "system", "content": prompt.system }));
    }
    for turn in &prompt.turns {
        match turn {
            Turn::User(user) => messages.extend(user_turn(prompt, user)),
            Turn::Assistant(assistant) => messages.push(assistant_turn(prompt, assistant, options)),
        }
    }

    let mut body = json!({ "model": endpoint.model() });
    if !prompt.native_tools.is_empty() {
        body["tools"] = prompt.native_tools.iter().map(|tool| function_tool(tool, parameters(tool))).collect();
    }
    if let Some(schema) = &prompt.format {
        body["response_format"] =
            json!({ "type": "json_schema", "json_schema": { "name": "reply", "schema": schema } });
    }
    options.set(&mut body, "stream", true);
    if prompt.accepts_parameter("stream") && !endpoint.has(ProviderFlag::NoStreamOptions) {
        options.set(&mut body, "stream_options", json!({ "include_usage": true }));
    }
    options.set(&mut body, "temperature", prompt.temperature());
    let limit = if prompt.accepts_parameter("max_tokens") { "max_tokens" } else { "max_completion_tokens" };
    options.set(&mut body, limit, prompt.max_output_tokens());
    if endpoint.has(ProviderFlag::ReasoningSplit) {
        options.set(&mut body, "reasoning_split", true);
    }
    if endpoint.has(ProviderFlag::RelaysCacheControl) && endpoint.model().contains("anthropic/") {
        options.set(&mut body, "cache_control", json!({ "type": "ephemeral" }));
    }
    body["messages"] = messages.into();
    (endpoint.url("chat/completions"), body)
}

fn user_turn(prompt: &Prompt<'_>, user: &UserTurn<'_>) -> Vec<Value> {
    let results = user.results.iter();
    let mut messages: Vec<_> = results
        .map(|result| json!({ "role": "tool", "tool_call_id": id(prompt, &result.id), "content": result.text }))
        .collect();

    // A tool message cannot hold an image, so its images follow in the user's.
    let images: Vec<_> = user
        .all_images()
        .map(|image| json!({ "type": "image_url", "image_url": { "url": data_url(image) } }))
        .collect();
    let content: Value = match (user.text.as_str(), images.is_empty()) {
        ("", true) => return messages,
        (text, true) => text.into(),
        (text, false) => {
            let text = json!({ "type": "text", "text": if text.is_empty() { "The image:" } else { text } });
            [text].into_iter().chain(images).collect()
        }
    };
    if prompt.has_strict_turns() && !messages.is_empty() {
        messages.push(json!({ "role": "assistant", "content": "I have the results." }));
    }
    messages.push(json!({ "role": "user", "content": content }));
    messages
}

fn assistant_turn(prompt: &Prompt<'_>, assistant: &AssistantTurn<'_>, options: &mut OptionalParameters<'_>) -> Value {
    let mut message = json!({ "role": "assistant", "content": assistant.text });
    if prompt.endpoint.has(ProviderFlag::AlwaysReasoningContent) {
        options.set(&mut message, "reasoning_content", "");
    }
    let mut calls = Vec::new();
    for part in assistant.parts() {
        match part {
            Part::Text(..) => {}
            Part::Opaque(fields) => {
                for (name, value) in fields {
                    if name != THINKING_CHUNKS {
                        options.set(&mut message, name, value.clone());
                    } else if options.try_use(name) {
                        let text = Some(json!({ "type": "text", "text": assistant.text }))
                            .filter(|_| !assistant.text.is_empty());
                        message["content"] =
                            [json!({ "type": "thinking", "thinking": value })].into_iter().chain(text).collect();
                    }
                }
            }
            Part::Call(call, fields) => {
                let mut written = json!({ "id": id(prompt, &call.id), "type": "function" });
                if fields.is_none() && prompt.endpoint.origin().ends_with(".googleapis.com") {
                    written["extra_content"] = json!({ "google": { "thought_signature": PLACEHOLDER_SIGNATURE } });
                }
                extend(&mut written, fields);
                let mut function = json!({ "name": call.name, "arguments": call.arguments.to_string() });
                extend(&mut function, written["function"].as_object());
                written["function"] = function;
                calls.push(written);
            }
        }
    }
    if !calls.is_empty() {
        message["tool_calls"] = calls.into();
    }
    message
}

fn id(prompt: &Prompt<'_>, id: &str) -> String {
    if prompt.endpoint.has(ProviderFlag::NineCharacterIds) { short_id(id) } else { id.to_owned() }
}
