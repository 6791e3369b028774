//! The address of a search, and the addresses in its results.

use host::address;
use host::site_of;
use protocol::settings::{DEFAULT_SEARCH_URL, QUERY_PLACEHOLDER};
use url::Url;

/// The setting as it should be stored. A bare address is taken for a SearXNG server's.
pub fn normalize(typed: &str) -> Option<String> {
    let typed = typed.trim().replace("%s", QUERY_PLACEHOLDER).replace("{searchTerms}", QUERY_PLACEHOLDER);
    if typed.is_empty() {
        return Some(typed);
    }
    let url = address::parse(&typed, None).ok().filter(|url| !url.host_str().unwrap_or_default().contains('{'))?;
    Some(match url.as_str().replace("%7Bquery%7D", QUERY_PLACEHOLDER) {
        whole if whole.contains(QUERY_PLACEHOLDER) => whole,
        _ if url.query().is_some() => return None,
        bare => format!("{}/search?q={QUERY_PLACEHOLDER}", bare.trim_end_matches('/').trim_end_matches("/search")),
    })
}

pub fn may_hold_a_key(setting: &str) -> bool {
    Url::parse(setting)
        .is_ok_and(|url| url.password().is_some() || url.query_pairs().any(|(_, value)| value.len() > 12))
}

pub fn url_for(setting: &str, query: &str) -> Option<Url> {
    let query = percent_encoding::utf8_percent_encode(query.trim(), percent_encoding::NON_ALPHANUMERIC).to_string();
    Url::parse(&if setting.is_empty() { DEFAULT_SEARCH_URL } else { setting }.replace(QUERY_PLACEHOLDER, &query)).ok()
}

/// Replaces each Markdown link that goes through the engine's click tracker with the address that it leads to.
pub fn unwrap_links(text: &str, engine: &Url) -> (String, Vec<String>) {
    let target = |address: &str| {
        let url =
            Url::parse(address).ok().filter(|url| site_of(url) == site_of(engine) && url.path() != engine.path())?;
        let mut targets = url.query_pairs().filter_map(|(_, value)| Url::parse(&value).ok());
        targets.find(|target| target.scheme().starts_with("http")).map(String::from)
    };
    let (mut pieces, mut found) = (Vec::new(), Vec::new());
    for piece in text.split("](") {
        let unwrapped = piece.split_once(')').and_then(|(address, rest)| Some((target(address)?, rest)));
        pieces.push(unwrapped.as_ref().map_or_else(|| piece.to_owned(), |(address, rest)| format!("{address}){rest}")));
        found.extend(unwrapped.map(|(address, _)| address));
    }
    (pieces.join("]("), found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_engine_is_given_as_people_have_it() {
        for (typed, normalized) in [
            (" localhost:8888 ", Some("http://localhost:8888/search?q={query}")),
            ("https://a.test/searx/search/", Some("https://a.test/searx/search?q={query}")),
            ("a.test/?s=%s&n=5", Some("https://a.test/?s={query}&n=5")),
            ("https://a.test/find/{query}", Some("https://a.test/find/{query}")),
            ("https://a.test/?q=cats", None),
            ("https://{query}.a.test/", None),
            ("my engine", None),
        ] {
            assert_eq!(normalize(typed).as_deref(), normalized, "{typed}");
        }
        assert_eq!(url_for("https://a.test/?q={query}", "a&b é").unwrap().query(), Some("q=a%26b%20%C3%A9"));
    }

    #[test]
    fn a_counted_link_becomes_its_target() {
        let text = "[A](https://find.test/l/?u=https%3A%2F%2Fa.test%2Fx&r=1) and [B](https://b.test/?u=https://c.test)";
        let (text, found) = unwrap_links(text, &"https://html.find.test/html/?q=x".parse().unwrap());
        assert_eq!(text, "[A](https://a.test/x) and [B](https://b.test/?u=https://c.test)");
        assert_eq!(found, ["https://a.test/x"]);
    }
}
