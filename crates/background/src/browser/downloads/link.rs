//! Copies the answer to a link with `download`, which Chrome leaves out of its record. The debugger pauses the answer,
//! reads it, and passes it on.

use super::super::tab_info::origin_of;
use super::recorded::{self, Busy};
use super::{ARRIVAL_TIMEOUT_MS, NO_COPY, TOO_SLOW, decode};
use crate::time::{now_ms, timeout};
use base64::prelude::*;
use futures::StreamExt;
use futures::channel::{mpsc, oneshot};
use gloo_timers::future::TimeoutFuture;
use host::{NotKept, Request, TabEvent};
use protocol::ids::TabId;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::collections::BTreeMap;
use webext::debugger::{self, Debuggee};
use webext::requests;

/// Of one tab. Further ones go straight to the disk.
const MAX_AT_ONCE: usize = 5;
const READ_BYTES: usize = 1 << 20;
/// How long the browser may take to tell of a download, or of the end of a request.
const EVENT_TIMEOUT_MS: u32 = 5_000;

type Copy = Result<Vec<u8>, NotKept>;

thread_local! {
    /// By the id of a request: whoever waits for its answer.
    static AWAITED: RefCell<BTreeMap<String, oneshot::Sender<Value>>> = RefCell::default();
    /// By tab and address: the copies whose downloads the browser has yet to announce.
    static COPIES: RefCell<BTreeMap<(TabId, String), Copy>> = RefCell::default();
    /// By address: when a link's request was refused. Chrome announces a download for it all the same.
    static REFUSED: RefCell<BTreeMap<String, u64>> = RefCell::default();
}

pub fn note_refused_link(url: &str) {
    REFUSED.with_borrow_mut(|refused| refused.insert(url.to_owned(), now_ms()));
}

/// Whether a download stands for a request that was never sent.
pub fn take_refusal(url: &str) -> bool {
    REFUSED.with_borrow_mut(|refused| {
        refused.retain(|_, at_ms| now_ms() < *at_ms + u64::from(EVENT_TIMEOUT_MS));
        url.split('#').next().and_then(|url| refused.remove(url)).is_some()
    })
}

/// Whether a paused request for a document is such a link's. A navigation has an id in the record, and asks for HTML.
pub fn is_link_download(network_id: Option<&str>, headers: &BTreeMap<String, String>) -> bool {
    network_id.is_none() && !headers.get("Accept").is_some_and(|accept| accept.contains("text/html"))
}

/// Passes on the event for a paused answer. Returns whether anything waited for it.
pub fn on_link_answered(request_id: &str, answer: Value) -> bool {
    AWAITED.with_borrow_mut(|awaited| awaited.remove(request_id)?.send(answer).ok()).is_some()
}

pub fn take_copy(url: &str, is_ours: impl Fn(TabId) -> bool) -> Option<(TabId, Copy)> {
    COPIES.with_borrow_mut(|copies| {
        let key = copies.keys().find(|(tab, own)| url.split('#').next() == Some(own) && is_ours(*tab))?.clone();
        Some((key.0, copies.remove(&key)?))
    })
}

/// A command for the request. It fails only if the request was given up or the debugger has gone.
async fn command(at: &Debuggee, id: &str, method: &str, mut parameters: Value) -> Option<Value> {
    parameters["requestId"] = id.into();
    debugger::command(at.clone(), method, parameters).await.ok()
}

/// Sends a paused request on. The browser shows no download until it is read, so it is listed as unanswered.
pub async fn send_link_request(at: &Debuggee, id: &str, url: &str) {
    take_refusal(url);
    let Some(session) = recorded::session_of(at.tab_id) else {
        return drop(command(at, id, "Fetch.continueRequest", json!({})).await);
    };
    let request = Request { method: "GET".into(), url: url.into(), is_page: false, initiator: origin_of(url) };
    session.state(|state| state.tab(at.tab_id)?.requests.insert(id.into(), (request.clone(), true)));
    let outcome = copy_answer(at, id, url).await;
    session.state(|state| {
        state.tab(at.tab_id).map(|tab| tab.requests.remove(id));
        outcome.err().into_iter().for_each(|error| state.push_event(TabEvent::NetworkError(request.clone(), error)));
    });
}

/// Fails with the browser's error code if the answer broke off.
async fn copy_answer(at: &Debuggee, id: &str, url: &str) -> Result<(), String> {
    let key = (at.tab_id, url.to_owned());
    let is_known_to_be_too_large = COPIES.with_borrow(|copies| copies.get(&key).is_some_and(Result::is_err));
    let (sender, mut ends) = mpsc::unbounded();
    let on_end = move |request: requests::Request| _ = sender.unbounded_send((request.url, request.error));
    let listeners = requests::on_ended(at.tab_id, "other", on_end);
    if is_known_to_be_too_large || Busy::count(at.tab_id) >= MAX_AT_ONCE || listeners.is_err() {
        command(at, id, "Fetch.continueRequest", json!({})).await;
        return Ok(());
    }
    let (busy, (sender, answer)) = (Busy::new(at.tab_id), oneshot::channel());
    AWAITED.with_borrow_mut(|awaited| awaited.insert(id.to_owned(), sender));
    command(at, id, "Fetch.continueRequest", json!({ "interceptResponse": true })).await;
    let answer = timeout(ARRIVAL_TIMEOUT_MS, answer).await;
    AWAITED.with_borrow_mut(|awaited| awaited.remove(id));
    let Some(Ok(answer)) = answer else { return Ok(()) };
    let (status, headers) = (&answer["responseStatusCode"], &answer["responseHeaders"]);
    if *status != 200 {
        command(at, id, "Fetch.continueRequest", json!({})).await;
        return Ok(());
    }
    // Chrome says the same at the end of a body that is whole and of one that broke off. `webRequest` tells them apart.
    let mut until_ended = async || {
        while let Some((ended, error)) = timeout(EVENT_TIMEOUT_MS, ends.next()).await.flatten() {
            if ended.split('#').next() == Some(url) {
                return error.map_or(Ok(()), Err);
            }
        }
        Ok(())
    };
    let (copy, method, parameters) = match stated_size(headers).map(|size| (size, host::check_download_size(size))) {
        Some((_, Err(too_large))) => (Err(too_large), "Fetch.continueRequest", json!({})),
        Some((size, Ok(()))) => (read_whole(at, id, size).await, "Fetch.continueRequest", json!({})),
        None => match read_up_to_limit(at, id).await {
            Ok(bytes) => {
                if let Err(error) = until_ended().await {
                    command(at, id, "Fetch.failRequest", json!({ "errorReason": "ConnectionAborted" })).await;
                    return Err(error);
                }
                let body = BASE64_STANDARD.encode(&bytes);
                (
                    Ok(bytes),
                    "Fetch.fulfillRequest",
                    json!({ "responseCode": 200, "responseHeaders": headers, "body": body }),
                )
            }
            // An answer that has been read from cannot be passed on, so the user's download starts over.
            Err(reason) => {
                let headers = json!([{ "name": "Location", "value": url }]);
                (
                    Err(reason),
                    "Fetch.fulfillRequest",
                    json!({ "responseCode": 307, "responseHeaders": headers, "body": "" }),
                )
            }
        },
    };
    COPIES.with_borrow_mut(|copies| copies.insert(key.clone(), copy));
    command(at, id, method, parameters).await;
    drop(busy);
    // Nothing takes the copy if the run has ended, or if the browser refuses the download.
    for _ in 0..EVENT_TIMEOUT_MS / 10 {
        if !COPIES.with_borrow(|copies| copies.contains_key(&key)) {
            return Ok(());
        }
        TimeoutFuture::new(10).await;
    }
    COPIES.with_borrow_mut(|copies| copies.remove(&key));
    Ok(())
}

/// The size of the file, if the headers tell. That of a compressed answer they do not.
fn stated_size(headers: &Value) -> Option<u64> {
    let header = |wanted: &str| {
        let is_it = |header: &&Value| header["name"].as_str().is_some_and(|name| name.eq_ignore_ascii_case(wanted));
        headers.as_array()?.iter().find(is_it)?["value"].as_str()
    };
    header("content-length").filter(|_| header("content-encoding").is_none())?.parse().ok()
}

/// Chrome holds the answer meanwhile, and passes it on even if the debugger goes.
async fn read_whole(at: &Debuggee, id: &str, size: u64) -> Copy {
    let reply =
        timeout(ARRIVAL_TIMEOUT_MS, command(at, id, "Fetch.getResponseBody", json!({}))).await.ok_or(TOO_SLOW)?;
    let bytes = reply.and_then(|reply| decode(&reply, "body")).ok_or(NO_COPY)?;
    if bytes.len() as u64 == size { Ok(bytes) } else { Err("It did not arrive whole.".into()) }
}

async fn read_up_to_limit(at: &Debuggee, id: &str) -> Copy {
    let taken = command(at, id, "Fetch.takeResponseBodyAsStream", json!({})).await.ok_or(NO_COPY)?;
    let read = async {
        let mut bytes = Vec::new();
        loop {
            let parameters = json!({ "handle": taken["stream"], "size": READ_BYTES });
            let piece = debugger::command(at.clone(), "IO.read", parameters).await.map_err(|_| NO_COPY)?;
            bytes.extend(decode(&piece, "data").ok_or(NO_COPY)?);
            host::check_download_size(bytes.len() as u64)?;
            if piece["eof"] == true {
                return Ok(bytes);
            }
        }
    };
    let bytes = timeout(ARRIVAL_TIMEOUT_MS, read).await.unwrap_or(Err(TOO_SLOW.into()));
    // This fails only if the debugger has gone, and the stream with it.
    debugger::command(at.clone(), "IO.close", json!({ "handle": taken["stream"] })).await.ok();
    bytes
}
