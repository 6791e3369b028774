//! A server's list of models, and what it says of each.

use super::{ModelHints, PROBE_TIMEOUT, context_tokens_at, list_contains};
use crate::catalogue::{ApiFormat, ProviderFlag};
use crate::client::Client;
use crate::endpoint::Endpoint;
use crate::error::Error;
use crate::json::string;
use protocol::model::{ModelSettings, Prices};
use serde_json::Value;
use std::time::Duration;
use url::Url;

const LISTING_TIMEOUT: Duration = Duration::from_secs(20);
const MAX_PAGES: u32 = 20;
/// Servers that have one model take any name for it.
const ANY_MODEL: &str = "default";

impl Client {
    /// The names of the server's chat models, in its own order.
    pub async fn list_models(&self, settings: &ModelSettings) -> Result<Vec<String>, Error> {
        Ok(names(&self.listing(&Endpoint::new(settings)?, LISTING_TIMEOUT).await?))
    }

    /// If the settings name no model, picks the first listed one that is not a cloud model.
    pub(crate) async fn choose_model(&self, endpoint: &mut Endpoint) {
        if endpoint.model().is_empty() {
            // A failure to list is ignored: the server may still chat, and if not, the chat request reports why.
            let listed = self.listing(endpoint, PROBE_TIMEOUT).await.unwrap_or_default();
            endpoint.settings.model = names(&listed)
                .into_iter()
                .find(|name| !protocol::model::is_cloud(name))
                .unwrap_or_else(|| ANY_MODEL.into());
        }
    }

    pub(super) async fn listing(&self, endpoint: &Endpoint, deadline: Duration) -> Result<Vec<Value>, Error> {
        let mut entries = Vec::new();
        let mut cursor = None;
        for number in 1..=MAX_PAGES {
            let mut url = first_page(endpoint);
            if let Some((name, value)) = &cursor {
                url.query_pairs_mut().extend_pairs([(name, value)]);
            }
            let page = self.http.json(endpoint, url, None, deadline).await?;
            let list = [&page["data"], &page["models"], &page["result"], &page].into_iter().find_map(Value::as_array);
            let list =
                list.ok_or_else(|| Error::WrongAddress { server: endpoint.display_url(), detail: String::new() })?;
            entries.extend(list.iter().cloned());
            cursor = match page["nextPageToken"].as_str() {
                _ if list.is_empty() => break,
                Some(token) if !token.is_empty() => Some(("pageToken", token.to_owned())),
                _ if page["has_more"] == true => Some(("after_id", string(&page["last_id"]).to_owned())),
                _ if page["result_info"]["total_count"].as_u64() > Some(entries.len() as u64) => {
                    Some(("page", (number + 1).to_string()))
                }
                _ => break,
            };
        }
        Ok(entries)
    }
}

fn first_page(endpoint: &Endpoint) -> Url {
    let (mut url, query) = match endpoint.provider.api {
        _ if endpoint.has(ProviderFlag::ModelSearch) => {
            (endpoint.root_url("models/search"), ("task", "Text Generation"))
        }
        ApiFormat::Anthropic => (endpoint.url("models"), ("limit", "1000")),
        ApiFormat::Gemini => (endpoint.url("models"), ("pageSize", "1000")),
        ApiFormat::Ollama => return endpoint.url("api/tags"),
        ApiFormat::Chat | ApiFormat::Responses => return endpoint.url("models"),
    };
    url.query_pairs_mut().extend_pairs([query]);
    url
}

pub(super) fn names(entries: &[Value]) -> Vec<String> {
    let mut names = Vec::new();
    for name in entries.iter().filter(|entry| can_chat(entry)).map(name) {
        if !name.is_empty() && !names.iter().any(|known| known == name) {
            names.push(name.to_owned());
        }
    }
    names
}

fn name(entry: &Value) -> &str {
    // Cloudflare's `id` is a number for its own use.
    let id = entry["id"].as_str().filter(|_| !entry["task"].is_object());
    id.or_else(|| entry["name"].as_str().map(|name| name.trim_start_matches("models/"))).unwrap_or(string(entry))
}

fn can_chat(entry: &Value) -> bool {
    let name = name(entry).to_lowercase();
    let other_purposes = ["embed", "rerank", "whisper", "transcribe", "tts", "dall-e", "gpt-image", "moderation"];
    !other_purposes.iter().any(|purpose| name.contains(purpose))
        && list_contains(&entry["supportedGenerationMethods"], "generateContent") != Some(false)
        && entry["capabilities"]["completion_chat"] != false
}

pub(super) fn hints(entries: &[Value], model: &str) -> ModelHints {
    let named = entries.iter().find(|entry| name(entry) == model);
    let only = if let [only] = entries { Some(only) } else { None };
    let Some(entry) = named.or(only) else { return ModelHints::default() };
    let capabilities = &entry["capabilities"];
    let windows = [
        "/max_model_len",
        "/context_length",
        "/context_window",
        "/max_context_length",
        "/max_input_tokens",
        "/inputTokenLimit",
        "/meta/n_ctx",
    ];
    ModelHints {
        window: context_tokens_at(entry, &windows),
        vision: list_contains(&entry["architecture"]["input_modalities"], "image")
            .or(capabilities["vision"].as_bool())
            .or(capabilities["image_input"]["supported"].as_bool())
            .or(list_contains(capabilities, "vision")),
        tools: list_contains(&entry["supported_parameters"], "tools").or(capabilities["function_calling"].as_bool()),
        prices: prices(&entry["pricing"]),
        ..ModelHints::default()
    }
}

/// OpenRouter's prices: strings, in dollars per token, and negative where they depend on the route.
fn prices(pricing: &Value) -> Option<Prices> {
    let price = |name: &str| {
        let per_token = pricing[name].as_str()?.parse::<f64>().ok()?;
        (per_token >= 0.0 && per_token.is_finite()).then_some(per_token * 1e6)
    };
    Some(Prices {
        input: price("prompt")?,
        output: price("completion")?,
        cache_read: price("input_cache_read"),
        cache_write: price("input_cache_write"),
    })
}
