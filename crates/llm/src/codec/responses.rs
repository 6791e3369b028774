//! OpenAI's Responses API, with nothing stored on the server: reasoning comes back encrypted and is sent again.

use super::draft::{Draft, DraftCall, usage_from_total_input};
use super::{OptionalParameters, data_url, extend, parameters, pick};
use crate::error::Error;
use crate::failure::Failure;
use crate::json::{count, items, string};
use crate::prompt::Prompt;
use crate::turns::{AssistantTurn, Part, Turn, UserTurn};
use crate::types::Image;
use protocol::model::ToolSchema;
use serde_json::{Value, json};
use url::Url;

pub(super) fn encode(prompt: &Prompt<'_>, options: &mut OptionalParameters<'_>) -> (Url, Value) {
    let mut body = json!({ "model": prompt.endpoint.model(), "store": false });
    options.set(&mut body, "stream", true);
    options.set(&mut body, "include", json!(["reasoning.encrypted_content"]));
    options.set(&mut body, "temperature", prompt.temperature());
    // Models with a fixed temperature are reasoning models, which show their reasoning only if asked for a summary.
    options.set(&mut body, "reasoning", prompt.temperature().is_none().then(|| json!({ "summary": "auto" })));
    options.set(&mut body, "max_output_tokens", prompt.max_output_tokens());
    if !prompt.native_tools.is_empty() {
        body["tools"] = prompt.native_tools.iter().map(tool).collect();
    }
    if let Some(schema) = &prompt.format {
        body["text"] =
            json!({ "format": { "type": "json_schema", "name": "reply", "schema": schema, "strict": false } });
    }
    if !prompt.system.is_empty() {
        body["instructions"] = prompt.system.as_str().into();
    }
    let input = prompt.turns.iter().flat_map(|turn| match turn {
        Turn::User(user) => user_turn(user),
        Turn::Assistant(assistant) => assistant_turn(assistant),
    });
    body["input"] = input.collect();
    (prompt.endpoint.url("responses"), body)
}

fn tool(tool: &ToolSchema) -> Value {
    // Strict mode, the default, would make every optional argument required.
    json!({ "type": "function", "name": tool.name, "description": tool.description, "parameters": parameters(tool), "strict": false })
}

fn user_turn(user: &UserTurn<'_>) -> Vec<Value> {
    let results = user.results.iter().map(|result| {
        json!({ "type": "function_call_output", "call_id": result.id, "output": content(&result.text, &result.images) })
    });
    let has_message = !user.text.is_empty() || !user.images.is_empty();
    results
        .chain(has_message.then(|| json!({ "role": "user", "content": content(&user.text, &user.images) })))
        .collect()
}

fn content(text: &str, images: &[&Image]) -> Value {
    if images.is_empty() {
        return text.into();
    }
    let images =
        images.iter().map(|image| json!({ "type": "input_image", "image_url": data_url(image), "detail": "auto" }));
    (!text.is_empty()).then(|| json!({ "type": "input_text", "text": text })).into_iter().chain(images).collect()
}

fn assistant_turn(assistant: &AssistantTurn<'_>) -> Vec<Value> {
    let item = |part| match part {
        Part::Opaque(fields) => Some(fields.clone().into()),
        Part::Text("", _) => None,
        Part::Text(text, fields) => {
            let mut message = json!({ "role": "assistant", "content": text });
            extend(&mut message, fields);
            Some(message)
        }
        Part::Call(call, _) => Some(
            json!({ "type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments.to_string() }),
        ),
    };
    assistant.parts().into_iter().filter_map(item).collect()
}

pub fn decode(event: &Value, draft: &mut Draft) -> Result<(), Failure> {
    let index = event["output_index"].as_u64();
    let delta = string(&event["delta"]);
    match string(&event["type"]).trim_start_matches("response.") {
        "output_text.delta" | "refusal.delta" => draft.text(delta),
        "reasoning_summary_text.delta" | "reasoning_text.delta" => draft.reasoning(delta),
        "output_item.added" if event["item"]["type"] == "function_call" => item(&event["item"], index, draft),
        "function_call_arguments.delta" => {
            if let Some(call) = draft.call_at(index) {
                call.arguments.push_str(delta);
            }
        }
        "output_item.done" => item(&event["item"], index, draft),
        "completed" | "incomplete" => return end(&event["response"], draft),
        "failed" => return Err(Failure::in_stream(event["response"].clone())),
        // A reply that was not streamed.
        "" if event["output"].is_array() => {
            for (index, output) in (0..).zip(items(&event["output"])) {
                items(&output["summary"]).iter().for_each(|part| draft.reasoning(string(&part["text"])));
                if output["type"] == "message" {
                    items(&output["content"]).iter().for_each(|part| draft.text(string(&part["text"])));
                }
                item(output, Some(index), draft);
            }
            return end(event, draft);
        }
        _ => {}
    }
    Ok(())
}

fn item(item: &Value, index: Option<u64>, draft: &mut Draft) {
    match string(&item["type"]) {
        "function_call" => {
            let (id, arguments) = (string(&item["call_id"]), string(&item["arguments"]));
            match draft.call_at(index).filter(|call| call.id == id) {
                Some(_) if arguments.is_empty() => {}
                Some(call) => call.arguments = arguments.into(),
                None => draft.call(DraftCall {
                    index,
                    id: id.into(),
                    name: string(&item["name"]).into(),
                    arguments: arguments.into(),
                    ..DraftCall::default()
                }),
            }
        }
        // Without its content, the item would refer to something that the server did not store.
        "reasoning" if item["encrypted_content"].is_string() => draft.opaque(pick(item, |name| name != "status")),
        "message" => draft.sign_text(pick(item, |name| name == "phase")),
        _ => {}
    }
}

fn end(response: &Value, draft: &mut Draft) -> Result<(), Failure> {
    let reason = string(&response["incomplete_details"]["reason"]);
    if reason == "content_filter" {
        return Err(Error::Declined { detail: reason.into() }.into());
    }
    (draft.complete, draft.closed, draft.cut_off) = (true, true, !reason.is_empty());
    let usage = &response["usage"];
    let details = &usage["input_tokens_details"];
    draft.usage = usage["input_tokens"].as_u64().map(|input| {
        usage_from_total_input(
            input,
            count(&details["cached_tokens"]),
            count(&details["cache_write_tokens"]),
            count(&usage["output_tokens"]),
        )
    });
    Ok(())
}
