//! What the service needs from the program that runs it.

use async_trait::async_trait;
use futures::future::LocalBoxFuture;
use host::{Browser, Transfers};
use protocol::ids::{ConversationId, Origin, Seq, TabId};
use protocol::port::CommandError;
use protocol::settings::Language;
use std::any::Any;
use std::rc::Rc;

#[async_trait(?Send)]
pub trait Platform {
    fn spawn(&self, task: LocalBoxFuture<'static, ()>);

    /// Logs a failure that has no command or run to be reported to. `what` continues a sentence that begins "Outrigger".
    fn log_error(&self, what: &str, error: &str);

    /// A unique id. Ids sort by the time at which they were made.
    fn new_id(&self) -> String;

    /// The program stays alive for as long as the result is held.
    fn keep_alive(&self) -> Rc<dyn Any>;

    /// Session storage outlasts a restart of the service, but not one of the browser.
    async fn session_value(&self, key: &str) -> Result<Option<String>, CommandError>;

    async fn set_session_value(&self, key: &str, value: &str) -> Result<(), CommandError>;

    /// The browser for a conversation's runs. `on_stop` is called when the user presses Stop on one of their pages.
    async fn browser_for(
        &self,
        conversation: &ConversationId,
        tab: TabId,
        on_stop: Rc<dyn Fn()>,
    ) -> Result<RestoredBrowser, CommandError>;

    fn transfers(&self) -> &dyn Transfers;

    /// Stops sending an `Origin` header to these model servers.
    async fn strip_origin_header(&self, servers: &[Origin]) -> Result<(), CommandError>;

    /// `None` once the tab has closed.
    async fn tab_status(&self, tab: TabId) -> Option<TabStatus>;

    /// Opens it behind the tab that is in front.
    async fn open_tab(&self, url: &str) -> Result<TabId, CommandError>;

    /// Opens the panel's page as a tab, behind the one that is in front.
    async fn open_panel_tab(&self) -> Result<TabId, CommandError>;

    async fn focus_tab(&self, tab: TabId) -> Result<(), CommandError>;

    async fn close_tab(&self, tab: TabId) -> Result<(), CommandError>;

    /// Has [`crate::App::on_wake`] called at that time, in place of any earlier alarm. `None` only clears the alarm.
    async fn set_alarm(&self, at_ms: Option<u64>) -> Result<(), CommandError>;

    /// A click on it leads to [`crate::App::on_notification_clicked`], with the same `id`.
    async fn notify(&self, id: &str, title: &str, text: &str) -> Result<(), CommandError>;

    /// Raises or withdraws the alert for a card that waits. `is_shown` tells whether some panel shows the conversation.
    fn update_card_alert(&self, conversation: &ConversationId, awaits_user: Option<Seq>, is_shown: bool);

    /// For a user who has not chosen one.
    fn default_language(&self) -> Language;

    /// The language has been set, so any texts that the platform shows by itself are due for an update.
    async fn on_language_set(&self);

    /// Whether the program has crashed, and no panel has been told so yet.
    async fn has_unreported_crash(&self) -> Result<bool, CommandError>;

    async fn mark_crash_reported(&self) -> Result<(), CommandError>;
}

pub struct RestoredBrowser {
    pub browser: Rc<dyn Browser>,
    /// The tab that the conversation's run was in before the service restarted, if it had several.
    pub last_tab: Option<TabId>,
}

pub struct TabStatus {
    pub url: String,
    /// It is in front in its window.
    pub active: bool,
    /// It is in a private window.
    pub is_private: bool,
}

/// A connection to a panel.
pub trait Port: Any {
    /// Fails once the panel has gone.
    fn post(&self, json: &str) -> Result<(), CommandError>;

    /// Whether both stand for the same connection.
    fn is_same(&self, other: &dyn Port) -> bool;
}
