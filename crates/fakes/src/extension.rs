//! The extension's background in memory: the real `service` crate, on a platform made of the other doubles.

use crate::browser::{FakeBrowser, RunBrowser};
use crate::clock::FakeClock;
use crate::store::MemoryStore;
use async_trait::async_trait;
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use host::{Clock, Transfers, command_error};
use protocol::ids::{ConversationId, Origin, Seq, TabId};
use protocol::port::CommandError;
use protocol::settings::Language;
use service::{App, Platform, Port, RestoredBrowser, TabStatus};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::rc::Rc;
use std::time::Duration;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, WeakUnboundedSender};
use tokio::task::{AbortHandle, JoinSet};

/// Its fields outlast a restart of the worker, as the browser's state does.
pub struct FakeExtension {
    pub browser: Rc<FakeBrowser>,
    pub store: Rc<MemoryStore>,
    pub clock: FakeClock,
    /// Those of scheduled jobs, oldest first. A waiting card raises none.
    pub notifications: RefCell<Vec<Notification>>,
    /// The tabs that count as being in a private window.
    pub private_tabs: RefCell<Vec<TabId>>,
    transport: Rc<dyn llm::Transport>,
    session_storage: RefCell<BTreeMap<String, String>>,
    run_browsers: RefCell<BTreeMap<(ConversationId, TabId), Rc<RunBrowser>>>,
    last_id: Cell<u32>,
    errors: RefCell<Vec<String>>,
    worker: RefCell<Option<(Rc<Worker>, Rc<App>)>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notification {
    pub id: String,
    pub title: String,
    pub text: String,
}

/// One life of the background.
struct Worker {
    extension: Rc<FakeExtension>,
    /// `None` once the worker has died. Dropping the set aborts its tasks.
    tasks: RefCell<Option<JoinSet<()>>>,
    alarm: RefCell<Option<AbortHandle>>,
}

impl FakeExtension {
    /// Pages and models are both reached through `transport`.
    pub fn start(transport: Rc<dyn llm::Transport>) -> Rc<Self> {
        let clock = FakeClock::default();
        let browser = FakeBrowser::new(transport.clone(), clock);
        let (store, notifications, session_storage, run_browsers, last_id, errors, worker) = Default::default();
        let this = Rc::new(Self {
            browser,
            store,
            clock,
            notifications,
            private_tabs: RefCell::default(),
            transport,
            session_storage,
            run_browsers,
            last_id,
            errors,
            worker,
        });
        let listener = Rc::downgrade(&this);
        this.browser.on_tab_closed(move |tab| {
            if let Some((worker, app)) = listener.upgrade().and_then(|this| this.worker.borrow().clone()) {
                worker.spawn(Box::pin(async move { app.on_tab_closed(tab, false).await }));
            }
        });
        this.running_worker();
        this
    }

    /// Starts a worker if there is none.
    fn running_worker(self: &Rc<Self>) -> (Rc<Worker>, Rc<App>) {
        let start = || {
            let tasks = RefCell::new(Some(JoinSet::new()));
            let worker = Rc::new(Worker { extension: self.clone(), tasks, alarm: RefCell::default() });
            let client = llm::Client::new(Rc::new(self.clock)).with_transport(self.transport.clone());
            let app = App::new(worker.clone(), self.store.clone(), Rc::new(self.clock), client);
            let resumed = app.clone();
            worker.spawn(Box::pin(async move { resumed.resume().await }));
            (worker, app)
        };
        self.worker.borrow_mut().get_or_insert_with(start).clone()
    }

    /// Ends the worker wherever it is, and closes its Ports. The next connection starts another.
    pub fn stop_worker(&self) {
        if let Some((worker, _)) = self.worker.take() {
            worker.tasks.take();
        }
    }

    /// Ends the browser with no warning. Only the store, the downloads and the cookies are left.
    pub fn crash(&self) {
        self.stop_worker();
        self.browser.tabs().iter().for_each(|tab| self.browser.close_tab(tab.id));
        self.session_storage.take();
        self.run_browsers.take();
    }

    /// Serves a Port until `commands` ends or the worker does.
    pub fn connect(self: &Rc<Self>, mut commands: UnboundedReceiver<String>, updates: UnboundedSender<String>) {
        let (worker, app) = self.running_worker();
        worker.clone().spawn(Box::pin(async move {
            let port: Rc<dyn Port> = Rc::new(ChannelPort(updates.downgrade()));
            while let Some(message) = commands.recv().await {
                let (app, port) = (app.clone(), port.clone());
                let unsupported = async |command| Err(command_error(format!("{command:?} needs a real browser")));
                worker.spawn(Box::pin(async move { service::commands::serve(&app, port, message, unsupported).await }));
            }
            app.on_port_closed(&*port);
            drop(updates);
        }));
    }

    /// All that is in session storage, as one text.
    pub fn session_contents(&self) -> String {
        format!("{:?}", self.session_storage.borrow())
    }

    /// What the background has logged as errors, and the browser's [faults](FakeBrowser::faults).
    pub fn faults(&self) -> Vec<String> {
        [self.errors.borrow().clone(), self.browser.faults()].concat()
    }
}

impl Worker {
    fn start_task(&self, task: impl Future<Output = ()> + 'static) -> Option<AbortHandle> {
        let extension = self.extension.clone();
        Some(self.tasks.borrow_mut().as_mut()?.spawn_local(async move {
            if AssertUnwindSafe(task).catch_unwind().await.is_err() {
                extension.errors.borrow_mut().push("the background panicked".into());
            }
        }))
    }
}

#[async_trait(?Send)]
impl Platform for Worker {
    fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        self.start_task(task);
    }

    fn log_error(&self, what: &str, error: &str) {
        self.extension.errors.borrow_mut().push(format!("Outrigger {what}: {error}"));
    }

    fn new_id(&self) -> String {
        let FakeExtension { clock, last_id, .. } = &*self.extension;
        last_id.set(last_id.get() + 1);
        format!("{:012x}-{:08x}", clock.now_ms(), last_id.get())
    }

    fn keep_alive(&self) -> Rc<dyn Any> {
        Rc::new(())
    }

    async fn session_value(&self, key: &str) -> Result<Option<String>, CommandError> {
        Ok(self.extension.session_storage.borrow().get(key).cloned())
    }

    async fn set_session_value(&self, key: &str, value: &str) -> Result<(), CommandError> {
        self.extension.session_storage.borrow_mut().insert(key.into(), value.into());
        Ok(())
    }

    async fn browser_for(
        &self,
        id: &ConversationId,
        tab: TabId,
        _: Rc<dyn Fn()>,
    ) -> Result<RestoredBrowser, CommandError> {
        let create = || Rc::new(RunBrowser::new(self.extension.browser.clone(), tab));
        let browser = self.extension.run_browsers.borrow_mut().entry((id.clone(), tab)).or_insert_with(create).clone();
        Ok(RestoredBrowser { last_tab: browser.last_tab(), browser })
    }

    fn transfers(&self) -> &dyn Transfers {
        &*self.extension.browser
    }

    /// No request here has that header.
    async fn strip_origin_header(&self, _: &[Origin]) -> Result<(), CommandError> {
        Ok(())
    }

    async fn tab_status(&self, tab: TabId) -> Option<TabStatus> {
        let browser = &self.extension.browser;
        let is_private = self.extension.private_tabs.borrow().contains(&tab);
        Some(TabStatus { url: browser.tab_info(tab).ok()?.url, active: browser.active_tab() == Some(tab), is_private })
    }

    async fn open_tab(&self, url: &str) -> Result<TabId, CommandError> {
        let (browser, tab) = (&self.extension.browser, self.extension.browser.open_tab());
        if url != "about:blank" {
            browser.load(tab, url.parse().map_err(command_error)?).map_err(command_error)?;
        }
        Ok(tab)
    }

    async fn open_panel_tab(&self) -> Result<TabId, CommandError> {
        self.open_tab("about:blank").await
    }

    async fn focus_tab(&self, tab: TabId) -> Result<(), CommandError> {
        self.extension.browser.activate(tab).map_err(command_error)
    }

    async fn close_tab(&self, tab: TabId) -> Result<(), CommandError> {
        self.extension.browser.close_tab(tab);
        Ok(())
    }

    async fn set_alarm(&self, at_ms: Option<u64>) -> Result<(), CommandError> {
        let extension = self.extension.clone();
        let ring = |at_ms: u64| async move {
            tokio::time::sleep(Duration::from_millis(at_ms.saturating_sub(extension.clock.now_ms()))).await;
            extension.running_worker().1.on_wake();
        };
        if let Some(earlier) = self.alarm.replace(at_ms.map(ring).and_then(|ring| self.start_task(ring))) {
            earlier.abort();
        }
        Ok(())
    }

    async fn notify(&self, id: &str, title: &str, text: &str) -> Result<(), CommandError> {
        let notification = Notification { id: id.into(), title: title.into(), text: text.into() };
        self.extension.notifications.borrow_mut().push(notification);
        Ok(())
    }

    fn update_card_alert(&self, _: &ConversationId, _: Option<Seq>, _: bool) {}

    fn default_language(&self) -> Language {
        Language::English
    }

    async fn on_language_set(&self) {}

    async fn has_unreported_crash(&self) -> Result<bool, CommandError> {
        Ok(false)
    }

    async fn mark_crash_reported(&self) -> Result<(), CommandError> {
        Ok(())
    }
}

/// The task that serves the Port holds the sender, so the Port closes when that task ends.
struct ChannelPort(WeakUnboundedSender<String>);

impl Port for ChannelPort {
    fn post(&self, json: &str) -> Result<(), CommandError> {
        self.0
            .upgrade()
            .ok_or_else(|| command_error("the Port has closed"))?
            .send(json.to_owned())
            .map_err(command_error)
    }

    fn is_same(&self, other: &dyn Port) -> bool {
        std::ptr::addr_eq(self, other)
    }
}
