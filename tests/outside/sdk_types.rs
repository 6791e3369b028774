//! Type-checks our requests, and the streams that our tests read, against each vendor's TypeScript SDK.

use crate::{PROVIDERS, answer, client, image, packages, request, settings};
use anyhow::Result;
use llm::{Message, Request};
use protocol::model::Quirks;
use serde_json::{Value, json};
use std::process::Output;
use tests::{Response, Site};

const PRELUDE: &str = r#"
import type OpenAI from "openai";
import type Anthropic from "@anthropic-ai/sdk";
import type * as Gemini from "@google/genai";
import type * as Ollama from "ollama";

// Our streams leave out fields that we do not read, and JSON spells an enum's member as a string.
type Loose<T> = T extends string ? `${T}` : T extends object ? { [K in keyof T]?: Loose<T[K]> } : T;
// The SDK builds the body from these parts, and has no type for the whole.
type GeminiRequest = {
  contents: Gemini.Content[];
  systemInstruction?: Gemini.Content;
  tools?: Gemini.Tool[];
  generationConfig: Gemini.GenerationConfig;
};
// The SDK is for a later version of the API than the one we ask for, which still takes a temperature.
type AnthropicRequest = Anthropic.MessageCreateParamsStreaming & { temperature: number };
// The server takes `truncate`, though its SDK does not offer it.
type OllamaRequest = Ollama.ChatRequest & { truncate: boolean };
"#;

/// For each of [`PROVIDERS`]: its stream, the path that it is asked at, and the types of a request and of an event.
const FORMATS: [(&str, &str, &str, &str); 5] = [
    ("chat", "/v1/chat/completions", "OpenAI.ChatCompletionCreateParamsStreaming", "OpenAI.ChatCompletionChunk"),
    (
        "responses",
        "/v1/responses",
        "OpenAI.Responses.ResponseCreateParamsStreaming",
        "OpenAI.Responses.ResponseStreamEvent",
    ),
    ("anthropic", "/v1/messages", "AnthropicRequest", "Anthropic.RawMessageStreamEvent"),
    ("gemini", "/v1beta/models/model:streamGenerateContent", "GeminiRequest", "Gemini.GenerateContentResponse"),
    ("ollama", "/api/chat", "OllamaRequest", "Ollama.ChatResponse"),
];

/// Requests that use everything: tools, images, results, returned reasoning and a response format.
async fn requests(provider: &str, path: &str, events: &[Value]) -> Result<Vec<Value>> {
    let site = Site::start()?;
    site.serve(path, Response::text(events.iter().map(|event| format!("data: {event}\n\n")).collect::<String>()));
    let settings = settings(provider, &site.ip_url("/"));
    let chat = async |request: &Request| client().chat(&settings, &Quirks::new(), request, &mut |_| {}).await;

    let mut request = request();
    let reply = chat(&request).await?;
    answer(&mut request, reply, &[image()]);
    request.messages.push(Message::User { text: "Go on.".into(), images: Vec::new() });
    chat(&request).await?;
    chat(&Request { tools: Vec::new(), response_schema: Some(json!({ "type": "object" })), ..request }).await?;
    Ok(site.posts().iter().map(|post| post.json()).collect())
}

fn type_check(source: &str) -> Result<Output> {
    let modules = packages()?;
    // Imports are resolved from the file's own folder upwards.
    let dir = tempfile::tempdir_in(modules.join(".."))?;
    std::fs::write(dir.path().join("wire.mts"), source)?;
    let options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "esnext", "wire.mts"];
    Ok(runner::npm::command("node")?
        .arg(modules.join("typescript/bin/tsc"))
        .args(options)
        .current_dir(&dir)
        .output()?)
}

#[tokio::test]
async fn requests_and_streams_fit_the_vendors_types() -> Result<()> {
    let mut source = PRELUDE.to_owned();
    for (provider, (stream, path, request_type, event_type)) in PROVIDERS.into_iter().zip(FORMATS) {
        let file = runner::locate::workspace().join(format!("crates/llm/tests/streams/{stream}.json"));
        let events: Vec<Value> = serde_json::from_slice(&std::fs::read(file)?)?;
        let requests = requests(provider, path, &events).await?;
        assert_eq!(requests.len(), 3);
        source += &format!("const {stream}_events: Loose<{event_type}>[] = {:#};\n", json!(events));
        source += &format!("const {stream}_requests: {request_type}[] = {:#};\n", json!(requests));

        // The compiler fails unless it refuses each of these, which shows that the types can catch a wrong request.
        let mut misspelt = requests[0].clone();
        misspelt["temprature"] = 1.into();
        source += &format!("// @ts-expect-error\nconst {stream}_request: {request_type} = {misspelt};\n");
        source += &format!("// @ts-expect-error\nconst {stream}_event: Loose<{event_type}> = {{ mesage: 1 }};\n");
    }
    let output = type_check(&source)?;
    assert!(
        output.status.success(),
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}
