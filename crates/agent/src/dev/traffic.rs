//! The log of the requests that the run's tabs make, and what the model is shown of it.

use super::redact::Redactor;
use protocol::capture::MASK;
use protocol::dev::is_sensitive;
use protocol::ids::{Origin, TabId};
use serde::Deserialize;
use std::collections::VecDeque;
use url::Position;

const MOST_EXCHANGES: usize = 300;
const MOST_HEADERS: usize = 50;
const ADDRESS_CHARS: usize = 300;
const HEADER_CHARS: usize = 1_000;
const BODY_CHARS: usize = 8_000;
/// More is kept than is shown, so that a secret is masked before it is cut.
const MARGIN_CHARS: usize = 500;
/// The page and the browser note a request's start a little apart.
const SAME_START_MS: u64 = 5_000;

/// A request and its answer. Each hop of a redirect is one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exchange {
    /// The browser's, which all hops share.
    pub id: String,
    /// What the model calls it. The log gives it.
    pub number: u32,
    pub is_redirected_to: bool,
    pub tab: TabId,
    pub method: String,
    pub url: String,
    /// What it is for, in the browser's words.
    pub kind: String,
    pub initiator: Option<Origin>,
    pub began_ms: u64,
    pub ended_ms: Option<u64>,
    pub status: Option<u16>,
    pub error: Option<String>,
    pub request_headers: Vec<(String, String)>,
    pub response_headers: Vec<(String, String)>,
    pub request_body: String,
}

#[derive(Default)]
pub struct Traffic {
    exchanges: VecDeque<Exchange>,
    numbered_to: u32,
}

fn kept(text: &str, shown_chars: usize) -> String {
    text.chars().take(shown_chars + MARGIN_CHARS).collect()
}

/// A long enough password would push the host out of what is kept.
fn without_user(address: &str) -> String {
    let Ok(url) = url::Url::parse(address) else { return address.to_owned() };
    format!("{}{}", &url[..Position::BeforeUsername], &url[Position::BeforeHost..])
}

impl Traffic {
    /// When the log is full, the oldest request that went well makes room.
    pub fn begin(&mut self, exchange: Exchange, body: &[u8]) {
        let is_redirected_to = self.latest(&exchange.id).is_some();
        if self.exchanges.len() == MOST_EXCHANGES {
            let went_well = |it: &Exchange| it.ended_ms.is_some() && !it.has_failed();
            self.exchanges.remove(self.exchanges.iter().position(went_well).unwrap_or(0));
        }
        let request_body = match String::from_utf8_lossy(body) {
            text if text.contains('\0') => "(not text)".to_owned(),
            text => kept(&text, BODY_CHARS),
        };
        self.numbered_to += 1;
        let (number, url) = (self.numbered_to, kept(&without_user(&exchange.url), HEADER_CHARS));
        self.exchanges.push_back(Exchange { number, is_redirected_to, url, request_body, ..exchange });
    }

    /// The latest hop of the request with this id.
    pub fn latest(&mut self, id: &str) -> Option<&mut Exchange> {
        self.exchanges.iter_mut().rfind(|exchange| exchange.id == id)
    }

    /// Headers as they are kept: the values of cookies and credentials never are.
    pub fn headers(all: impl Iterator<Item = (String, String)>) -> Vec<(String, String)> {
        let keep = |(name, value): (String, String)| {
            let is_masked = is_sensitive(&name) || name.to_ascii_lowercase().ends_with("-key");
            (kept(&name, 0), if is_masked { MASK.to_owned() } else { kept(&value, HEADER_CHARS) })
        };
        all.take(MOST_HEADERS).map(keep).collect()
    }

    pub fn of(&self, tab: TabId) -> Vec<Exchange> {
        self.exchanges.iter().filter(|exchange| exchange.tab == tab).cloned().collect()
    }
}

/// A request that the browser timed for the page, whether or not the log was on.
#[derive(Debug, Deserialize)]
pub(crate) struct Timing {
    pub url: String,
    kind: String,
    /// 0 if the page may not know it.
    status: u16,
}

impl Timing {
    pub fn has_failed(&self) -> bool {
        self.status >= 400
    }

    pub fn line(&self, redactor: &Redactor) -> String {
        let status = if self.status == 0 { "status unknown".to_owned() } else { self.status.to_string() };
        format!("{} -> {status} ({})", redactor.brief(&self.url, ADDRESS_CHARS), redactor.brief(&self.kind, 20))
    }
}

/// The start of an answer that a script of the page received.
#[derive(Debug, Deserialize)]
pub(crate) struct Received {
    url: String,
    at_ms: u64,
    text: String,
}

impl Exchange {
    pub(crate) fn has_failed(&self) -> bool {
        self.error.is_some() || self.status.is_some_and(|status| status >= 400)
    }

    /// The site that it went to.
    pub(crate) fn origin(&self) -> Option<Origin> {
        url::Url::parse(&self.url).ok().map(|url| crate::web::origin_of(&url))
    }

    /// The site that it says something about by being listed.
    pub(crate) fn owner(&self) -> Option<Origin> {
        if self.kind == "main_frame" { self.origin() } else { self.initiator.clone() }
    }

    /// A page knows the address that it asked for, but not where another site sends it on to.
    pub(crate) fn address(&self, is_readable: impl Fn(&Origin) -> bool) -> String {
        match self.origin() {
            Some(origin) if self.is_redirected_to && !is_readable(&origin) => format!("{origin}/…"),
            _ => self.url.clone(),
        }
    }

    pub(crate) fn line(&self, address: &str, redactor: &Redactor) -> String {
        let outcome = match (self.status, &self.error) {
            (Some(status), Some(error)) => format!("{status}, then {error}"),
            (Some(status), None) => status.to_string(),
            (None, Some(error)) => error.clone(),
            (None, None) => "no answer seen".to_owned(),
        };
        let kind = if self.kind == "xmlhttprequest" { "fetch" } else { &self.kind };
        let time = self.ended_ms.map(|end| format!(", {} ms", end.saturating_sub(self.began_ms))).unwrap_or_default();
        let address = redactor.brief(address, ADDRESS_CHARS);
        format!("id {}: {} {address} -> {outcome} ({kind}{time})", self.number, self.method)
    }

    pub(crate) fn details(&self, received: &[Received], redactor: &Redactor) -> String {
        let headers = |title: &str, headers: &[(String, String)]| {
            let line =
                |(name, value): &(String, String)| format!("\n  {name}: {}", redactor.brief(value, HEADER_CHARS));
            format!("{title} headers:{}", headers.iter().map(line).collect::<String>())
        };
        let apart = |it: &&Received| it.at_ms.abs_diff(self.began_ms);
        let same_address = received.iter().filter(|it| Some(it.url.as_str()) == self.url.split('#').next());
        let answer = same_address.filter(|it| apart(it) < SAME_START_MS).min_by_key(apart);
        let mut lines = vec![self.line(&self.url, redactor), headers("Request", &self.request_headers)];
        if !self.request_body.is_empty() {
            lines.push(format!("Request body:\n{}", redactor.brief(&self.request_body, BODY_CHARS)));
        }
        lines.push(headers("Response", &self.response_headers));
        lines.push(match answer.filter(|_| self.status.is_some()) {
            Some(answer) => format!("Response body:\n{}", redactor.brief(&answer.text, BODY_CHARS)),
            None => {
                "The response body was not kept. Only the latest texts that this page's scripts received are.".into()
            }
        });
        lines.join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exchange(id: usize, url: &str, status: u16) -> Exchange {
        let (id, method, kind) = (id.to_string(), "GET".into(), "image".into());
        Exchange { id, method, kind, url: url.into(), status: Some(status), ended_ms: Some(7), ..Exchange::default() }
    }

    #[test]
    fn a_full_log_keeps_its_failures() {
        let mut log = Traffic::default();
        (0..1_000).for_each(|id| {
            log.begin(exchange(id, &"a".repeat(9_000), if id == 3 { 500 } else { 200 }), &[b'x'; 99_000])
        });
        let kept = log.of(TabId(0));
        assert_eq!((kept.len(), kept[0].number, kept[MOST_EXCHANGES - 1].number), (MOST_EXCHANGES, 4, 1_000));
        assert!(kept[0].url.len() + kept[0].request_body.len() <= 10_000);
        assert_eq!(log.of(TabId(1)), []);
    }

    #[test]
    fn a_long_password_does_not_hide_the_site() {
        let mut log = Traffic::default();
        log.begin(exchange(1, &format!("https://u:{}@b.test/me", "a".repeat(2_000)), 200), &[]);
        assert_eq!(log.of(TabId(0))[0].url, "https://b.test/me");
    }

    #[test]
    fn where_another_site_redirects_to_is_not_told() {
        let mut log = Traffic::default();
        log.begin(exchange(1, "https://b.test/me", 302), &[]);
        log.begin(exchange(1, "https://b.test/users/ada", 200), &[]);
        let addresses = |is_readable| log.of(TabId(0)).iter().map(|it| it.address(|_| is_readable)).collect::<Vec<_>>();
        assert_eq!(addresses(false), ["https://b.test/me", "https://b.test/…"]);
        assert_eq!(addresses(true)[1], "https://b.test/users/ada");
    }

    #[test]
    fn details_have_the_nearest_body_and_no_credential() {
        let headers = [("Cookie", "a=1"), ("X-Goog-Key", "k"), ("Access-Control-Allow-Credentials", "true")];
        let request_headers = Traffic::headers(headers.into_iter().map(|(name, value)| (name.into(), value.into())));
        let url = "https://a.test/?sig=1";
        let received = [(900, "later"), (2, r#"{"token":"t"}"#)].map(|(at_ms, text)| Received {
            url: url.into(),
            at_ms,
            text: text.into(),
        });
        let details = Exchange { request_headers, ..exchange(1, url, 401) }.details(&received, &Redactor::default());
        let expected = "id 0: GET https://a.test/?sig=* -> 401 (image, 7 ms)\nRequest headers:\n  Cookie: *\n  \
            X-Goog-Key: *\n  Access-Control-Allow-Credentials: true\nResponse headers:\nResponse body:\n{\"token\":\"*\"}";
        assert_eq!(details, expected.replace('*', MASK));
    }
}
