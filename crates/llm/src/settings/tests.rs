//! Settings as people paste them.

use super::*;

fn settings(provider: &str, base_url: &str, api_key: &str) -> ModelSettings {
    ModelSettings {
        provider: provider.into(),
        base_url: base_url.into(),
        api_key: api_key.into(),
        ..Default::default()
    }
}

#[track_caller]
fn normalized(settings: &ModelSettings) -> ModelSettings {
    let once = normalize_settings(settings).unwrap();
    assert_eq!(normalize_settings(&once).as_ref(), Ok(&once));
    once
}

#[track_caller]
fn refused_field(settings: &ModelSettings) -> String {
    normalize_settings(settings).unwrap_err().field.unwrap()
}

#[test]
fn pasted_addresses_become_base_urls() {
    for (provider, pasted, base_url) in [
        ("", "localhost:8080", "http://localhost:8080/v1"),
        ("custom", " \"http://127.0.0.1:8080/v1/\"\n", "http://127.0.0.1:8080/v1"),
        ("custom", "HTTP://0.0.0.0:8000/v1/v1//chat/completions#top", "http://localhost:8000/v1"),
        ("custom", "http：//192.168.1.9：1234/v1/models", "http://192.168.1.9:1234/v1"),
        ("custom", "[::1]:8080", "http://[::1]:8080/v1"),
        ("custom", "llm.example.org/team/a/chat/completions?tenant=7", "https://llm.example.org/team/a?tenant=7"),
        ("custom", "https://llm.example.org/chat/completions", "https://llm.example.org/chat/completions"),
        ("custom", "https://api.groq.com", "https://api.groq.com/openai/v1"),
        (
            "custom",
            "https://generativelanguage.googleapis.com/v1beta/openai/",
            "https://generativelanguage.googleapis.com/v1beta/openai",
        ),
        ("Llama.cpp", "", "http://localhost:9931/v1"),
        ("lm-studio", "desktop.local:1234", "http://desktop.local:1234/v1"),
        ("ollama", "localhost:11434/v1/chat/completions", "http://localhost:11434"),
        ("ollama", "https://example.org/ollama/api/chat", "https://example.org/ollama"),
        ("openrouter", "openrouter.ai/api", "https://openrouter.ai/api/v1"),
        ("claude", "https://api.anthropic.com/v1/messages", "https://api.anthropic.com/v1"),
        ("anthropic", "https://api.minimax.io/anthropic", "https://api.minimax.io/anthropic/v1"),
        ("deepseek", "https://api.deepseek.com/chat/completions", "https://api.deepseek.com"),
        (
            "google",
            "https://generativelanguage.googleapis.com/v1beta/openai/",
            "https://generativelanguage.googleapis.com/v1beta",
        ),
    ] {
        assert_eq!(normalized(&settings(provider, pasted, "k")).base_url, base_url, "{pasted}");
    }
}

#[test]
fn an_address_may_carry_the_model_key_and_account() {
    let azure = normalized(&settings(
        "azure",
        "https://team.openai.azure.com/openai/deployments/chat-1/chat/completions?api-version=2025-01-01",
        "k",
    ));
    assert_eq!((azure.base_url.as_str(), azure.model.as_str()), ("https://team.openai.azure.com/openai/v1", "chat-1"));

    let gemini = normalized(&settings(
        "gemini",
        "https://generativelanguage.googleapis.com/v1beta/models/g-1:generateContent?alt=sse&key=AIza9",
        "",
    ));
    assert_eq!(
        [gemini.base_url, gemini.model, gemini.api_key],
        ["https://generativelanguage.googleapis.com/v1beta", "g-1", "AIza9"]
    );

    let cloudflare =
        normalized(&settings("cloudflare", "https://api.cloudflare.com/client/v4/accounts/0a1b/ai/run/@cf/x", "k"));
    assert_eq!(cloudflare.account_id, "0a1b");
}

#[test]
fn what_cannot_be_used_is_refused_at_its_field() {
    for address in
        ["", "my server", "ftp://host", "http:/localhost", "http://", "http://host:99999", "https://me:secret@host/v1"]
    {
        assert_eq!(refused_field(&settings("custom", address, "")), "base_url", "{address}");
    }
    assert_eq!(refused_field(&settings("skynet", "localhost", "")), "provider");
    assert_eq!(refused_field(&settings("openai", "", " ")), "api_key");
    assert_eq!(refused_field(&settings("cloudflare", "", "k")), "account_id");
    assert_eq!(refused_field(&settings("azure", "team.openai.azure.com", "k")), "model");
    assert_eq!(
        refused_field(&ModelSettings { context_tokens: Some(16), ..settings("ollama", "", "") }),
        "context_tokens"
    );
    let prices = Some(protocol::model::Prices { input: -1.0, ..Default::default() });
    assert_eq!(refused_field(&ModelSettings { prices, ..settings("ollama", "", "") }), "prices");
}

#[test]
fn padding_around_a_key_is_removed() {
    for pasted in [
        "sk-a1=\n",
        "\u{200b}sk-\u{200b}a1=",
        "\u{3000}sk-a1=\u{a0}",
        "“sk-a1=”",
        "Authorization: Bearer sk-a1=",
        "export OPENAI_API_KEY=\"sk-a1=\"",
    ] {
        assert_eq!(normalized(&settings("openai", "", pasted)).api_key, "sk-a1=", "{pasted:?}");
    }
}

#[test]
fn a_damaged_key_is_refused_without_being_repeated() {
    for pasted in ["sk-abc世xyz", "sk-abc xyz", "sk-abc\nxyz", "sk-abc...xyz", "sk-abc••••xyz"] {
        let refusal = normalize_settings(&settings("openai", "", pasted)).unwrap_err();
        assert_eq!(refusal.field.as_deref(), Some("api_key"));
        assert!(!["abc", "xyz", "世"].iter().any(|part| refusal.text.contains(part)), "{}", refusal.text);
    }
}

#[test]
fn every_row_works_as_it_is_prefilled() {
    for row in catalogue::providers().into_iter().filter(|row| !row.base_url.is_empty()) {
        let tidy = normalized(&ModelSettings { account_id: "0a".into(), ..settings(&row.name, &row.base_url, "k") });
        assert_eq!([&tidy.provider, &tidy.base_url, &tidy.model], [&row.id, &row.base_url, &row.default_model]);
        assert!(row.local || row.id == "openrouter" || catalogue::models::find(&tidy.model).is_some(), "{}", row.id);
    }
}
