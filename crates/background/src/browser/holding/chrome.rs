//! Holds requests in Chrome, through the debugger's `Fetch` domain.
//!
//! Chrome sends a paused request on if the debugger goes, as it does when the user cancels the debugging bar. So a
//! request that must wait is parked: it is pointed at an address that fails inside the browser, and paused again at
//! that failure. To send it after all, the failure is replaced by a redirect to its own address.

use super::super::downloads;
use super::super::session::Session;
use super::super::tab_info::origin_of;
use crate::log;
use crate::time::timeout;
use base64::prelude::*;
use futures::channel::oneshot;
use gloo_timers::future::TimeoutFuture;
use host::{MAX_JUDGED_BODY_BYTES, OutgoingRequest, RequestBody, RequestKind, Screening};
use protocol::ids::TabId;
use serde::Deserialize;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::collections::BTreeMap;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use webext::Error;
use webext::debugger::{self, Debuggee};

/// The kinds of request that can have a body. `Fetch` cannot choose by method.
const RESOURCE_TYPES: [&str; 4] = ["Document", "XHR", "Fetch", "Ping"];
/// How long a parked request may take to fail, or to come back.
const PARKING_TIMEOUT_MS: u32 = 3_000;

/// How long a run that was cut short may take to come back for its tab.
const RECOVERY_TIMEOUT_MS: u32 = 5_000;
const RECOVERY_POLL_MS: u32 = 10;

thread_local! {
    /// By the id of a parked request: whoever waits for it to be paused again.
    static AWAITED: RefCell<BTreeMap<String, oneshot::Sender<()>>> = RefCell::default();
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Paused {
    request_id: String,
    request: PausedRequest,
    resource_type: String,
    network_id: Option<String>,
    response_error_reason: Option<String>,
    response_status_code: Option<u16>,
    response_headers: Option<Value>,
    redirected_request_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PausedRequest {
    url: String,
    method: String,
    headers: BTreeMap<String, String>,
    #[serde(default)]
    has_post_data: bool,
    #[serde(default)]
    post_data_entries: Vec<PostData>,
}

#[derive(Deserialize)]
struct PostData {
    /// In Base64. A file has none.
    bytes: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attached {
    session_id: String,
    target_info: Value,
}

/// Has the requests of a tab, a frame or a service worker paused, and those of the frames and workers that it starts.
pub async fn intercept(debuggee: Debuggee) -> Result<(), Error> {
    let patterns = RESOURCE_TYPES.map(|kind| json!({ "resourceType": kind }));
    // A worker that a filter left out would wait for a debugger that never comes.
    let attach = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true });
    futures::try_join!(
        debugger::command(debuggee.clone(), "Fetch.enable", json!({ "patterns": patterns })),
        debugger::command(debuggee, "Target.setAutoAttach", attach),
    )
    .map(drop)
}

/// The loader passes these events on, so that they also wake a worker that Chrome has ended.
pub fn on_debugger_event(source: &JsValue, method: &str, parameters: &JsValue) {
    let handled = match method {
        "Fetch.requestPaused" => {
            debugger::read_event(source, parameters).map(|(at, it)| spawn_local(on_paused(at, it)))
        }
        "Target.attachedToTarget" => {
            debugger::read_event(source, parameters).map(|(at, it)| spawn_local(on_attached(at, it)))
        }
        _ => downloads::on_network_event(source, method, parameters),
    };
    if let Err(error) = handled {
        log::error("could not read an event of the debugger", error);
    }
}

async fn on_attached(parent: Debuggee, Attached { session_id, target_info }: Attached) {
    let child = Debuggee { session_id: Some(session_id), ..parent };
    // Other workers' requests are paused with their page's.
    let has_own_requests = target_info["type"] == "iframe" || target_info["type"] == "service_worker";
    let interception = async { has_own_requests && intercept(child.clone()).await.is_ok() };
    let recording = async { target_info["type"] == "iframe" && downloads::record(child.clone()).await.is_ok() };
    // Commands are carried out in order, and a worker that waits answers none until it runs. They fail only for a
    // frame that has gone.
    let (_, is_intercepted, _) = futures::join!(
        recording,
        interception,
        debugger::command(child.clone(), "Runtime.runIfWaitingForDebugger", json!({}))
    );
    let is_worker = is_intercepted && target_info["type"] == "service_worker";
    if let Some(session) = super::holder_of(child.tab_id).filter(|_| is_worker) {
        session.state(|state| state.holding.has_service_worker = true);
        if let Err(error) = super::update_rules(&session).await {
            log::error("could not let a service worker's requests through to the gate", error);
        }
    }
}

async fn on_paused(at: Debuggee, paused: Paused) {
    let is_awaited = |id: &String| AWAITED.with_borrow_mut(|awaited| awaited.remove(id)?.send(()).ok()).is_some();
    let id = paused.request_id.clone();
    if let Some(status) = paused.response_status_code {
        let answer = json!({ "responseStatusCode": status, "responseHeaders": paused.response_headers });
        if !downloads::on_link_answered(&id, answer) {
            send_on(&at, &id).await;
        }
        return;
    }
    if paused.response_error_reason.is_some() {
        if !is_awaited(&id) && !downloads::on_link_answered(&id, Value::Null) {
            fail(&at, &id).await;
        }
        return;
    }
    let is_link = paused.resource_type == "Document"
        && paused.request.method == "GET"
        && downloads::is_link_download(paused.network_id.as_deref(), &paused.request.headers);
    let link = is_link.then(|| paused.request.url.clone());
    let send = async || match &link {
        Some(url) => downloads::send_link_request(&at, &id, url).await,
        None => send_on(&at, &id).await,
    };
    let refuse = async || {
        link.as_deref().into_iter().for_each(downloads::note_refused_link);
        fail(&at, &id).await;
    };
    if paused.redirected_request_id.as_ref().is_some_and(is_awaited) || is_unguarded(at.tab_id) {
        return send().await;
    }
    let is_read = matches!(paused.request.method.as_str(), "GET" | "HEAD" | "OPTIONS");
    let holder = if is_read { super::holder_of(at.tab_id) } else { until_held(at.tab_id).await };
    let Some(session) = holder else {
        if is_read || is_unguarded(at.tab_id) {
            return send_on(&at, &id).await;
        }
        fail(&at, &id).await;
        // This fails if the debugger has gone already.
        debugger::detach(at.tab_id).await.ok();
        return;
    };
    let Some(request) = describe(&session, &at, paused) else { return send_on(&at, &id).await };
    match super::screen(&session, request.clone()) {
        Screening::Send => send().await,
        Screening::Refuse => refuse().await,
        Screening::Wait(decision) => match futures::join!(park(&at, &id, &request), decision) {
            (true, true) if unpark(&at, &id, &request).await => {}
            (_, true) => {
                session.state(|state| state.gate.clone()).into_iter().for_each(|gate| gate.note_unsent(request.clone()))
            }
            (_, false) => refuse().await,
        },
    }
}

/// The debugger is there only for input and downloads: approvals are off, or the run has left a download arriving.
fn is_unguarded(tab: TabId) -> bool {
    super::holder_of(tab).is_none() && downloads::is_recorded(tab)
}

/// A tab has no holder if Chrome has ended the worker that held it. `None` if no run comes back for it.
async fn until_held(tab: TabId) -> Option<Session> {
    for _ in 0..RECOVERY_TIMEOUT_MS / RECOVERY_POLL_MS {
        if super::holder_of(tab).is_some() || is_unguarded(tab) {
            return super::holder_of(tab);
        }
        TimeoutFuture::new(RECOVERY_POLL_MS).await;
    }
    None
}

/// `None` for a request that a service worker makes for one of the user's tabs.
fn describe(
    session: &Session,
    at: &Debuggee,
    Paused { request, resource_type, .. }: Paused,
) -> Option<OutgoingRequest> {
    let named = |name| origin_of(request.headers.get(name)?);
    let initiator = named("Origin").or_else(|| named("Referer"));
    let (owner, page) = super::place(session, at.tab_id)?;
    // A frame with a session of its own is of another site than its page, so this one is a service worker.
    if let Some(site) = initiator.as_ref().filter(|site| at.session_id.is_some() && page.as_ref() == Some(*site)) {
        super::tab_of_worker(session, site)?;
    }
    let kind = match resource_type.as_str() {
        "Document" => RequestKind::Document,
        "Ping" => RequestKind::Beacon,
        _ => RequestKind::Script,
    };
    let (body, url) = (read_body(&request), request.url.parse().ok()?);
    let (method, headers) = (request.method, request.headers.into_iter().collect());
    Some(OutgoingRequest { tab: at.tab_id, kind, method, url, headers, body, initiator, page, owner })
}

fn read_body(request: &PausedRequest) -> RequestBody {
    let (mut bytes, mut is_partial) = (Vec::new(), request.has_post_data && request.post_data_entries.is_empty());
    for entry in &request.post_data_entries {
        let fits = |encoded: &&String| bytes.len() + encoded.len() / 4 * 3 <= MAX_JUDGED_BODY_BYTES;
        match entry.bytes.as_ref().filter(fits).and_then(|encoded| BASE64_STANDARD.decode(encoded).ok()) {
            Some(part) => bytes.extend(part),
            None => is_partial = true,
        }
    }
    if is_partial { RequestBody::Partial(bytes) } else { RequestBody::Bytes(bytes) }
}

/// Like [`fail`], it fails only if the page has given the request up or the debugger has gone.
async fn send_on(at: &Debuggee, id: &str) {
    debugger::command(at.clone(), "Fetch.continueRequest", json!({ "requestId": id })).await.ok();
}

/// An aborted navigation leaves its page as it was. Any other failure would show an error page.
async fn fail(at: &Debuggee, id: &str) {
    debugger::command(at.clone(), "Fetch.failRequest", json!({ "requestId": id, "errorReason": "Aborted" })).await.ok();
}

/// Sends a command, and returns whether the request was then paused again.
async fn until_paused_again(at: &Debuggee, id: &str, method: &str, parameters: Value) -> bool {
    let (sender, paused) = oneshot::channel();
    AWAITED.with_borrow_mut(|awaited| awaited.insert(id.to_owned(), sender));
    let is_paused = debugger::command(at.clone(), method, parameters).await.is_ok()
        && matches!(timeout(PARKING_TIMEOUT_MS, paused).await, Some(Ok(())));
    AWAITED.with_borrow_mut(|awaited| awaited.remove(id));
    is_paused
}

async fn park(at: &Debuggee, id: &str, request: &OutgoingRequest) -> bool {
    // A redirect from another origin would cost the request its cookies and its `Origin`. This has the same one.
    let nowhere = format!("blob:{}/held", host::origin_of(&request.url));
    until_paused_again(
        at,
        id,
        "Fetch.continueRequest",
        json!({ "requestId": id, "url": nowhere, "interceptResponse": true }),
    )
    .await
}

/// Fails if the page has given the request up, or has forbidden redirects.
async fn unpark(at: &Debuggee, id: &str, request: &OutgoingRequest) -> bool {
    let origin = request.headers.iter().find(|(name, _)| name == "Origin").map_or("*", |(_, origin)| origin);
    let headers = [
        ("Location", request.url.as_str()),
        ("Access-Control-Allow-Origin", origin),
        ("Access-Control-Allow-Credentials", "true"),
    ];
    let headers = headers.map(|(name, value)| json!({ "name": name, "value": value }));
    let redirect = json!({ "requestId": id, "responseCode": 307, "responseHeaders": headers, "body": "" });
    until_paused_again(at, id, "Fetch.fulfillRequest", redirect).await
}
