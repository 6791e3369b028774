//! Server addresses as people paste them: bare hosts, whole endpoints, examples from a provider's docs.

use super::trim_pasted;
use crate::catalogue::{self, ACCOUNT_PLACEHOLDER, ApiFormat, Provider};
use url::{Host, Url};
use words::t;

pub const CHAT_PATH: &str = "/chat/completions";
/// [`ACCOUNT_PLACEHOLDER`] as a URL spells it.
const ESCAPED_ACCOUNT: &str = "%7Baccount%7D";

/// A base URL, and the other settings that were pasted within it.
#[derive(Default)]
pub struct Address {
    pub base_url: String,
    pub key: String,
    pub account_id: String,
    pub model: String,
}

pub fn normalize(provider: &Provider, pasted: &str) -> Result<Address, String> {
    let pasted = trim_pasted(pasted);
    let mut url = parse(if pasted.is_empty() { provider.base_url } else { &pasted })?;
    let mut address = Address { key: take_key(&mut url), ..Address::default() };
    let after = |segment: &str| {
        let mut rest = url.path().split('/').skip_while(|part| *part != segment);
        rest.nth(1).unwrap_or_default().to_owned()
    };

    let path = if provider.key_header == "api-key" {
        // Azure's portal shows an older form of the address, which names the deployment and a dated API version.
        address.model = after("deployments");
        let prefix = url.path().split("/openai").next().filter(|_| url.path().contains("/openai")).unwrap_or_default();
        let path = format!("{prefix}/openai/v1");
        url.set_query(None);
        path
    } else if provider.base_url.contains(ACCOUNT_PLACEHOLDER) && url.path().contains("/accounts/") {
        address.account_id = after("accounts").replace(ESCAPED_ACCOUNT, "");
        format!("/client/v4/accounts/{ESCAPED_ACCOUNT}/ai/v1")
    } else {
        if provider.api == ApiFormat::Gemini {
            address.model = after("models").split(':').next().unwrap_or_default().to_owned();
        }
        base_path(provider, &url)
    };
    url.set_path(&path);
    url.set_fragment(None);
    let text = if url.query().is_none() { url.as_str().trim_end_matches('/') } else { url.as_str() };
    address.base_url = text.replace(ESCAPED_ACCOUNT, ACCOUNT_PLACEHOLDER);
    Ok(address)
}

fn parse(text: &str) -> Result<Url, String> {
    if text.is_empty() {
        return Err(t!("address-missing"));
    }
    let text = text.replace('：', ":").replace('／', "/");
    let has_scheme = text.contains("://");
    if text.contains(char::is_whitespace) || !has_scheme && (text.contains(":/") || text.starts_with("http/")) {
        return Err(t!("address-wrong"));
    }
    let with = |scheme: &str| Url::parse(&format!("{scheme}{text}")).map_err(|_| t!("address-wrong"));
    let mut url = with(if has_scheme { "" } else { "http://" })?;
    if !has_scheme && (!is_private(&url) && url.port().is_none() || url.port() == Some(443)) {
        url = with("https://")?;
    }
    if !matches!(url.scheme(), "http" | "https") {
        return Err(t!("address-scheme"));
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err(t!("address-credentials"));
    }
    // Servers print the wildcard address that they listen on, to which browsers refuse to connect.
    if matches!(url.host_str(), Some("0.0.0.0" | "[::]")) {
        url.set_host(Some("localhost")).map_err(|_| t!("address-wrong"))?;
    }
    Ok(url)
}

/// Takes a key out of the query, where it would be shown and logged. Gateways may need the rest.
fn take_key(url: &mut Url) -> String {
    let (keys, mut rest): (Vec<_>, Vec<_>) =
        url.query_pairs().into_owned().partition(|(name, _)| matches!(name.as_str(), "key" | "api_key" | "api-key"));
    rest.retain(|(name, _)| name != "alt");
    url.set_query(None);
    if !rest.is_empty() {
        url.query_pairs_mut().extend_pairs(rest);
    }
    keys.into_iter().next().map(|(_, key)| key).unwrap_or_default()
}

fn base_path(provider: &Provider, url: &Url) -> String {
    let mut segments: Vec<_> = url.path().split('/').filter(|segment| !segment.is_empty()).collect();
    segments.dedup_by(|next, previous| next == previous && *next == "v1");
    let whole: String = segments.iter().flat_map(|segment| ["/", segment]).collect();

    let mut path = whole.as_str();
    let own_endings: &[&str] = match provider.api {
        ApiFormat::Ollama => &["/api/chat", "/api/generate", "/api/tags", "/api", "/v1"],
        ApiFormat::Gemini => {
            path = path.split("/models/").next().unwrap_or_default();
            &["/openai"]
        }
        _ => &[],
    };
    let endings = [CHAT_PATH, "/completions", "/responses", "/messages", "/models"];
    while let Some(shorter) = endings.iter().chain(own_endings).find_map(|ending| path.strip_suffix(ending)) {
        path = shorter;
    }

    let default_of = |row: &Provider| Url::parse(row.base_url).ok();
    let same_host =
        || catalogue::rows().filter_map(default_of).find(|row| row.origin() == url.origin() && !is_private(url));
    match default_of(provider).or_else(same_host) {
        Some(default) if default.path().starts_with(path) && (path.is_empty() || default.origin() == url.origin()) => {
            default.path().to_owned()
        }
        // A base with no path would be taken for a bare host, and be given `/v1`.
        None if whole == CHAT_PATH => whole,
        None if path.is_empty() => "/v1".to_owned(),
        // Anthropic's own clients add the version, so gateways give their address without it.
        _ if provider.api == ApiFormat::Anthropic && !path.ends_with("/v1") => format!("{path}/v1"),
        _ => path.to_owned(),
    }
}

/// Whether the host is this machine or one on its network.
pub fn is_private(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(ip)) => {
            let carrier_or_vpn = matches!(ip.octets(), [100, 64..=127, ..]);
            ip.is_loopback() || ip.is_private() || ip.is_unspecified() || carrier_or_vpn
        }
        Some(Host::Ipv6(ip)) => ip.is_loopback() || ip.is_unique_local() || ip.is_unspecified(),
        Some(Host::Domain(name)) => name
            .rsplit_once('.')
            .is_none_or(|(_, last)| matches!(last, "localhost" | "local" | "lan" | "internal" | "arpa")),
        None => false,
    }
}
