//! Model servers that speak each provider's own format.

use super::counter::counter;
use crate::{Harness, Response, Site, say};
use anyhow::Result;
use protocol::journal::ToolStatus;
use protocol::model::ModelSettings;
use serde_json::{Value, json};
use std::sync::atomic::{AtomicUsize, Ordering};

pub async fn use_model(t: &impl Harness, model: ModelSettings) -> Result<()> {
    t.configure(|settings| settings.models = vec![model]).await
}

pub fn events(events: &Value) -> Response {
    let lines = events.as_array().unwrap().iter().map(|event| format!("data: {event}\n\n"));
    lines.fold(Response::new("text/event-stream"), Response::then)
}

/// A reply of a call, signed where the format allows, or else of `text`.
fn stream(provider: &str, text: Option<&str>) -> Response {
    let (name, arguments) = ("click_ax", json!({ "ref": "Add" }));
    events(&match (provider, text) {
        ("openai", None) => json!([
            { "type": "response.output_item.done", "item": { "type": "reasoning", "id": "rs", "summary": [], "encrypted_content": "SIGNED" } },
            { "type": "response.output_item.done", "item": { "type": "function_call", "call_id": "c", "name": name, "arguments": arguments.to_string() } },
            { "type": "response.completed" },
        ]),
        ("openai", text) => {
            json!([{ "type": "response.output_text.delta", "delta": text }, { "type": "response.completed" }])
        }
        ("anthropic", None) => json!([
            { "type": "content_block_start", "index": 0, "content_block": { "type": "thinking", "thinking": "", "signature": "SIGNED" } },
            { "type": "content_block_start", "index": 1, "content_block": { "type": "tool_use", "id": "c", "name": name, "input": {} } },
            { "type": "content_block_delta", "index": 1, "delta": { "type": "input_json_delta", "partial_json": arguments.to_string() } },
            { "type": "message_stop" },
        ]),
        ("anthropic", text) => {
            json!([{ "type": "content_block_delta", "delta": { "type": "text_delta", "text": text } }, { "type": "message_stop" }])
        }
        ("gemini", text) => {
            let call = json!({ "functionCall": { "name": name, "args": arguments }, "thoughtSignature": "SIGNED" });
            json!([{ "candidates": [{ "content": { "parts": [text.map_or(call, |text| json!({ "text": text }))] }, "finishReason": "STOP" }] }])
        }
        (_, text) => {
            let call = json!({ "id": "c", "function": { "name": name, "arguments": arguments.to_string() }, "extra_content": { "signature": "SIGNED" } });
            json!([{ "choices": [{ "delta": { "content": text, "tool_calls": text.is_none().then_some([call]) }, "finish_reason": "stop" }] }])
        }
    })
}

/// The provider signs a call. It must get that signature back after `restart` has ended the background, and no other
/// provider may.
pub async fn signature_returns_after_a_restart(
    t: &impl Harness,
    provider: &'static str,
    restart: impl AsyncFn() -> Result<()>,
) -> Result<()> {
    let path = match provider {
        "openai" => "/v1/responses",
        "anthropic" => "/v1/messages",
        "gemini" => "/v1beta/models/mock:streamGenerateContent",
        _ => "/v1/chat/completions",
    };
    let posts_before = t.site().posts().len();
    let (server, turns) = (Site::start()?, AtomicUsize::new(0));
    server.handle(path, move |request| match turns.fetch_add(1, Ordering::Relaxed) {
        0 => stream(provider, None),
        _ if request.body.contains("\"SIGNED\"") => stream(provider, Some("Added.")),
        _ => Response::text("The signature is missing").status(400),
    });
    use_model(t, ModelSettings { provider: provider.into(), base_url: server.ip_url("/"), ..t.model().settings() })
        .await?;
    let tab = counter(t).await?;
    let run = t.act(&tab, "Add one").await?.succeeded()?;
    assert_eq!((run.answer.as_str(), run.statuses()), ("Added.", vec![ToolStatus::Ok]), "{provider}");

    restart().await?;
    assert_eq!(t.act(&tab, "Is it in?").await?.succeeded()?.answer, "Added.", "{provider}");

    use_model(t, t.model().settings()).await?;
    t.model().script([say("Yes.")]);
    t.act(&tab, "Sure?").await?.succeeded()?;
    let body = t.model().requests().pop().unwrap().body.to_string();
    assert!(body.contains("Added.") && !body.contains("SIGNED"), "{provider}");
    assert_eq!(t.site().posts().len(), posts_before + 1);
    Ok(())
}
