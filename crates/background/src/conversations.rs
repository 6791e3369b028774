//! Which conversation each tab has, and the runs under way in them.

use crate::browser::WebBrowser;
use crate::keep_alive;
use agent::host::Host;
use agent::{Conversation, Running, refusal};
use futures::lock::{Mutex, MutexGuard};
use protocol::ids::{ConversationId, TabId};
use protocol::port::Refusal;
use serde::{Deserialize, Serialize};
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use wasm_bindgen_futures::spawn_local;
use words::t;

/// Tab ids mean nothing after a restart, so the bindings live in session storage, which ends with them.
const SESSION_KEY: &str = "tabs";
const MOST_RUNS: usize = 25;

#[derive(Clone, Serialize, Deserialize)]
struct Binding {
    conversation: ConversationId,
    /// Set before a run starts and cleared after it ends, so that a new worker knows which journals to look at.
    may_be_running: bool,
}

type Bindings = BTreeMap<TabId, Binding>;

pub struct Conversations {
    host: Host,
    /// Read on first use. The lock also keeps a conversation from being opened twice.
    bindings: Mutex<Option<Bindings>>,
    open: RefCell<BTreeMap<TabId, Rc<Conversation>>>,
}

impl Conversations {
    pub fn new(host: Host) -> Self {
        Self { host, bindings: Mutex::default(), open: RefCell::default() }
    }

    /// Takes up the runs that an earlier worker left.
    pub async fn recover(self: &Rc<Self>) -> Result<(), Refusal> {
        // Letting go of this also clears an alarm that no run needs any more.
        let _alive = keep_alive::hold();
        let bindings = self.bindings().await?.clone().unwrap_or_default();
        for (tab, _) in bindings.into_iter().filter(|(_, binding)| binding.may_be_running) {
            if let Err(refusal) = self.of_tab(tab).await {
                crate::report("could not take up a run", refusal.text);
            }
        }
        Ok(())
    }

    /// The tab whose conversation `tab` shows: its own, unless another's run is working in it.
    pub fn home_of(&self, tab: TabId) -> TabId {
        let open = self.open.borrow();
        let own = open.get_key_value(&tab).into_iter();
        own.chain(open.iter()).find(|(_, conversation)| conversation.works_in(tab)).map_or(tab, |(home, _)| *home)
    }

    pub async fn of_tab(self: &Rc<Self>, tab: TabId) -> Result<Option<Rc<Conversation>>, Refusal> {
        let bindings = self.bindings().await?;
        match bindings.as_ref().and_then(|bindings| bindings.get(&tab)) {
            Some(binding) => self.open(tab, binding.conversation.clone()).await.map(Some),
            None => Ok(None),
        }
    }

    pub async fn by_id(self: &Rc<Self>, id: &ConversationId) -> Result<(TabId, Rc<Conversation>), Refusal> {
        let bindings = self.bindings().await?;
        let (tab, _) = (bindings.iter().flatten().find(|(_, binding)| binding.conversation == *id))
            .ok_or_else(|| refusal(t!("conversation-tabless")))?;
        Ok((*tab, self.open(*tab, id.clone()).await?))
    }

    /// The tab's conversation, new if it had none, marked as about to run.
    pub async fn ready_to_run(self: &Rc<Self>, tab: TabId) -> Result<Rc<Conversation>, Refusal> {
        let mut guard = self.bindings().await?;
        if self.open.borrow().iter().filter(|(home, other)| **home != tab && other.is_running()).count() >= MOST_RUNS {
            return Err(refusal(t!("too-many-runs", count = MOST_RUNS)));
        }
        let bindings = guard.get_or_insert_default();
        let binding = bindings.entry(tab).or_insert_with(|| Binding { conversation: new_id(), may_be_running: true });
        binding.may_be_running = true;
        let id = binding.conversation.clone();
        save(bindings).await?;
        self.open(tab, id).await
    }

    pub fn tab_of(&self, id: &ConversationId) -> Option<TabId> {
        self.open.borrow().iter().find(|(_, conversation)| conversation.id() == id).map(|(tab, _)| *tab)
    }

    pub fn stop_where(&self, is_due: impl Fn(&ConversationId) -> bool) {
        self.open
            .borrow()
            .values()
            .filter(|conversation| is_due(conversation.id()))
            .for_each(|conversation| conversation.stop());
    }

    /// Gives a stored conversation to `tab`. If the browser cut its run short, the run ends and can be continued.
    pub async fn reopen(&self, tab: TabId, id: ConversationId) -> Result<Rc<Conversation>, Refusal> {
        let mut guard = self.bindings().await?;
        let is_in_the_way = |open: &Rc<Conversation>| open.works_in(tab) || (*open.id() == id && open.is_running());
        if self.open.borrow().values().any(is_in_the_way) {
            return Err(refusal(t!("conversation-busy")));
        }
        let conversation = self.load(tab, id.clone()).await?;
        if conversation.events(None).is_empty() {
            return Err(refusal(t!("conversation-unknown")));
        }
        conversation.interrupt().await?;
        let bindings = guard.get_or_insert_default();
        bindings.retain(|_, binding| binding.conversation != id);
        self.open.borrow_mut().retain(|_, open| *open.id() != id);
        bindings.insert(tab, Binding { conversation: id, may_be_running: false });
        self.open.borrow_mut().insert(tab, conversation.clone());
        save(bindings).await.map(|()| conversation)
    }

    pub fn drive(self: &Rc<Self>, tab: TabId, running: Option<Running>) {
        let Some(running) = running else { return };
        let (this, alive) = (self.clone(), keep_alive::hold());
        spawn_local(async move {
            running.await;
            if let Err(refusal) = this.mark_if_idle(tab).await {
                crate::report("could not note the end of a run", refusal.text);
            }
            crate::scheduler::look_soon();
            drop(alive);
        });
    }

    /// Drives a run that the user asked for. The panel empties its box on the reply, so that waits until the task is stored.
    pub async fn begin(self: &Rc<Self>, tab: TabId, conversation: &Conversation, running: Option<Running>) {
        self.drive(tab, running);
        conversation.until_begun().await;
    }

    /// Ends the tab's run with `end`, and parts the tab from its conversation, which stays stored.
    pub async fn unbind(self: &Rc<Self>, tab: TabId, end: impl FnOnce(&Conversation)) -> Result<(), Refusal> {
        let open = self.open.borrow().get(&tab).cloned();
        if let Some(conversation) = &open {
            end(conversation);
        }
        // Held while the run closes, or a message sent meanwhile would start another in a conversation with no tab.
        let mut guard = self.bindings().await?;
        if let Some(conversation) = open {
            conversation.until_closed().await;
        }
        let bindings = guard.get_or_insert_default();
        self.open.borrow_mut().remove(&tab);
        if bindings.remove(&tab).is_some() { save(bindings).await } else { Ok(()) }
    }

    /// The tab's conversation, or else an empty one that is not kept.
    pub async fn of_tab_or_blank(self: &Rc<Self>, tab: TabId) -> Result<Rc<Conversation>, Refusal> {
        match self.of_tab(self.home_of(tab)).await? {
            Some(conversation) => Ok(conversation),
            None => self.load(tab, new_id()).await,
        }
    }

    /// The tab that it is bound to, whether or not this worker has opened it.
    pub async fn bound_to(&self, id: &ConversationId) -> Result<Option<TabId>, Refusal> {
        Ok(self
            .bindings()
            .await?
            .iter()
            .flatten()
            .find(|(_, binding)| binding.conversation == *id)
            .map(|(tab, _)| *tab))
    }

    /// Tells whether that ended a run.
    pub async fn close_tab(self: &Rc<Self>, tab: TabId, halt: fn(&Conversation)) -> Result<bool, Refusal> {
        let was_running = self.open.borrow().get(&tab).is_some_and(|conversation| conversation.is_running());
        self.unbind(tab, halt).await.map(|()| was_running)
    }

    async fn mark_if_idle(&self, tab: TabId) -> Result<(), Refusal> {
        let mut guard = self.bindings().await?;
        let bindings = guard.get_or_insert_default();
        let running = self.open.borrow().get(&tab).is_some_and(|conversation| conversation.is_running());
        bindings.entry(tab).and_modify(|binding| binding.may_be_running = running);
        save(bindings).await
    }

    /// Called with the bindings locked.
    async fn open(self: &Rc<Self>, tab: TabId, id: ConversationId) -> Result<Rc<Conversation>, Refusal> {
        if let Some(open) = self.open.borrow().get(&tab) {
            return Ok(open.clone());
        }
        let conversation = self.load(tab, id).await?;
        self.open.borrow_mut().insert(tab, conversation.clone());
        self.drive(tab, conversation.recover());
        Ok(conversation)
    }

    async fn load(&self, tab: TabId, id: ConversationId) -> Result<Rc<Conversation>, Refusal> {
        let opened = Rc::new(OnceCell::<Weak<Conversation>>::new());
        let stoppable = opened.clone();
        let on_stop = move || stoppable.get().and_then(Weak::upgrade).map_or((), |conversation| conversation.stop());
        let browser = Rc::new(WebBrowser::new(&id, tab, Rc::new(on_stop)));
        let last_tab = browser.recall_tabs().await.map_err(refusal)?;
        let conversation = Conversation::open(self.host.clone(), id, browser, tab).await?;
        conversation.was_last_in(last_tab.unwrap_or(tab));
        opened.get_or_init(|| Rc::downgrade(&conversation));
        Ok(conversation)
    }

    async fn bindings(&self) -> Result<MutexGuard<'_, Option<Bindings>>, Refusal> {
        let mut bindings = self.bindings.lock().await;
        if bindings.is_none() {
            let stored = webext::runtime::session_value(SESSION_KEY).await.map_err(refusal)?;
            *bindings = Some(serde_json::from_str(stored.as_deref().unwrap_or("{}")).map_err(refusal)?);
        }
        Ok(bindings)
    }
}

async fn save(bindings: &Bindings) -> Result<(), Refusal> {
    let json = serde_json::to_string(bindings).map_err(refusal)?;
    webext::runtime::set_session_value(SESSION_KEY, &json).await.map_err(refusal)
}

/// Ids sort by the time they were made.
pub fn new_id() -> ConversationId {
    let random = (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
    ConversationId(format!("{:012x}-{random:08x}", js_sys::Date::now() as u64))
}
