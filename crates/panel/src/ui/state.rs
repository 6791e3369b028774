//! What the whole panel shares, and how it is kept up to date.

use super::client::{Client, ConnectionEvent};
use super::conversation::Conversation;
use super::drafts::Drafts;
use crate::tools::ToolCatalogue;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::ids::{ConversationId, TabId};
use protocol::journal::LedgerItem;
use protocol::port::{
    CommandError, GetSettings, ListProviders, ListTools, ProviderInfo, Request, SaveSettings, Update, Watch,
};
use protocol::settings::Settings;
use webext::active_tab::{ActiveTabWatcher, ShownTab};
use words::t;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Screen {
    Chat,
    History,
    Library(LibraryTab),
    Settings,
}

/// The tabs of the Library, which holds what the user has saved for later runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LibraryTab {
    Workflows,
    Schedules,
    Skills,
    Memory,
}

/// A slash command's output. It is shown above the message box, and is not part of the conversation.
#[derive(Clone, PartialEq)]
pub enum CommandOutput {
    Message(String),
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
    /// Empty until the background has answered.
    pub tools: RwSignal<ToolCatalogue>,
    pub unreachable: RwSignal<bool>,
    /// Why the user's latest command failed.
    pub problem: RwSignal<Option<String>>,
    /// A run ended with its tab. Unlike a problem, this outlasts the move to the next tab.
    pub run_lost_tab: RwSignal<bool>,
    pub command_output: RwSignal<Option<CommandOutput>>,
    pub secret_offer: super::secret_offer::SecretOffer,
    pub schedules: super::library::schedules::SchedulesState,
    pub workflows: super::library::workflows::WorkflowsState,
    pub recordings: RwSignal<Vec<protocol::recording::Recording>>,
    /// Fires when the user sends a message.
    pub message_sent: Trigger,
    /// The id of the item that was just added or changed in the Library, which is shown expanded.
    pub expanded_item: RwSignal<Option<String>>,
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
            tools: RwSignal::default(),
            unreachable: RwSignal::default(),
            problem: RwSignal::default(),
            run_lost_tab: RwSignal::default(),
            command_output: RwSignal::default(),
            secret_offer: Default::default(),
            schedules: Default::default(),
            workflows: Default::default(),
            recordings: RwSignal::default(),
            message_sent: Trigger::new(),
            expanded_item: RwSignal::default(),
        };
        spawn_local(client.run(move |event| panel.on_connection_event(event)));
        panel
    }

    pub async fn request<R: Request>(self, request: R) -> Result<R::Reply, CommandError> {
        self.client.get_value().request(request).await
    }

    /// Sends a request. If it fails, shows the error to the user and returns `None`.
    pub async fn request_or_report<R: Request>(self, request: R) -> Option<R::Reply> {
        self.problem.set(None);
        self.run_lost_tab.set(false);
        self.request(request).await.map_err(|error| self.problem.set(Some(error.text))).ok()
    }

    /// Sends a command without waiting for its reply, as its effect comes back as an update. An error is shown.
    pub fn send<R: Request + 'static>(self, request: R) {
        spawn_local(async move { drop(self.request_or_report(request).await) });
    }

    /// Sends a command about the conversation that is shown, if there is one.
    pub fn send_for_conversation<R: Request + 'static>(self, request: impl FnOnce(ConversationId) -> R) {
        if let Some(conversation) = self.conversation.id.get_untracked() {
            self.send(request(conversation));
        }
    }

    /// A part of the settings, or its default until they have come.
    pub fn setting<T: Default>(self, part: impl FnOnce(&Settings) -> T) -> T {
        self.settings.with(|settings| settings.as_ref().map(part)).unwrap_or_default()
    }

    /// Reads the stored settings afresh, as another window may have changed them, then changes and saves them.
    pub async fn change_settings(self, change: impl FnOnce(&mut Settings)) -> Option<Settings> {
        let mut settings = self.request_or_report(GetSettings {}).await?;
        change(&mut settings);
        let settings = self.request_or_report(SaveSettings { settings }).await?;
        self.settings.set(Some(settings.clone()));
        Some(settings)
    }

    pub fn spawn_settings_change(self, change: impl FnOnce(&mut Settings) + 'static) {
        spawn_local(async move { drop(self.change_settings(change).await) });
    }

    /// Shows a success as a command's output, or a failure as a problem. Returns whether it was a success.
    pub fn report(self, outcome: Result<String, String>) -> bool {
        self.problem.set(outcome.clone().err());
        outcome.map(|text| self.command_output.set(Some(CommandOutput::Message(text)))).is_ok()
    }

    pub fn tab_id(self) -> Option<TabId> {
        self.tab.with(|tab| tab.as_ref().map(|tab| tab.id))
    }

    pub fn lacks_model(self) -> bool {
        self.settings.with(|settings| settings.as_ref().is_some_and(|settings| settings.models.is_empty()))
    }

    pub fn follow_tab(self, pinned: Option<TabId>) {
        let follow = async move {
            let mut watcher = ActiveTabWatcher::new(pinned).await?;
            loop {
                self.show_tab(watcher.next().await?);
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
            self.secret_offer.withdraw();
            self.problem.set(None);
            self.command_output.set(None);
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
            let Some(reply) = self.client.get_value().try_request(request).await else { return };
            self.unreachable.set(false);
            match reply {
                Ok(reply) => keep(reply),
                Err(error) => self.problem.set(Some(error.text)),
            }
        });
    }

    fn on_connection_event(self, event: ConnectionEvent) {
        match event {
            ConnectionEvent::Connecting => {
                // The tools are asked for first, so that they are known by the time the conversation is drawn.
                if self.tools.with_untracked(|tools| tools.0.is_empty()) {
                    self.load(ListTools {}, move |tools| self.tools.set(ToolCatalogue(tools)));
                }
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
            ConnectionEvent::Unreachable => self.unreachable.set(true),
            ConnectionEvent::Unreadable(error) => {
                self.problem.set(Some(t!("port-mismatch", reason = error.to_string())))
            }
            ConnectionEvent::Update(update) => self.apply(*update),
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
