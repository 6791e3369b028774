//! Finds the model servers that are running, and which kind each is.

use super::{PROBE_TIMEOUT, listing};
use crate::catalogue::{self, GENERIC, Hosting};
use crate::client::Client;
use crate::endpoint::Endpoint;
use crate::json::string;
use futures::future::join_all;
use futures::join;
use protocol::model::ModelSettings;
use protocol::port::FoundServer;

impl Client {
    /// The servers that answer at `base_urls`, in that order. It only reads, and sends no key.
    pub async fn discover(&self, base_urls: &[String]) -> Vec<FoundServer> {
        let mut found: Vec<_> =
            join_all(base_urls.iter().map(|url| self.identify(url))).await.into_iter().flatten().collect();
        found.dedup();
        found
    }

    async fn identify(&self, base_url: &str) -> Option<FoundServer> {
        let endpoint_as = |provider: &str| {
            Endpoint::new(&ModelSettings {
                provider: provider.into(),
                base_url: base_url.into(),
                ..ModelSettings::default()
            })
            .ok()
        };
        let (endpoint, as_ollama) = (endpoint_as(GENERIC)?, endpoint_as("ollama")?);
        let get = |path| self.json_or_null(&endpoint, endpoint.root_url(path), None);
        let (listed, tags, props, lm_studio) = join!(
            self.listing(&endpoint, PROBE_TIMEOUT),
            self.listing(&as_ollama, PROBE_TIMEOUT),
            get("props"),
            get("api/v0/models")
        );

        // The port does not identify a server, as llama.cpp and LocalAI share one. llama.cpp is tested for before
        // Ollama, whose model list it imitates.
        let owner =
            listed.as_ref().ok().and_then(|entries| entries.first()).map_or("", |entry| string(&entry["owned_by"]));
        let local_rows = || catalogue::rows().filter(|row| row.hosting == Hosting::Local);
        let (provider, entries) = if props["default_generation_settings"].is_object() {
            ("llamacpp", listed.unwrap_or_default())
        } else if lm_studio["data"][0]["max_context_length"].is_u64() {
            ("lmstudio", listed.ok()?)
        } else if let Some(row) = local_rows().find(|row| row.id == owner) {
            (row.id, listed.ok()?)
        } else if let Ok(tags) = tags {
            ("ollama", tags)
        } else {
            let by_address = local_rows().find(|row| row.base_url == endpoint.settings.base_url);
            (by_address.map_or(GENERIC, |row| row.id), listed.ok()?)
        };
        Some(FoundServer {
            provider: provider.into(),
            base_url: endpoint_as(provider)?.settings.base_url,
            models: listing::names(&entries),
        })
    }
}
