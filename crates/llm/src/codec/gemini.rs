//! Google's Gemini API.

use super::draft::{Draft, DraftCall, arguments_text, usage_from_total_input};
use super::{OptionalParameters, base64, extend, parameters, pick};
use crate::error::Error;
use crate::failure::Failure;
use crate::json::{count, items, string};
use crate::prompt::Prompt;
use crate::turns::{AssistantTurn, Part, Turn, UserTurn};
use protocol::model::ToolSchema;
use serde_json::{Value, json};
use url::Url;

/// The signature that Gemini accepts on a call that it did not sign.
pub const PLACEHOLDER_SIGNATURE: &str = "skip_thought_signature_validator";
const SIGNATURE: &str = "thoughtSignature";
/// Finish reasons that mean the reply was withheld.
const FILTERS: [&str; 6] = ["SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED", "SPII"];

pub(super) fn encode(prompt: &Prompt<'_>, options: &mut OptionalParameters<'_>) -> (Url, Value) {
    let mut config = json!({});
    options.set(&mut config, "temperature", prompt.temperature());
    if let Some(tokens) = prompt.max_output_tokens() {
        config["maxOutputTokens"] = tokens.into();
    }
    if options.try_use("thinking") {
        config["thinkingConfig"] = json!({ "includeThoughts": true });
    }
    if let Some(schema) = &prompt.format {
        config["responseMimeType"] = "application/json".into();
        config["responseJsonSchema"] = schema.clone();
    }

    let mut body = json!({ "generationConfig": config });
    if !prompt.native_tools.is_empty() {
        // `parameters` would take only a subset of JSON Schema.
        let tool = |tool: &ToolSchema| json!({ "name": tool.name, "description": tool.description, "parametersJsonSchema": parameters(tool) });
        body["tools"] = json!([{ "functionDeclarations": prompt.native_tools.iter().map(tool).collect::<Value>() }]);
    }
    if !prompt.system.is_empty() {
        body["systemInstruction"] = json!({ "parts": [{ "text": prompt.system }] });
    }
    let contents = prompt.turns.iter().map(|turn| match turn {
        Turn::User(user) => json!({ "role": "user", "parts": user_turn(user) }),
        Turn::Assistant(assistant) => json!({ "role": "model", "parts": model_turn(assistant) }),
    });
    body["contents"] = contents.collect();

    let mut url = prompt.endpoint.url(&format!("models/{}:streamGenerateContent", prompt.endpoint.model()));
    url.query_pairs_mut().append_pair("alt", "sse");
    (url, body)
}

fn user_turn(user: &UserTurn<'_>) -> Vec<Value> {
    let results = user.results.iter().map(|result| {
        let key = if result.failed { "error" } else { "output" };
        json!({ "functionResponse": { "id": result.id, "name": result.name, "response": { key: result.text } } })
    });
    let text = (!user.text.is_empty()).then(|| json!({ "text": user.text }));
    // Only the newer models take an image within a function's response. All take one after it.
    let images =
        user.all_images().map(|image| json!({ "inlineData": { "mimeType": image.media_type, "data": base64(image) } }));
    results.chain(text).chain(images).collect()
}

fn model_turn(assistant: &AssistantTurn<'_>) -> Vec<Value> {
    let part = |part| {
        let (mut part, fields) = match part {
            Part::Opaque(fields) => (json!({}), Some(fields)),
            Part::Text("", fields) if fields.is_none_or(|fields| fields.is_empty()) => return None,
            Part::Text(text, fields) => (json!({ "text": text }), fields),
            Part::Call(call, fields) => {
                let mut part = json!({ "functionCall": { "id": call.id, "name": call.name, "args": call.arguments } });
                if fields.is_none() {
                    part[SIGNATURE] = PLACEHOLDER_SIGNATURE.into();
                }
                (part, fields)
            }
        };
        extend(&mut part, fields);
        Some(part)
    };
    assistant.parts().into_iter().filter_map(part).collect()
}

pub fn decode(event: &Value, draft: &mut Draft) -> Result<(), Failure> {
    let usage = &event["usageMetadata"];
    if let Some(input) = usage["promptTokenCount"].as_u64() {
        let output = count(&usage["candidatesTokenCount"]).saturating_add(count(&usage["thoughtsTokenCount"]));
        draft.usage = Some(usage_from_total_input(input, count(&usage["cachedContentTokenCount"]), 0, output));
    }
    let candidate = &event["candidates"][0];
    for part in items(&candidate["content"]["parts"]) {
        let (call, signature) = (&part["functionCall"], pick(part, |name| name == SIGNATURE));
        if call.is_object() {
            let (id, name) = (string(&call["id"]).into(), string(&call["name"]).into());
            draft.call(DraftCall {
                index: None,
                id,
                name,
                arguments: arguments_text(&call["args"]),
                fields: signature,
            });
        } else if part["thought"] == true {
            draft.reasoning(string(&part["text"]));
            if !signature.is_empty() {
                draft.opaque(pick(part, |_| true));
            }
        } else {
            draft.text(string(&part["text"]));
            draft.sign_text(signature);
        }
    }
    let blocked = event["promptFeedback"]["blockReason"].as_str();
    match blocked.unwrap_or(string(&candidate["finishReason"])) {
        "" | "FINISH_REASON_UNSPECIFIED" => {}

        "MAX_TOKENS" | "CONTINUATION" => (draft.complete, draft.cut_off) = (true, true),
        // These are the model's own slips, so they count as server errors, which are retried.
        reason @ ("MALFORMED_FUNCTION_CALL"
        | "MALFORMED_RESPONSE"
        | "UNEXPECTED_TOOL_CALL"
        | "MISSING_THOUGHT_SIGNATURE"
        | "OTHER")
            if blocked.is_none() =>
        {
            return Err(Error::Server { detail: reason.into() }.into());
        }
        reason if blocked.is_some() || FILTERS.iter().any(|filter| reason.contains(filter)) => {
            return Err(Failure::in_stream(json!({ "message": reason, "code": "content_filter" })));
        }
        _ => draft.complete = true,
    }
    Ok(())
}
