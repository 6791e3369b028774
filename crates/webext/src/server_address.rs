//! The IP address that answered one of the extension's own requests, which `fetch` does not tell.

use crate::api::{Error, Listener, on_event, to_js};
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
struct Answer {
    url: String,
    /// The origin (Chrome) or the address (Firefox) of the document that asked.
    #[serde(alias = "originUrl")]
    initiator: Option<String>,
    ip: Option<String>,
}

/// Calls back as the answer for `url` begins, perhaps more than once. The address is `None` if no server was asked.
pub fn on_own_answer(url: &str, callback: impl Fn(Option<String>) + Clone + 'static) -> Result<Vec<Listener>, Error> {
    let (wanted, own) = (url.to_owned(), crate::runtime::url("")?.trim_end_matches('/').to_owned());
    let on_answer = move |Answer { url, initiator, ip }| {
        if initiator.is_some_and(|it| it.starts_with(&own)) && url.split('#').next() == Some(&wanted) {
            callback(ip);
        }
    };
    let filter = [to_js(&json!({ "urls": ["http://*/*", "https://*/*"], "types": ["xmlhttprequest"] }))?];
    let events = ["webRequest.onHeadersReceived", "webRequest.onBeforeRedirect", "webRequest.onResponseStarted"];
    events.into_iter().map(|event| on_event(event, &filter, on_answer.clone())).collect()
}
