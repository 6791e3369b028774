//! What holds for a model: the user's word first, then its server's, then the catalogue's.

use super::{Clues, size_in};
use crate::catalogue::{Hosting, Probe, models};
use crate::client::Client;
use crate::endpoint::Endpoint;
use futures::future::join_all;
use protocol::model::{Facts, ModelSettings, Prices, Quirk, Tier};

pub const DEFAULT_WINDOW: u32 = 16_384;
/// Below this, the schemas of the larger tiers leave too little room for pages.
const ROOMY_WINDOW: u32 = 12_000;

impl Client {
    /// Makes no chat request. What the server does not tell within a few seconds takes its default.
    pub async fn facts(&self, settings: &ModelSettings) -> Facts {
        // Settings that cannot be used are reported by the first chat request.
        let Ok(mut endpoint) = Endpoint::new(settings) else {
            return decide(settings, Hosting::Unknown, Clues::default());
        };
        self.choose_model(&mut endpoint).await;
        let hosting = endpoint.provider.hosting;
        // A gateway on the internet is no local server, so it is spared their probes.
        let applies = |probe: &&Probe| **probe == Probe::Listing || hosting == Hosting::Local || endpoint.is_private();
        let live =
            join_all(endpoint.provider.probes.iter().filter(applies).map(|probe| self.probe(&endpoint, *probe))).await;
        let clues = live.into_iter().chain([catalogued(&endpoint)]).fold(Clues::default(), Clues::or);
        decide(settings, hosting, clues)
    }
}

fn catalogued(endpoint: &Endpoint) -> Clues {
    let (model, hosting) = (endpoint.model(), endpoint.provider.hosting);
    // On the user's own machine, the name says nothing of the window that the model was given.
    let known = models::find(model).filter(|_| hosting == Hosting::Hosted || !endpoint.is_private());
    let name = model.to_lowercase();
    let sees_by_name = ["-vl", "vision", "llava", "claude", "gemini", "gpt-4o"].iter().any(|mark| name.contains(mark));
    let is_free = hosting == Hosting::Local && endpoint.is_private() && !name.ends_with("cloud");
    Clues {
        suggested_window: known.map(|known| known.context_tokens),
        vision: known.map(|known| known.vision).or(sees_by_name.then_some(true)),
        prices: if is_free {
            Some(Prices::default())
        } else {
            known.and_then(|known| known.prices_at(endpoint.provider.id))
        },
        billions_of_parameters: size_in(model),
        ..Clues::default()
    }
}

fn decide(settings: &ModelSettings, hosting: Hosting, clues: Clues) -> Facts {
    let wished = settings.context_tokens.or(clues.window).or(clues.suggested_window).unwrap_or(DEFAULT_WINDOW);
    let context_tokens = wished.min(clues.window.or(clues.ceiling).unwrap_or(u32::MAX));
    let has_tools = clues.tools != Some(false);
    let tier = match (hosting, clues.billions_of_parameters) {
        _ if context_tokens < ROOMY_WINDOW => Tier::Compact,
        (Hosting::Unknown, _) | (Hosting::Hosted, None) => Tier::Full,
        (_, Some(..7.0)) => Tier::Compact,
        (Hosting::Local, _) if !has_tools => Tier::Compact,
        (_, Some(..25.0) | None) => Tier::Mid,
        _ => Tier::Full,
    };
    Facts {
        context_tokens,
        tier: settings.tier.unwrap_or(tier),
        vision: settings.vision.or(clues.vision).unwrap_or_default(),
        prices: settings.prices.or(clues.prices),
        quirks: (!has_tools).then_some(Quirk::NoTools).into_iter().collect(),
    }
}
