//! Binds conversations to tabs, and drives their runs.

use crate::panels::Panels;
use crate::platform::{Platform, RestoredBrowser};
use agent::{Conversation, Running};
use futures::lock::{Mutex, MutexGuard};
use host::{Models, command_error};
use journal::{Services, drafts, history};
use protocol::ids::{ConversationId, PRIVATE_PREFIX, TabId, is_private};
use protocol::port::CommandError;
use serde::{Deserialize, Serialize};
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use words::t;

/// Tab ids mean nothing after the browser restarts, so the bindings are in session storage, which is cleared then.
const SESSION_KEY: &str = "tabs";
const MAX_CONCURRENT_RUNS: usize = 25;

#[derive(Clone, Serialize, Deserialize)]
struct Binding {
    conversation: ConversationId,
    /// Set before a run starts and cleared after it ends, so that a new worker knows which journals to look at.
    may_be_running: bool,
}

type Bindings = BTreeMap<TabId, Binding>;

pub struct Conversations {
    services: Services,
    models: Rc<dyn Models>,
    platform: Rc<dyn Platform>,
    panels: Rc<Panels>,
    on_run_end: Box<dyn Fn()>,
    /// Read on first use. The lock also keeps a conversation from being opened twice.
    bindings: Mutex<Option<Bindings>>,
    open: RefCell<BTreeMap<TabId, Rc<Conversation>>>,
}

impl Conversations {
    pub fn new(
        services: Services,
        models: Rc<dyn Models>,
        platform: Rc<dyn Platform>,
        panels: Rc<Panels>,
        on_run_end: Box<dyn Fn()>,
    ) -> Self {
        Self { services, models, platform, panels, on_run_end, bindings: Mutex::default(), open: RefCell::default() }
    }

    /// Resumes the runs that were under way when Chrome ended the previous service worker.
    pub async fn recover(self: &Rc<Self>) -> Result<(), CommandError> {
        // Dropping this also clears an alarm that the previous worker left behind.
        let _alive = self.platform.keep_alive();
        let bindings = self.bindings().await?.clone().unwrap_or_default();
        for (tab, _) in bindings.into_iter().filter(|(_, binding)| binding.may_be_running) {
            if let Err(error) = self.of_tab(tab).await {
                self.platform.log_error("could not resume a run", &error.text);
            }
        }
        Ok(())
    }

    /// The tab whose conversation `tab` shows. That is `tab` itself, unless another tab's run is working in it.
    pub fn home_tab(&self, tab: TabId) -> TabId {
        let open = self.open.borrow();
        let own = open.get_key_value(&tab).into_iter();
        own.chain(open.iter()).find(|(_, conversation)| conversation.is_using_tab(tab)).map_or(tab, |(home, _)| *home)
    }

    pub async fn of_tab(self: &Rc<Self>, tab: TabId) -> Result<Option<Rc<Conversation>>, CommandError> {
        let bindings = self.bindings().await?;
        match bindings.as_ref().and_then(|bindings| bindings.get(&tab)) {
            Some(binding) => self.open(tab, binding.conversation.clone()).await.map(Some),
            None => Ok(None),
        }
    }

    pub async fn by_id(self: &Rc<Self>, id: &ConversationId) -> Result<(TabId, Rc<Conversation>), CommandError> {
        let bindings = self.bindings().await?;
        let (tab, _) = (bindings.iter().flatten().find(|(_, binding)| binding.conversation == *id))
            .ok_or_else(|| command_error(t!("conversation-tabless")))?;
        Ok((*tab, self.open(*tab, id.clone()).await?))
    }

    /// The tab's conversation, created if it had none, and stored as possibly running.
    pub async fn prepare_run(self: &Rc<Self>, tab: TabId) -> Result<Rc<Conversation>, CommandError> {
        let mut guard = self.bindings().await?;
        if self.open.borrow().iter().filter(|(home, other)| **home != tab && other.is_running()).count()
            >= MAX_CONCURRENT_RUNS
        {
            return Err(command_error(t!("too-many-runs", count = MAX_CONCURRENT_RUNS)));
        }
        let bindings = guard.get_or_insert_default();
        let id = match bindings.get(&tab) {
            Some(binding) => binding.conversation.clone(),
            None => self.new_id(tab).await,
        };
        bindings.insert(tab, Binding { conversation: id.clone(), may_be_running: true });
        self.save(bindings).await?;
        self.open(tab, id).await
    }

    pub async fn is_private_tab(&self, tab: TabId) -> bool {
        self.platform.tab_status(tab).await.is_some_and(|status| status.is_private)
    }

    /// For a new conversation in this tab. The id tells the store whether it may be written to the disk.
    pub async fn new_id(&self, tab: TabId) -> ConversationId {
        let prefix = if self.is_private_tab(tab).await { PRIVATE_PREFIX } else { "" };
        ConversationId(format!("{prefix}{}", self.platform.new_id()))
    }

    /// The tab of a conversation that this worker has opened. See also [`Self::bound_tab`].
    pub fn tab_of(&self, id: &ConversationId) -> Option<TabId> {
        self.open.borrow().iter().find(|(_, conversation)| conversation.id() == id).map(|(tab, _)| *tab)
    }

    /// Masks today's secrets in the conversations that are open. The others are masked when they are read.
    pub fn mask_again(&self) {
        self.open.borrow().values().for_each(|conversation| conversation.journal().mask_again());
    }

    pub fn stop_where(&self, should_stop: impl Fn(&ConversationId) -> bool) {
        self.open
            .borrow()
            .values()
            .filter(|conversation| should_stop(conversation.id()))
            .for_each(|conversation| conversation.stop());
    }

    /// Moves a stored conversation to `tab`, and updates the panels. If the browser cut its run short, the run is
    /// ended, and the user can continue it. A tab in a private window gets a private copy, and the original stays as it is.
    pub async fn reopen(&self, tab: TabId, mut id: ConversationId) -> Result<(), CommandError> {
        if !is_private(&id.0) && self.is_private_tab(tab).await {
            let original = std::mem::replace(&mut id, self.new_id(tab).await);
            history::copy(&self.services, &original, &id).await?;
        }
        let former_tab = self.tab_of(&id).filter(|former_tab| *former_tab != tab);
        let conversation = self.rebind(tab, id).await?;
        if let Some(former_tab) = former_tab {
            self.panels.show(former_tab, None, None);
        }
        self.panels.show(tab, Some(&conversation), None);
        Ok(())
    }

    async fn rebind(&self, tab: TabId, id: ConversationId) -> Result<Rc<Conversation>, CommandError> {
        let mut guard = self.bindings().await?;
        let conflicts = |open: &Rc<Conversation>| open.is_using_tab(tab) || (*open.id() == id && open.is_running());
        if self.open.borrow().values().any(conflicts) {
            return Err(command_error(t!("conversation-busy")));
        }
        let conversation = self.load(tab, id.clone()).await?;
        if conversation.events(None).is_empty() {
            return Err(command_error(t!("conversation-unknown")));
        }
        conversation.interrupt().await?;
        let bindings = guard.get_or_insert_default();
        bindings.retain(|_, binding| binding.conversation != id);
        self.open.borrow_mut().retain(|_, open| *open.id() != id);
        let former = bindings.insert(tab, Binding { conversation: id, may_be_running: false });
        self.open.borrow_mut().insert(tab, conversation.clone());
        self.save(bindings).await?;
        self.forget_if_private(former).await.map(|()| conversation)
    }

    /// A private conversation is not in History, so nothing could bring it back once it has left its tab.
    async fn forget_if_private(&self, former: Option<Binding>) -> Result<(), CommandError> {
        match former.filter(|binding| is_private(&binding.conversation.0)) {
            Some(Binding { conversation, .. }) => {
                workflows::rows::SentRows::new(&self.services.records, &conversation.0).forget_all().await?;
                Ok(history::delete(&self.services, &conversation).await?)
            }
            None => Ok(()),
        }
    }

    /// Runs `running` to its end in the background, keeping the worker alive meanwhile.
    pub fn drive(self: &Rc<Self>, tab: TabId, running: Option<Running>) {
        let Some(running) = running else { return };
        let (this, alive) = (self.clone(), self.platform.keep_alive());
        self.platform.spawn(Box::pin(async move {
            running.await;
            if let Err(error) = this.store_running_flag(tab).await {
                this.platform.log_error("could not store the end of a run", &error.text);
            }
            (this.on_run_end)();
            drop(alive);
        }));
    }

    /// Drives a run that the user asked for, and returns once its task is stored. The panel clears its message box on
    /// the reply, so the reply must not come sooner.
    pub async fn drive_and_confirm(self: &Rc<Self>, tab: TabId, conversation: &Conversation, running: Option<Running>) {
        self.drive(tab, running);
        conversation.until_begun().await;
    }

    /// Ends the tab's run with `end_run`, and detaches the tab from its conversation, which stays stored
    /// unless it is private.
    pub async fn unbind(self: &Rc<Self>, tab: TabId, end_run: impl FnOnce(&Conversation)) -> Result<(), CommandError> {
        let open = self.open.borrow().get(&tab).cloned();
        if let Some(conversation) = &open {
            end_run(conversation);
        }
        // The lock is held while the run closes. Otherwise a new message could start a run in a conversation with no
        // tab.
        let mut guard = self.bindings().await?;
        if let Some(conversation) = open {
            conversation.until_closed().await;
        }
        let bindings = guard.get_or_insert_default();
        self.open.borrow_mut().remove(&tab);
        let Some(former) = bindings.remove(&tab) else { return Ok(()) };
        self.save(bindings).await?;
        self.forget_if_private(Some(former)).await
    }

    /// The tab's conversation, or else a temporary empty one.
    pub async fn of_tab_or_blank(self: &Rc<Self>, tab: TabId) -> Result<Rc<Conversation>, CommandError> {
        match self.of_tab(self.home_tab(tab)).await? {
            Some(conversation) => Ok(conversation),
            None => self.load(tab, self.new_id(tab).await).await,
        }
    }

    /// The tab that a conversation is bound to, whether or not this worker has opened it.
    pub async fn bound_tab(&self, id: &ConversationId) -> Result<Option<TabId>, CommandError> {
        Ok(self
            .bindings()
            .await?
            .iter()
            .flatten()
            .find(|(_, binding)| binding.conversation == *id)
            .map(|(tab, _)| *tab))
    }

    /// Unbinds a tab that has closed. Returns whether that ended a run.
    pub async fn close_tab(self: &Rc<Self>, tab: TabId, end_run: fn(&Conversation)) -> Result<bool, CommandError> {
        let was_running = self.open.borrow().get(&tab).is_some_and(|conversation| conversation.is_running());
        self.unbind(tab, end_run).await?;
        drafts::delete_private(&self.services, tab).await.map(|()| was_running)
    }

    async fn store_running_flag(&self, tab: TabId) -> Result<(), CommandError> {
        let mut guard = self.bindings().await?;
        let bindings = guard.get_or_insert_default();
        let running = self.open.borrow().get(&tab).is_some_and(|conversation| conversation.is_running());
        bindings.entry(tab).and_modify(|binding| binding.may_be_running = running);
        self.save(bindings).await
    }

    /// The tab's open conversation, loaded and resumed if need be. The caller holds the lock on the bindings.
    async fn open(self: &Rc<Self>, tab: TabId, id: ConversationId) -> Result<Rc<Conversation>, CommandError> {
        if let Some(open) = self.open.borrow().get(&tab) {
            return Ok(open.clone());
        }
        let conversation = self.load(tab, id).await?;
        self.open.borrow_mut().insert(tab, conversation.clone());
        self.drive(tab, conversation.recover());
        Ok(conversation)
    }

    async fn load(&self, tab: TabId, id: ConversationId) -> Result<Rc<Conversation>, CommandError> {
        let opened = Rc::new(OnceCell::<Weak<Conversation>>::new());
        let stoppable = opened.clone();
        let on_stop = move || stoppable.get().and_then(Weak::upgrade).map_or((), |conversation| conversation.stop());
        let RestoredBrowser { browser, last_tab } = self.platform.browser_for(&id, tab, Rc::new(on_stop)).await?;
        let conversation = Conversation::open(self.services.clone(), self.models.clone(), id, browser, tab).await?;
        conversation.set_last_tab(last_tab.unwrap_or(tab));
        opened.get_or_init(|| Rc::downgrade(&conversation));
        Ok(conversation)
    }

    async fn bindings(&self) -> Result<MutexGuard<'_, Option<Bindings>>, CommandError> {
        let mut bindings = self.bindings.lock().await;
        if bindings.is_none() {
            let stored = self.platform.session_value(SESSION_KEY).await?;
            *bindings = Some(serde_json::from_str(stored.as_deref().unwrap_or("{}")).map_err(command_error)?);
        }
        Ok(bindings)
    }

    async fn save(&self, bindings: &Bindings) -> Result<(), CommandError> {
        let json = serde_json::to_string(bindings).map_err(command_error)?;
        self.platform.set_session_value(SESSION_KEY, &json).await
    }
}
