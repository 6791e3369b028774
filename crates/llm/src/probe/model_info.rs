//! Works out a model's window, tier, vision and prices: from the user's settings, else its server, else the catalogue.

use super::{ModelHints, billions_in_name};
use crate::catalogue::{Hosting, Probe, models};
use crate::client::Client;
use crate::endpoint::Endpoint;
use futures::future::join_all;
use protocol::model::{ModelInfo, ModelSettings, Prices, Quirk, Tier, is_cloud};

pub const DEFAULT_CONTEXT_TOKENS: u32 = 16_384;
/// Below this, the schemas of the larger tiers leave too little room for pages.
const MIN_MID_TIER_CONTEXT_TOKENS: u32 = 12_000;

impl Client {
    /// Makes no chat request. What the server does not tell within a few seconds takes its default.
    pub async fn model_info(&self, settings: &ModelSettings) -> ModelInfo {
        // Settings that cannot be used are reported by the first chat request.
        let Ok(mut endpoint) = Endpoint::new(settings) else {
            return resolve(settings, Hosting::Unknown, ModelHints::default());
        };
        self.choose_model(&mut endpoint).await;
        let hosting = endpoint.provider.hosting;
        // Probes meant for local servers are not sent to a gateway on the internet.
        let applies = |probe: &&Probe| **probe == Probe::Listing || hosting == Hosting::Local || endpoint.is_private();
        let live =
            join_all(endpoint.provider.probes.iter().filter(applies).map(|probe| self.probe(&endpoint, *probe))).await;
        let hints = live.into_iter().chain([catalogue_hints(&endpoint)]).fold(ModelHints::default(), ModelHints::or);
        resolve(settings, hosting, hints)
    }
}

fn catalogue_hints(endpoint: &Endpoint) -> ModelHints {
    let (model, hosting) = (endpoint.model(), endpoint.provider.hosting);
    // A local server may run a model with a smaller window than the catalogue lists for its name.
    let known = models::find(model).filter(|_| hosting == Hosting::Hosted || !endpoint.is_private());
    let name = model.to_lowercase();
    let name_suggests_vision =
        ["-vl", "vision", "llava", "claude", "gemini", "gpt-4o"].iter().any(|mark| name.contains(mark));
    let is_free = hosting == Hosting::Local && endpoint.is_private() && !is_cloud(&name);
    ModelHints {
        suggested_window: known.map(|known| known.context_tokens),
        vision: known.map(|known| known.vision).or(name_suggests_vision.then_some(true)),
        prices: if is_free {
            Some(Prices::default())
        } else {
            known.and_then(|known| known.prices_at(endpoint.provider.id))
        },
        billions_of_parameters: billions_in_name(model),
        ..ModelHints::default()
    }
}

fn resolve(settings: &ModelSettings, hosting: Hosting, hints: ModelHints) -> ModelInfo {
    let preferred =
        settings.context_tokens.or(hints.window).or(hints.suggested_window).unwrap_or(DEFAULT_CONTEXT_TOKENS);
    let context_tokens = preferred.min(hints.window.or(hints.max_window).unwrap_or(u32::MAX));
    let has_tools = hints.tools != Some(false);
    let tier = match (hosting, hints.billions_of_parameters) {
        _ if context_tokens < MIN_MID_TIER_CONTEXT_TOKENS => Tier::Compact,
        (Hosting::Unknown, _) | (Hosting::Hosted, None) => Tier::Full,
        (_, Some(..7.0)) => Tier::Compact,
        (Hosting::Local, _) if !has_tools => Tier::Compact,
        (_, Some(..25.0) | None) => Tier::Mid,
        _ => Tier::Full,
    };
    ModelInfo {
        context_tokens,
        tier: settings.tier.unwrap_or(tier),
        vision: settings.vision.or(hints.vision).unwrap_or_default(),
        prices: settings.prices.or(hints.prices),
        quirks: (!has_tools).then_some(Quirk::NoTools).into_iter().collect(),
    }
}
