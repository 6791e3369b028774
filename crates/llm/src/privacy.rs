//! Where a request goes, and what it holds, without sending it.

use crate::catalogue::Hosting;
use crate::codec;
use crate::endpoint::Endpoint;
use crate::error::Error;
use crate::prompt::Prompt;
use crate::types::Request;
use protocol::ids::Origin;
use protocol::model::{ModelSettings, Quirks, is_cloud};
use serde_json::Value;
use std::collections::BTreeSet;

/// Whether the model runs on the user's machine or network.
pub fn is_local(settings: &ModelSettings) -> bool {
    Endpoint::new(settings).is_ok_and(|endpoint| endpoint.is_private() && !is_cloud(endpoint.model()))
}

/// The model's base URL without its query, which may hold a key.
pub fn server_url(settings: &ModelSettings) -> String {
    Endpoint::new(settings).map(|endpoint| endpoint.display_url()).unwrap_or_default()
}

/// The address and the body of a request.
pub fn preview_request(settings: &ModelSettings, quirks: &Quirks, request: &Request) -> Result<(String, Value), Error> {
    // A dummy key passes validation. The real one is not in the journal, and would only go in a header.
    let endpoint = Endpoint::new(&ModelSettings { api_key: "unknown".into(), ..settings.clone() })?;
    let encoded = codec::encode(&Prompt::new(&endpoint, quirks, request));
    Ok((encoded.url.into(), encoded.body))
}

/// The servers that may turn away a request whose `Origin` is a browser extension, as Ollama does.
pub fn origin_rewrites(models: &[ModelSettings]) -> Vec<Origin> {
    // Settings that cannot be used lead to no request, so they need no rewrite.
    let endpoints = models.iter().filter_map(|settings| Endpoint::new(settings).ok());
    let own = endpoints.filter(|endpoint| endpoint.provider.hosting != Hosting::Hosted || endpoint.is_private());
    own.map(|endpoint| Origin(endpoint.origin())).collect::<BTreeSet<_>>().into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_to_a_hosted_provider_is_shown_without_its_key() {
        for provider in ["anthropic", "gemini", "openai"] {
            let settings = ModelSettings { provider: provider.into(), api_key: "sk-1".into(), ..Default::default() };
            let stored = ModelSettings { base_url: server_url(&settings), api_key: String::new(), ..settings.clone() };
            let [sent, shown] =
                [settings, stored].map(|it| preview_request(&it, &Quirks::default(), &Request::default()).unwrap());
            assert_eq!(sent, shown);
            assert!(!format!("{shown:?}").contains("unknown"), "{shown:?}");
        }
    }

    #[test]
    fn a_model_is_local_by_its_address_and_not_by_its_provider() {
        for (base_url, model, local) in [
            ("http://localhost:11434", "small", true),
            ("http://192.168.1.7:11434", "small", true),
            ("http://localhost:11434", "big:120b-cloud", false),
            ("https://ollama.example.org", "small", false),
            ("https://localhost.example.org", "small", false),
        ] {
            let (provider, base_url, model) = ("ollama".into(), base_url.into(), model.into());
            let settings = ModelSettings { provider, base_url, model, ..ModelSettings::default() };
            assert_eq!(is_local(&settings), local, "{settings:?}");
        }
    }

    #[test]
    fn only_the_users_own_servers_lose_the_origin_header() {
        let settings = |provider: &str, base_url: &str, api_key: &str| ModelSettings {
            provider: provider.into(),
            base_url: base_url.into(),
            api_key: api_key.into(),
            ..ModelSettings::default()
        };
        let models = [
            settings("ollama", "", ""),
            settings("ollama", "localhost:11434/v1", ""),
            settings("custom", "https://llm.example.org/v1", ""),
            settings("openai", "192.168.1.9:4000", ""),
            settings("anthropic", "", "k"),
            settings("custom", "not an address", ""),
        ];
        let expected = ["http://192.168.1.9:4000", "http://localhost:11434", "https://llm.example.org"];
        assert_eq!(origin_rewrites(&models), expected.map(|origin| Origin(origin.into())));
    }
}
