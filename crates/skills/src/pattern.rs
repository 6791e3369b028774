//! The pages that a site adapter is for.

use url::Url;
use wildmatch::WildMatch;

/// `host[:port][/path]`, where `*` stands for any text. Host and path are matched apart, so neither can pose as the other.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub written: String,
    host: String,
    port: Option<u16>,
    path: Option<String>,
}

impl Pattern {
    pub fn parse(written: &str) -> Option<Self> {
        let written = written.trim();
        let rest = ["https://", "http://", "*://"].iter().find_map(|it| written.strip_prefix(it)).unwrap_or(written);
        if rest.contains(['?', '#', '@', ' ']) || rest.contains("://") || rest.starts_with('/') {
            return None;
        }
        let url = Url::parse(&format!("http://{rest}")).ok()?;
        let path = Some(url.path().to_owned()).filter(|path| path != "/");
        Some(Self { written: written.to_owned(), host: url.host_str()?.to_owned(), port: url.port(), path })
    }

    pub fn matches(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default().trim_end_matches('.');
        let fits = |pattern: &str, text| WildMatch::new(pattern).matches(text);
        matches!(url.scheme(), "http" | "https")
            && (fits(&self.host, host) || self.host.strip_prefix("*.").is_some_and(|domain| fits(domain, host)))
            && self.port.is_none_or(|port| url.port_or_known_default() == Some(port))
            && self.path.as_ref().is_none_or(|path| fits(path, url.path()))
    }
}
