//! The addresses that pages and documents have shown in a run, and the words by which a model could plant one.

use protocol::model::ToolCall;
use std::collections::BTreeSet;
use url::Url;

const MOST: usize = 50_000;
const LONGEST: usize = 4_000;

#[derive(Default)]
pub struct Links(BTreeSet<String>);

/// Readers write brackets either way.
fn key(address: &str) -> String {
    address.replace("%28", "(").replace("%29", ")")
}

impl Links {
    pub fn add<'a>(&mut self, addresses: impl IntoIterator<Item = &'a str>) {
        if self.0.len() > MOST {
            self.0.clear();
        }
        let addresses = addresses.into_iter().filter(|it| it.starts_with("http") && it.len() <= LONGEST);
        for url in addresses.filter_map(|address| Url::parse(address).ok()) {
            self.0.extend([url.as_str(), &url[..url::Position::AfterQuery]].map(key));
        }
    }

    pub fn has(&self, url: &Url) -> bool {
        self.0.contains(&key(url.as_str()))
    }
}

/// All that a conversation's calls have typed into pages or put in their queries, run together.
///
/// An editor or a search page turns such text into a link, which does not make it the page's.
#[derive(Debug, Default)]
pub struct Written(String);

impl Written {
    pub fn add(&mut self, call: &ToolCall) {
        let text = |name: &str| call.arguments[name].as_str().unwrap_or_default();
        let query = text("url").split_once(['?', '#']).map_or("", |(_, query)| query);
        let query = percent_encoding::percent_decode_str(query).decode_utf8_lossy();
        let only_looks = matches!(call.name.as_str(), "find" | "click" | "wait_for_element" | "scratchpad_write");
        let typed = ["text", "value", "keys", "query", "body"].into_iter().filter(|_| !only_looks).map(text);
        self.0.extend(typed.chain([&*query]).flat_map(str::split_whitespace).map(str::to_lowercase));
        // A skill's server may echo any of its tool's arguments.
        if crate::tools::TOOLS.iter().all(|tool| tool.spec.name != call.name) {
            self.0 += &call.arguments.to_string().to_lowercase();
        }
    }

    pub fn names(&self, url: &Url) -> bool {
        url.host_str().is_some_and(|host| self.0.contains(host.trim_start_matches("www.")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_link_counts_only_unchanged() {
        let mut links = Links::default();
        links.add(["https://a.test/Bee_(insect)?x=1#top", "mailto:a@b.test"]);
        let asked =
            ["?x=1#top", "?x=1", "?x=1#5521", "?x=2"].map(|end| format!("https://a.test/Bee_%28insect%29{end}"));
        assert_eq!(asked.map(|url| links.has(&url.parse().unwrap())), [true, true, false, false]);
    }

    #[test]
    fn a_host_that_was_typed_in_pieces_or_put_in_a_query_is_known() {
        let mut written = Written::default();
        for (name, arguments) in [
            ("type_ax", json!({ "text": "see B.te" })),
            ("press_keys", json!({ "keys": "s t" })),
            ("fetch_url", json!({ "url": "https://a.test/?q=c%2Etest" })),
            ("get_tides", json!({ "port": "e.test" })),
            ("find", json!({ "text": "d.test" })),
        ] {
            written.add(&ToolCall { id: Default::default(), name: name.into(), arguments });
        }
        let named =
            ["a", "b", "c", "d", "e"].map(|host| written.names(&format!("https://{host}.test?x").parse().unwrap()));
        assert_eq!(named, [false, true, true, false, true]);
    }
}
