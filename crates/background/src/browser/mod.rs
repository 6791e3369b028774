//! The browser as one run sees it: its tabs, the scripts in them, and what happens there.

mod dialogs;
mod events;
mod fence;
mod frames;
mod inspector;
mod memory;
mod operator;
mod picture;
mod state;
mod transport;
mod trusted;

pub use fence::clear_fences;

use agent::host::{Browser, FrameInfo, Operator, PageError, TabInfo};
use async_trait::async_trait;
use futures::future::{Either, join_all, select};
use gloo_timers::future::TimeoutFuture;
use protocol::act::Presence;
use protocol::ids::{ConversationId, DocumentId, FrameId, NodeId, Origin, TabId};
use protocol::journal::Notice;
use protocol::page::Envelope;
use state::State;
use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;
use webext::Listener;
use words::t;

/// A page that is blocked or hung must not hold up the end of a run.
const RELEASE_MS: u32 = 1_000;

pub struct WebBrowser {
    run: Run,
    _on_closed: Option<Listener>,
}

/// What the listeners share with the run.
#[derive(Clone)]
struct Run {
    state: Rc<RefCell<State>>,
    on_stop: Rc<dyn Fn()>,
    /// Where its tabs are noted.
    key: Rc<str>,
}

impl WebBrowser {
    /// `on_stop` is called when the user presses Stop on the banner in one of the run's tabs.
    pub fn new(conversation: &ConversationId, tab: TabId, on_stop: Rc<dyn Fn()>) -> Self {
        let run = Run {
            state: Rc::new(RefCell::new(State::new(tab))),
            on_stop,
            key: format!("tabs:{tab}:{conversation}").into(),
        };
        let closing = run.clone();
        Self { _on_closed: run.or_notify(webext::tabs::on_removed(move |tab| closing.on_closed(tab))), run }
    }
}

impl Drop for WebBrowser {
    fn drop(&mut self) {
        let run = self.run.clone();
        wasm_bindgen_futures::spawn_local(async move { run.release().await });
    }
}

impl Run {
    /// Follows the browser's events until the next release. Between runs they would only keep Chrome's worker awake.
    fn listen(&self) {
        if self.state(|state| state.listeners.is_empty()) {
            let listeners = self.or_notify(events::listen(self)).unwrap_or_default();
            self.state(|state| state.listeners = listeners);
        }
    }

    fn or_notify<T>(&self, listening: Result<T, webext::Error>) -> Option<T> {
        let notify = |error: webext::Error| {
            let text = t!("no-page-events", reason = error.0);
            self.state(|state| state.notify(Notice::new("no_page_events", text)));
        };
        listening.map_err(notify).ok()
    }

    /// The only way to the state, so that no borrow outlives an `await`.
    fn state<T>(&self, with: impl FnOnce(&mut State) -> T) -> T {
        with(&mut self.state.borrow_mut())
    }

    async fn release(&self) {
        let tabs = self.state(State::disengage);
        let releases = tabs.iter().map(|(tab, frames)| async move {
            let leave = frames.iter().map(|frame| transport::tell(*tab, *frame, Presence::Gone));
            futures::join!(join_all(leave), self.detach(*tab))
        });
        futures::join!(within(RELEASE_MS, join_all(releases)), self.lower_fence());
    }
}

#[async_trait(?Send)]
impl Browser for WebBrowser {
    async fn tab(&self, tab: TabId) -> Result<TabInfo, PageError> {
        open_tab(tab).await.map(describe)
    }

    async fn frames(&self, tab: TabId) -> Result<Vec<FrameInfo>, PageError> {
        frames::list(tab).await
    }

    async fn frames_of(
        &self,
        tab: TabId,
        parent: FrameId,
        document: &DocumentId,
        nodes: &[NodeId],
    ) -> Result<Vec<Option<FrameId>>, PageError> {
        frames::shown_by(self, tab, parent, document, nodes).await
    }

    async fn send(&self, tab: TabId, frame: FrameId, envelope: Envelope) -> Result<String, PageError> {
        self.run.listen();
        self.run.note_tabs(tab).await;
        self.run.send(tab, frame, &envelope).await
    }

    fn operator(&self) -> Option<&dyn Operator> {
        Some(&self.run)
    }

    fn inspector(&self) -> Option<&dyn agent::host::Inspector> {
        Some(&self.run)
    }

    fn transfers(&self) -> Option<&dyn agent::host::Transfers> {
        Some(&crate::transfers::WebTransfers)
    }

    fn set_fence(&self, fence: agent::Fence) {
        self.run.state(|state| state.fence = fence);
    }

    async fn release(&self) {
        self.run.release().await;
    }

    fn take_notices(&self) -> Vec<Notice> {
        self.run.state(State::take_notices)
    }
}

async fn open_tab(tab: TabId) -> Result<webext::tabs::Tab, PageError> {
    // The browser refuses this for one reason only.
    webext::tabs::get(tab).await.map_err(|_| PageError::TabClosed)
}

fn describe(tab: webext::tabs::Tab) -> TabInfo {
    TabInfo { id: tab.id, origin: origin_of(&tab.url), url: tab.url, title: tab.title }
}

/// The web origin of an address, which a `blob:` address has too.
fn origin_of(url: &str) -> Option<Origin> {
    let origin = url::Url::parse(url).ok()?.origin().ascii_serialization();
    (origin.starts_with("http://") || origin.starts_with("https://")).then_some(Origin(origin))
}

pub fn now_ms() -> u64 {
    js_sys::Date::now() as u64
}

/// `None` if the time ran out first.
pub async fn within<T>(ms: u32, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(work), TimeoutFuture::new(ms)).await {
        Either::Left((result, _)) => Some(result),
        Either::Right(_) => None,
    }
}
