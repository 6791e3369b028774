//! Fetches a skill's file for the user to read before they save it.

use crate::act::address;
use crate::gate::Fence;
use crate::host::{HttpRequest, Transfers};
use crate::records::Records;
use crate::refusal;
use protocol::port::Refusal;
use protocol::skills::SKILL_LIMIT_KB;
use words::t;

const MOST_REDIRECTS: usize = 10;

/// Without cookies, and from no blocked site at any redirect.
pub async fn fetch(records: &Records, transfers: &dyn Transfers, typed: &str) -> Result<String, Refusal> {
    let fence = Fence::of(&records.settings().await?);
    let no_address = || refusal(t!("skill-address-wrong"));
    let mut url = address::parse(typed, None).map_err(|_| no_address())?;
    for _ in 0..=MOST_REDIRECTS {
        if !matches!(url.scheme(), "http" | "https") || fence.bars(url.as_str()) {
            return Err(refusal(t!("skill-address-blocked", url = url.as_str())));
        }
        // The tab matters only to cookies.
        let (tab, method, headers) = (Default::default(), "GET".into(), Vec::new());
        let request =
            HttpRequest { tab, url: url.clone(), method, headers, body: None, cookies: false, most_megabytes: 1 };
        let response = transfers.fetch(&request).await;
        let response = response.map_err(|reason| refusal(t!("skill-fetch-failed", reason = reason)))?;
        if let Some(location) = response.location {
            url = url.join(&location).map_err(|_| no_address())?;
            continue;
        }
        if !(200..300).contains(&response.status) {
            return Err(refusal(t!("skill-fetch-failed", reason = format!("HTTP {}", response.status))));
        }
        if response.bytes.len() > SKILL_LIMIT_KB << 10 {
            return Err(refusal(t!("skill-too-large", kilobytes = SKILL_LIMIT_KB)));
        }
        let text = crate::files::text(&response.bytes).filter(|_| !response.media_type.contains("html"));
        return text.ok_or_else(|| refusal(t!("skill-not-text")));
    }
    Err(refusal(t!("skill-redirects", most = MOST_REDIRECTS)))
}
