//! A host in memory, whose tab shows a page that cannot be read.

use agent::Conversation;
use async_trait::async_trait;
use futures::executor::block_on;
use host::{Browser, Clock, FrameInfo, Models, PageError, Store, StoreError, TabInfo, User};
use journal::{Records, Services};
use protocol::ids::{BlobId, ConversationId, DocumentId, FrameId, NodeId, Seq, TabId};
use protocol::journal::{Body, EndStatus, Event, Mode, Notice};
use protocol::model::{ModelInfo, ModelSettings, Quirks, Tier, ToolCall};
use protocol::port::{Delta, Overview};
use protocol::settings::Settings;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

#[derive(Default)]
pub struct Fake {
    pub window: u32,
    pub replies: RefCell<VecDeque<Result<llm::Reply, llm::Error>>>,
    pub requests: RefCell<Vec<(Quirks, llm::Request)>>,
    pub stored: RefCell<BTreeMap<Seq, String>>,
    pub records: RefCell<BTreeMap<String, String>>,
    pub blobs: RefCell<BTreeMap<BlobId, llm::Image>>,
    /// The disk is full once this many events are stored.
    pub capacity: Cell<Option<usize>>,
    pub told: RefCell<Vec<Event>>,
    /// Answers in place of the script.
    pub policy: RefCell<Option<Policy>>,
    pub cut: Cell<Option<Cut>>,
    pub orders: RefCell<Vec<usize>>,
    pub paused_ms: Cell<u64>,
}

type Policy = Box<dyn Fn(&llm::Request) -> llm::Reply>;

/// The worker dies during a write, `after` so many others. The write `lands` or is lost.
#[derive(Clone, Copy)]
pub struct Cut {
    pub after: usize,
    pub lands: bool,
}

pub fn say(text: &str) -> llm::Reply {
    llm::Reply { text: text.into(), ..Default::default() }
}

/// With no id, as from a server that gives none.
pub fn call(name: &str, arguments: serde_json::Value) -> llm::Reply {
    llm::Reply { calls: vec![ToolCall { id: Default::default(), name: name.into(), arguments }], ..Default::default() }
}

pub fn model() -> ModelSettings {
    ModelSettings {
        provider: "openai-compatible".into(),
        base_url: "http://model.test/v1".into(),
        ..Default::default()
    }
}

impl Fake {
    pub fn new(window: u32) -> Rc<Self> {
        let fake = Rc::new(Self { window, ..Self::default() });
        block_on(Records::new(fake.clone()).save_settings(&Settings { models: vec![model()], ..Default::default() }))
            .unwrap();
        fake
    }

    pub fn script(&self, replies: impl IntoIterator<Item = llm::Reply>) {
        self.replies.borrow_mut().extend(replies.into_iter().map(Ok));
    }

    pub fn services(self: &Rc<Self>) -> Services {
        let records = Rc::new(Records::new(self.clone()));
        Services { records, store: self.clone(), clock: self.clone(), user: self.clone() }
    }

    /// As a new worker would, from the store alone.
    pub fn open(self: &Rc<Self>) -> Result<Rc<Conversation>, StoreError> {
        block_on(Conversation::open(self.services(), self.clone(), ConversationId::default(), self.clone(), TabId(1)))
    }

    pub fn run(&self, conversation: &Rc<Conversation>, text: &str) -> (EndStatus, Option<Notice>) {
        block_on(async { conversation.send(text, Mode::Act).await.unwrap().unwrap().await });
        self.ending()
    }

    pub fn ending(&self) -> (EndStatus, Option<Notice>) {
        let end = self.told.borrow().iter().rev().find_map(|event| match &event.body {
            Body::End { status, problem, .. } => Some((*status, problem.clone())),
            _ => None,
        });
        end.unwrap()
    }
}

#[async_trait(?Send)]
impl Models for Fake {
    async fn info(&self, _: &ModelSettings) -> ModelInfo {
        ModelInfo { context_tokens: self.window, tier: Tier::Full, vision: false, prices: None, quirks: Quirks::new() }
    }

    async fn chat(
        &self,
        _: &ModelSettings,
        quirks: &Quirks,
        request: &llm::Request,
        _: &mut dyn FnMut(Delta),
    ) -> Result<llm::Reply, llm::Error> {
        if let Some(policy) = &*self.policy.borrow() {
            return Ok(policy(request));
        }
        self.requests.borrow_mut().push((quirks.clone(), request.clone()));
        self.replies.borrow_mut().pop_front().expect("the script ran out")
    }
}

#[async_trait(?Send)]
impl Store for Fake {
    async fn events(&self, _: &ConversationId, seqs: std::ops::Range<Seq>) -> Result<Vec<String>, StoreError> {
        Ok(self.stored.borrow().range(seqs).map(|(_, json)| json.clone()).collect())
    }

    async fn put_events(&self, _: &ConversationId, events: &[(Seq, String)]) -> Result<(), StoreError> {
        if self.capacity.get().is_some_and(|capacity| self.stored.borrow().len() + events.len() > capacity) {
            return Err(StoreError::Unavailable("the disk is full".into()));
        }
        let cut = self.cut.take();
        if cut.is_none_or(|cut| cut.after > 0 || cut.lands) {
            self.stored.borrow_mut().extend(events.iter().cloned());
        }
        match cut {
            Some(Cut { after: 0, .. }) => std::future::pending().await,
            _ => self.cut.set(cut.map(|cut| Cut { after: cut.after - 1, ..cut })),
        }
        Ok(())
    }

    async fn record(&self, key: &str) -> Result<Option<String>, StoreError> {
        Ok(self.records.borrow().get(key).cloned())
    }

    async fn put_record(&self, key: &str, json: &str) -> Result<(), StoreError> {
        self.records.borrow_mut().insert(key.into(), json.into());
        Ok(())
    }

    async fn blob(&self, id: &BlobId) -> Result<llm::Image, StoreError> {
        Ok(self.blobs.borrow()[id].clone())
    }

    async fn put_blob(&self, id: &BlobId, blob: &llm::Image) -> Result<(), StoreError> {
        self.blobs.borrow_mut().insert(id.clone(), blob.clone());
        Ok(())
    }

    async fn delete_events(&self, _: &ConversationId) -> Result<(), StoreError> {
        unreachable!()
    }

    async fn delete_record(&self, _: &str) -> Result<(), StoreError> {
        unreachable!()
    }

    async fn delete_blobs(&self, prefix: &str) -> Result<(), StoreError> {
        self.blobs.borrow_mut().retain(|id, _| !id.0.starts_with(prefix));
        Ok(())
    }
}

impl Clock for Fake {
    fn now_ms(&self) -> u64 {
        0
    }

    fn today(&self) -> String {
        "Thu Jan 01 1970".into()
    }

    fn offset_minutes(&self, _: u64) -> i32 {
        0
    }
}

impl User for Fake {
    fn event(&self, _: &ConversationId, event: &Event, _: &Overview) {
        self.told.borrow_mut().push(event.clone());
    }

    fn delta(&self, _: &ConversationId, _: Delta) {}
}

fn unreadable<T>() -> Result<T, PageError> {
    Err(PageError::Unreadable { url: "about:blank".into() })
}

#[async_trait(?Send)]
impl Browser for Fake {
    async fn tab(&self, id: TabId) -> Result<TabInfo, PageError> {
        Ok(TabInfo { id, url: "about:blank".into(), title: String::new(), origin: None })
    }

    async fn frames(&self, _: TabId) -> Result<Vec<FrameInfo>, PageError> {
        unreadable()
    }

    async fn frames_of(
        &self,
        _: TabId,
        _: FrameId,
        _: &DocumentId,
        _: &[NodeId],
    ) -> Result<Vec<Option<FrameId>>, PageError> {
        unreadable()
    }

    async fn send(&self, _: TabId, _: FrameId, _: protocol::page::Envelope) -> Result<String, PageError> {
        unreadable()
    }

    fn operator(&self) -> Option<&dyn host::Operator> {
        Some(self)
    }

    fn set_site_filter(&self, _: host::SiteFilter) {}

    fn set_request_gate(&self, _: Rc<dyn host::RequestGate>) {}

    fn request_gate(&self) -> Option<Rc<dyn host::RequestGate>> {
        None
    }

    async fn release(&self) {}

    async fn release_after_action(&self) {}

    fn take_notices(&self) -> Vec<Notice> {
        Vec::new()
    }
}
