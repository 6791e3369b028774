//! One model on one server: the URLs and headers of its requests.

use crate::catalogue::{ACCOUNT_PLACEHOLDER, ApiFormat, Provider, ProviderFlag};
use crate::error::Error;
use crate::settings::{self, CHAT_PATH};
use protocol::model::ModelSettings;
use protocol::port::CommandError;
use url::Url;
use words::t;

pub struct Endpoint {
    pub provider: &'static Provider,
    /// Already normalised.
    pub settings: ModelSettings,
    /// Identifies the server and model, so that provider fields go back only to where they came from. It does not
    /// change when a model is chosen for settings that name none.
    pub owner: String,
    base: Url,
}

impl Endpoint {
    pub fn new(settings: &ModelSettings) -> Result<Self, Error> {
        let (provider, settings) = settings::normalize_server(settings).map_err(Error::Settings)?;
        let mut base = Url::parse(&settings.base_url.replace(ACCOUNT_PLACEHOLDER, &settings.account_id))
            .map_err(|_| Error::Settings(CommandError { text: t!("address-wrong"), field: Some("base_url".into()) }))?;
        if base.path() == CHAT_PATH {
            base.set_path("");
        }
        let owner = format!("{}{} {}", base.origin().ascii_serialization(), base.path(), settings.model);
        Ok(Self { provider, settings, owner, base })
    }

    pub fn model(&self) -> &str {
        &self.settings.model
    }

    pub fn has(&self, flag: ProviderFlag) -> bool {
        self.provider.flags.contains(&flag)
    }

    pub fn origin(&self) -> String {
        self.base.origin().ascii_serialization()
    }

    pub fn is_private(&self) -> bool {
        settings::is_private(&self.base)
    }

    /// The address as errors show it: without the query, which may hold a secret.
    pub fn display_url(&self) -> String {
        format!("{}{}", self.origin(), self.base_path())
    }

    /// `path` under the base URL.
    pub fn url(&self, path: &str) -> Url {
        self.with_path(self.base_path(), path)
    }

    /// `path` under the base URL without its `/v1`, which is where local servers have their own endpoints.
    pub fn root_url(&self, path: &str) -> Url {
        self.with_path(self.base_path().trim_end_matches("/v1"), path)
    }

    pub fn headers(&self) -> Vec<(&'static str, String)> {
        let mut headers = Vec::new();
        match (self.provider.key_header, self.settings.api_key.as_str()) {
            (_, "") => {}
            ("authorization", key) => headers.push(("authorization", format!("Bearer {key}"))),
            (name, key) => headers.push((name, key.to_owned())),
        }
        if self.provider.api == ApiFormat::Anthropic {
            // Later versions refuse a temperature on every model.
            headers.push(("anthropic-version", "2023-06-01".into()));
            headers.push(("anthropic-dangerous-direct-browser-access", "true".into()));
        }
        headers
    }

    /// Makes text from the server safe to show: short, on one line, and without the API key.
    pub fn sanitize(&self, text: &str) -> String {
        const MAX_CHARS: usize = 400;
        let key = self.settings.api_key.as_str();
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let text = if key.is_empty() {
            text
        } else if key.len() < 8 {
            // A short dummy key such as "x" also occurs inside ordinary words, so only whole words are replaced.
            let is_key = |word: &str| word.trim_matches(|c: char| c.is_ascii_punctuation()) == key;
            text.split(' ').map(|word| if is_key(word) { "[key]" } else { word }).collect::<Vec<_>>().join(" ")
        } else {
            text.replace(key, "[key]")
        };
        match text.char_indices().nth(MAX_CHARS) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text,
        }
    }

    fn base_path(&self) -> &str {
        self.base.path().trim_end_matches('/')
    }

    fn with_path(&self, prefix: &str, path: &str) -> Url {
        let mut url = self.base.clone();
        url.set_path(&format!("{prefix}/{path}"));
        url
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_account_of_a_pasted_address_is_put_back_into_requests() {
        let pasted = ModelSettings {
            provider: "cloudflare".into(),
            base_url: "https://api.cloudflare.com/client/v4/accounts/0a1b/ai/run/@cf/x".into(),
            api_key: "k".into(),
            ..ModelSettings::default()
        };
        let stored = settings::normalize_settings(&pasted).unwrap();
        assert_eq!(
            Endpoint::new(&stored).unwrap().url("chat").as_str(),
            "https://api.cloudflare.com/client/v4/accounts/0a1b/ai/v1/chat"
        );
    }
}
