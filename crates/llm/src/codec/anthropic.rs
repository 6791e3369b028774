//! Anthropic's Messages API.

use super::draft::{Draft, DraftCall};
use super::{OptionalParameters, base64, parameters, pick};
use crate::error::Error;
use crate::failure::Failure;
use crate::json::{items, string};
use crate::prompt::Prompt;
use crate::turns::{AssistantTurn, Part, Turn, UserTurn};
use crate::types::Image;
use protocol::model::ToolSchema;
use serde_json::{Value, json};
use url::Url;

/// The API wants a limit even where the request sets none.
const DEFAULT_OUTPUT_TOKENS: u32 = 4_096;

pub(super) fn encode(prompt: &Prompt<'_>, options: &mut OptionalParameters<'_>) -> (Url, Value) {
    let max_tokens = prompt.max_output_tokens().unwrap_or(DEFAULT_OUTPUT_TOKENS);
    let mut body = json!({ "model": prompt.endpoint.model(), "stream": true, "max_tokens": max_tokens });
    options.set(&mut body, "temperature", prompt.temperature());
    // At the top level, `cache_control` always applies to the last message, so earlier messages need not change.
    options.set(&mut body, "cache_control", json!({ "type": "ephemeral" }));
    if !prompt.native_tools.is_empty() {
        let tool = |tool: &ToolSchema| json!({ "name": tool.name, "description": tool.description, "input_schema": parameters(tool) });
        body["tools"] = prompt.native_tools.iter().map(tool).collect();
    }
    if !prompt.system.is_empty() {
        // This cache breakpoint keeps the tools and the system prompt cached from one conversation to the next.
        let mut system = json!({ "type": "text", "text": prompt.system });
        options.set(&mut system, "cache_control", json!({ "type": "ephemeral" }));
        body["system"] = json!([system]);
    }
    let messages = prompt.turns.iter().map(|turn| match turn {
        Turn::User(user) => json!({ "role": "user", "content": user_turn(user) }),
        Turn::Assistant(assistant) => json!({ "role": "assistant", "content": assistant_turn(assistant) }),
    });
    body["messages"] = messages.collect();
    (prompt.endpoint.url("messages"), body)
}

fn user_turn(user: &UserTurn<'_>) -> Vec<Value> {
    let results = user.results.iter().map(|result| {
        let content = blocks(&result.text, &result.images);
        json!({ "type": "tool_result", "tool_use_id": result.id, "content": content, "is_error": result.failed })
    });
    results.chain(blocks(&user.text, &user.images)).collect()
}

fn blocks(text: &str, images: &[&Image]) -> Vec<Value> {
    let images = images.iter().map(|image| {
        json!({ "type": "image", "source": { "type": "base64", "media_type": image.media_type, "data": base64(image) } })
    });
    text_block(text).into_iter().chain(images).collect()
}

/// `None` for blank text, which the API rejects.
fn text_block(text: &str) -> Option<Value> {
    (!text.trim().is_empty()).then(|| json!({ "type": "text", "text": text }))
}

fn assistant_turn(assistant: &AssistantTurn<'_>) -> Vec<Value> {
    let block = |part| match part {
        // Thinking that was cut off has no signature, and is refused.
        Part::Opaque(fields) if fields.get("signature").is_some_and(|signature| signature == "") => None,
        Part::Opaque(fields) => Some(fields.clone().into()),
        Part::Text(text, _) => text_block(text),
        Part::Call(call, _) => {
            Some(json!({ "type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments }))
        }
    };
    assistant.parts().into_iter().filter_map(block).collect()
}

pub fn decode(event: &Value, draft: &mut Draft) -> Result<(), Failure> {
    let (index, delta) = (event["index"].as_u64(), &event["delta"]);
    match string(&event["type"]) {
        "message_start" => usage(&event["message"]["usage"], draft),
        "content_block_start" => start(&event["content_block"], index, draft),
        "content_block_delta" => match string(&delta["type"]) {
            "text_delta" => draft.text(string(&delta["text"])),
            "thinking_delta" => {
                draft.reasoning(string(&delta["thinking"]));
                draft.append_opaque("thinking", &delta["thinking"]);
            }
            "signature_delta" => draft.append_opaque("signature", &delta["signature"]),
            "input_json_delta" => {
                if let Some(call) = draft.call_at(index) {
                    call.arguments.push_str(string(&delta["partial_json"]));
                }
            }
            _ => {}
        },
        "message_delta" => {
            usage(&event["usage"], draft);
            return stop(&delta["stop_reason"], draft);
        }
        "message_stop" => (draft.complete, draft.closed) = (true, true),
        // A reply that was not streamed.
        "message" => {
            items(&event["content"]).iter().for_each(|block| start(block, None, draft));
            usage(&event["usage"], draft);
            return stop(&event["stop_reason"], draft);
        }
        _ => {}
    }
    Ok(())
}

fn start(block: &Value, index: Option<u64>, draft: &mut Draft) {
    match string(&block["type"]) {
        "text" => draft.text(string(&block["text"])),
        "thinking" | "redacted_thinking" => {
            draft.reasoning(string(&block["thinking"]));
            draft.opaque(pick(block, |_| true));
        }
        "tool_use" => {
            let input =
                Some(&block["input"]).filter(|input| input.as_object().is_some_and(|fields| !fields.is_empty()));
            let arguments = input.map(Value::to_string).unwrap_or_default();
            let (id, name) = (string(&block["id"]).into(), string(&block["name"]).into());
            draft.call(DraftCall { index, id, name, arguments, ..DraftCall::default() });
        }
        _ => {}
    }
}

fn stop(reason: &Value, draft: &mut Draft) -> Result<(), Failure> {
    match string(reason) {
        "" => {}
        "refusal" => return Err(Error::Declined { detail: String::new() }.into()),
        reason => {
            (draft.complete, draft.cut_off) = (true, matches!(reason, "max_tokens" | "model_context_window_exceeded"))
        }
    }
    Ok(())
}

/// Token counts are running totals, and an event may leave out those that did not change.
fn usage(figures: &Value, draft: &mut Draft) {
    if !figures.is_object() {
        return;
    }
    let usage = draft.usage.get_or_insert_default();
    for (field, name) in [
        (&mut usage.fresh_input, "input_tokens"),
        (&mut usage.cache_read, "cache_read_input_tokens"),
        (&mut usage.cache_write, "cache_creation_input_tokens"),
        (&mut usage.output, "output_tokens"),
    ] {
        *field = figures[name].as_u64().filter(|tokens| *tokens > 0).unwrap_or(*field);
    }
}
