//! Fetches a skill's file for the user to read before they save it.

use host::{HttpRequest, SiteFilter, Transfers, address, command_error, decode_text};
use journal::Records;
use protocol::port::CommandError;
use protocol::skills::MAX_SKILL_KB;
use words::t;

const MAX_REDIRECTS: usize = 10;

/// Without cookies, and from no blocked site at any redirect.
pub async fn fetch(records: &Records, transfers: &dyn Transfers, typed: &str) -> Result<String, CommandError> {
    let filter = SiteFilter::of(&records.settings().await?);
    let no_address = || command_error(t!("skill-address-wrong"));
    let mut url = address::parse(typed, None).map_err(|_| no_address())?;
    for _ in 0..=MAX_REDIRECTS {
        if !matches!(url.scheme(), "http" | "https") || filter.forbids(url.as_str()) {
            return Err(command_error(t!("skill-address-blocked", url = url.as_str())));
        }
        // The tab matters only to cookies.
        let (tab, method, headers) = (Default::default(), "GET".into(), Vec::new());
        let request =
            HttpRequest { tab, url: url.clone(), method, headers, body: None, cookies: false, max_megabytes: 1 };
        let response = transfers.fetch(&request).await;
        let response = response.map_err(|reason| command_error(t!("skill-fetch-failed", reason = reason)))?;
        if response.is_from_link_local() {
            return Err(command_error(t!("link-local", url = url.as_str())));
        }
        if let Some(location) = response.location {
            url = url.join(&location).map_err(|_| no_address())?;
            continue;
        }
        if !(200..300).contains(&response.status) {
            return Err(command_error(t!("skill-fetch-failed", reason = format!("HTTP {}", response.status))));
        }
        if response.bytes.len() > MAX_SKILL_KB << 10 {
            return Err(command_error(t!("skill-too-large", kilobytes = MAX_SKILL_KB)));
        }
        let text = decode_text(&response.bytes).filter(|_| !response.media_type.contains("html"));
        return text.ok_or_else(|| command_error(t!("skill-not-text")));
    }
    Err(command_error(t!("skill-redirects", most = MAX_REDIRECTS)))
}
