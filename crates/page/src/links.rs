//! The addresses that pages and documents have shown in a run. Following one sends nothing that the model wrote.

use std::collections::BTreeSet;
use url::Url;

const MAX_LINKS: usize = 50_000;
const MAX_ADDRESS_BYTES: usize = 4_000;

#[derive(Default)]
pub struct SeenLinks(BTreeSet<String>);

/// Some readers percent-encode brackets, and some do not.
fn key(address: &str) -> String {
    address.replace("%28", "(").replace("%29", ")")
}

impl SeenLinks {
    pub fn add<'a>(&mut self, addresses: impl IntoIterator<Item = &'a str>) {
        if self.0.len() > MAX_LINKS {
            self.0.clear();
        }
        let addresses = addresses.into_iter().filter(|it| it.starts_with("http") && it.len() <= MAX_ADDRESS_BYTES);
        for url in addresses.filter_map(|address| Url::parse(address).ok()) {
            self.0.extend([url.as_str(), &url[..url::Position::AfterQuery]].map(key));
        }
    }

    pub fn has(&self, url: &Url) -> bool {
        self.0.contains(&key(url.as_str()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_counts_only_unchanged() {
        let mut links = SeenLinks::default();
        links.add(["https://a.test/Bee_(insect)?x=1#top", "mailto:a@b.test"]);
        let asked =
            ["?x=1#top", "?x=1", "?x=1#5521", "?x=2"].map(|end| format!("https://a.test/Bee_%28insect%29{end}"));
        assert_eq!(asked.map(|url| links.has(&url.parse().unwrap())), [true, true, false, false]);
    }
}
