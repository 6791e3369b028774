//! Errors, retries and refusals.

use crate::server::*;
use futures::future::{LocalBoxFuture, ready};
use futures::{FutureExt, join, select_biased};
use llm::{Client, Error, Message, Request, Timer};
use protocol::model::{ModelSettings, Quirk, Quirks};
use serde_json::json;
use std::rc::Rc;
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket};

fn without(name: &str) -> Quirk {
    Quirk::NoParameter(name.into())
}

fn settings_at(address: std::net::SocketAddr) -> ModelSettings {
    ModelSettings { base_url: address.to_string(), model: "m".into(), ..Default::default() }
}

async fn failure(provider: &str, answer: Answer) -> (Error, usize) {
    let server = Server::script([answer]).await;
    let request =
        Request { messages: vec![Message::User { text: "Look.".into(), images: vec![image()] }], ..request() };
    let settings = ModelSettings { model: "tool-vision".into(), ..server.settings(provider) };
    (chat(&settings, &request).await.unwrap_err(), server.received().len())
}

#[tokio::test]
async fn lasting_failures_are_named_and_not_retried() {
    let daily = json!([{ "error": { "code": 429, "message": "You exceeded your current quota", "details": [{ "violations": [{ "quotaId": "GenerateRequestsPerDayPerProject" }] }] } }]);
    for (provider, answer, code) in [
        ("custom", Answer::error(401, &format!("Incorrect API key provided: {KEY}")), "wrong_key"),
        ("gemini", Answer::error(400, "API key not valid. Please pass a valid API key."), "wrong_key"),
        ("anthropic", Answer::error(401, "CORS requests are not allowed for this Organization"), "forbidden"),
        ("ollama", Answer::new(403, ""), "origin_refused"),
        ("ollama", Answer::new(404, json!({ "error": "model 'm' not found" })), "unknown_model"),
        ("openai", Answer::error(404, "The model `m` does not exist"), "unknown_model"),
        (
            "nvidia",
            Answer::new(410, json!({ "title": "Gone", "detail": "It has reached its end of life" })),
            "unknown_model",
        ),
        ("custom", Answer::new(404, "<html>Not found</html>"), "wrong_address"),
        (
            "openai",
            Answer::new(429, json!({ "error": { "message": "Check your plan", "code": "insufficient_quota" } })),
            "quota_spent",
        ),
        (
            "anthropic",
            Answer::new(429, json!({ "error": { "details": { "error_code": "enforced_spend_limit_reached" } } })),
            "quota_spent",
        ),
        ("anthropic", Answer::error(400, "Your credit balance is too low"), "quota_spent"),
        ("custom", Answer::new(429, daily), "quota_spent"),
        ("minimax", Answer::error(500, "insufficient balance (1008)"), "quota_spent"),
        ("openrouter", Answer::error(402, "Pay"), "quota_spent"),
        ("groq", Answer::error(429, "Later").header("retry-after: 3600"), "rate_limited"),
        ("custom", Answer::error(400, &format!("tool_call_id {KEY} has no match")), "rejected"),
        ("custom", Answer::error(400, "Invalid image: could not decode"), "rejected"),
        (
            "custom",
            Answer::error(400, "Invalid schema for function 'click': 'format' is not permitted in tools[0]"),
            "rejected",
        ),
    ] {
        let (error, tries) = failure(provider, answer).await;
        assert_eq!((error.code(), tries), (code, 1), "{error}");
        assert!(!format!("{error} {error:?}").contains(KEY));
    }
    assert!(
        Error::OriginRefused { detail: String::new() }
            .to_string()
            .contains("OLLAMA_ORIGINS=chrome-extension://*,moz-extension://*")
    );
}

#[tokio::test]
async fn an_overflow_gives_the_window_where_it_is_named() {
    for (message, window) in [
        (
            "This model's maximum context length is 8192 tokens. However, you requested 9000 (max_tokens 512).",
            Some(8192),
        ),
        ("prompt is too long: 213462 tokens > 200000 maximum", Some(200_000)),
        ("The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)", Some(1_048_575)),
        ("This model's maximum prompt length is 131,072 but the request contains 537812 tokens", Some(131_072)),
        ("request (5000 tokens) exceeds the available context size (4096 tokens), try increasing it", Some(4096)),
        (
            "Trying to keep the first 5000 tokens. However, the model is loaded with context length of only 4096 tokens",
            Some(4096),
        ),
        ("Range of input length should be [1, 30720]", Some(30_720)),
        ("the input length exceeds the context length", None),
        ("Please reduce the length of the messages or completion.", None),
    ] {
        assert_eq!(failure("custom", Answer::error(400, message)).await, (Error::Overflow { window }, 1), "{message}");
    }
}

#[tokio::test]
async fn refusals_name_what_to_leave_out() {
    let mistral = json!({ "object": "error", "message": { "detail": [{ "loc": ["body", "stream_options"], "msg": "Extra inputs are not permitted", "input": { "temperature": 1 } }] } });
    for (provider, answer, quirk) in [
        (
            "custom",
            Answer::error(400, "Unsupported value: 'temperature' does not support 0.15 with this model."),
            without("temperature"),
        ),
        (
            "custom",
            Answer::new(400, json!({ "error": { "message": "Bad", "param": "temperature" } })),
            without("temperature"),
        ),
        (
            "custom",
            Answer::error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
            without("max_tokens"),
        ),
        ("custom", Answer::new(422, mistral), without("stream_options")),
        ("qwen", Answer::error(400, "Tools are not supported in stream mode"), without("stream")),
        ("gemini", Answer::error(400, "Thinking is not enabled for models/m"), without("thinking")),
        (
            "ollama",
            Answer::new(
                400,
                json!({ "error": "registry.ollama.ai/library/tool-vision:latest does not support tools" }),
            ),
            Quirk::NoTools,
        ),
        ("llamacpp", Answer::error(500, "tools param requires --jinja flag"), Quirk::NoTools),
        (
            "vllm",
            Answer::error(400, "\"auto\" tool choice requires --enable-auto-tool-choice to be set"),
            Quirk::NoTools,
        ),
        ("openrouter", Answer::error(404, "No endpoints found that support tool use"), Quirk::NoTools),
        ("custom", Answer::error(400, "Invalid parameter: tools"), Quirk::NoTools),
        ("openrouter", Answer::error(404, "No endpoints found that support image input"), Quirk::NoImages),
        ("custom", Answer::error(400, "tool-vision does not support images"), Quirk::NoImages),
        ("llamacpp", Answer::error(500, "image input is not supported - hint: provide the mmproj"), Quirk::NoImages),
        ("deepseek", Answer::error(400, "unknown variant `image_url`, expected `text`"), Quirk::NoImages),
        ("vllm", Answer::error(400, "Conversation roles must alternate user/assistant"), Quirk::StrictTurns),
        ("openai", Answer::new(404, "Not Found"), Quirk::NoResponsesApi),
    ] {
        assert_eq!(failure(provider, answer).await, (Error::Refused(quirk), 1));
    }
}

#[tokio::test]
async fn a_refused_parameter_is_left_out_and_not_refused_twice() {
    let server = Server::start(|request| {
        match ["temperature", "max_tokens"].into_iter().find(|name| request.body.get(name).is_some()) {
            Some(name) => Answer::error(400, &format!("Unsupported parameter: {name}")),
            None => Answer::says("Hi"),
        }
    })
    .await;
    let (_, quirks) = chat_stepping_down(&server.settings("custom"), &request()).await;
    assert_eq!(quirks, [without("temperature"), without("max_tokens")].into());
    assert_eq!((server.received().len(), &server.last().body["max_completion_tokens"]), (3, &json!(512)));

    let stubborn = Server::script([Answer::error(400, "temperature")]).await;
    assert_eq!(timed_chat(&stubborn.settings("custom"), &quirks, &request()).await.0.unwrap_err().code(), "rejected");
}

#[tokio::test]
async fn a_reply_in_json_steps_down_to_a_tool_and_then_to_the_prompt() {
    let schema = json!({ "type": "object", "properties": { "next": { "type": "string" } } });
    let request = Request { tools: Vec::new(), response_schema: Some(schema), ..request() };
    for has_tools in [true, false] {
        let server =
            Server::start(move |request| match (request.body.get("response_format"), request.body.get("tools")) {
                (Some(_), _) => Answer::new(400, "Bad request"),
                (_, Some(tools)) if has_tools => {
                    Answer::calls(tools[0]["function"]["name"].as_str().unwrap(), json!({ "next": "Go" }))
                }
                (_, Some(_)) => Answer::error(400, "tools is not supported"),
                _ => Answer::says("Here it is:\n```json\n{\"next\": \"Go\"}\n```"),
            })
            .await;
        let (reply, quirks) = chat_stepping_down(&server.settings("custom"), &request).await;
        assert_eq!((reply.text.as_str(), reply.calls.len()), (r#"{"next":"Go"}"#, 0));
        assert_eq!(
            quirks,
            [Quirk::NoResponseFormat].into_iter().chain((!has_tools).then_some(Quirk::NoTools)).collect()
        );
        assert!(server.last().body.to_string().contains("next"));
    }
}

#[tokio::test]
async fn a_strict_template_gets_no_system_message_and_no_user_after_a_tool() {
    let server = Server::script([Answer::calls("look", json!({}))]).await;
    let mut request = request();
    let reply = chat(&server.settings("vllm"), &request).await.unwrap();
    answer_calls(&mut request, &reply);
    request.messages.push(user("Stop."));
    timed_chat(&server.settings("vllm"), &[Quirk::StrictTurns].into(), &request).await.0.unwrap();
    let body = server.last().body;
    let roles: Vec<_> = body["messages"].as_array().unwrap().iter().map(|message| &message["role"]).collect();
    assert_eq!(roles, ["user", "assistant", "tool", "assistant", "user"]);
    assert_eq!(body["messages"][0]["content"], "Be brief.\n\nSave it.");
}

#[tokio::test]
async fn passing_failures_are_retried_after_the_wait_that_is_asked_for() {
    let gemini =
        json!({ "error": { "message": "You exceeded your current quota", "details": [{ "retryDelay": "45.8s" }] } });
    let server = Server::script([
        Answer::events(&[json!({ "choices": [{ "delta": { "content": "Half" } }] })]),
        Answer::error(429, "Slow down").header("retry-after: 7"),
        Answer::error(503, "Busy").header("retry-after-ms: 1500").header("retry-after: 2"),
        Answer::new(429, gemini),
        Answer::says("Whole"),
    ])
    .await;
    let (result, waits_ms) = timed_chat(&server.settings("custom"), &Quirks::new(), &request()).await;
    assert_eq!((result.unwrap().text.as_str(), waits_ms), ("Whole", vec![250, 7_000, 1_500, 45_800]));
}

#[tokio::test]
async fn retries_back_off_and_end() {
    let server = Server::script([Answer::error(500, "Oops")]).await;
    let (result, waits_ms) = timed_chat(&server.settings("custom"), &Quirks::new(), &request()).await;
    assert_eq!((result.unwrap_err().code(), waits_ms), ("server_failed", vec![500, 1_000, 2_000, 4_000]));

    // A port that is ours, and on which nothing listens.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap();
    let (result, waits_ms) = timed_chat(&settings_at(address), &Quirks::new(), &request()).await;
    assert_eq!(
        (result, waits_ms),
        (Err(Error::Unreachable { server: format!("http://{address}/v1") }), vec![250, 500])
    );
}

#[tokio::test]
async fn a_call_that_groq_cannot_parse_is_read_from_its_error() {
    let body = json!({ "error": { "code": "tool_use_failed", "failed_generation": "<function=click>{\"ref\": 5}</function>" } });
    let server = Server::script([Answer::new(400, body)]).await;
    assert_eq!(chat(&server.settings("groq"), &request()).await.unwrap().calls[0].arguments, json!({ "ref": 5 }));
}

#[tokio::test]
async fn a_silent_server_is_given_up_on() {
    struct Expired;
    impl Timer for Expired {
        fn sleep(&self, _: Duration) -> LocalBoxFuture<'static, ()> {
            ready(()).boxed_local()
        }
        fn now_ms(&self) -> u64 {
            0
        }
    }
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (client, settings) = (Client::new(Rc::new(Expired)), settings_at(listener.local_addr().unwrap()));
    assert_eq!(
        client.chat(&settings, &Quirks::new(), &request(), &mut |_| {}).await,
        Err(Error::Silent { minutes: 20 })
    );
    assert_eq!(client.model_info(&settings).await.context_tokens, 16_384);
}

#[tokio::test]
async fn dropping_the_request_closes_the_connection() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let settings = settings_at(listener.local_addr().unwrap());
    let serve = async {
        let (mut socket, _) = listener.accept().await.unwrap();
        receive(&mut socket).await;
        socket
            .write_all(b"HTTP/1.1 200 OK\r\n\r\ndata: {\"choices\":[{\"delta\":{\"content\":\"Hi.\"}}]}\n\n")
            .await
            .unwrap();
        tokio::time::timeout(Duration::from_secs(60), socket.read(&mut [0])).await
    };
    let stop_at_first_delta = async {
        let (sender, mut deltas) = tokio::sync::mpsc::unbounded_channel();
        let (client, quirks, request) = (client(), Quirks::new(), request());
        let mut on_delta = |delta| sender.send(delta).unwrap();
        select_biased! {
            _ = deltas.recv().fuse() => {}
            result = client.chat(&settings, &quirks, &request, &mut on_delta).fuse() => panic!("{result:?}"),
        }
    };
    assert!(matches!(join!(serve, stop_at_first_delta).0, Ok(Ok(0) | Err(_))));
}

#[tokio::test]
async fn a_request_too_large_for_the_rate_limit_is_an_overflow() {
    let answer = Answer::error(429, "Request too large for m on tokens per min (TPM): Limit 30000, Requested 34307.");
    assert_eq!(failure("openai", answer).await, (Error::Overflow { window: Some(30_000) }, 1));
}

#[tokio::test]
async fn the_models_own_words_in_an_error_are_not_the_servers() {
    let answer = Answer::error(400, r#"error parsing tool call: raw='{"summary":"Not available at $40 per day'"#);
    assert_eq!(failure("ollama", answer).await.0.code(), "rejected");
}

#[tokio::test]
async fn a_reply_that_never_ends_is_named_as_such_and_not_retried() {
    let piece = json!({ "choices": [{ "delta": { "content": "again ".repeat(10) } }], "padding": "-".repeat(1 << 20) });
    let (error, requests) = failure("custom", Answer::events(&vec![piece; 65])).await;
    assert_eq!((error.code(), requests), ("endless", 1));
    assert!(error.to_string().starts_with("The model’s reply did not end"), "{error}");
}
