//! A page's requests, as the model reads them.

use super::redact::Redactor;
use host::{Exchange, SHOWN_BODY_CHARS, SHOWN_HEADER_CHARS};
use serde::Deserialize;

const ADDRESS_CHARS: usize = 300;

/// The page and the browser note a request's start a little apart.
const SAME_START_MS: u64 = 5_000;

/// A request that the browser timed for the page, whether or not the log was on.
#[derive(Debug, Deserialize)]
pub struct Timing {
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
        format!(
            "{} -> {status} ({})",
            redactor.clean_and_truncate(&self.url, ADDRESS_CHARS),
            redactor.clean_and_truncate(&self.kind, 20)
        )
    }
}

/// The start of an answer that a script of the page received.
#[derive(Debug, Deserialize)]
pub struct Received {
    url: String,
    at_ms: u64,
    text: String,
}

pub fn line(exchange: &Exchange, address: &str, redactor: &Redactor) -> String {
    let outcome = match (exchange.status, &exchange.error) {
        (Some(status), Some(error)) => format!("{status}, then {error}"),
        (Some(status), None) => status.to_string(),
        (None, Some(error)) => error.clone(),
        (None, None) => "no answer seen".to_owned(),
    };
    let kind = if exchange.kind == "xmlhttprequest" { "fetch" } else { &exchange.kind };
    let time =
        exchange.ended_ms.map(|end| format!(", {} ms", end.saturating_sub(exchange.began_ms))).unwrap_or_default();
    let address = redactor.clean_and_truncate(address, ADDRESS_CHARS);
    format!("id {}: {} {address} -> {outcome} ({kind}{time})", exchange.number, exchange.method)
}

pub fn details(exchange: &Exchange, received: &[Received], redactor: &Redactor) -> String {
    let headers = |title: &str, headers: &[(String, String)]| {
        let header = |(name, value): &(String, String)| {
            format!("\n  {name}: {}", redactor.clean_and_truncate(value, SHOWN_HEADER_CHARS))
        };
        format!("{title} headers:{}", headers.iter().map(header).collect::<String>())
    };
    let apart = |it: &&Received| it.at_ms.abs_diff(exchange.began_ms);
    let same_address = received.iter().filter(|it| Some(it.url.as_str()) == exchange.url.split('#').next());
    let answer = same_address.filter(|it| apart(it) < SAME_START_MS).min_by_key(apart);
    let mut lines = vec![line(exchange, &exchange.url, redactor), headers("Request", &exchange.request_headers)];
    if !exchange.request_body.is_empty() {
        lines.push(format!("Request body:\n{}", redactor.clean_and_truncate(&exchange.request_body, SHOWN_BODY_CHARS)));
    }
    lines.push(headers("Response", &exchange.response_headers));
    lines.push(match answer.filter(|_| exchange.status.is_some()) {
        Some(answer) => format!("Response body:\n{}", redactor.clean_and_truncate(&answer.text, SHOWN_BODY_CHARS)),
        None => "The response body was not kept. Only the latest texts that this page's scripts received are.".into(),
    });
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use host::RequestLog;
    use protocol::capture::MASK;

    fn exchange(id: usize, url: &str, status: u16) -> Exchange {
        let (id, method, kind) = (id.to_string(), "GET".into(), "image".into());
        Exchange { id, method, kind, url: url.into(), status: Some(status), ended_ms: Some(7), ..Exchange::default() }
    }

    #[test]
    fn details_have_the_nearest_body_and_no_credential() {
        let headers = [("Cookie", "a=1"), ("X-Goog-Key", "k"), ("Access-Control-Allow-Credentials", "true")];
        let request_headers = RequestLog::headers(headers.into_iter().map(|(name, value)| (name.into(), value.into())));
        let url = "https://a.test/?sig=1";
        let received = [(900, "later"), (2, r#"{"token":"t"}"#)].map(|(at_ms, text)| Received {
            url: url.into(),
            at_ms,
            text: text.into(),
        });
        let details = details(&Exchange { request_headers, ..exchange(1, url, 401) }, &received, &Redactor::default());
        let expected = "id 0: GET https://a.test/?sig=* -> 401 (image, 7 ms)\nRequest headers:\n  Cookie: *\n  \
            X-Goog-Key: *\n  Access-Control-Allow-Credentials: true\nResponse headers:\nResponse body:\n{\"token\":\"*\"}";
        assert_eq!(details, expected.replace('*', MASK));
    }
}
