//! One model on one server: where its requests go and how they are signed.

use crate::catalogue::{ACCOUNT, Habit, Provider};
use crate::codec::Wire;
use crate::error::Error;
use crate::settings::{self, CHAT_PATH};
use protocol::model::ModelSettings;
use protocol::port::Refusal;
use url::Url;
use words::t;

pub struct Endpoint {
    pub provider: &'static Provider,
    /// Tidied.
    pub settings: ModelSettings,
    /// Whose private fields may be sent here. It stays the same when a model is chosen for settings that name none.
    pub owner: String,
    base: Url,
}

impl Endpoint {
    pub fn new(settings: &ModelSettings) -> Result<Self, Error> {
        let (provider, settings) = settings::tidy_server(settings).map_err(Error::Settings)?;
        let mut base = Url::parse(&settings.base_url.replace(ACCOUNT, &settings.account_id))
            .map_err(|_| Error::Settings(Refusal { text: t!("address-wrong"), field: Some("base_url".into()) }))?;
        if base.path() == CHAT_PATH {
            base.set_path("");
        }
        let owner = format!("{}{} {}", base.origin().ascii_serialization(), base.path(), settings.model);
        Ok(Self { provider, settings, owner, base })
    }

    pub fn model(&self) -> &str {
        &self.settings.model
    }

    pub fn has(&self, habit: Habit) -> bool {
        self.provider.habits.contains(&habit)
    }

    pub fn origin(&self) -> String {
        self.base.origin().ascii_serialization()
    }

    pub fn is_private(&self) -> bool {
        settings::is_private(&self.base)
    }

    /// The address as errors show it: without the query, which may hold a secret.
    pub fn shown(&self) -> String {
        format!("{}{}", self.origin(), self.base_path())
    }

    /// `path` under the base URL.
    pub fn url(&self, path: &str) -> Url {
        self.with_path(self.base_path(), path)
    }

    /// `path` beside the base URL's `/v1`, where servers keep the endpoints of their own design.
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
        if self.provider.wire == Wire::Anthropic {
            // Later versions refuse a temperature on every model.
            headers.push(("anthropic-version", "2023-06-01".into()));
            headers.push(("anthropic-dangerous-direct-browser-access", "true".into()));
        }
        headers
    }

    /// `text` from the server or the network, fit to be shown: short, on one line, and without the key.
    pub fn quote(&self, text: &str) -> String {
        const MOST_CHARACTERS: usize = 400;
        let key = self.settings.api_key.as_str();
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let text = if key.is_empty() {
            text
        } else if key.len() < 8 {
            // A stand-in such as "x" also occurs within ordinary words.
            let is_key = |word: &str| word.trim_matches(|c: char| c.is_ascii_punctuation()) == key;
            text.split(' ').map(|word| if is_key(word) { "[key]" } else { word }).collect::<Vec<_>>().join(" ")
        } else {
            text.replace(key, "[key]")
        };
        match text.char_indices().nth(MOST_CHARACTERS) {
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
