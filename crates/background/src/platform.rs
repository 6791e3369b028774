//! The service's [`Platform`], over the WebExtension APIs.

use crate::alerts::CardAlerts;
use crate::browser::WebBrowser;
use crate::transfers::WebTransfers;
use crate::{crash, ids, keep_alive, log, origin_header};
use async_trait::async_trait;
use futures::future::LocalBoxFuture;
use host::{Transfers, command_error};
use protocol::ids::{ConversationId, Origin, Seq, TabId};
use protocol::port::CommandError;
use protocol::settings::Language;
use service::{Platform, Port, RestoredBrowser, TabStatus};
use std::any::Any;
use std::rc::Rc;
use webext::{alarms, menus, notifications, runtime, tabs};
use words::t;

const SCHEDULES_ALARM: &str = "schedules";

#[derive(Default)]
pub struct WebPlatform {
    alerts: CardAlerts,
}

#[async_trait(?Send)]
impl Platform for WebPlatform {
    fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        wasm_bindgen_futures::spawn_local(task);
    }

    fn log_error(&self, what: &str, error: &str) {
        log::error(what, error);
    }

    fn new_id(&self) -> String {
        ids::new_id()
    }

    fn keep_alive(&self) -> Rc<dyn Any> {
        keep_alive::hold()
    }

    async fn session_value(&self, key: &str) -> Result<Option<String>, CommandError> {
        runtime::session_value(key).await.map_err(command_error)
    }

    async fn set_session_value(&self, key: &str, value: &str) -> Result<(), CommandError> {
        runtime::set_session_value(key, value).await.map_err(command_error)
    }

    async fn browser_for(
        &self,
        conversation: &ConversationId,
        tab: TabId,
        on_stop: Rc<dyn Fn()>,
    ) -> Result<RestoredBrowser, CommandError> {
        let browser = Rc::new(WebBrowser::new(conversation, tab, on_stop));
        let last_tab = browser.restore_tabs().await.map_err(command_error)?;
        Ok(RestoredBrowser { browser, last_tab })
    }

    fn transfers(&self) -> &dyn Transfers {
        &WebTransfers
    }

    async fn strip_origin_header(&self, servers: &[Origin]) -> Result<(), CommandError> {
        origin_header::strip_for(servers).await.map_err(command_error)
    }

    async fn tab_status(&self, tab: TabId) -> Option<TabStatus> {
        tabs::get(tab).await.ok().map(|tab| TabStatus { url: tab.url, active: tab.active, is_private: tab.incognito })
    }

    async fn open_tab(&self, url: &str) -> Result<TabId, CommandError> {
        tabs::open_in_background(url).await.map_err(command_error)
    }

    async fn open_panel_tab(&self) -> Result<TabId, CommandError> {
        tabs::open_in_background(&runtime::url("pkg/panel.html").map_err(command_error)?).await.map_err(command_error)
    }

    async fn focus_tab(&self, tab: TabId) -> Result<(), CommandError> {
        tabs::focus(tab).await.map_err(command_error)
    }

    async fn close_tab(&self, tab: TabId) -> Result<(), CommandError> {
        tabs::close(tab).await.map_err(command_error)
    }

    async fn set_alarm(&self, at_ms: Option<u64>) -> Result<(), CommandError> {
        match at_ms {
            Some(at_ms) => alarms::set(SCHEDULES_ALARM, at_ms).await.map_err(command_error),
            None => alarms::clear(SCHEDULES_ALARM).await.map_err(command_error),
        }
    }

    async fn notify(&self, id: &str, title: &str, text: &str) -> Result<(), CommandError> {
        notifications::show(id, title, text).await.map_err(command_error)
    }

    fn update_card_alert(&self, conversation: &ConversationId, awaits_user: Option<Seq>, is_shown: bool) {
        self.alerts.update(conversation, awaits_user, is_shown);
    }

    fn default_language(&self) -> Language {
        Language::nearest(&runtime::language())
    }

    async fn on_language_set(&self) {
        if let Err(error) = menus::set_selection_entry(&t!("menu-ask")).await {
            log::error("could not add to the context menu", error);
        }
    }

    async fn has_unreported_crash(&self) -> Result<bool, CommandError> {
        crash::is_unreported().await.map_err(command_error)
    }

    async fn mark_crash_reported(&self) -> Result<(), CommandError> {
        crash::mark_reported().await.map_err(command_error)
    }
}

pub struct WebPort(pub webext::port::Port);

impl Port for WebPort {
    fn post(&self, json: &str) -> Result<(), CommandError> {
        self.0.post(json).map_err(command_error)
    }

    fn is_same(&self, other: &dyn Port) -> bool {
        (other as &dyn Any).downcast_ref::<Self>().is_some_and(|other| other.0 == self.0)
    }
}
