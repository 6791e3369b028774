//! Notices when one action after another fires the same read, which `fetch_url` could send instead.

use host::{Request, quote};
use std::collections::{BTreeMap, BTreeSet};
use url::Url;

const REPEATS: u32 = 3;
/// A longer value in a query may be a token.
const PLAIN_VALUE_CHARS: usize = 12;

#[derive(Default)]
pub struct RequestHints {
    /// For each kind of request, how many of the latest actions that fired any have fired it.
    streaks: BTreeMap<String, u32>,
    given: BTreeSet<String>,
}

/// The same for requests that differ only in their numbers and their query's values.
fn kind(request: &Request, url: &Url) -> String {
    let path = url.path().split('/').map(|part| if part.contains(|it: char| it.is_ascii_digit()) { "N" } else { part });
    let names = url.query_pairs().map(|(name, _)| name).collect::<Vec<_>>().join("&");
    format!("{} {}{}?{names}", request.method, url.host_str().unwrap_or_default(), path.collect::<Vec<_>>().join("/"))
}

fn hint(request: &Request, url: &Url) -> String {
    let pair = |pair: &str| match pair.split_once('=') {
        Some((name, value)) if value.len() > PLAIN_VALUE_CHARS => format!("{name}=…"),
        _ => pair.to_owned(),
    };
    let query = url.query().map(|query| format!("?{}", query.split('&').map(pair).collect::<Vec<_>>().join("&")));
    let address = quote(&[url.origin().ascii_serialization(), url.path().into(), query.unwrap_or_default()].concat());
    format!(
        "Each of these actions fires a request like {:.10} {address}. fetch_url can get the rest directly.",
        request.method
    )
}

impl RequestHints {
    /// Takes the requests of one action, and gives a hint for the model if one is due. Each hint is given once.
    pub fn after(&mut self, requests: &[Request]) -> Option<String> {
        let own = requests.iter().filter(|request| !request.is_to_another_site() && !request.writes());
        let parsed = own.filter_map(|request| Some((request, Url::parse(&request.url).ok()?)));
        let fired: BTreeMap<_, _> = parsed.map(|(request, url)| (kind(request, &url), (request, url))).collect();
        if !fired.is_empty() {
            self.streaks = fired.keys().map(|kind| (kind.clone(), self.streaks.get(kind).unwrap_or(&0) + 1)).collect();
        }
        let mut is_due = |kind: &String| self.streaks.get(kind) >= Some(&REPEATS) && self.given.insert(kind.clone());
        fired.iter().find(|(kind, _)| is_due(kind)).map(|(_, (request, url))| hint(request, url))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_third_like_request_gives_one_hint_without_its_token() {
        let mut hints = RequestHints::default();
        let given = [1, 2, 3, 4].map(|page| {
            let url = format!("https://a.test/rows/{page}?size=20&key=0123456789abcdef");
            hints.after(&[Request { method: "GET".into(), url, is_page: false, initiator: None }])
        });
        let hint = "Each of these actions fires a request like GET \"https://a.test/rows/3?size=20&key=…\". \
                    fetch_url can get the rest directly.";
        assert_eq!(given, [None, None, Some(hint.into()), None]);
    }
}
