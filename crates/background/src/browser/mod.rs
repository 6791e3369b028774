//! The agent's [`Browser`]: a run's tabs, the content scripts in them, and what happens there.

mod action;
mod block_scope;
mod blockers;
mod cdp;
mod content_script;
mod cookie_banners;
mod dialogs;
mod downloads;
mod events;
mod frame_owners;
mod frames;
mod holding;
mod inspector;
mod label_placement;
mod operator;
mod saved_tabs;
mod screenshot;
mod session;
mod site_blocking;
mod state;
mod tab_info;

pub use holding::on_debugger_event;
pub use site_blocking::remove_stale_block_rules;

use crate::time::timeout;
use crate::transfers::WebTransfers;
use async_trait::async_trait;
use futures::future::join_all;
use host::{Browser, FrameInfo, Operator, PageError, RequestGate, TabInfo, TabOwner};
use protocol::act::RunIndicator;
use protocol::ids::{ConversationId, DocumentId, FrameId, NodeId, Origin, TabId};
use protocol::journal::Notice;
use protocol::page::Envelope;
use session::Session;
use state::State;
use std::rc::Rc;
use webext::Listener;

/// A page that is blocked or hung must not hold up the end of a run.
const RELEASE_TIMEOUT_MS: u32 = 1_000;

pub struct WebBrowser {
    session: Session,
    _on_tab_closed: Option<Listener>,
}

impl WebBrowser {
    /// `on_stop` is called when the user presses Stop on the banner in one of the run's tabs.
    pub fn new(conversation: &ConversationId, tab: TabId, on_stop: Rc<dyn Fn()>) -> Self {
        let session = Session::new(conversation, tab, on_stop);
        let shared = session.clone();
        let _on_tab_closed = session.ok_or_notify(webext::tabs::on_removed(move |tab| shared.mark_closed(tab)));
        Self { session, _on_tab_closed }
    }

    /// Takes back the tabs that an earlier service worker saved, and returns the one that the run was in.
    pub async fn restore_tabs(&self) -> Result<Option<TabId>, webext::Error> {
        saved_tabs::restore(&self.session).await
    }

    /// A window that a page opened empty and wrote into is of that page's site.
    fn site_of_blank_page(&self, tab: TabId, url: &str) -> Option<Origin> {
        self.session.state(|state| state.tab(tab)?.filled_by.clone()).filter(|_| matches!(url, "" | "about:blank"))
    }
}

impl Drop for WebBrowser {
    fn drop(&mut self) {
        let session = self.session.clone();
        wasm_bindgen_futures::spawn_local(async move { release(&session, TabOwner::Nobody).await });
    }
}

/// Removes the run's listeners, banners, hooks, debugger and site blocks.
async fn release(session: &Session, owner: TabOwner) {
    let tabs = session.state(State::release);
    let frames = tabs.iter().flat_map(|(tab, frames)| frames.iter().map(move |frame| (*tab, *frame)));
    let cleaned = join_all(frames.map(|(tab, frame)| content_script::set_presence(tab, frame, RunIndicator::Removed)));
    let left = futures::future::join(cleaned, holding::hand_over(session, owner));
    futures::join!(timeout(RELEASE_TIMEOUT_MS, left), site_blocking::remove(session));
}

#[async_trait(?Send)]
impl Browser for WebBrowser {
    async fn tab(&self, tab: TabId) -> Result<TabInfo, PageError> {
        let mut info = tab_info::describe(tab_info::get_tab(tab).await?);
        info.origin = info.origin.or_else(|| self.site_of_blank_page(tab, &info.url));
        Ok(info)
    }

    async fn frames(&self, tab: TabId) -> Result<Vec<FrameInfo>, PageError> {
        let mut frames = frames::list(tab).await?;
        if let Some(top) = frames.first_mut().filter(|top| top.origin.is_none()) {
            top.origin = self.site_of_blank_page(tab, &top.url);
        }
        Ok(frames)
    }

    async fn frames_of(
        &self,
        tab: TabId,
        parent: FrameId,
        document: &DocumentId,
        nodes: &[NodeId],
    ) -> Result<Vec<Option<FrameId>>, PageError> {
        frame_owners::frames_of(self, &self.session, tab, parent, document, nodes).await
    }

    async fn send(&self, tab: TabId, frame: FrameId, envelope: Envelope) -> Result<String, PageError> {
        events::ensure_listening(&self.session);
        saved_tabs::save(&self.session, tab).await;
        content_script::send(&self.session, tab, frame, &envelope).await
    }

    fn operator(&self) -> Option<&dyn Operator> {
        Some(&self.session)
    }

    fn inspector(&self) -> Option<&dyn host::Inspector> {
        Some(&self.session)
    }

    fn transfers(&self) -> Option<&dyn host::Transfers> {
        Some(&WebTransfers)
    }

    fn link_local_hosts(&self) -> host::LinkLocalHosts {
        crate::link_local::with_hosts(Clone::clone)
    }

    fn set_site_filter(&self, filter: host::SiteFilter) {
        self.session.state(|state| state.filter = filter);
    }

    fn set_request_gate(&self, gate: Rc<dyn RequestGate>) {
        self.session.state(|state| state.gate = Some(gate));
    }

    fn request_gate(&self) -> Option<Rc<dyn RequestGate>> {
        self.session.state(|state| state.gate.clone())
    }

    async fn release(&self) {
        release(&self.session, TabOwner::Nobody).await;
    }

    async fn release_after_action(&self) {
        release(&self.session, TabOwner::LastAction).await;
    }

    fn take_notices(&self) -> Vec<Notice> {
        self.session.state(State::take_notices)
    }
}
