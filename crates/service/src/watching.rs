//! Gives each check of a watch a tab, and the user its news.

use crate::job_tabs::{close_inactive_tabs, close_soon};
use crate::platform::Platform;
use journal::Services;
use protocol::ids::{ConversationId, TabId};
use protocol::port::CommandError;
use protocol::watch::{Watch, WatchChoice};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use watches::News;

/// The id of a watch's notification is this, followed by the id of its job.
pub const NOTIFICATION_PREFIX: &str = "watch:";
/// The tabs of the checks that are under way, for a service that starts after this one was cut short.
const SESSION_KEY: &str = "watch-tabs";

pub enum Checked {
    NothingToDo,
    /// What the watch waits for has.
    HasHappened,
    /// The watch was changed meanwhile, and has yet to be checked.
    WasEdited,
}

pub struct Watching {
    services: Services,
    platform: Rc<dyn Platform>,
    /// By job, with its tab once it has one.
    under_way: RefCell<BTreeMap<String, Option<TabId>>>,
}

impl Watching {
    pub fn new(services: Services, platform: Rc<dyn Platform>) -> Self {
        Self { services, platform, under_way: RefCell::default() }
    }

    pub fn jobs_under_way(&self) -> BTreeSet<String> {
        self.under_way.borrow().keys().cloned().collect()
    }

    /// Whether the job may be checked now. If so, follow it with [`Self::check`].
    pub fn claim(&self, job: &str) -> bool {
        let is_free = !self.under_way.borrow().contains_key(job);
        self.under_way.borrow_mut().entry(job.into()).or_default();
        is_free
    }

    pub async fn check(&self, job: &str, watch: &Watch) -> Result<Checked, CommandError> {
        let news = self.look(job, watch).await;
        let tab = self.under_way.borrow().get(job).copied().flatten();
        self.close(tab).await;
        self.under_way.borrow_mut().remove(job);
        self.save_tabs().await?;
        let now = schedules::list(&self.services).await?.into_iter().find(|it| it.id == job);
        if now.as_ref().is_none_or(|now| now.order.watch.as_ref() != Some(watch)) {
            watches::forget(&self.services, job).await?;
            return Ok(if now.is_some() { Checked::WasEdited } else { Checked::NothingToDo });
        }
        let (text, checked) = match news? {
            None => return Ok(Checked::NothingToDo),
            Some(News::Happened(text)) => (text, Checked::HasHappened),
            Some(News::IsSoAlready(text) | News::Trouble(text)) => (text, Checked::NothingToDo),
        };
        if let Err(error) = self.platform.notify(&format!("{NOTIFICATION_PREFIX}{job}"), &watch.name, &text).await {
            self.platform.log_error("could not announce a watch's news", &error.text);
        }
        Ok(checked)
    }

    async fn look(&self, job: &str, watch: &Watch) -> Result<Option<News>, CommandError> {
        let tab = self.platform.open_tab("about:blank").await?;
        self.under_way.borrow_mut().insert(job.into(), Some(tab));
        self.save_tabs().await?;
        let browser = self.browser_for(tab).await?;
        let news = watches::check(&self.services, &browser, tab, job, watch).await;
        browser.release().await;
        Ok(news?)
    }

    pub async fn choices(&self, tab: TabId, words: &str) -> Result<Vec<WatchChoice>, CommandError> {
        let browser = self.browser_for(tab).await?;
        let choices = watches::choices(&self.services, &browser, tab, words).await;
        browser.release().await;
        choices
    }

    async fn browser_for(&self, tab: TabId) -> Result<Rc<dyn host::Browser>, CommandError> {
        // Stop on the banner ends a check by taking its page away.
        let (id, platform) = (ConversationId(self.platform.new_id()), self.platform.clone());
        let is_own = self.under_way.borrow().values().any(|own| *own == Some(tab));
        let on_stop = move || {
            if is_own {
                close_soon(&platform, tab);
            }
        };
        Ok(self.platform.browser_for(&id, tab, Rc::new(on_stop)).await?.browser)
    }

    async fn save_tabs(&self) -> Result<(), CommandError> {
        let tabs: Vec<_> = self.under_way.borrow().values().flatten().copied().collect();
        self.platform.set_session_value(SESSION_KEY, &serde_json::json!(tabs).to_string()).await
    }

    /// Closes the tabs that an earlier service left behind. Call it before any check.
    pub async fn recover(&self) -> Result<(), CommandError> {
        let Some(stored) = self.platform.session_value(SESSION_KEY).await? else { return Ok(()) };
        let own: Vec<_> = self.under_way.borrow().values().flatten().copied().collect();
        let tabs: Vec<TabId> = serde_json::from_str(&stored).map_err(host::command_error)?;
        self.close(tabs.into_iter().filter(|tab| !own.contains(tab))).await;
        self.save_tabs().await
    }

    async fn close(&self, tabs: impl IntoIterator<Item = TabId>) {
        close_inactive_tabs(&self.platform, tabs).await;
    }

    /// Opens the page that a notification is about.
    pub async fn show_page(&self, job: &str) -> Result<(), CommandError> {
        let job = schedules::list(&self.services).await?.into_iter().find(|it| it.id == job);
        let Some(watch) = job.and_then(|job| job.order.watch) else { return Ok(()) };
        self.platform.focus_tab(self.platform.open_tab(&watch.url).await?).await
    }
}
