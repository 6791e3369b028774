//! What is sent.

use crate::server::*;
use llm::{Message, Reply, Request, estimate_tokens};
use protocol::ids::CallId;
use protocol::model::{ModelSettings, Quirk, Quirks, ToolCall};
use serde_json::{Value, json};

fn stream(json: &str) -> Answer {
    Answer::events(&serde_json::from_str::<Vec<Value>>(json).unwrap())
}

/// A provider, its reply, and the field that holds the conversation.
fn formats() -> [(&'static str, Answer, &'static str); 5] {
    [
        ("openai-compatible", stream(include_str!("../streams/chat.json")), "messages"),
        ("openai", stream(include_str!("../streams/responses.json")), "input"),
        ("anthropic", stream(include_str!("../streams/anthropic.json")), "messages"),
        ("gemini", stream(include_str!("../streams/gemini.json")), "contents"),
        ("ollama", stream(include_str!("../streams/ollama.json")), "messages"),
    ]
}

fn call(id: &str, arguments: Value) -> ToolCall {
    ToolCall { id: CallId(id.into()), name: "click".into(), arguments }
}

/// The request that follows `answer`, with the calls' ids replaced as the agent may do.
async fn second_request(provider: &str, answer: Answer) -> Value {
    let server = Server::script([answer]).await;
    let (settings, mut request) = (server.settings(provider), request());
    let mut reply = chat(&settings, &request).await.unwrap();
    reply.calls.iter_mut().zip(["aaaaaaaa1", "aaaaaaaa2"]).for_each(|(call, id)| call.id = CallId(id.into()));
    answer_calls(&mut request, &reply);
    chat(&settings, &request).await.unwrap();
    server.last().body
}

#[tokio::test]
async fn each_provider_gets_its_path_and_key_header() {
    let [chat_reply, responses, anthropic, gemini, ollama] = formats().map(|(_, answer, _)| answer);
    for (provider, answer, path, header) in [
        ("groq", chat_reply.clone(), "/openai/v1/chat/completions", "authorization: bearer"),
        ("cloudflare", chat_reply, "/client/v4/accounts/0a/ai/v1/chat/completions", "authorization: bearer"),
        ("azure", responses, "/openai/v1/responses", "api-key:"),
        ("anthropic", anthropic, "/v1/messages", "x-api-key:"),
        ("gemini", gemini, "/v1beta/models/m:streamGenerateContent?alt=sse", "x-goog-api-key:"),
        ("ollama", ollama, "/api/chat", "authorization: bearer"),
    ] {
        let server = Server::script([answer]).await;
        chat(&server.settings(provider), &request()).await.unwrap();
        let received = server.last();
        assert_eq!(received.path, path);
        assert!(received.headers.contains(&format!("\n{header} {KEY}\r")), "{}", received.headers);
        assert_eq!(received.headers.contains("direct-browser-access: true"), provider == "anthropic");
    }
}

#[tokio::test]
async fn each_request_is_the_one_before_with_more_at_the_end() {
    for (provider, answer, field) in formats() {
        for quirks in [Quirks::new(), [Quirk::NoTools].into()] {
            let server = Server::script([answer.clone()]).await;
            let mut request = request();
            for _ in 0..3 {
                let reply = timed_chat(&server.settings(provider), &quirks, &request).await.0.unwrap();
                answer_calls(&mut request, &reply);
                request.messages.push(Message::User { text: "And this.".into(), images: vec![image()] });
            }
            for pair in server.received().windows(2) {
                let (earlier, mut later) = (&pair[0].body, pair[1].body.clone());
                let (kept, grown) = (earlier[field].as_array().unwrap().len(), later[field].as_array_mut().unwrap());
                assert!(grown.len() > kept);
                grown.truncate(kept);
                assert_eq!(later.to_string(), earlier.to_string(), "{provider}");
            }
        }
    }
}

#[tokio::test]
async fn signed_reasoning_goes_back_in_its_place() {
    let [_, responses, anthropic, gemini, ollama] = formats().map(|(_, answer, _)| answer);

    let body = second_request("anthropic", anthropic).await;
    let expected = json!([
        { "type": "thinking", "thinking": "Five is Save.", "signature": "SIGNED==" },
        { "type": "redacted_thinking", "data": "REDACTED==" },
        { "type": "text", "text": "Ich klicke 世界 👋\n" },
        { "type": "tool_use", "id": "aaaaaaaa1", "name": "click", "input": { "ref": 5 } },
        { "type": "tool_use", "id": "aaaaaaaa2", "name": "look", "input": {} },
    ]);
    assert_eq!(body["messages"][1]["content"], expected);
    assert_eq!(body["cache_control"], json!({ "type": "ephemeral" }));

    let body = second_request("openai", responses).await;
    assert_eq!((&body["input"][1]["id"], &body["input"][1]["encrypted_content"]), (&json!("rs_1"), &json!("SIGNED==")));
    assert_eq!(
        body["input"][2],
        json!({ "role": "assistant", "content": "Ich klicke 世界 👋", "phase": "commentary" })
    );

    let expected = json!([
        { "text": "Ich klicke 世界 👋" },
        { "functionCall": { "id": "aaaaaaaa1", "name": "click", "args": { "ref": 5 } }, "thoughtSignature": "SIGNED==" },
        { "functionCall": { "id": "aaaaaaaa2", "name": "look", "args": {} } },
        { "text": "", "thoughtSignature": "LAST==" },
    ]);
    assert_eq!(second_request("gemini", gemini).await["contents"][1]["parts"], expected);

    let body = second_request("ollama", ollama).await;
    assert_eq!(body["messages"][2]["thinking"], "Five is Save.");
    assert_eq!((&body["options"]["num_ctx"], &body["truncate"]), (&json!(8192), &json!(false)));
}

#[tokio::test]
async fn chat_servers_get_back_whatever_they_attached() {
    let detail = |text: &str, signature: Value| json!({ "reasoning": text, "reasoning_details": [{ "type": "reasoning.text", "text": text, "signature": signature, "index": 0 }] });
    let signature = json!({ "google": { "thought_signature": "SIGNED==" } });
    let deltas = [
        detail("Five ", Value::Null),
        detail("it is.", json!("S")),
        json!({ "reasoning_details": [{ "type": "reasoning.encrypted", "data": "E" }] }),
        json!({ "tool_calls": [{ "id": "a", "function": { "name": "look", "arguments": "{}", "seal": 7 } }] }),
        json!({ "tool_calls": [{ "extra_content": signature }] }),
    ];
    let events = deltas.map(|delta| json!({ "choices": [{ "delta": delta, "finish_reason": "stop" }] }));
    let expected = json!({
        "role": "assistant",
        "content": "",
        "reasoning": "Five it is.",
        "reasoning_details": [{ "type": "reasoning.text", "text": "Five it is.", "signature": "S", "index": 0 }, { "type": "reasoning.encrypted", "data": "E" }],
        "tool_calls": [{ "id": "aaaaaaaa1", "type": "function", "function": { "name": "look", "arguments": "{}", "seal": 7 }, "extra_content": signature }],
    });
    assert_eq!(second_request("openrouter", Answer::events(&events)).await["messages"][2], expected);

    assert_eq!(second_request("deepseek", Answer::says("Hi")).await["messages"][2]["reasoning_content"], "");
    let chunks = json!([{ "type": "thinking", "thinking": [{ "type": "text", "text": "Hm" }] }, { "type": "text", "text": "Hi" }]);
    assert_eq!(
        second_request("mistral", Answer::delta(json!({ "content": chunks }))).await["messages"][2]["content"],
        chunks
    );
}

#[tokio::test]
async fn private_fields_reach_no_other_server_or_model() {
    let [_, _, _, (_, answer, _), _] = formats();
    let (first, second) = (Server::script([answer.clone()]).await, Server::script([answer]).await);
    let mut request = request();
    let reply = chat(&first.settings("gemini"), &request).await.unwrap();
    answer_calls(&mut request, &reply);
    chat(&second.settings("gemini"), &request).await.unwrap();
    chat(&ModelSettings { model: "other".into(), ..first.settings("gemini") }, &request).await.unwrap();
    for body in [first.last().body, second.last().body] {
        assert!(!body.to_string().contains("SIGNED"));
        assert_eq!(body["contents"][1]["parts"][1]["thoughtSignature"], "skip_thought_signature_validator");
    }
}

#[tokio::test]
async fn reasoning_that_is_no_longer_accepted_is_left_out() {
    let [_, _, (_, answer, _), ..] = formats();
    let refusal = Answer::error(400, "messages.1.content.0: Invalid `signature` in `thinking` block");
    let server = Server::script([answer.clone(), refusal, answer]).await;
    let mut request = request();
    let reply = chat(&server.settings("anthropic"), &request).await.unwrap();
    answer_calls(&mut request, &reply);
    chat(&server.settings("anthropic"), &request).await.unwrap();
    let signed: Vec<_> = server.received().iter().map(|request| request.body.to_string().contains("SIGNED")).collect();
    assert_eq!(signed, [false, true, false]);
}

#[tokio::test]
async fn a_ragged_conversation_is_mended() {
    let server = Server::script([Answer::says("OK")]).await;
    let result = |id: &str| Message::ToolResult {
        id: CallId(id.into()),
        name: "click".into(),
        text: "Shot".into(),
        images: vec![image()],
        failed: false,
    };
    let messages = vec![
        user("One."),
        Message::Assistant { text: " ".into(), calls: Vec::new(), private: None },
        user("Two."),
        Message::Assistant {
            text: String::new(),
            calls: vec![call("functions.click:0", json!("{\"ref\":")), call("toolu_2", json!({}))],
            private: None,
        },
        user("Three."),
        result("functions.click:0"),
    ];
    chat(&server.settings("mistral"), &Request { messages, ..request() }).await.unwrap();

    let body = server.last().body;
    let messages = body["messages"].as_array().unwrap();
    assert_eq!(
        messages.iter().map(|message| &message["role"]).collect::<Vec<_>>(),
        ["system", "user", "assistant", "tool", "tool", "user"]
    );
    assert_eq!(messages[1]["content"], "One.\n\nTwo.");
    for (call, result) in messages[2]["tool_calls"].as_array().unwrap().iter().zip(&messages[3..]) {
        let id = call["id"].as_str().unwrap();
        assert!(id.len() == 9 && id.chars().all(char::is_alphanumeric) && result["tool_call_id"] == id);
        assert_eq!(call["function"]["arguments"], "{}");
    }
    assert_eq!(messages[5]["content"][1]["image_url"]["url"], "data:image/png;base64,cG5n");
    assert_eq!(body.get("stream_options"), None);
}

#[tokio::test]
async fn the_text_protocol_lists_tools_alternates_and_constrains() {
    let server = Server::script([Answer::says(r#"{"name":"click","arguments":{"ref":5}}"#)]).await;
    let (settings, quirks, mut request) = (server.settings("llamacpp"), [Quirk::NoTools].into(), request());
    let reply = timed_chat(&settings, &quirks, &request).await.0.unwrap();
    assert_eq!(reply, Reply { calls: vec![call("", json!({ "ref": 5 }))], ..Reply::default() });
    answer_calls(&mut request, &reply);
    request.messages.push(user("Thanks."));
    timed_chat(&settings, &quirks, &request).await.0.unwrap();

    let body = server.last().body;
    let system = body["messages"][0]["content"].as_str().unwrap();
    assert!(
        system.starts_with("Be brief.\n\nTools:\nclick(ref,how?:once|twice) Click a control\nlook() See the page\n"),
        "{system}"
    );
    assert_eq!(
        body["messages"][2],
        json!({ "role": "assistant", "content": r#"{"name":"click","arguments":{"ref":5}}"# })
    );
    assert_eq!(body["messages"][3], json!({ "role": "user", "content": "Result of click:\nOK\n\nThanks." }));
    assert_eq!(body.get("tools"), None);
    assert_eq!(
        body["response_format"]["json_schema"]["schema"]["anyOf"][1]["properties"]["name"]["enum"],
        json!(["look"])
    );

    timed_chat(&ModelSettings { constrain_output: Some(false), ..settings }, &quirks, &request).await.0.unwrap();
    assert_eq!(server.last().body.get("response_format"), None);
}

#[tokio::test]
async fn with_no_model_named_the_servers_first_is_used() {
    let listing = json!({ "data": [{ "id": "nomic-embed-text" }, { "id": "qwen" }] });
    for (listed, model) in [(Answer::new(200, listing), "qwen"), (Answer::new(404, ""), "default")] {
        let server = Server::script([listed, Answer::says("Hi")]).await;
        chat(&ModelSettings { model: String::new(), ..server.settings("custom") }, &request()).await.unwrap();
        assert_eq!(server.last().body["model"], model);
    }
}

#[test]
fn the_estimate_counts_what_is_really_sent() {
    let size = |quirks: &[Quirk], request: &Request| {
        estimate_tokens(&ModelSettings::default(), &quirks.iter().cloned().collect(), request)
    };
    let plain = request();
    assert!(size(&[], &Request { tools: Vec::new(), ..request() }) < size(&[Quirk::NoTools], &plain));
    assert!(size(&[Quirk::NoTools], &plain) < size(&[], &plain));

    let with_image =
        Request { messages: vec![Message::User { text: "Save it.".into(), images: vec![image()] }], ..request() };
    assert!(size(&[], &with_image) > size(&[], &plain) + 1_000);
    assert!(size(&[Quirk::NoImages], &with_image) < size(&[], &plain) + 30);
    assert!(size(&[], &Request { messages: vec![user(&"a ".repeat(4_000))], ..request() }) > 4_000);
}
