//! Where a request goes, and what it holds, without sending it.

use crate::adapt::Prompt;
use crate::endpoint::Endpoint;
use crate::error::Error;
use crate::types::Request;
use protocol::model::{ModelSettings, Quirks, is_cloud};
use serde_json::Value;

/// Whether the model runs on the user's machine or network.
pub fn is_local(settings: &ModelSettings) -> bool {
    Endpoint::new(settings).is_ok_and(|endpoint| endpoint.is_private() && !is_cloud(endpoint.model()))
}

/// The model's base URL without its query, which may hold a key.
pub fn server(settings: &ModelSettings) -> String {
    Endpoint::new(settings).map(|endpoint| endpoint.shown()).unwrap_or_default()
}

/// The address and the body of a request.
pub fn as_sent(settings: &ModelSettings, quirks: &Quirks, request: &Request) -> Result<(String, Value), Error> {
    // The key goes in a header, and the journal does not have it.
    let endpoint = Endpoint::new(&ModelSettings { api_key: "unknown".into(), ..settings.clone() })?;
    let encoded = Prompt::new(&endpoint, quirks, request).encode();
    Ok((encoded.url.into(), encoded.body))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_to_a_hosted_provider_is_shown_without_its_key() {
        for provider in ["anthropic", "gemini", "openai"] {
            let settings = ModelSettings { provider: provider.into(), api_key: "sk-1".into(), ..Default::default() };
            let stored = ModelSettings { base_url: server(&settings), api_key: String::new(), ..settings.clone() };
            let [sent, shown] =
                [settings, stored].map(|it| as_sent(&it, &Quirks::default(), &Request::default()).unwrap());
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
}
