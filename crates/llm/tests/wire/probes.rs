//! Listing, detection, discovery and the connection test.

use crate::server::*;
use protocol::model::{ModelInfo, ModelSettings, Prices, Quirk, Quirks, Tier};
use serde_json::{Value, json};

fn llama_cpp() -> Value {
    json!({
        "/props": { "default_generation_settings": { "n_ctx": 8192 }, "modalities": { "vision": true }, "chat_template_caps": { "supports_tools": false } },
        "/v1/models": { "data": [{ "id": "m", "meta": { "n_ctx_train": 131_072 } }] },
    })
}

fn ollama(limit: u32, parameters: &str) -> Value {
    let info = json!({ "general.architecture": "qwen3", "qwen3.context_length": limit });
    json!({
        "/api/show": { "model_info": info, "parameters": parameters, "capabilities": ["tools"], "details": { "parameter_size": "4.0B" } },
        "/api/ps": { "models": [{ "name": "m:latest", "context_length": 4096 }] },
        "/api/tags": { "models": [{ "name": "m:latest" }] },
    })
}

async fn model_info(provider: &str, routes: Value, context_tokens: Option<u32>) -> ModelInfo {
    let server = Server::routes(routes).await;
    let facts = client().model_info(&ModelSettings { context_tokens, ..server.settings(provider) }).await;
    assert!(server.received().iter().all(|request| request.body.get("messages").is_none()));
    facts
}

#[tokio::test]
async fn a_server_that_tells_nothing_gets_the_defaults() {
    let expected =
        ModelInfo { context_tokens: 16_384, tier: Tier::Full, vision: false, prices: None, quirks: Quirks::new() };
    assert_eq!(model_info("openai-compatible", json!({}), None).await, expected);
}

#[tokio::test]
async fn the_window_is_the_users_unless_the_server_has_less() {
    let lm_studio = |instances: Value| json!({ "/api/v1/models": { "models": [{ "key": "m", "max_context_length": 131_072, "loaded_instances": instances }] } });
    let listed =
        |field: &str| json!({ "/v1/models": { "data": [{ "id": "other", field: 1 }, { "id": "m", field: 32_768 }] } });
    for (provider, routes, wished, window) in [
        ("custom", json!({}), Some(100_000), 100_000),
        ("llamacpp", llama_cpp(), None, 8192),
        ("llamacpp", llama_cpp(), Some(4096), 4096),
        ("custom", llama_cpp(), Some(100_000), 8192),
        ("ollama", ollama(262_144, ""), None, 16_384),
        ("ollama", ollama(262_144, "stop x\nnum_ctx    32768"), None, 32_768),
        ("ollama", ollama(262_144, ""), Some(65_536), 65_536),
        ("ollama", ollama(8192, ""), None, 8192),
        ("ollama", ollama(8192, ""), Some(65_536), 8192),
        ("custom", ollama(262_144, ""), None, 4096),
        ("lmstudio", lm_studio(json!([{ "config": { "context_length": 4096 } }])), None, 4096),
        ("lmstudio", lm_studio(json!([])), None, 16_384),
        (
            "lmstudio",
            json!({ "/api/v0/models": { "data": [{ "id": "m", "loaded_context_length": 6000 }] } }),
            None,
            6000,
        ),
        ("localai", json!({ "/api/models/config-json/m": { "context_size": 6000 } }), None, 6000),
        ("vllm", listed("max_model_len"), None, 32_768),
        ("mistral", listed("max_context_length"), Some(100_000), 32_768),
    ] {
        assert_eq!(
            model_info(provider, routes.clone(), wished).await.context_tokens,
            window,
            "{provider} {wished:?} {routes}"
        );
    }
}

#[tokio::test]
async fn vision_tools_tier_and_prices_are_detected() {
    let expected = ModelInfo {
        context_tokens: 8192,
        tier: Tier::Compact,
        vision: true,
        prices: Some(Prices::default()),
        quirks: [Quirk::NoTools].into(),
    };
    assert_eq!(model_info("llamacpp", llama_cpp(), None).await, expected);
    assert_eq!(model_info("ollama", ollama(262_144, ""), None).await.tier, Tier::Compact);

    let routed = |prompt: &str| {
        let pricing = json!({ "prompt": prompt, "completion": "0.000008" });
        json!({ "/api/v1/models": { "data": [{ "id": "m", "context_length": 200_000, "pricing": pricing, "supported_parameters": ["tools"], "architecture": { "input_modalities": ["image"] } }] } })
    };
    let prices = Some(Prices { input: 2.0, output: 8.0, ..Prices::default() });
    assert_eq!(
        model_info("openrouter", routed("0.000002"), None).await,
        ModelInfo { context_tokens: 200_000, tier: Tier::Full, vision: true, prices, quirks: Quirks::new() }
    );
    assert_eq!(model_info("openrouter", routed("-1"), None).await.prices, None);

    let silent = Server::routes(json!({})).await;
    let known = client().model_info(&ModelSettings { model: String::new(), ..silent.settings("anthropic") }).await;
    assert_eq!(
        (known.context_tokens, known.vision, known.prices.map(|prices| prices.output)),
        (1_000_000, true, Some(15.0))
    );
}

#[tokio::test]
async fn listings_are_followed_through_their_pages() {
    let chats = json!(["generateContent"]);
    let search = "/client/v4/accounts/0a/ai/models/search?task=Text+Generation";
    let page = |name: &str| json!({ "result": [{ "id": "7", "name": name, "task": {} }], "result_info": { "total_count": 2 } });
    for (provider, routes) in [
        (
            "anthropic",
            json!({
                "/v1/models?limit=1000": { "data": [{ "id": "a" }], "has_more": true, "last_id": "a" },
                "/v1/models?limit=1000&after_id=a": { "data": [{ "id": "b" }], "has_more": false },
            }),
        ),
        (
            "gemini",
            json!({
                "/v1beta/models?pageSize=1000": { "models": [{ "name": "models/a", "supportedGenerationMethods": chats }], "nextPageToken": "t" },
                "/v1beta/models?pageSize=1000&pageToken=t": { "models": [{ "name": "models/b" }, { "name": "models/veo", "supportedGenerationMethods": [] }] },
            }),
        ),
        ("cloudflare", json!({ search: page("a"), format!("{search}&page=2"): page("b") })),
        ("ollama", json!({ "/api/tags": { "models": [{ "name": "a" }, { "name": "b" }] } })),
    ] {
        let server = Server::routes(routes).await;
        assert_eq!(client().list_models(&server.settings(provider)).await.unwrap(), ["a", "b"], "{provider}");
    }
    let locked = Server::script([Answer::error(401, "No")]).await;
    assert_eq!(client().list_models(&locked.settings("groq")).await.unwrap_err().field(), Some("api_key"));
}

#[tokio::test]
async fn running_servers_are_told_apart_by_what_they_serve() {
    let owned_by = |owner: &str| json!({ "/v1/models": { "data": [{ "id": "m", "owned_by": owner }] } });
    let mut urls = Vec::new();
    for routes in [llama_cpp(), ollama(1, ""), owned_by("vllm"), owned_by("me"), json!({ "/v1/models": "<html>" })] {
        urls.push(Server::routes(routes).await.url);
    }
    let found = client().discover(&urls).await;
    let found: Vec<_> = found
        .iter()
        .map(|server| format!("{} {} {}", server.provider, server.base_url, server.models.join(",")))
        .collect();
    let expected = [
        format!("llamacpp {}/v1 m", urls[0]),
        format!("ollama {} m:latest", urls[1]),
        format!("vllm {}/v1 m", urls[2]),
        format!("openai-compatible {}/v1 m", urls[3]),
    ];
    assert_eq!(found, expected);
    assert!(
        [8080, 9931, 11434]
            .iter()
            .all(|port| llm::default_local_urls().iter().any(|url| url.contains(&format!(":{port}"))))
    );
}

async fn test_connection(chat: impl Fn(&Value) -> Answer + Send + 'static) -> Result<Quirks, &'static str> {
    let listing = json!({ "data": [{ "id": "m" }] });
    let server = Server::start(
        move |request| if request.body.is_null() { Answer::new(200, &listing) } else { chat(&request.body) },
    )
    .await;
    let result = client().test_connection(&server.settings("custom"), &Quirks::new()).await;
    result.map(|facts| facts.quirks).map_err(|error| error.code())
}

#[tokio::test]
async fn the_connection_test_passes_only_on_a_real_call() {
    assert_eq!(test_connection(|_| Answer::calls("confirm", json!({ "word": "ready" }))).await, Ok(Quirks::new()));
    assert_eq!(test_connection(|_| Answer::new(403, "")).await, Err("origin_refused"));
    assert_eq!(test_connection(|_| Answer::says("Ready!")).await, Err("no_tool_call"));
    assert_eq!(test_connection(|_| Answer::error(400, "No")).await, Err("rejected"));

    let drops_tools_silently = |body: &Value| match (body.get("tools"), body.get("response_format")) {
        (Some(_), _) => Answer::says("Ready!"),
        (_, Some(_)) => Answer::error(400, "response_format is unavailable"),
        _ => Answer::says(r#"{"name":"confirm","arguments":{"word":"ready"}}"#),
    };
    assert_eq!(test_connection(drops_tools_silently).await, Ok([Quirk::NoTools, Quirk::NoResponseFormat].into()));
}
