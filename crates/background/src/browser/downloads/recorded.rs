//! Reads the answer to a navigation that became a download, from the record that Chrome keeps for its debugger.
//!
//! The download itself is not touched. The record has a fixed size, and goes when the debugger does.

use super::super::session::Session;
use crate::time::now_ms;
use gloo_timers::future::TimeoutFuture;
use host::{MAX_FILE_MEGABYTES, NotKept};
use protocol::ids::TabId;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use wasm_bindgen::JsValue;
use webext::Error;
use webext::debugger::{self, Debuggee};

/// The largest file, and room for what the page loads meanwhile.
const RECORD_BYTES: usize = (MAX_FILE_MEGABYTES + 10) << 20;
const MAX_RESPONSES: usize = 50;
/// The browser announces a download moments after its answer has begun.
const ANNOUNCEMENT_TIMEOUT_MS: u64 = 10_000;
const IDLE_POLL_MS: u32 = 100;

thread_local! {
    /// The tabs that are under the debugger, each with its run and how many times a run has attached it.
    static TABS: RefCell<BTreeMap<TabId, (Session, u32)>> = RefCell::default();
    /// A tab for each copy that is on its way.
    static BUSY: RefCell<Vec<TabId>> = RefCell::default();
    /// The latest answers to navigations that have not loaded as pages, the newest first.
    static RESPONSES: RefCell<VecDeque<Response>> = RefCell::default();
}

pub struct Response {
    at: Debuggee,
    request_id: Value,
    url: String,
    answered_ms: u64,
}

/// Keeps the debugger on a tab for as long as it lives.
pub struct Busy(TabId);

impl Busy {
    pub fn new(tab: TabId) -> Self {
        BUSY.with_borrow_mut(|busy| busy.push(tab));
        Self(tab)
    }

    pub fn count(tab: TabId) -> usize {
        BUSY.with_borrow(|busy| busy.iter().filter(|it| **it == tab).count())
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        BUSY.with_borrow_mut(|busy| busy.iter().position(|tab| *tab == self.0).map(|place| busy.swap_remove(place)));
    }
}

pub fn register(session: &Session, tab: TabId) {
    let count = attachments(tab).unwrap_or_default() + 1;
    TABS.with_borrow_mut(|tabs| tabs.insert(tab, (session.clone(), count)));
}

fn attachments(tab: TabId) -> Option<u32> {
    TABS.with_borrow(|tabs| Some(tabs.get(&tab)?.1))
}

pub fn session_of(tab: TabId) -> Option<Session> {
    TABS.with_borrow(|tabs| Some(tabs.get(&tab)?.0.clone()))
}

pub fn forget(tab: TabId) {
    TABS.with_borrow_mut(|tabs| tabs.remove(&tab));
    RESPONSES.with_borrow_mut(|responses| responses.retain(|response| response.tab() != tab));
}

pub fn is_recorded(tab: TabId) -> bool {
    TABS.with_borrow(|tabs| tabs.contains_key(&tab))
}

/// `None` if no copy is on its way in the tab. Otherwise it ends with the last, and says whether no run has come back.
pub fn when_idle(tab: TabId) -> Option<impl Future<Output = bool>> {
    let before = attachments(tab);
    (Busy::count(tab) > 0).then_some(async move {
        while Busy::count(tab) > 0 {
            TimeoutFuture::new(IDLE_POLL_MS).await;
        }
        attachments(tab) == before
    })
}

/// Has Chrome record the answers that a tab or a frame gets.
pub async fn record(at: Debuggee) -> Result<(), Error> {
    // The page's own process would keep a second record, which never has a download.
    let no_second_record = json!({ "maxTotalBufferSize": 1, "maxResourceBufferSize": 1, "maxPostDataSize": 1 });
    // Where Chrome lacks the first command, reading a download says that it was not kept.
    let (_, enabled) = futures::join!(
        debugger::command(
            at.clone(),
            "Network.configureDurableMessages",
            json!({ "maxTotalBufferSize": RECORD_BYTES })
        ),
        debugger::command(at, "Network.enable", no_second_record),
    );
    enabled.map(drop)
}

pub fn on_network_event(source: &JsValue, method: &str, parameters: &JsValue) -> Result<(), Error> {
    let field = |name: &str| js_sys::Reflect::get(parameters, &name.into()).ok()?.as_string();
    if method == "Network.loadingFinished" {
        let id = field("requestId").unwrap_or_default();
        RESPONSES.with_borrow_mut(|responses| responses.retain(|response| response.request_id != id));
    } else if method == "Network.responseReceived" && field("type").as_deref() == Some("Document") {
        let (at, event): (_, Value) = debugger::read_event(source, parameters)?;
        let url = event["response"]["url"].as_str().filter(|url| url.starts_with("http")).unwrap_or_default().into();
        RESPONSES.with_borrow_mut(|responses| {
            responses.truncate(MAX_RESPONSES - 1);
            responses.push_front(Response { at, request_id: event["requestId"].clone(), url, answered_ms: now_ms() });
        });
    }
    Ok(())
}

/// The answer that has just come from `url` in one of these tabs.
pub fn take(url: &str, is_ours: impl Fn(TabId) -> bool) -> Option<Response> {
    let is_it = |it: &Response| {
        url.split('#').next() == Some(&it.url)
            && now_ms().saturating_sub(it.answered_ms) < ANNOUNCEMENT_TIMEOUT_MS
            && is_ours(it.tab())
    };
    RESPONSES.with_borrow_mut(|responses| responses.remove(responses.iter().rposition(is_it)?))
}

impl Response {
    pub fn tab(&self) -> TabId {
        self.at.tab_id
    }

    /// Fails unless the record is as long as the saved file.
    pub async fn read(self, size_bytes: u64) -> Result<Vec<u8>, NotKept> {
        if size_bytes == 0 {
            return Ok(Vec::new());
        }
        let reply =
            debugger::command(self.at, "Network.getResponseBody", json!({ "requestId": self.request_id })).await;
        let bytes = reply.ok().and_then(|reply| super::decode(&reply, "body"));
        bytes.filter(|bytes| bytes.len() as u64 == size_bytes).ok_or(super::NO_COPY.into())
    }
}
