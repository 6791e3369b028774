//! The size and the cost of a request.

use crate::endpoint::Endpoint;
use crate::prompt::Prompt;
use crate::turns::{StoredPart, Turn};
use crate::types::Request;
use protocol::model::{ModelSettings, Prices, Quirks, Usage};
use protocol::tokens::estimate;
use serde_json::{Value, json};

/// The tokens that chat templates add around a request, a message, a call or result, and the list of tools.
const REQUEST_TOKENS: u64 = 12;
const MESSAGE_TOKENS: u64 = 6;
const CALL_TOKENS: u64 = 16;
const TOOL_LIST_TOKENS: u64 = 90;
/// Providers scale an image down to about this many tokens.
const IMAGE_TOKENS: u64 = 1_600;

/// Each token is priced once. A cached token with no price of its own costs as much as a fresh one.
pub fn cost_usd(usage: &Usage, prices: &Prices) -> f64 {
    let parts = [
        (usage.fresh_input, prices.input),
        (usage.cache_read, prices.cache_read.unwrap_or(prices.input)),
        (usage.cache_write, prices.cache_write.unwrap_or(prices.input)),
        (usage.output, prices.output),
    ];
    parts.into_iter().map(|(tokens, price)| tokens as f64 * price).sum::<f64>() / 1e6
}

/// How much of the model's window `request` takes as it would be sent, erring upwards.
pub fn estimate_tokens(settings: &ModelSettings, quirks: &Quirks, request: &Request) -> u32 {
    // Settings that cannot be used are reported when the request is sent. Until then any server will do.
    let any_server = ModelSettings { base_url: "localhost".into(), ..ModelSettings::default() };
    let Ok(endpoint) = Endpoint::new(settings).or_else(|_| Endpoint::new(&any_server)) else { return u32::MAX };
    let prompt = Prompt::new(&endpoint, quirks, request);

    let tools: u64 =
        prompt.native_tools.iter().map(|tool| json_tokens(&json!({ "type": "function", "function": tool }))).sum();
    let tool_list = if tools > 0 { TOOL_LIST_TOKENS } else { 0 };
    // A response schema is shown to the model and so takes tokens. The text protocol's only constrains sampling.
    let format = prompt.format.as_ref().filter(|_| !prompt.on_text_protocol).map_or(0, json_tokens);
    let turns: u64 = prompt.turns.iter().map(turn_tokens).sum();
    u32::try_from(REQUEST_TOKENS + tokens(&prompt.system) + tools + tool_list + format + turns).unwrap_or(u32::MAX)
}

fn turn_tokens(turn: &Turn<'_>) -> u64 {
    let content = match turn {
        Turn::User(user) => {
            let results = user.results.iter().map(|result| CALL_TOKENS + tokens(&result.text));
            tokens(&user.text) + results.sum::<u64>()
        }
        Turn::Assistant(assistant) => {
            let calls =
                assistant.calls.iter().map(|call| CALL_TOKENS + tokens(call.name) + json_tokens(&call.arguments));
            tokens(&assistant.text)
                + calls.sum::<u64>()
                + assistant.stored_parts.iter().map(stored_part_tokens).sum::<u64>()
        }
    };
    MESSAGE_TOKENS + content + IMAGE_TOKENS * turn.images().count() as u64
}

fn stored_part_tokens(stored: &StoredPart) -> u64 {
    let (StoredPart::Opaque(fields) | StoredPart::Text(_, fields) | StoredPart::Call(fields)) = stored;
    fields
        .values()
        .map(|value| match value {
            // A signature stands for reasoning of about its decoded size, and is not itself read by the model.
            Value::String(text) if text.is_ascii() && !text.contains(' ') => text.len() as u64 / 4,
            value => json_tokens(value),
        })
        .sum()
}

fn json_tokens(value: &Value) -> u64 {
    tokens(&value.to_string())
}

fn tokens(text: &str) -> u64 {
    estimate(text).into()
}
