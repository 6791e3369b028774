//! The agent's [`Operator`], over the browser's own APIs.

use super::{Run, describe, now_ms, open_tab, origin_of, picture};
use agent::host::{
    Activity, Destination, Dialog, Download, Happening, Operator, PageError, RunTab, Sketch, TabInfo, Touch,
};
use async_trait::async_trait;
use gloo_timers::future::TimeoutFuture;
use protocol::ids::{FrameId, TabId};
use protocol::input::{Input, Point};
use protocol::page::NodeAddress;
use url::Url;
use webext::{downloads, tabs};

/// Some navigations end without an event. After this long the tab's own status is believed instead.
const DOUBT_NAVIGATION_MS: u64 = 500;

/// How long Chrome may take to name a download.
const NAMING_MS: u64 = 1_000;

fn refused(what: &'static str) -> impl Fn(webext::Error) -> PageError {
    move |error| PageError::Failed(format!("The browser could not {what}: {error}"))
}

#[async_trait(?Send)]
impl Operator for Run {
    fn now_ms(&self) -> u64 {
        now_ms()
    }

    async fn pause(&self, ms: u32) {
        TimeoutFuture::new(ms).await;
    }

    async fn begin(&self, tab: TabId, touch: Touch) -> Result<(), PageError> {
        self.listen();
        let info = open_tab(tab).await?;
        let in_front = match info.active {
            true => Some(tab),
            false => tabs::active_in(info.window_id).await.map_err(refused("list its tabs"))?.map(|tab| tab.id),
        };
        let origin = origin_of(&info.url);
        self.state(|state| {
            if let Some(tab) = state.tab(tab) {
                tab.touch = tab.touch.filter(|touch| *touch == Touch::Operate).or(Some(touch));
                (tab.in_front, tab.navigated, tab.attended_at_ms) = (in_front, false, now_ms());
                (tab.documents, tab.ended) = (0, 0);
                tab.answered.clear();
                tab.sites = origin.iter().cloned().collect();
                tab.requests.values_mut().for_each(|(_, is_recent)| *is_recent = touch == Touch::Wait);
            }
        });
        if touch == Touch::Operate {
            let (fenced, _) =
                futures::join!(self.raise_fence(tab), async { origin.is_some() && self.attach(tab).await });
            fenced.map_err(refused("block the barred sites"))?;
        }
        Ok(())
    }

    async fn watch(&self, tab: TabId, frame: FrameId) -> Result<(), PageError> {
        self.watch_frame(tab, frame).await
    }

    async fn input(&self, tab: TabId, inputs: &[Input]) -> Result<bool, PageError> {
        self.play(tab, inputs).await
    }

    fn owner(&self, tab: TabId, frame: FrameId) -> Option<NodeAddress> {
        self.state(|state| state.tab(tab)?.owners.get(&frame)?.clone())
    }

    async fn activity(&self, tab: TabId) -> Result<Activity, PageError> {
        let since = self.state(|state| Some(state.tab(tab)?.navigating.as_ref()?.1));
        let ended = match since {
            Some(since) if now_ms().saturating_sub(since) > DOUBT_NAVIGATION_MS => !open_tab(tab).await?.is_loading(),
            _ => false,
        };
        self.state(|state| {
            let tab = state.tab(tab).filter(|tab| !tab.closed).ok_or(PageError::TabClosed)?;
            tab.attended_at_ms = now_ms();
            if ended {
                (tab.navigating, tab.navigated) = (None, true);
            }
            let recent = tab.requests.values().filter(|(_, is_recent)| *is_recent);
            let requests = recent.map(|(request, _)| request.clone()).collect();
            Ok(Activity {
                navigating: tab.navigating.is_some(),
                navigated: tab.navigated,
                documents: tab.documents,
                ended: tab.ended,
                requests,
                answered: tab.answered.clone(),
            })
        })
    }

    async fn take_happenings(&self) -> Vec<Happening> {
        let (mut happenings, downloads) =
            self.state(|state| (std::mem::take(&mut state.happenings), std::mem::take(&mut state.downloads)));
        for id in downloads {
            happenings.push(Happening::Download(describe_download(id).await));
        }
        happenings
    }

    fn dialog(&self, tab: TabId) -> Option<Dialog> {
        self.state(|state| Some(state.tab(tab)?.dialog.as_ref()?.dialog.clone()))
    }

    async fn answer_dialog(&self, tab: TabId, accept: bool, text: Option<&str>) -> Result<(), PageError> {
        self.answer(tab, accept, text).await
    }

    async fn go(&self, tab: TabId, to: &Destination) -> Result<(), PageError> {
        match to {
            Destination::Url(url) => {
                self.hook_ahead(url.as_str()).await;
                // Sent to the fragment that it is at, a browser loads nothing, and Firefox does not even say so.
                let is_there = url.fragment().is_some() && tabs::get(tab).await.is_ok_and(|it| it.url == url.as_str());
                let loaded = if is_there { tabs::reload(tab).await } else { tabs::load(tab, url.as_str()).await };
                loaded.map_err(refused("load that address"))
            }
            Destination::Back => tabs::go_back(tab).await.map_err(refused("go back")),
            Destination::Forward => tabs::go_forward(tab).await.map_err(refused("go forward")),
        }
    }

    fn tabs(&self) -> Vec<RunTab> {
        self.state(|state| state.run_tabs())
    }

    async fn open_tab(&self, url: &Url, opener: TabId) -> Result<TabId, PageError> {
        self.listen();
        // It starts empty, so that the page's first request and first dialog are not missed.
        let tab = tabs::open_beside("about:blank", &open_tab(opener).await?).await.map_err(refused("open a tab"))?.id;
        self.state(|state| state.adopt(tab, Some(opener)));
        self.attach(tab).await;
        self.raise_fence(tab).await.map_err(refused("block the barred sites"))?;
        self.hook_ahead(url.as_str()).await;
        tabs::load_instead(tab, url.as_str()).await.map_err(refused("load that address"))?;
        Ok(tab)
    }

    async fn all_tabs(&self) -> Result<Vec<TabInfo>, PageError> {
        Ok(tabs::all().await.map_err(refused("list its tabs"))?.into_iter().map(describe).collect())
    }

    fn adopt_tab(&self, tab: TabId) {
        self.state(|state| state.adopt(tab, None));
    }

    async fn close_tab(&self, tab: TabId) -> Result<(), PageError> {
        match self.unless_blocked(tab, tabs::close(tab)).await {
            Ok(closed) => closed.map_err(refused("close the tab"))?,
            Err(PageError::TabClosed) => {}
            Err(error) => return Err(error),
        }
        self.on_closed(tab);
        Ok(())
    }

    async fn show_tab(&self, tab: TabId) -> Result<(), PageError> {
        tabs::activate(tab).await.map_err(refused("show the tab"))
    }

    async fn resize_window(&self, tab: TabId, Point(width, height): Point) -> Result<Point, PageError> {
        let resized = tabs::resize_window(open_tab(tab).await?.window_id, tabs::Window { width, height }).await;
        resized.map(|window| Point(window.width, window.height)).map_err(refused("resize the window"))
    }

    async fn screenshot(&self, tab: TabId, sketch: &Sketch) -> Result<llm::Image, PageError> {
        picture::take(self, tab, sketch).await
    }

    async fn shrink(&self, image: llm::Image) -> Option<llm::Image> {
        picture::shrink(image).await.ok()
    }
}

async fn describe_download(id: u64) -> Download {
    let (deadline, mut url) = (now_ms() + NAMING_MS, String::new());
    while let Ok(Some(download)) = downloads::get(id).await
        && now_ms() < deadline
    {
        url.clone_from(&download.url);
        match download.name() {
            "" => TimeoutFuture::new(20).await,
            name => return Download { name: name.to_owned(), url },
        }
    }
    Download { name: "a file".to_owned(), url }
}
