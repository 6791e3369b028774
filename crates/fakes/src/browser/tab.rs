//! A tab: its frames, its history, and what a run that works in it gets to see.

use super::holding::Guard;
use crate::page::Page;
use host::{Activity, Dialog, FrameInfo, PageError, Request, RequestGate, SiteFilter, TabEvent, TabInfo};
use protocol::ids::{FrameId, NodeId, Origin, TabId};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use tokio::task::JoinHandle;
use url::Url;

pub struct Tab {
    pub id: TabId,
    pub frames: RefCell<BTreeMap<FrameId, Frame>>,
    pub history: RefCell<History>,
    /// With the frame whose script waits for the answer.
    pub dialog: RefCell<Option<(FrameId, Dialog)>>,
    /// Since the latest action began. Its `navigating` and `requests` are filled in when it is read.
    pub activity: RefCell<Activity>,
    /// Unanswered requests by id, each with whether it began with the latest action.
    pub requests: RefCell<BTreeMap<u32, (Request, bool)>>,
    /// The run that acts in it.
    pub run: RefCell<Weak<RunState>>,
    /// The gate that its requests go to, which it may keep for a while after the run has left.
    pub guard: RefCell<Option<Guard>>,
}

#[derive(Default)]
pub struct Frame {
    /// The frame that holds it, and its element there.
    pub owner: Option<(FrameId, NodeId)>,
    pub name: String,
    pub content: Content,
    /// The task that fetches its next document.
    pub loading: Option<Task>,
}

#[derive(Default)]
pub enum Content {
    #[default]
    Blank,
    Page(Rc<Page>),
    /// The browser's own error page, for this address.
    Failed(Url),
}

/// Dropping it aborts the task.
pub struct Task(pub JoinHandle<()>);

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}

#[derive(Default)]
pub struct History {
    pub back: Vec<Url>,
    pub current: Option<Url>,
    pub forward: Vec<Url>,
}

impl History {
    pub fn push(&mut self, url: Url) {
        if self.current.as_ref() != Some(&url) {
            self.back.extend(self.current.replace(url));
            self.forward.clear();
        }
    }

    pub fn go_back(&mut self) -> Option<Url> {
        let url = self.back.pop()?;
        self.forward.extend(self.current.replace(url));
        self.current.clone()
    }

    pub fn go_forward(&mut self) -> Option<Url> {
        let url = self.forward.pop()?;
        self.back.extend(self.current.replace(url));
        self.current.clone()
    }
}

/// What the browser shares with one run.
#[derive(Default)]
pub struct RunState {
    /// Each with the tab that opened it.
    pub tabs: RefCell<Vec<(TabId, Option<TabId>)>>,
    pub filter: RefCell<SiteFilter>,
    pub events: RefCell<Vec<TabEvent>>,
    pub sent: RefCell<host::SentLog>,
    pub gate: RefCell<Option<Rc<dyn RequestGate>>>,
}

impl RunState {
    pub fn adopt(&self, tab: TabId, opener: Option<TabId>) {
        let mut tabs = self.tabs.borrow_mut();
        if tabs.iter().all(|(own, _)| *own != tab) {
            tabs.push((tab, opener));
        }
    }
}

pub fn origin_of(url: &Url) -> Option<Origin> {
    matches!(url.scheme(), "http" | "https").then(|| Origin(url.origin().ascii_serialization()))
}

impl Frame {
    fn is_loading(&self) -> bool {
        self.loading.as_ref().is_some_and(|task| !task.0.is_finished())
    }

    pub fn url(&self) -> Option<Url> {
        match &self.content {
            Content::Blank => None,
            Content::Page(page) => Some(page.document.url.borrow().clone()),
            Content::Failed(url) => Some(url.clone()),
        }
    }
}

impl Tab {
    pub fn new(id: TabId) -> Self {
        let (history, dialog, activity, requests, run, guard) = Default::default();
        Self {
            id,
            frames: RefCell::new([(FrameId::TOP, Frame::default())].into()),
            history,
            dialog,
            activity,
            requests,
            run,
            guard,
        }
    }

    pub fn run(&self) -> Option<Rc<RunState>> {
        self.run.borrow().upgrade()
    }

    /// Tells the run that acts in the tab, if there is one.
    pub fn report(&self, event: TabEvent) {
        if let Some(run) = self.run() {
            run.events.borrow_mut().push(event);
        }
    }

    pub fn info(&self) -> TabInfo {
        let title = self.page(FrameId::TOP).map(|page| page.document.title()).unwrap_or_default();
        let (url, origin) = self.address_of(FrameId::TOP);
        TabInfo { id: self.id, url, title, origin }
    }

    pub fn address_of(&self, frame: FrameId) -> (String, Option<Origin>) {
        let url = self.frames.borrow().get(&frame).and_then(Frame::url);
        url.map_or(("about:blank".into(), None), |url| (url.to_string(), origin_of(&url)))
    }

    pub fn frame_infos(&self) -> Vec<FrameInfo> {
        let describe = |(id, frame): (&FrameId, &Frame)| {
            let (url, origin) = self.address_of(*id);
            FrameInfo { id: *id, parent: frame.owner.map(|(parent, _)| parent), url, origin }
        };
        self.frames.borrow().iter().map(describe).collect()
    }

    pub fn page(&self, frame: FrameId) -> Result<Rc<Page>, PageError> {
        match &self.frames.borrow().get(&frame).ok_or(PageError::Stale)?.content {
            Content::Page(page) => Ok(page.clone()),
            Content::Blank => Err(PageError::Unreadable { url: "about:blank".into() }),
            Content::Failed(url) => {
                Err(PageError::Failed(format!("{url} did not load. Check the address, or load it again.")))
            }
        }
    }

    pub fn shows(&self, frame: FrameId, page: &Rc<Page>) -> bool {
        self.page(frame).is_ok_and(|shown| Rc::ptr_eq(&shown, page))
    }

    pub fn is_frame_loading(&self, frame: FrameId) -> bool {
        self.frames.borrow().get(&frame).is_some_and(Frame::is_loading)
    }

    pub fn is_loading(&self) -> bool {
        self.frames.borrow().values().any(Frame::is_loading)
    }

    pub fn remove_frame(&self, frame: FrameId) {
        self.remove_frames_within(frame);
        self.frames.borrow_mut().remove(&frame);
    }

    pub fn remove_frames_within(&self, parent: FrameId) {
        for child in self.frame_infos().into_iter().filter(|frame| frame.parent == Some(parent)) {
            self.remove_frame(child.id);
        }
    }
}
