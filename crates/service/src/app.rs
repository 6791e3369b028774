//! Builds the service's parts, connects them, and takes the platform's events.

use crate::conversations::Conversations;
use crate::models::ModelClient;
use crate::panels::Panels;
use crate::platform::{Platform, Port};
use crate::private_store::PrivateStore;
use crate::scheduler::{NOTIFICATION_PREFIX, RunningJobs, Scheduler};
use crate::user::PanelUser;
use agent::Conversation;
use host::{Clock, Store};
use journal::{Records, Services};
use protocol::ids::{ConversationId, TabId};
use protocol::port::Update;
use std::rc::{Rc, Weak};

pub struct App {
    pub services: Services,
    pub models: Rc<ModelClient>,
    pub panels: Rc<Panels>,
    pub(crate) platform: Rc<dyn Platform>,
    pub(crate) conversations: Rc<Conversations>,
    pub(crate) scheduler: Rc<Scheduler>,
}

impl App {
    pub fn new(
        platform: Rc<dyn Platform>,
        store: Rc<dyn Store>,
        clock: Rc<dyn Clock>,
        client: llm::Client,
    ) -> Rc<Self> {
        let store: Rc<dyn Store> = Rc::new(PrivateStore::new(store, platform.clone()));
        let records = Rc::new(Records::new(store.clone()));
        let models = Rc::new(ModelClient::new(client, platform.clone()));
        let panels = Rc::new(Panels::new(platform.clone()));
        let running_jobs = Rc::new(RunningJobs::default());
        let user = Rc::new(PanelUser::new(platform.clone(), panels.clone(), running_jobs.clone()));
        let services = Services { records, store, clock, user };
        Rc::new_cyclic(|app: &Weak<Self>| {
            // The run that ended may have been a job's, or have kept a job waiting.
            let app = app.clone();
            let on_run_end = Box::new(move || app.upgrade().map_or((), |app| app.on_wake()));
            let conversations = Rc::new(Conversations::new(
                services.clone(),
                models.clone(),
                platform.clone(),
                panels.clone(),
                on_run_end,
            ));
            let scheduler = Rc::new(Scheduler::new(
                services.clone(),
                platform.clone(),
                conversations.clone(),
                panels.clone(),
                running_jobs,
            ));
            Self { services, models, panels, platform, conversations, scheduler }
        })
    }

    /// Goes on with the runs that were under way when the service last stopped, and with the jobs that are due.
    pub async fn resume(&self) {
        crate::secrets::mask_what_is_stored(&self.services, &self.panels, &*self.platform).await;
        if let Err(error) = self.conversations.recover().await {
            self.platform.log_error("could not resume its runs", &error.text);
        }
        if let Err(error) = self.scheduler.watching.recover().await {
            self.platform.log_error("could not close the tabs of its watches", &error.text);
        }
        self.on_wake();
    }

    /// An alarm fired, or the browser started.
    pub fn on_wake(&self) {
        self.scheduler.check_soon();
    }

    pub fn on_port_closed(self: Rc<Self>, port: &dyn Port) {
        let Some(closed) = self.panels.remove(port) else { return };
        self.platform.clone().spawn(Box::pin(async move {
            match self.services.records.settings().await {
                Ok(settings) if settings.stop_when_panel_closes => self
                    .conversations
                    .stop_where(|id| self.panels.lost_last_panel(id, &closed) && !self.scheduler.is_running_job_in(id)),
                Ok(_) => {}
                Err(error) => self.platform.log_error("could not read its settings", &error.to_string()),
            }
        }));
    }

    /// Shows what a notification is about. Its id is that of a conversation, with a prefix if it announces a job's
    /// result, or that of a watch.
    pub async fn on_notification_clicked(&self, id: String) {
        if let Some(conversation) = id.strip_prefix(NOTIFICATION_PREFIX) {
            if let Err(error) = self.scheduler.show_result(ConversationId(conversation.to_owned())).await {
                self.platform.log_error("could not show a job's result", &error.text);
            }
        } else if let Some(job) = id.strip_prefix(crate::watching::NOTIFICATION_PREFIX) {
            if let Err(error) = self.scheduler.watching.show_page(job).await {
                self.platform.log_error("could not show a watched page", &error.text);
            }
        } else if let Some(tab) = self.conversations.tab_of(&ConversationId(id))
            && let Err(error) = self.platform.focus_tab(tab).await
        {
            self.platform.log_error("could not show a tab", &error.text);
        }
    }

    pub async fn on_tab_closed(&self, tab: TabId, with_its_window: bool) {
        let end_run = if with_its_window { Conversation::window_closed } else { Conversation::tab_closed };
        match self.conversations.close_tab(tab, end_run).await {
            Ok(true) => self.panels.broadcast(&Update::TabClosed),
            Ok(false) => {}
            Err(error) => self.platform.log_error("could not close a tab's conversation", &error.text),
        }
    }
}
