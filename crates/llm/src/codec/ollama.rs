//! Ollama's own chat API which, unlike its `/v1`, lets a request choose the context window.

use super::draft::{Draft, DraftCall, arguments_text, usage_from_total_input};
use super::{OptionalParameters, base64, extend, function_tool, parameters, pick};
use crate::json::{count, items, string};
use crate::prompt::Prompt;
use crate::turns::{AssistantTurn, Part, Turn, UserTurn};
use serde_json::{Value, json};
use url::Url;

pub(super) fn encode(prompt: &Prompt<'_>, options: &mut OptionalParameters<'_>) -> (Url, Value) {
    let mut tuning = json!({});
    options.set(&mut tuning, "temperature", prompt.temperature());
    options.set(&mut tuning, "num_predict", prompt.max_output_tokens());
    options.set(&mut tuning, "num_ctx", Some(prompt.request.context_tokens).filter(|tokens| *tokens > 0));

    // Without `truncate: false`, Ollama silently drops the oldest messages of a long request.
    let mut body = json!({ "model": prompt.endpoint.model(), "stream": true, "truncate": false, "options": tuning });
    if !prompt.native_tools.is_empty() {
        body["tools"] = prompt.native_tools.iter().map(|tool| function_tool(tool, parameters(tool))).collect();
    }
    if let Some(schema) = &prompt.format {
        body["format"] = schema.clone();
    }
    let system = Some(json!({ "role": "system", "content": prompt.system })).filter(|_| !prompt.system.is_empty());
    let turns = prompt.turns.iter().flat_map(|turn| match turn {
        Turn::User(user) => user_turn(user),
        Turn::Assistant(assistant) => vec![assistant_turn(assistant)],
    });
    body["messages"] = system.into_iter().chain(turns).collect();
    (prompt.endpoint.url("api/chat"), body)
}

fn user_turn(user: &UserTurn<'_>) -> Vec<Value> {
    let results = user.results.iter();
    let mut messages: Vec<_> =
        results.map(|result| json!({ "role": "tool", "tool_name": result.name, "content": result.text })).collect();
    // Many templates show images in the user's messages only.
    let images: Vec<_> = user.all_images().map(base64).collect();
    if !images.is_empty() {
        messages.push(json!({ "role": "user", "content": user.text, "images": images }));
    } else if !user.text.is_empty() {
        messages.push(json!({ "role": "user", "content": user.text }));
    }
    messages
}

fn assistant_turn(assistant: &AssistantTurn<'_>) -> Value {
    let mut message = json!({ "role": "assistant", "content": assistant.text });
    for part in assistant.parts() {
        if let Part::Opaque(fields) = part {
            extend(&mut message, Some(fields));
        }
    }
    if !assistant.calls.is_empty() {
        let calls = assistant
            .calls
            .iter()
            .map(|call| json!({ "function": { "name": call.name, "arguments": call.arguments } }));
        message["tool_calls"] = calls.collect();
    }
    message
}

pub fn decode(event: &Value, draft: &mut Draft) {
    let message = &event["message"];
    draft.reasoning(string(&message["thinking"]));
    for (name, value) in pick(message, |name| name == "thinking").iter().filter(|(_, value)| *value != "") {
        draft.append_opaque(name, value);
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
        let usage = |input| {
            usage_from_total_input(input, count(&event["prompt_eval_cached_count"]), 0, count(&event["eval_count"]))
        };
        draft.usage = event["prompt_eval_count"].as_u64().map(usage);
    }
}
