//! Reads Chat Completions replies, including the variations that OpenAI-compatible servers produce.

use super::chat::THINKING_CHUNKS;
use super::draft::{Draft, DraftCall, arguments_text, usage_from_total_input};
use super::pick;
use crate::error::Error;
use crate::failure::Failure;
use crate::json::{count, items, string};
use protocol::model::Usage;
use serde_json::{Value, json};

pub fn decode(event: &Value, draft: &mut Draft) -> Result<(), Failure> {
    draft.usage = usage(event).or(draft.usage);
    let choice = &event["choices"][0];
    // A server that does not stream sends the whole `message`.
    let is_whole = !choice["delta"].is_object() && choice["message"].is_object();
    let delta = if is_whole { &choice["message"] } else { &choice["delta"] };

    reasoning(delta, draft);
    draft.text(string(&delta["content"]));
    draft.text(string(&delta["refusal"]));
    for chunk in items(&delta["content"]) {
        draft.text(string(&chunk["text"]));
        if chunk["thinking"].is_array() {
            items(&chunk["thinking"]).iter().for_each(|thought| draft.reasoning(string(&thought["text"])));
            draft.append_opaque(THINKING_CHUNKS, &chunk["thinking"]);
        }
    }
    for (place, fragment) in items(&delta["tool_calls"]).iter().enumerate() {
        // Entries of one list that have no index are separate calls.
        call(fragment, place > 0 && fragment["index"].is_null(), draft);
    }
    if delta["function_call"].is_object() {
        call(&json!({ "function": delta["function_call"] }), false, draft);
    }

    match string(&choice["finish_reason"]) {
        "" => draft.complete |= is_whole,
        "content_filter" => return Err(Error::Declined { detail: "content_filter".into() }.into()),
        reason @ ("error" | "insufficient_system_resource") => {
            return Err(Failure::in_stream(if choice["error"].is_null() { reason.into() } else { choice.clone() }));
        }
        reason => {
            draft.complete = true;
            draft.cut_off |= matches!(reason, "length" | "model_length");
        }
    }
    Ok(())
}

fn reasoning(delta: &Value, draft: &mut Draft) {
    // A server that fills several of these fields repeats the same text in each, so only the first is taken.
    let details: String = items(&delta["reasoning_details"])
        .iter()
        .flat_map(|detail| [string(&detail["text"]), string(&detail["summary"])])
        .collect();
    let spellings = [string(&delta["reasoning_content"]), string(&delta["reasoning"]), &details];
    draft.reasoning(spellings.into_iter().find(|text| !text.is_empty()).unwrap_or_default());

    let is_private = |name: &str| {
        name.contains("reasoning")
            || name.contains("signature")
            || matches!(name, "extra_content" | "provider_specific_fields")
    };
    for (name, value) in pick(delta, is_private) {
        if value != "" && value != json!([]) {
            draft.append_opaque(&name, &value);
        }
    }
}

/// Adds a streamed fragment to the tool call that it continues, or starts a new call.
fn call(fragment: &Value, is_separate: bool, draft: &mut Draft) {
    let function = &fragment["function"];
    let (index, id, name) = (fragment["index"].as_u64(), string(&fragment["id"]), string(&function["name"]));
    let arguments = arguments_text(&function["arguments"]);

    let latest = |matches: &dyn Fn(&DraftCall) -> bool| draft.calls.iter().rposition(matches);
    let continued = if name.is_empty() {
        let by_id = latest(&|call| !id.is_empty() && call.id == id && call.index == index);
        let by_index = latest(&|call| call.index == index);
        by_id.or(by_index).or_else(|| {
            latest(&|_| id.is_empty() && draft.calls.last().is_some_and(|call| !is_whole(call) || arguments.is_empty()))
        })
    } else {
        // Some servers repeat the name with each fragment, and others give every call the same index or id.
        latest(&|call| call.index == index).filter(|&place| {
            let call = &draft.calls[place];
            let same_id = id.is_empty() || call.id.is_empty() || call.id == id;
            let same_name = call.name.is_empty() || call.name == name;
            !is_separate && same_id && same_name && (!is_whole(call) || arguments.is_empty() && index.is_some())
        })
    };
    if continued.is_none() {
        if id.is_empty() && name.is_empty() && arguments.is_empty() {
            return;
        }
        draft.call(DraftCall { index, ..DraftCall::default() });
    }
    let place = continued.unwrap_or(draft.calls.len().saturating_sub(1));
    let Some(call) = draft.calls.get_mut(place) else { return };
    for (field, value) in [(&mut call.id, id), (&mut call.name, name)] {
        if field.is_empty() {
            field.push_str(value);
        }
    }
    // Some servers send `{}` first, and the real arguments afterwards.
    if call.arguments == "{}" && !arguments.trim().is_empty() {
        call.arguments.clear();
    }
    call.arguments.push_str(&arguments);
    call.fields.extend(pick(fragment, |name| !matches!(name, "index" | "id" | "type" | "function")));
    let within_function = pick(function, |name| !matches!(name, "name" | "arguments"));
    if !within_function.is_empty() {
        call.fields.insert("function".into(), within_function.into());
    }
}

fn is_whole(call: &DraftCall) -> bool {
    call.arguments.trim_end().ends_with('}') && serde_json::from_str::<serde::de::IgnoredAny>(&call.arguments).is_ok()
}

fn usage(event: &Value) -> Option<Usage> {
    let usage =
        [&event["usage"], &event["x_groq"]["usage"]].into_iter().find(|usage| usage["prompt_tokens"].is_u64())?;
    let largest = |figures: &[&Value]| figures.iter().map(|figure| count(figure)).max().unwrap_or_default();
    let details = &usage["prompt_tokens_details"];
    let read = largest(&[
        &details["cached_tokens"],
        &usage["prompt_cache_hit_tokens"],
        &usage["cache_read_input_tokens"],
        &event["timings"]["cache_n"],
    ]);
    let written = largest(&[&details["cache_write_tokens"], &usage["cache_creation_input_tokens"]]);
    let input = count(&usage["prompt_tokens"]);
    // xAI and Gemini count reasoning in the total only.
    let output = count(&usage["completion_tokens"]).max(count(&usage["total_tokens"]).saturating_sub(input));
    Some(usage_from_total_input(input, read, written, output))
}
