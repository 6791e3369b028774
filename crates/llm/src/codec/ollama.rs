//! Ollama's own chat API which, unlike its `/v1`, lets a request choose the context window.

use super::draft::{Draft, DraftCall, arguments_text, usage_within};
use super::history::{Heard, Part, Said, Turn};
use super::{Options, base64, count, extend, function_tool, items, parameters, pick, string};
use crate::adapt::Prompt;
use serde_json::{Value, json};
use url::Url;

pub(super) fn encode(prompt: &Prompt<'_>, options: &mut Options<'_>) -> (Url, Value) {
    let mut tuning = json!({});
    options.set(&mut tuning, "temperature", prompt.temperature());
    options.set(&mut tuning, "num_predict", prompt.max_output_tokens());
    options.set(&mut tuning, "num_ctx", Some(prompt.request.context_tokens).filter(|tokens| *tokens > 0));

    // Left to itself, Ollama drops the oldest messages of a long request and says nothing.
    let mut body = json!({ "model": prompt.endpoint.model(), "stream": true, "truncate": false, "options": tuning });
    if !prompt.native_tools.is_empty() {
        body["tools"] = prompt.native_tools.iter().map(|tool| function_tool(tool, parameters(tool))).collect();
    }
    if let Some(schema) = &prompt.format {
        body["format"] = schema.clone();
    }
    let system = Some(json!({ "role": "system", "content": prompt.system })).filter(|_| !prompt.system.is_empty());
    let turns = prompt.turns.iter().flat_map(|turn| match turn {
        Turn::User(heard) => user(heard),
        Turn::Assistant(said) => vec![assistant(said)],
    });
    body["messages"] = system.into_iter().chain(turns).collect();
    (prompt.endpoint.url("api/chat"), body)
}

fn user(heard: &Heard<'_>) -> Vec<Value> {
    let results = heard.results.iter();
    let mut messages: Vec<_> =
        results.map(|result| json!({ "role": "tool", "tool_name": result.name, "content": result.text })).collect();
    // Many templates show images in the user's messages only.
    let images: Vec<_> = heard.all_images().map(base64).collect();
    if !images.is_empty() {
        messages.push(json!({ "role": "user", "content": heard.text, "images": images }));
    } else if !heard.text.is_empty() {
        messages.push(json!({ "role": "user", "content": heard.text }));
    }
    messages
}

fn assistant(said: &Said<'_>) -> Value {
    let mut message = json!({ "role": "assistant", "content": said.text });
    for part in said.parts() {
        if let Part::Opaque(fields) = part {
            extend(&mut message, Some(fields));
        }
    }
    if !said.calls.is_empty() {
        let calls =
            said.calls.iter().map(|call| json!({ "function": { "name": call.name, "arguments": call.arguments } }));
        message["tool_calls"] = calls.collect();
    }
    message
}

pub fn decode(event: &Value, draft: &mut Draft) {
    let message = &event["message"];
    draft.reasoning(string(&message["thinking"]));
    for (name, value) in pick(message, |name| name == "thinking").iter().filter(|(_, value)| *value != "") {
        draft.grow_opaque(name, value);
    }
    draft.text(string(&message["content"]));
    for call in items(&message["tool_calls"]) {
        draft.call(DraftCall {
            id: string(&call["id"]).into(),
            name: string(&call["function"]["name"]).into(),
            arguments: arguments_text(&call["function"]["arguments"]),
            ..DraftCall::default()
        });
    }
    if event["done"] == true {
        (draft.complete, draft.closed, draft.cut_off) = (true, true, event["done_reason"] == "length");
        let usage =
            |input| usage_within(input, count(&event["prompt_eval_cached_count"]), 0, count(&event["eval_count"]));
        draft.usage = event["prompt_eval_count"].as_u64().map(usage);
    }
}
