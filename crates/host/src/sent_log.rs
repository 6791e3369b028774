//! The latest requests of a run's tabs that may have changed something, and what became of each.

use crate::operator::{Request, SentRequest};
use protocol::workflow::Answer;
use std::collections::VecDeque;

const MAX_REQUESTS: usize = 100;

/// Parts of the error codes, Chrome's and Firefox's, which mean that no server got the request.
const NEVER_SENT_CODES: [&str; 8] = [
    "BLOCKED_BY_CLIENT",
    "CONNECTION_REFUSED",
    "NAME_NOT_RESOLVED",
    "INTERNET_DISCONNECTED",
    "ADDRESS_UNREACHABLE",
    "UNKNOWN_HOST",
    "NS_ERROR_OFFLINE",
    "NS_ERROR_TRACKING",
];

#[derive(Default)]
pub struct SentLog {
    /// Each with the browser's id, which all hops of a redirect share.
    requests: VecDeque<(String, SentRequest)>,
    numbered_to: u32,
}

impl SentLog {
    fn awaited(&mut self, id: &str) -> Option<&mut SentRequest> {
        self.requests.iter_mut().rfind(|(own, it)| own == id && it.answer == Answer::Awaited).map(|(_, it)| it)
    }

    /// Call it for each hop. Of the requests that only read, those for a page are kept, as a link can change things.
    pub fn begin(&mut self, id: &str, request: &Request, at_ms: u64) {
        // A browser's preflight may share the id of the request that it is for.
        if request.method == "OPTIONS" {
            return;
        }
        if let Some(earlier) = self.awaited(id) {
            // A write that keeps its method has not been dealt with yet, and the same address is no other.
            if !request.writes() && earlier.request != *request {
                earlier.redirect.get_or_insert_with(|| request.url.clone());
            }
        } else if request.writes() || request.is_page {
            self.numbered_to += 1;
            self.requests.drain(..self.requests.len().saturating_sub(MAX_REQUESTS - 1));
            let (number, request, answer) = (self.numbered_to, request.clone(), Answer::Awaited);
            self.requests.push_back((id.to_owned(), SentRequest { number, request, at_ms, answer, redirect: None }));
        }
    }

    /// `outcome` is the last hop's status, or the browser's error code.
    pub fn end(&mut self, id: &str, outcome: Result<u16, &str>) {
        let Some(sent) = self.awaited(id) else { return };
        sent.answer = match outcome {
            Ok(status) => Answer::Status(status),
            Err(code) if sent.redirect.is_none() && NEVER_SENT_CODES.iter().any(|it| code.contains(it)) => {
                Answer::NeverSent
            }
            Err(_) => Answer::Lost,
        };
    }

    pub fn all(&self) -> Vec<SentRequest> {
        self.requests.iter().map(|(_, sent)| sent.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_keeps_its_first_redirect_and_is_never_sent_only_if_it_had_none() {
        let request = |method: &str, url: &str| Request {
            method: method.into(),
            url: url.into(),
            is_page: true,
            initiator: None,
        };
        let mut log = SentLog::default();
        for (id, method, url) in
            [("a", "POST", "/add"), ("a", "GET", "/list"), ("a", "GET", "/login"), ("b", "POST", "/add")]
        {
            log.begin(id, &request(method, url), 0);
        }
        ["a", "b"].into_iter().for_each(|id| log.end(id, Err("net::ERR_CONNECTION_REFUSED")));
        let seen: Vec<_> = log.all().into_iter().map(|it| (it.answer, it.redirect)).collect();
        assert_eq!(seen, [(Answer::Lost, Some("/list".into())), (Answer::NeverSent, None)]);
    }
}
