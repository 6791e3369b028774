//! The agent's [`Operator`], over the browser's own APIs.

use super::session::Session;
use super::tab_info::{browser_error, describe, get_tab};
use super::{action, blockers, cdp, content_script, cookie_banners, dialogs, downloads, events, inspector, screenshot};
use crate::time::now_ms;
use async_trait::async_trait;
use gloo_timers::future::TimeoutFuture;
use host::{
    ActionKind, Activity, BannerRequest, BannerState, Blocker, Destination, Dialog, Operator, PageError, RunTab,
    ScreenshotSpec, TabEvent, TabInfo,
};
use protocol::ids::{FrameId, TabId};
use protocol::input::{Input, Point};
use protocol::page::NodeAddress;
use url::Url;
use webext::tabs;

#[async_trait(?Send)]
impl Operator for Session {
    fn now_ms(&self) -> u64 {
        now_ms()
    }

    async fn pause(&self, ms: u32) {
        TimeoutFuture::new(ms).await;
    }

    async fn begin(&self, tab: TabId, kind: ActionKind) -> Result<(), PageError> {
        action::begin(self, tab, kind).await
    }

    async fn watch(&self, tab: TabId, frame: FrameId) -> Result<(), PageError> {
        content_script::watch_frame(self, tab, frame).await
    }

    async fn reach_code_editors(&self, tab: TabId, frame: FrameId) -> Result<(), PageError> {
        content_script::inject_editor_hooks(self, tab, frame).await
    }

    async fn ask_to_draw(&self, tab: TabId) {
        if webext::debugger::exists() {
            return cdp::attach_to_draw(self, tab).await;
        }
        // This fails only if the tab has closed, which the next request to it reports.
        tabs::warm_up(tab).await.ok();
    }

    async fn input(&self, tab: TabId, inputs: &[Input]) -> Result<bool, PageError> {
        cdp::send_input(self, tab, inputs).await
    }

    fn owner(&self, tab: TabId, frame: FrameId) -> Option<NodeAddress> {
        self.state(|state| state.tab(tab)?.frame_owners.get(&frame)?.clone())
    }

    async fn activity(&self, tab: TabId) -> Result<Activity, PageError> {
        action::activity(self, tab).await
    }

    async fn take_events(&self) -> Vec<TabEvent> {
        let downloads = downloads::take(self).await;
        let mut tab_events = self.state(|state| std::mem::take(&mut state.events));
        tab_events.extend(downloads.into_iter().map(TabEvent::Download));
        tab_events
    }

    fn sent_requests(&self) -> Vec<host::SentRequest> {
        self.state(|state| state.sent.all())
    }

    fn dialog(&self, tab: TabId) -> Option<Dialog> {
        self.state(|state| Some(state.tab(tab)?.dialog.as_ref()?.dialog.clone()))
    }

    fn blocker(&self, tab: TabId) -> Option<Blocker> {
        blockers::current(self, tab)
    }

    async fn cookie_banner(
        &self,
        tab: TabId,
        frame: FrameId,
        request: BannerRequest<'_>,
    ) -> Result<BannerState, PageError> {
        cookie_banners::ask(self, tab, frame, request).await
    }

    async fn answer_dialog(&self, tab: TabId, accept: bool, text: Option<&str>) -> Result<(), PageError> {
        dialogs::answer(self, tab, accept, text).await
    }

    async fn go(&self, tab: TabId, to: &Destination) -> Result<(), PageError> {
        if self.state(|state| state.tab(tab).is_some_and(|tab| tab.is_aside)) {
            return Err(PageError::Failed(
                "A file is still arriving in this tab, and would be lost. Wait for it.".into(),
            ));
        }
        match to {
            Destination::Url(url) => {
                inspector::register_hooks(self, url.as_str()).await;
                self.state(|state| {
                    let tab = state.tab(tab)?;
                    (tab.awaits_address, tab.navigated) = (url.as_str() != "about:blank", false);
                    Some(())
                });
                // Loading the URL that the tab already has does nothing if it has a fragment, and Firefox sends no
                // event.
                let is_there = url.fragment().is_some() && tabs::get(tab).await.is_ok_and(|it| it.url == url.as_str());
                let loaded = if is_there { tabs::reload(tab).await } else { tabs::load(tab, url.as_str()).await };
                loaded.map_err(browser_error("load that address"))
            }
            Destination::Back => tabs::go_back(tab).await.map_err(browser_error("go back")),
            Destination::Forward => tabs::go_forward(tab).await.map_err(browser_error("go forward")),
        }
    }

    fn tabs(&self) -> Vec<RunTab> {
        self.state(|state| state.run_tabs())
    }

    async fn open_tab(&self, url: &Url, opener: TabId) -> Result<TabId, PageError> {
        events::ensure_listening(self);
        // It starts empty, so that the page's first request and first dialog are not missed.
        let tab =
            tabs::open_beside("about:blank", &get_tab(opener).await?).await.map_err(browser_error("open a tab"))?.id;
        self.state(|state| state.adopt(tab, Some(opener)));
        action::take_over(self, tab, true).await?;
        inspector::register_hooks(self, url.as_str()).await;
        tabs::load_replacing(tab, url.as_str()).await.map_err(browser_error("load that address"))?;
        Ok(tab)
    }

    async fn all_tabs(&self) -> Result<Vec<TabInfo>, PageError> {
        Ok(tabs::all().await.map_err(browser_error("list its tabs"))?.into_iter().map(describe).collect())
    }

    fn adopt_tab(&self, tab: TabId) {
        self.state(|state| state.adopt(tab, None));
    }

    async fn close_tab(&self, tab: TabId) -> Result<(), PageError> {
        match self.unless_blocked(tab, tabs::close(tab)).await {
            Ok(closed) => closed.map_err(browser_error("close the tab"))?,
            Err(PageError::TabClosed) => {}
            Err(error) => return Err(error),
        }
        self.mark_closed(tab);
        Ok(())
    }

    async fn show_tab(&self, tab: TabId) -> Result<(), PageError> {
        tabs::activate(tab).await.map_err(browser_error("show the tab"))
    }

    async fn resize_window(&self, tab: TabId, Point(width, height): Point) -> Result<Point, PageError> {
        let resized = tabs::resize_window(get_tab(tab).await?.window_id, tabs::Window { width, height }).await;
        resized.map(|window| Point(window.width, window.height)).map_err(browser_error("resize the window"))
    }

    async fn screenshot(&self, tab: TabId, spec: &ScreenshotSpec) -> Result<llm::Image, PageError> {
        screenshot::take(self, tab, spec).await
    }

    async fn shrink(&self, image: llm::Image) -> Option<llm::Image> {
        screenshot::shrink(image).await.ok()
    }
}
