//! Each wire format, and the liberties that servers take with them.

use super::*;
use crate::measure::cost_usd;
use protocol::model::{Prices, Usage};

fn usage(fresh_input: u64, cache_read: u64, cache_write: u64) -> Option<Usage> {
    Some(Usage { fresh_input, cache_read, cache_write, output: 50 })
}

#[test]
fn every_format_gives_text_reasoning_calls_and_usage() {
    let usages =
        [usage(1000, 400, 200), usage(1000, 400, 200), usage(1000, 400, 200), usage(1000, 400, 0), usage(1000, 0, 0)];
    for ((provider, stream), usage) in STREAMS.into_iter().zip(usages) {
        let outcome = Case::new(provider).events(&events_of(stream));
        let reply = outcome.reply();
        assert_eq!((reply.text.as_str(), reply.usage), ("Ich klicke 世界 👋", usage), "{provider}");
        assert_eq!(reply.reasoning, if provider == "openai-compatible" { "" } else { "Five is Save." });
        assert_eq!(outcome.calls(), json!([["click", { "ref": 5 }], ["look", {}]]), "{provider}");
        assert_eq!(outcome.shown(), reply.text);
        assert!(outcome.deltas.contains(&Delta::Text("Ich klicke".into())), "{provider} does not stream");
    }
}

#[test]
fn cached_tokens_are_counted_once_however_they_are_reported() {
    for (mut event, expected) in [
        (
            json!({ "usage": { "prompt_tokens": 1400, "completion_tokens": 50, "prompt_cache_hit_tokens": 400, "prompt_tokens_details": { "cached_tokens": 400 } } }),
            usage(1000, 400, 0),
        ),
        (
            json!({ "usage": { "prompt_tokens": 1400, "completion_tokens": 50, "prompt_cache_hit_tokens": 400 } }),
            usage(1000, 400, 0),
        ),
        (
            json!({ "usage": { "prompt_tokens": 1400, "completion_tokens": 50 }, "timings": { "cache_n": 400 } }),
            usage(1000, 400, 0),
        ),
        (
            json!({ "usage": { "prompt_tokens": 1600, "completion_tokens": 50, "cache_read_input_tokens": 400, "cache_creation_input_tokens": 200 } }),
            usage(1000, 400, 200),
        ),
        (json!({ "x_groq": { "usage": { "prompt_tokens": 1000, "completion_tokens": 50 } } }), usage(1000, 0, 0)),
        (
            json!({ "usage": { "prompt_tokens": 1000, "completion_tokens": 20, "total_tokens": 1050 } }),
            usage(1000, 0, 0),
        ),
        (json!({ "usage": null }), None),
    ] {
        event["choices"] = json!([{ "finish_reason": "stop" }]);
        assert_eq!(Case::chat().events(&[event.clone()]).reply().usage, expected, "{event}");
    }
}

#[test]
fn each_token_is_priced_once() {
    let prices = Prices { input: 3.0, output: 15.0, cache_read: Some(0.3), cache_write: Some(3.75) };
    let usage = usage(1000, 400, 200).unwrap();
    assert!((cost_usd(&usage, &prices) - 0.004_62).abs() < 1e-12);
    assert!((cost_usd(&usage, &Prices { cache_read: None, cache_write: None, ..prices }) - 0.005_55).abs() < 1e-12);
}

#[test]
fn fragments_find_their_call_whatever_the_server_does_with_indexes_and_ids() {
    let part = |index: Value, id: &str, name: &str, arguments: Value| json!({ "tool_calls": [{ "index": index, "id": id, "function": { "name": name, "arguments": arguments } }] });
    let text = |index: u32, id: &str, name: &str, arguments: &str| part(json!(index), id, name, json!(arguments));
    let unnumbered = |id: &str, name: &str, arguments: &str| part(Value::Null, id, name, json!(arguments));
    let (one, two) = (r#"{"ref":1}"#, r#"{"ref":2}"#);
    for (habit, deltas) in [
        (
            "interleaved",
            vec![
                text(0, "a", "click", "{\"ref\""),
                text(1, "b", "click", "{\"ref\""),
                text(0, "", "", ":1}"),
                text(1, "", "", ":2}"),
            ],
        ),
        (
            "no index",
            vec![unnumbered("a", "click", "{\"ref\""), unnumbered("", "", ":1}"), unnumbered("b", "click", two)],
        ),
        ("no index and no id", vec![unnumbered("", "click", one), unnumbered("", "click", two)]),
        ("one index for all", vec![text(0, "a", "click", one), text(0, "b", "click", ""), text(0, "", "", two)]),
        ("one index and id for all", vec![text(0, "a", "click", one), text(0, "a", "click", two)]),
        ("one id for all", vec![text(0, "a", "click", one), text(1, "a", "click", two)]),
        (
            "name repeated",
            vec![
                text(0, "a", "click", "{\"ref\""),
                text(0, "a", "click", ":1}"),
                text(0, "a", "click", ""),
                text(1, "b", "click", two),
            ],
        ),
        (
            "a new id on each fragment",
            vec![text(0, "a", "click", "{\"ref\""), text(0, "x", "", ":1}"), text(1, "b", "click", two)],
        ),
        (
            "objects",
            vec![
                part(json!(0), "a", "click", json!({ "ref": 1 })),
                part(json!(1), "b", "functions.click", json!({ "ref": 2 })),
            ],
        ),
        ("opening braces", vec![text(0, "a", "click", "{}"), text(0, "", "", one), text(1, "b", "click", two)]),
        (
            "closed by nulls",
            vec![
                text(0, "a", "click", one),
                text(1, "b", "click", two),
                json!({ "tool_calls": [{ "index": null, "id": null, "function": { "name": null } }] }),
            ],
        ),
        (
            "encoded twice, trailing comma",
            vec![text(0, "a", "click", &json!(one).to_string()), text(1, "b", "click", "{\"ref\":2,}")],
        ),
    ] {
        let outcome = Case::chat().deltas(deltas, "stop");
        assert_eq!(outcome.calls(), json!([["click", { "ref": 1 }], ["click", { "ref": 2 }]]), "{habit}");
    }
}

#[test]
fn arguments_that_stop_early_are_never_completed() {
    for arguments in [r#"{"ref":5,"value":"Pay 10"#, r#"{"ref":5"#, ""] {
        let call = json!({ "tool_calls": [{ "index": 0, "id": "a", "function": { "name": "fill", "arguments": arguments } }] });
        let outcome = Case::chat().deltas([call], "length");
        assert_eq!(outcome.calls(), json!([["fill", arguments]]));
        assert!(outcome.reply().cut_off);
    }
}

#[test]
fn a_reply_that_is_not_streamed_is_read_too() {
    let chat = json!({ "choices": [{ "message": { "content": "Hi", "tool_calls": [{ "id": "a", "function": { "name": "look", "arguments": "" } }, { "id": "", "function": { "name": "look" } }] } }] });
    let call = json!({ "type": "function_call", "call_id": "a", "name": "look", "arguments": "{}" });
    let responses =
        json!({ "error": null, "output": [{ "type": "message", "content": [{ "text": "Hi" }] }, call, call] });
    let call = json!({ "type": "tool_use", "id": "a", "name": "look", "input": {} });
    let anthropic = json!({ "type": "message", "stop_reason": "tool_use", "content": [{ "type": "text", "text": "Hi" }, call, call] });
    for (provider, body) in [("openai-compatible", chat), ("openai", responses), ("anthropic", anthropic)] {
        for layout in [format!("{body}"), format!("\u{feff}{body:#}\n")] {
            let outcome = Case::new(provider).read([layout.as_bytes()]);
            assert_eq!(
                (outcome.shown(), outcome.calls()),
                ("Hi".into(), json!([["look", {}], ["look", {}]])),
                "{provider}"
            );
        }
    }
}

#[test]
fn a_stream_without_its_end_is_a_failure() {
    for ((provider, stream), ending) in STREAMS.into_iter().zip([2, 1, 2, 1, 1]) {
        let (case, events) = (Case::new(provider), events_of(stream));
        let bytes = case.bytes(&events[..=events.len() - ending]);
        for length in 0..bytes.trim_ascii_end().len() {
            assert_eq!(case.read([&bytes[..length]]).result, Err(Error::CutShort), "{provider} at {length}");
        }
    }
}

#[test]
fn a_garbled_event_fails_the_reply_rather_than_leaving_a_hole() {
    let stream = b"data: {\"choices\":[{\"delta\":{\"content\":\"not \n\ndata: [DONE]\n\n";
    assert_eq!(Case::chat().read([&stream[..]]).result, Err(Error::CutShort));
}

#[test]
fn errors_within_a_stream_are_explained() {
    for (provider, event, code) in [
        ("openrouter", json!({ "error": { "code": 429, "message": "Slow down" } }), "rate_limited"),
        ("deepseek", json!({ "choices": [{ "finish_reason": "insufficient_system_resource" }] }), "server_failed"),
        (
            "minimax",
            json!({ "base_resp": { "status_code": 1008, "status_msg": "insufficient balance" } }),
            "quota_spent",
        ),
        (
            "anthropic",
            json!({ "type": "error", "error": { "type": "overloaded_error", "message": "Overloaded" } }),
            "server_failed",
        ),
        ("anthropic", json!({ "type": "message_delta", "delta": { "stop_reason": "refusal" } }), "declined"),
        (
            "openai",
            json!({ "type": "response.failed", "response": { "error": { "code": "context_length_exceeded" } } }),
            "overflow",
        ),
        ("gemini", json!({ "promptFeedback": { "blockReason": "OTHER" } }), "declined"),
        ("gemini", json!({ "candidates": [{ "finishReason": "MALFORMED_FUNCTION_CALL" }] }), "server_failed"),
        ("ollama", json!({ "error": "model runner has unexpectedly stopped" }), "server_failed"),
    ] {
        assert_eq!(
            Case::new(provider).events(std::slice::from_ref(&event)).result.unwrap_err().code(),
            code,
            "{event}"
        );
    }
    assert_eq!(
        Case::chat().read([&b"<!doctype html>\n<title>Router</title>"[..]]).result.unwrap_err().code(),
        "wrong_address"
    );
}
