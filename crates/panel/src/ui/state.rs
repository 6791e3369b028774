//! What the whole panel shares, and how it is kept up to date.

use super::client::{Client, News};
use super::conversation::Conversation;
use super::drafts::Drafts;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::ids::{ConversationId, TabId};
use protocol::journal::LedgerItem;
use protocol::port::{GetSettings, ListProviders, ProviderInfo, Refusal, Request, SaveSettings, Update, Watch};
use protocol::settings::Settings;
use webext::active_tab::{Follower, ShownTab};
use words::t;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Screen {
    Chat,
    History,
    Library(Shelf),
    Settings,
}

/// The parts of the Library, which holds what the user has saved for later runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    Workflows,
    Schedules,
    Skills,
    Memory,
}

/// What a command answers. It stands above the message box, and is no part of the conversation.
#[derive(Clone, PartialEq)]
pub enum Aside {
    Said(String),
    Help,
    Ledger(Vec<LedgerItem>),
    Scratchpad(String),
    Favourites,
}

#[derive(Clone, Copy)]
pub struct Panel {
    client: StoredValue<Client, LocalStorage>,
    pub screen: RwSignal<Screen>,
    pub tab: RwSignal<Option<ShownTab>>,
    pub conversation: Conversation,
    pub drafts: Drafts,
    /// `None` until the background has answered.
    pub settings: RwSignal<Option<Settings>>,
    pub providers: RwSignal<Vec<ProviderInfo>>,
    pub unreachable: RwSignal<bool>,
    /// Why the user's latest command failed.
    pub problem: RwSignal<Option<String>>,
    /// A run ended with its tab. Unlike a problem, this outlasts the move to the next tab.
    pub run_lost_tab: RwSignal<bool>,
    pub aside: RwSignal<Option<Aside>>,
    pub schedules: super::library::schedules::Shared,
    pub recordings: RwSignal<Vec<protocol::recording::Recording>>,
    /// Fires when the user sends a message.
    pub sent: Trigger,
    /// The id of what was just put in the Library, which shows it open.
    pub newest: RwSignal<Option<String>>,
}

impl Panel {
    pub fn connect() -> Self {
        let client = Client::default();
        let panel = Self {
            client: StoredValue::new_local(client.clone()),
            screen: RwSignal::new(Screen::Chat),
            tab: RwSignal::default(),
            conversation: Conversation::default(),
            drafts: Drafts::default(),
            settings: RwSignal::default(),
            providers: RwSignal::default(),
            unreachable: RwSignal::default(),
            problem: RwSignal::default(),
            run_lost_tab: RwSignal::default(),
            aside: RwSignal::default(),
            schedules: Default::default(),
            recordings: RwSignal::default(),
            sent: Trigger::new(),
            newest: RwSignal::default(),
        };
        spawn_local(client.run(move |news| panel.hear(news)));
        panel
    }

    pub async fn ask<R: Request>(self, request: R) -> Result<R::Reply, Refusal> {
        self.client.get_value().ask(request).await
    }

    /// Asks for the user, who is told if it fails.
    pub async fn attempt<R: Request>(self, request: R) -> Option<R::Reply> {
        self.problem.set(None);
        self.run_lost_tab.set(false);
        self.ask(request).await.map_err(|refusal| self.problem.set(Some(refusal.text))).ok()
    }

    /// Gives a command whose effect comes back as an update.
    pub fn command<R: Request + 'static>(self, request: R) {
        spawn_local(async move { drop(self.attempt(request).await) });
    }

    /// Gives a command about the conversation that is shown, if there is one.
    pub fn control<R: Request + 'static>(self, request: impl FnOnce(ConversationId) -> R) {
        if let Some(conversation) = self.conversation.id.get_untracked() {
            self.command(request(conversation));
        }
    }

    /// A part of the settings, or its default until they have come.
    pub fn setting<T: Default>(self, part: impl FnOnce(&Settings) -> T) -> T {
        self.settings.with(|settings| settings.as_ref().map(part)).unwrap_or_default()
    }

    /// Changes what is stored now, which another window may have changed just before.
    pub async fn change_settings(self, change: impl FnOnce(&mut Settings)) -> Option<Settings> {
        let mut settings = self.attempt(GetSettings {}).await?;
        change(&mut settings);
        let settings = self.attempt(SaveSettings { settings }).await?;
        self.settings.set(Some(settings.clone()));
        Some(settings)
    }

    pub fn set(self, change: impl FnOnce(&mut Settings) + 'static) {
        spawn_local(async move { drop(self.change_settings(change).await) });
    }

    /// Shows how something went. Tells whether it went well.
    pub fn tell(self, outcome: Result<String, String>) -> bool {
        self.problem.set(outcome.clone().err());
        outcome.map(|text| self.aside.set(Some(Aside::Said(text)))).is_ok()
    }

    pub fn tab_id(self) -> Option<TabId> {
        self.tab.with(|tab| tab.as_ref().map(|tab| tab.id))
    }

    pub fn lacks_model(self) -> bool {
        self.settings.with(|settings| settings.as_ref().is_some_and(|settings| settings.models.is_empty()))
    }

    pub fn follow_tab(self, pinned: Option<TabId>) {
        let follow = async move {
            let mut follower = Follower::new(pinned).await?;
            loop {
                self.show_tab(follower.next().await?);
            }
        };
        spawn_local(async move {
            let Err(error): Result<std::convert::Infallible, webext::Error> = follow.await;
            self.problem.set(Some(t!("tab-lost", reason = error.to_string())));
        });
    }

    fn show_tab(self, tab: ShownTab) {
        let id = tab.id;
        let is_another = self.tab_id() != Some(id);
        self.tab.set(Some(tab));
        if is_another {
            // Until the snapshot comes, Stop must not reach the run of the tab that was left.
            self.conversation.clear();
            self.problem.set(None);
            self.aside.set(None);
            spawn_local(self.drafts.restore(id));
            self.watch(id);
        }
    }

    pub fn watch(self, tab: TabId) {
        self.load(Watch { tab }, drop);
    }

    pub fn load_settings(self) {
        self.load(GetSettings {}, move |settings| self.settings.set(Some(settings)));
    }

    /// Fetches what the panel needs. If the Port closes meanwhile, the next one asks again.
    fn load<R: Request + 'static>(self, request: R, keep: impl FnOnce(R::Reply) + 'static) {
        spawn_local(async move {
            let Some(reply) = self.client.get_value().try_ask(request).await else { return };
            self.unreachable.set(false);
            match reply {
                Ok(reply) => keep(reply),
                Err(refusal) => self.problem.set(Some(refusal.text)),
            }
        });
    }

    fn hear(self, news: News) {
        match news {
            News::Connecting => {
                if let Some(tab) = self.tab_id() {
                    self.load(Watch { tab }, drop);
                }
                self.load_settings();
                self.load(protocol::port::ListRecordings {}, move |all| self.recordings.set(all));
                self.schedules.changed.notify();
                if self.providers.with(Vec::is_empty) {
                    self.load(ListProviders {}, move |providers| self.providers.set(providers));
                }
            }
            News::Unreachable => self.unreachable.set(true),
            News::Unreadable(error) => self.problem.set(Some(t!("port-mismatch", reason = error.to_string()))),
            News::Update(update) => self.apply(*update),
        }
    }

    fn apply(self, update: Update) {
        let shown = self.conversation;
        match update {
            Update::Snapshot(snapshot) if Some(snapshot.tab) == self.tab_id() => shown.show(snapshot),
            Update::Event { conversation, event, overview } if shown.is(&conversation) => {
                shown.follow(*event, overview)
            }
            Update::Delta { conversation, delta } if shown.is(&conversation) => shown.stream(delta),
            Update::Settings { settings } => self.settings.set(Some(settings)),
            Update::Selection { tab, file } => spawn_local(async move {
                self.drafts.restore(tab).await;
                self.drafts.edit(Some(tab), |draft| draft.files.push(file));
                // Settings may hold edits, and the text waits in the draft.
                if self.screen.get() != Screen::Settings {
                    self.screen.set(Screen::Chat);
                }
            }),
            Update::Recordings { recordings } => self.recordings.set(recordings),
            Update::Schedules => self.schedules.changed.notify(),
            Update::TabClosed => self.run_lost_tab.set(true),
            Update::Crashed => self.problem.set(Some(t!("background-crashed"))),
            // The client takes replies, and the others were on their way when the user left their tab.
            Update::Reply { .. } | Update::Snapshot(_) | Update::Event { .. } | Update::Delta { .. } => {}
        }
    }
}
