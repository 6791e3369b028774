//! The IP address that answered one of the extension's own requests, which `fetch` does not tell.

use crate::api::{Error, Listener, on_event, to_js};
use serde::Deserialize;
use serde_json::json;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    request_id: String,
    url: String,
    /// The origin (Chrome) or the address (Firefox) of the document that asked.
    #[serde(alias = "originUrl")]
    initiator: Option<String>,
    pub redirect_url: Option<String>,
    /// `None` if no server was asked, as for the browser's own upgrade to HTTPS.
    pub ip: Option<String>,
}

/// Calls back at each redirect of the request for `url`, and as its answer begins. `onHeadersReceived` would come
/// sooner, but Chrome leaves the address out of it.
pub fn on_own_answer(url: &str, callback: impl Fn(Answer) + Clone + 'static) -> Result<[Listener; 2], Error> {
    let (url, own) = (url.to_owned(), crate::runtime::url("")?.trim_end_matches('/').to_owned());
    // A request keeps its id when the browser itself changes its address.
    let ids = Rc::new(RefCell::new(BTreeSet::new()));
    let on_answer = move |answer: Answer| {
        let is_own = answer.initiator.as_ref().is_some_and(|initiator| initiator.starts_with(&own));
        if is_own && answer.url.split('#').next() == Some(&url) {
            ids.borrow_mut().insert(answer.request_id.clone());
        }
        if ids.borrow().contains(&answer.request_id) {
            callback(answer);
        }
    };
    let filter = [to_js(&json!({ "urls": ["http://*/*", "https://*/*"], "types": ["xmlhttprequest"] }))?];
    Ok([
        on_event("webRequest.onBeforeRedirect", &filter, on_answer.clone())?,
        on_event("webRequest.onResponseStarted", &filter, on_answer)?,
    ])
}
