//! The browser as one run sees it.

use super::FakeBrowser;
use super::tab::{RunState, Tab};
use crate::dom::forms::PageRequest;
use async_trait::async_trait;
use base64::prelude::*;
use host::{
    ActionKind, Activity, Browser, Clock, Destination, Dialog, FrameInfo, Operator, PageError, RequestGate, RunTab,
    ScreenshotSpec, SiteFilter, TabEvent, TabInfo, TabOwner, Transfers,
};
use protocol::ids::{DocumentId, FrameId, NodeId, TabId};
use protocol::input::{Input, Point};
use protocol::journal::Notice;
use protocol::page::{Envelope, NodeAddress};
use serde_json::json;
use std::cell::Cell;
use std::rc::{Rc, Weak};
use std::time::Duration;
use url::Url;

/// Nothing is drawn, so every screenshot is this PNG of one pixel.
const BLANK_PNG: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/// Like Firefox, it has no debugger: input is played by the pages. It has no inspector either.
pub struct RunBrowser {
    browser: Rc<FakeBrowser>,
    state: Rc<RunState>,
    last_tab: Cell<Option<TabId>>,
}

impl RunBrowser {
    /// For a run that starts in `tab`.
    pub fn new(browser: Rc<FakeBrowser>, tab: TabId) -> Self {
        let state = Rc::new(RunState::default());
        state.adopt(tab, None);
        Self { browser, state, last_tab: Cell::new(None) }
    }

    /// The tab whose page was last asked anything.
    pub fn last_tab(&self) -> Option<TabId> {
        self.last_tab.get()
    }

    fn hand_tabs_to(&self, owner: TabOwner) {
        for tab in self.browser.tabs.borrow().values() {
            if tab.run().is_some_and(|run| Rc::ptr_eq(&run, &self.state)) {
                tab.run.replace(Weak::new());
                tab.guard.borrow_mut().iter_mut().for_each(|guard| guard.owner = owner);
            }
        }
    }

    fn unblocked_tab(&self, tab: TabId) -> Result<Rc<Tab>, PageError> {
        let tab = self.browser.tab(tab)?;
        let is_blocked = tab.dialog.borrow().is_some();
        if is_blocked { Err(PageError::DialogOpen) } else { Ok(tab) }
    }
}

#[async_trait(?Send)]
impl Browser for RunBrowser {
    async fn tab(&self, tab: TabId) -> Result<TabInfo, PageError> {
        self.browser.tab_info(tab)
    }

    async fn frames(&self, tab: TabId) -> Result<Vec<FrameInfo>, PageError> {
        Ok(self.browser.tab(tab)?.frame_infos())
    }

    async fn frames_of(
        &self,
        tab: TabId,
        parent: FrameId,
        _: &DocumentId,
        nodes: &[NodeId],
    ) -> Result<Vec<Option<FrameId>>, PageError> {
        let tab = self.browser.tab(tab)?;
        let frames = tab.frames.borrow();
        let shown_by =
            |node: &NodeId| frames.iter().find(|(_, it)| it.owner == Some((parent, *node))).map(|(id, _)| *id);
        Ok(nodes.iter().map(shown_by).collect())
    }

    async fn send(&self, tab: TabId, frame: FrameId, (meant_for, request): Envelope) -> Result<String, PageError> {
        let tab = self.unblocked_tab(tab)?;
        self.last_tab.set(Some(tab.id));
        let page = match (tab.page(frame), meant_for) {
            (page, None) => page?,
            (Ok(page), Some(id)) if page.document.id == id => page,
            (_, Some(_)) => return Err(PageError::Stale),
        };
        let reply = self.browser.in_page(&tab, frame, &page, |page| page.answer(request, tab.is_loading()));
        // A request that opens a dialog is not answered until that closes.
        self.unblocked_tab(tab.id)?;
        Ok(reply?)
    }

    fn operator(&self) -> Option<&dyn Operator> {
        Some(self)
    }

    fn transfers(&self) -> Option<&dyn Transfers> {
        Some(&*self.browser)
    }

    fn set_site_filter(&self, filter: SiteFilter) {
        self.state.filter.replace(filter);
    }

    fn set_request_gate(&self, gate: Rc<dyn RequestGate>) {
        self.state.gate.replace(Some(gate));
    }

    fn request_gate(&self) -> Option<Rc<dyn RequestGate>> {
        self.state.gate.borrow().clone()
    }

    async fn release(&self) {
        self.hand_tabs_to(TabOwner::Nobody);
    }

    async fn release_after_action(&self) {
        self.hand_tabs_to(TabOwner::LastAction);
    }

    fn take_notices(&self) -> Vec<Notice> {
        Vec::new()
    }
}

#[async_trait(?Send)]
impl Operator for RunBrowser {
    fn now_ms(&self) -> u64 {
        self.browser.clock.now_ms()
    }

    async fn pause(&self, ms: u32) {
        tokio::time::sleep(Duration::from_millis(ms.into())).await;
    }

    async fn begin(&self, tab: TabId, kind: ActionKind) -> Result<(), PageError> {
        let tab = self.browser.tab(tab)?;
        tab.run.replace(Rc::downgrade(&self.state));
        if kind == ActionKind::Operate {
            self.browser.guard(&tab, &self.state);
        }
        tab.activity.take();
        tab.requests.borrow_mut().values_mut().for_each(|(_, is_recent)| *is_recent = kind == ActionKind::Wait);
        Ok(())
    }

    async fn watch(&self, tab: TabId, frame: FrameId) -> Result<(), PageError> {
        self.unblocked_tab(tab)?.page(frame).map(|page| page.watch())
    }

    async fn input(&self, _: TabId, _: &[Input]) -> Result<bool, PageError> {
        Ok(false)
    }

    fn owner(&self, tab: TabId, frame: FrameId) -> Option<NodeAddress> {
        let tab = self.browser.tab(tab).ok()?;
        let (parent, node) = tab.frames.borrow().get(&frame)?.owner?;
        Some(NodeAddress { tab: tab.id, frame: parent, document: tab.page(parent).ok()?.document.id.clone(), node })
    }

    async fn activity(&self, tab: TabId) -> Result<Activity, PageError> {
        let tab = self.browser.tab(tab)?;
        let requests =
            tab.requests.borrow().values().filter(|(_, is_recent)| *is_recent).map(|(it, _)| it.clone()).collect();
        Ok(Activity { navigating: tab.is_frame_loading(FrameId::TOP), requests, ..tab.activity.borrow().clone() })
    }

    async fn take_events(&self) -> Vec<TabEvent> {
        self.state.events.take()
    }

    fn sent_requests(&self) -> Vec<host::SentRequest> {
        self.state.sent.borrow().all()
    }

    fn dialog(&self, tab: TabId) -> Option<Dialog> {
        self.browser.tab(tab).ok()?.dialog.borrow().clone().map(|(_, dialog)| dialog)
    }

    async fn answer_dialog(&self, tab: TabId, accept: bool, text: Option<&str>) -> Result<(), PageError> {
        let tab = self.browser.tab(tab)?;
        let gone = || PageError::Failed("The dialog is no longer open. Look at the page again.".into());
        let (frame, dialog) = tab.dialog.take().ok_or_else(gone)?;
        let answer = json!([accept.then(|| text.unwrap_or(&dialog.default))]);
        self.browser.in_page(&tab, frame, &tab.page(frame)?, |page| page.call_driver("answerDialog", answer));
        Ok(())
    }

    async fn go(&self, tab: TabId, to: &Destination) -> Result<(), PageError> {
        let tab = self.browser.tab(tab)?;
        let entry = match to {
            Destination::Url(url) => return self.browser.load(tab.id, url.clone()),
            Destination::Back => tab.history.borrow_mut().go_back(),
            Destination::Forward => tab.history.borrow_mut().go_forward(),
        };
        let entry = entry.ok_or_else(|| PageError::Failed("The browser has no page there in its history.".into()))?;
        self.browser.traverse(&tab, entry);
        Ok(())
    }

    fn tabs(&self) -> Vec<RunTab> {
        let describe = |&(id, opener)| RunTab { id, opener, closed: self.browser.tab(id).is_err() };
        self.state.tabs.borrow().iter().map(describe).collect()
    }

    async fn open_tab(&self, url: &Url, opener: TabId) -> Result<TabId, PageError> {
        let tab = self.browser.create_tab();
        self.state.adopt(tab.id, Some(opener));
        tab.run.replace(Rc::downgrade(&self.state));
        self.browser.guard(&tab, &self.state);
        self.browser.navigate(&tab, FrameId::TOP, PageRequest::get(url.clone()));
        Ok(tab.id)
    }

    async fn all_tabs(&self) -> Result<Vec<TabInfo>, PageError> {
        Ok(self.browser.tabs())
    }

    fn adopt_tab(&self, tab: TabId) {
        self.state.adopt(tab, None);
    }

    async fn close_tab(&self, tab: TabId) -> Result<(), PageError> {
        self.browser.close_tab(tab);
        Ok(())
    }

    async fn show_tab(&self, tab: TabId) -> Result<(), PageError> {
        self.browser.activate(tab)
    }

    async fn resize_window(&self, _: TabId, size: Point) -> Result<Point, PageError> {
        self.browser.window_size.set(size);
        let tabs: Vec<_> = self.browser.tabs.borrow().values().cloned().collect();
        for tab in tabs {
            if let Ok(page) = tab.page(FrameId::TOP) {
                page.document.resize(size);
                self.browser.in_page(&tab, FrameId::TOP, &page, |page| page.fire_at_window("resize"));
            }
        }
        Ok(size)
    }

    async fn screenshot(&self, tab: TabId, _: &ScreenshotSpec) -> Result<llm::Image, PageError> {
        self.unblocked_tab(tab)?;
        let bytes = BASE64_STANDARD.decode(BLANK_PNG).map_err(|error| PageError::Failed(error.to_string()))?;
        Ok(llm::Image { media_type: "image/png".into(), bytes })
    }

    async fn shrink(&self, image: llm::Image) -> Option<llm::Image> {
        Some(image)
    }
}
