//! Normalises a model's settings as people paste them, or names the field that cannot be used.

mod address;
mod key;
#[cfg(test)]
mod tests;

pub use address::{CHAT_PATH, is_private};

use crate::catalogue::{self, ACCOUNT_PLACEHOLDER, ApiFormat, Hosting, Provider};
use protocol::model::ModelSettings;
use protocol::port::CommandError;
use std::ops::RangeInclusive;
use words::t;

/// The context windows that are accepted. The smallest leaves room for the agent's instructions.
pub const CONTEXT_TOKENS_RANGE: RangeInclusive<u32> = 2_048..=100_000_000;

/// The settings as they should be stored. Normalising them again changes nothing.
pub fn normalize_settings(settings: &ModelSettings) -> Result<ModelSettings, CommandError> {
    let (provider, normalized) = normalize_server(settings)?;
    if normalized.model.is_empty() && provider.hosting == Hosting::Hosted {
        return Err(settings_error("model", t!("deployment-missing")));
    }
    Ok(normalized)
}

/// Like [`normalize_settings`], but accepts settings without a model, since listing models needs none.
pub fn normalize_server(settings: &ModelSettings) -> Result<(&'static Provider, ModelSettings), CommandError> {
    let provider = catalogue::find(&settings.provider).ok_or_else(|| {
        let known: Vec<_> = catalogue::rows().map(|row| row.id).collect();
        settings_error("provider", t!("provider-unknown", known = known.join(", ")))
    })?;
    let address = address::normalize(provider, &settings.base_url).map_err(|text| settings_error("base_url", text))?;
    let typed_or = |typed: &str, pasted: &str| {
        let typed = trim_pasted(typed);
        if typed.is_empty() { pasted.to_owned() } else { typed }
    };

    let api_key =
        key::normalize(&typed_or(&settings.api_key, &address.key)).map_err(|text| settings_error("api_key", text))?;
    if api_key.is_empty() && provider.hosting == Hosting::Hosted && address.base_url == provider.base_url {
        return Err(settings_error("api_key", t!("key-missing", provider = provider.name)));
    }

    let account_id = typed_or(&settings.account_id, &address.account_id);
    let is_account = !account_id.is_empty() && account_id.chars().all(|c| c.is_ascii_alphanumeric());
    if address.base_url.contains(ACCOUNT_PLACEHOLDER) && !is_account {
        return Err(settings_error("account_id", t!("account-missing")));
    }

    let mut model = typed_or(&typed_or(&settings.model, &address.model), provider.default_model);
    if provider.api == ApiFormat::Gemini {
        model = model.trim_start_matches("models/").to_owned();
    }

    check_numbers(settings)?;
    let base_url = address.base_url;
    Ok((
        provider,
        ModelSettings { provider: provider.id.into(), base_url, api_key, account_id, model, ..settings.clone() },
    ))
}

fn check_numbers(settings: &ModelSettings) -> Result<(), CommandError> {
    if settings.context_tokens.is_some_and(|tokens| !CONTEXT_TOKENS_RANGE.contains(&tokens)) {
        let (least, most) = (CONTEXT_TOKENS_RANGE.start(), CONTEXT_TOKENS_RANGE.end());
        let text = t!("window-range", least = least, most = most);
        return Err(settings_error("context_tokens", text));
    }
    let prices = settings.prices.unwrap_or_default();
    let all = [Some(prices.input), Some(prices.output), prices.cache_read, prices.cache_write];
    if all.into_iter().flatten().any(|price| !price.is_finite() || price < 0.0) {
        return Err(settings_error("prices", t!("prices-negative")));
    }
    Ok(())
}

fn settings_error(field: &str, text: impl Into<String>) -> CommandError {
    CommandError { text: text.into(), field: Some(field.into()) }
}

/// Removes what comes along when text is copied: invisible characters, and spaces or quotes around it.
fn trim_pasted(text: &str) -> String {
    let invisible = |c| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
    text.replace(invisible, "").trim_matches(|c: char| c.is_whitespace() || "\"'`“”‘’<>".contains(c)).to_owned()
}
