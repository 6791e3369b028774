//! Reads a model's details from each local server's own endpoints.

use super::model_info::DEFAULT_CONTEXT_TOKENS;
use super::{ModelHints, PROBE_TIMEOUT, billions_in_name, context_tokens_at, list_contains, listing};
use crate::catalogue::Probe;
use crate::client::Client;
use crate::endpoint::Endpoint;
use crate::json::{items, string};
use futures::join;
use serde_json::{Value, json};
use url::Url;

impl Client {
    pub(super) async fn probe(&self, endpoint: &Endpoint, probe: Probe) -> ModelHints {
        let model = endpoint.model();
        let get = |path: &str| self.json_or_null(endpoint, endpoint.root_url(path), None);
        match probe {
            Probe::Listing => {
                let listing = self.http.with_timeout(PROBE_TIMEOUT, self.listing(endpoint, PROBE_TIMEOUT)).await;
                listing::hints(&listing.and_then(Result::ok).unwrap_or_default(), model)
            }
            Probe::LlamaCpp => {
                let mut props = get("props").await;
                // A router describes only itself, unless it is asked about a model.
                if props["role"] == "router" {
                    let mut url = endpoint.root_url("props");
                    url.query_pairs_mut().append_pair("model", model);
                    props = self.json_or_null(endpoint, url, None).await;
                }
                llama_cpp(&props)
            }
            Probe::Ollama => {
                let shown = self.json_or_null(endpoint, endpoint.url("api/show"), Some(json!({ "model": model })));
                let (shown, loaded) = join!(shown, get("api/ps"));
                ollama(&shown, ollama_loaded(&loaded, model))
            }
            Probe::OllamaLoaded => {
                let running = get("api/ps").await;
                // Ollama will load the model with its default window, and silently drop what does not fit.
                let suggested_window = running["models"].is_array().then_some(4_096);
                ModelHints { window: ollama_loaded(&running, model), suggested_window, ..ModelHints::default() }
            }
            Probe::LmStudio => {
                let (current, older) = join!(get("api/v1/models"), get("api/v0/models"));
                lm_studio(&current, model).or(older_lm_studio(&older, model))
            }
            Probe::LocalAi => {
                let (config, capabilities) =
                    join!(get(&format!("api/models/config-json/{model}")), get("v1/models/capabilities"));
                ModelHints {
                    window: context_tokens_at(&config, &["/context_size"]),
                    ..listing::hints(items(&capabilities["data"]), model)
                }
            }
        }
    }

    /// The response, or null: a server that lacks an endpoint simply gives no clues.
    pub(super) async fn json_or_null(&self, endpoint: &Endpoint, url: Url, body: Option<Value>) -> Value {
        self.http.json(endpoint, url, body.as_ref(), PROBE_TIMEOUT).await.unwrap_or_default()
    }
}

fn llama_cpp(props: &Value) -> ModelHints {
    ModelHints {
        window: context_tokens_at(props, &["/default_generation_settings/n_ctx"]),
        vision: props["modalities"]["vision"].as_bool(),
        // Where the template has no place for tools, the server drops them and says nothing.
        tools: props["chat_template_caps"]["supports_tools"].as_bool(),
        billions_of_parameters: billions_in_name(string(&props["model_path"])),
        ..ModelHints::default()
    }
}

/// Ollama gives a request the window that it asks for, so only the model's own limit is a ceiling.
fn ollama(shown: &Value, loaded: Option<u32>) -> ModelHints {
    let info = &shown["model_info"];
    let configured =
        string(&shown["parameters"]).lines().find_map(|line| line.strip_prefix("num_ctx")?.trim().parse().ok());
    ModelHints {
        window: None,
        max_window: context_tokens_at(info, &[&format!("/{}.context_length", string(&info["general.architecture"]))]),
        // Asking for less than is loaded would load the model again.
        suggested_window: Some(configured.unwrap_or(DEFAULT_CONTEXT_TOKENS.max(loaded.unwrap_or_default()))),
        vision: list_contains(&shown["capabilities"], "vision"),
        tools: list_contains(&shown["capabilities"], "tools"),
        prices: None,
        billions_of_parameters: billions_in_name(string(&shown["details"]["parameter_size"])),
    }
}

fn ollama_loaded(running: &Value, model: &str) -> Option<u32> {
    let is_model =
        |entry: &&Value| string(&entry["name"]).trim_end_matches(":latest") == model.trim_end_matches(":latest");
    context_tokens_at(items(&running["models"]).iter().find(is_model)?, &["/context_length"])
}

fn lm_studio(listing: &Value, model: &str) -> ModelHints {
    let is_model = |entry: &&Value| {
        entry["key"] == model || items(&entry["loaded_instances"]).iter().any(|instance| instance["id"] == model)
    };
    items(&listing["models"]).iter().find(is_model).map_or_else(ModelHints::default, |entry| ModelHints {
        window: context_tokens_at(entry, &["/loaded_instances/0/config/context_length"]),
        max_window: context_tokens_at(entry, &["/max_context_length"]),
        vision: entry["capabilities"]["vision"].as_bool(),
        billions_of_parameters: billions_in_name(string(&entry["params_string"])),
        ..ModelHints::default()
    })
}

fn older_lm_studio(listing: &Value, model: &str) -> ModelHints {
    items(&listing["data"]).iter().find(|entry| entry["id"] == model).map_or_else(ModelHints::default, |entry| {
        ModelHints {
            window: context_tokens_at(entry, &["/loaded_context_length"]),
            max_window: context_tokens_at(entry, &["/max_context_length"]),
            vision: entry["type"].as_str().map(|kind| kind == "vlm"),
            ..ModelHints::default()
        }
    })
}
