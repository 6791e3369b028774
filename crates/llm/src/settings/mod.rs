//! Makes a model's settings usable as people paste them, or names the field that cannot be used.

mod address;
mod key;
#[cfg(test)]
mod tests;

pub use address::{CHAT_PATH, is_private};

use crate::catalogue::{self, ACCOUNT, Hosting, Provider};
use crate::codec::Wire;
use crate::endpoint::Endpoint;
use protocol::ids::Origin;
use protocol::model::ModelSettings;
use protocol::port::Refusal;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use words::t;

/// Windows that a model can have, and that leave room for the agent's instructions.
pub const WINDOWS: RangeInclusive<u32> = 2_048..=100_000_000;

/// The settings as they should be stored. Tidying them again changes nothing.
pub fn tidy(settings: &ModelSettings) -> Result<ModelSettings, Refusal> {
    let (provider, tidied) = tidy_server(settings)?;
    if tidied.model.is_empty() && provider.hosting == Hosting::Hosted {
        return Err(refusal("model", t!("deployment-missing")));
    }
    Ok(tidied)
}

/// As [`tidy`], but content with no model, since listing models needs none.
pub fn tidy_server(settings: &ModelSettings) -> Result<(&'static Provider, ModelSettings), Refusal> {
    let provider = catalogue::find(&settings.provider).ok_or_else(|| {
        let known: Vec<_> = catalogue::rows().map(|row| row.id).collect();
        refusal("provider", t!("provider-unknown", known = known.join(", ")))
    })?;
    let address = address::tidy(provider, &settings.base_url).map_err(|text| refusal("base_url", text))?;
    let typed_or = |typed: &str, pasted: &str| {
        let typed = unpadded(typed);
        if typed.is_empty() { pasted.to_owned() } else { typed }
    };

    let api_key = key::tidy(&typed_or(&settings.api_key, &address.key)).map_err(|text| refusal("api_key", text))?;
    if api_key.is_empty() && provider.hosting == Hosting::Hosted && address.base_url == provider.base_url {
        return Err(refusal("api_key", t!("key-missing", provider = provider.name)));
    }

    let account_id = typed_or(&settings.account_id, &address.account_id);
    let is_account = !account_id.is_empty() && account_id.chars().all(|c| c.is_ascii_alphanumeric());
    if address.base_url.contains(ACCOUNT) && !is_account {
        return Err(refusal("account_id", t!("account-missing")));
    }

    let mut model = typed_or(&typed_or(&settings.model, &address.model), provider.default_model);
    if provider.wire == Wire::Gemini {
        model = model.trim_start_matches("models/").to_owned();
    }

    check_figures(settings)?;
    let base_url = address.base_url;
    Ok((
        provider,
        ModelSettings { provider: provider.id.into(), base_url, api_key, account_id, model, ..settings.clone() },
    ))
}

fn check_figures(settings: &ModelSettings) -> Result<(), Refusal> {
    if settings.context_tokens.is_some_and(|tokens| !WINDOWS.contains(&tokens)) {
        let (least, most) = (WINDOWS.start(), WINDOWS.end());
        let text = t!("window-range", least = least, most = most);
        return Err(refusal("context_tokens", text));
    }
    let prices = settings.prices.unwrap_or_default();
    let all = [Some(prices.input), Some(prices.output), prices.cache_read, prices.cache_write];
    if all.into_iter().flatten().any(|price| !price.is_finite() || price < 0.0) {
        return Err(refusal("prices", t!("prices-negative")));
    }
    Ok(())
}

/// The servers that may turn away a request whose `Origin` is a browser extension, as Ollama does.
pub fn origin_rewrites(models: &[ModelSettings]) -> Vec<Origin> {
    // Settings that cannot be used lead to no request, so they need no rewrite.
    let endpoints = models.iter().filter_map(|settings| Endpoint::new(settings).ok());
    let own = endpoints.filter(|endpoint| endpoint.provider.hosting != Hosting::Hosted || endpoint.is_private());
    own.map(|endpoint| Origin(endpoint.origin())).collect::<BTreeSet<_>>().into_iter().collect()
}

fn refusal(field: &str, text: impl Into<String>) -> Refusal {
    Refusal { text: text.into(), field: Some(field.into()) }
}

/// `text` without what comes along when it is copied: invisible characters, and spaces or quotes around it.
fn unpadded(text: &str) -> String {
    let invisible = |c| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
    text.replace(invisible, "").trim_matches(|c: char| c.is_whitespace() || "\"'`“”‘’<>".contains(c)).to_owned()
}
