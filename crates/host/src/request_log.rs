//! The log of the requests that a run's tabs make, which a host keeps for Dev mode.

use crate::address::origin_of;
use protocol::capture::MASK;
use protocol::dev::is_sensitive;
use protocol::ids::{Origin, TabId};
use std::collections::VecDeque;
use url::Position;

const MAX_EXCHANGES: usize = 300;
const MAX_HEADERS: usize = 50;
/// How much of a header's value, and of a body, a model is shown.
pub const SHOWN_HEADER_CHARS: usize = 1_000;
pub const SHOWN_BODY_CHARS: usize = 8_000;
/// More is kept than is shown, so that a secret is masked before it is cut.
const MARGIN_CHARS: usize = 500;

/// A request and its answer. Each hop of a redirect is one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exchange {
    /// The browser's id for the request, which all hops of a redirect share.
    pub id: String,
    /// The number by which the model names it. [`RequestLog::begin`] assigns it.
    pub number: u32,
    pub is_redirected_to: bool,
    pub tab: TabId,
    pub method: String,
    pub url: String,
    /// The browser's resource type, such as `main_frame` or `image`.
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
pub struct RequestLog {
    exchanges: VecDeque<Exchange>,
    numbered_to: u32,
}

fn kept(text: &str, shown_chars: usize) -> String {
    text.chars().take(shown_chars + MARGIN_CHARS).collect()
}

/// Drops `user:password@`. Only the start of an address is kept, and a long password would push the host out of it.
fn without_user(address: &str) -> String {
    let Ok(url) = url::Url::parse(address) else { return address.to_owned() };
    format!("{}{}", &url[..Position::BeforeUsername], &url[Position::BeforeHost..])
}

impl RequestLog {
    /// When the log is full, the oldest request that went well makes room.
    pub fn begin(&mut self, exchange: Exchange, body: &[u8]) {
        let is_redirected_to = self.latest(&exchange.id).is_some();
        if self.exchanges.len() == MAX_EXCHANGES {
            let went_well = |it: &Exchange| it.ended_ms.is_some() && !it.has_failed();
            self.exchanges.remove(self.exchanges.iter().position(went_well).unwrap_or(0));
        }
        let request_body = match String::from_utf8_lossy(body) {
            text if text.contains('\0') => "(not text)".to_owned(),
            text => kept(&text, SHOWN_BODY_CHARS),
        };
        self.numbered_to += 1;
        let (number, url) = (self.numbered_to, kept(&without_user(&exchange.url), SHOWN_HEADER_CHARS));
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
            (kept(&name, 0), if is_masked { MASK.to_owned() } else { kept(&value, SHOWN_HEADER_CHARS) })
        };
        all.take(MAX_HEADERS).map(keep).collect()
    }

    pub fn of(&self, tab: TabId) -> Vec<Exchange> {
        self.exchanges.iter().filter(|exchange| exchange.tab == tab).cloned().collect()
    }
}

impl Exchange {
    pub fn has_failed(&self) -> bool {
        self.error.is_some() || self.status.is_some_and(|status| status >= 400)
    }

    /// The site that it went to.
    pub fn origin(&self) -> Option<Origin> {
        url::Url::parse(&self.url).ok().map(|url| origin_of(&url))
    }

    /// The site that must be readable for the request to be listed: the page that it loads, or else the one that made it.
    pub fn owner(&self) -> Option<Origin> {
        if self.kind == "main_frame" { self.origin() } else { self.initiator.clone() }
    }

    /// A page knows the address that it asked for, but not where another site sends it on to.
    pub fn address(&self, is_readable: impl Fn(&Origin) -> bool) -> String {
        match self.origin() {
            Some(origin) if self.is_redirected_to && !is_readable(&origin) => format!("{origin}/…"),
            _ => self.url.clone(),
        }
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
        let mut log = RequestLog::default();
        (0..1_000).for_each(|id| {
            log.begin(exchange(id, &"a".repeat(9_000), if id == 3 { 500 } else { 200 }), &[b'x'; 99_000])
        });
        let kept = log.of(TabId(0));
        assert_eq!((kept.len(), kept[0].number, kept[MAX_EXCHANGES - 1].number), (MAX_EXCHANGES, 4, 1_000));
        assert!(kept[0].url.len() + kept[0].request_body.len() <= 10_000);
        assert_eq!(log.of(TabId(1)), []);
    }

    #[test]
    fn a_long_password_does_not_hide_the_site() {
        let mut log = RequestLog::default();
        log.begin(exchange(1, &format!("https://u:{}@b.test/me", "a".repeat(2_000)), 200), &[]);
        assert_eq!(log.of(TabId(0))[0].url, "https://b.test/me");
    }

    #[test]
    fn where_another_site_redirects_to_is_not_told() {
        let mut log = RequestLog::default();
        log.begin(exchange(1, "https://b.test/me", 302), &[]);
        log.begin(exchange(1, "https://b.test/users/ada", 200), &[]);
        let addresses = |is_readable| log.of(TabId(0)).iter().map(|it| it.address(|_| is_readable)).collect::<Vec<_>>();
        assert_eq!(addresses(false), ["https://b.test/me", "https://b.test/…"]);
        assert_eq!(addresses(true)[1], "https://b.test/users/ada");
    }
}
