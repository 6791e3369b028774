//! Observes, holds and blocks requests, through `webRequest`.

use crate::api::{Error, Listener, from_js, namespace, on_event, property, to_js};
use futures::future::LocalBoxFuture;
use protocol::ids::TabId;
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::JsValue;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    pub request_id: String,
    pub tab_id: TabId,
    /// -1 for a worker's.
    pub frame_id: i64,
    pub method: String,
    pub url: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// The origin (Chrome) or the address (Firefox) of the document that made it.
    #[serde(alias = "originUrl")]
    pub initiator: Option<String>,
    pub status_code: u16,
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Begun,
    /// Answered in full, or given up.
    Ended,
}

/// The requests that can change what a page says: not images, fonts, media or beacons.
fn content_filter() -> Result<JsValue, Error> {
    let types = ["main_frame", "sub_frame", "xmlhttprequest", "script", "stylesheet"];
    to_js(&json!({ "urls": ["http://*/*", "https://*/*"], "types": types }))
}

/// Follows the requests that can change what a page says.
pub fn on_request(callback: impl Fn(Stage, Request) + Clone + 'static) -> Result<Vec<Listener>, Error> {
    let filter = [content_filter()?];
    let events = [
        ("webRequest.onBeforeRequest", Stage::Begun),
        ("webRequest.onCompleted", Stage::Ended),
        ("webRequest.onErrorOccurred", Stage::Ended),
    ];
    let listen = |(event, stage)| {
        let callback = callback.clone();
        on_event(event, &filter, move |request| callback(stage, request))
    };
    events.into_iter().map(listen).collect()
}

/// Reports the end of each of a tab's requests of one type.
pub fn on_ended(tab: TabId, kind: &str, callback: impl Fn(Request) + Clone + 'static) -> Result<[Listener; 2], Error> {
    let filter = [to_js(&json!({ "urls": ["http://*/*", "https://*/*"], "tabId": tab, "types": [kind] }))?];
    Ok([
        on_event("webRequest.onCompleted", &filter, callback.clone())?,
        on_event("webRequest.onErrorOccurred", &filter, callback)?,
    ])
}

/// Reports each of those requests that a server (401) or a proxy (407) answers by asking for a user name and password.
pub fn on_challenge(callback: impl Fn(Request) + 'static) -> Result<Listener, Error> {
    if crate::debugger::exists() {
        return on_event("webRequest.onAuthRequired", &[content_filter()?], callback);
    }
    // Firefox may show its prompt without that event, so the response is read instead.
    let extra = [content_filter()?, to_js(&["responseHeaders"])?];
    Listener::on(property(&namespace(), "webRequest.onHeadersReceived"), &extra, move |details, _, _| {
        let prompts = |header: &crate::traffic::Header| {
            let (name, value) = (header.name.to_ascii_lowercase(), header.value.to_ascii_lowercase());
            name.ends_with("-authenticate") && ["basic", "digest", "ntlm"].iter().any(|scheme| value.contains(scheme))
        };
        if matches!(property(&details, "statusCode").as_f64(), Some(401.0 | 407.0))
            && from_js::<Vec<_>>(&property(&details, "responseHeaders")).is_ok_and(|all| all.iter().any(prompts))
            && let Ok(request) = from_js(&details)
        {
            callback(request);
        }
        JsValue::UNDEFINED
    })
}

/// Reports the status and the target of a redirect of the extension's own request for `url`. `fetch` hides both.
pub fn on_own_redirect(url: &str, callback: impl Fn(u16, String) + Clone + 'static) -> Result<[Listener; 2], Error> {
    #[derive(Deserialize)]
    struct Header {
        name: String,
        value: Option<String>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Response {
        #[serde(flatten)]
        request: Request,
        #[serde(default)]
        response_headers: Option<Vec<Header>>,
        redirect_url: Option<String>,
    }
    let (url, own) = (url.to_owned(), crate::runtime::url("")?.trim_end_matches('/').to_owned());
    let on_response = move |Response { request, response_headers, redirect_url }| {
        let location_header =
            response_headers.into_iter().flatten().find(|header| header.name.eq_ignore_ascii_case("location"));
        let is_own = request.initiator.is_some_and(|initiator| initiator.starts_with(&own));
        if let Some(location) = redirect_url.or(location_header.and_then(|header| header.value))
            && is_own
            && request.url.split('#').next() == Some(&url)
        {
            callback(request.status_code, location);
        }
    };
    let filter = to_js(&json!({ "urls": ["http://*/*", "https://*/*"], "types": ["xmlhttprequest"] }))?;
    let extra = [filter, to_js(&["responseHeaders"])?];
    // The second event is for the browser's own upgrade to HTTPS, which has no response headers.
    Ok([
        on_event("webRequest.onHeadersReceived", &extra, on_response.clone())?,
        on_event("webRequest.onBeforeRedirect", &extra, on_response)?,
    ])
}

/// Resolves to the URL to redirect a held request to, or to `None` to cancel it.
pub type Decision = LocalBoxFuture<'static, Option<String>>;

/// Holds each request under `prefix` for which `callback` returns a decision, until that resolves. Firefox only.
pub fn hold(prefix: &str, callback: impl Fn(Request) -> Option<Decision> + 'static) -> Result<Listener, Error> {
    let extra = [to_js(&json!({ "urls": [format!("{prefix}*")] }))?, to_js(&["blocking"])?];
    Listener::on(property(&namespace(), "webRequest.onBeforeRequest"), &extra, move |request, _, _| {
        let Some(decision) = from_js(&request).ok().and_then(&callback) else { return JsValue::UNDEFINED };
        let response = async move {
            let response =
                decision.await.map_or_else(|| json!({ "cancel": true }), |url| json!({ "redirectUrl": url }));
            to_js(&response).map_err(|error| error.0.into())
        };
        wasm_bindgen_futures::future_to_promise(response).into()
    })
}

/// Cancels each request of a tab for which `callback` is true. With no tab, each for the top frame of any. Firefox only.
pub fn block(tab: Option<TabId>, callback: impl Fn(Request) -> bool + 'static) -> Result<Listener, Error> {
    let mut filter = json!({ "urls": ["http://*/*", "https://*/*", "ws://*/*", "wss://*/*"] });
    match tab {
        Some(tab) => filter["tabId"] = json!(tab),
        None => filter["types"] = json!(["main_frame"]),
    }
    let extra = [to_js(&filter)?, to_js(&["blocking"])?];
    let cancel = to_js(&json!({ "cancel": true }))?;
    Listener::on(property(&namespace(), "webRequest.onBeforeRequest"), &extra, move |request, _, _| {
        if from_js(&request).is_ok_and(&callback) { cancel.clone() } else { JsValue::UNDEFINED }
    })
}
