//! Opens the tabs that a page asked for and the browser did not open, or leaves that to the user's own click.

use super::Action;
use crate::page::Page;
use crate::windows::WantedWindow;
use host::{PageError, TabEvent, address};
use protocol::act::{TabSource, WantedTab, WatchAction};

/// How long the browser may take to tell of a tab that it has opened.
const ANNOUNCEMENT_TIMEOUT_MS: u64 = 500;
const POLL_MS: u32 = 25;

/// The window that the latest action wanted, if only the user's click can open it.
pub fn take_wanted_window(page: &mut Page) -> Option<WantedWindow> {
    page.windows.needs_user.take()
}

fn has_new_tab(tab_events: &[TabEvent]) -> bool {
    tab_events.iter().any(|event| matches!(event, TabEvent::TabOpened(_)))
}

impl Action<'_> {
    /// Opens the tabs that the page asked for, and gives all that has happened.
    pub(super) async fn tab_events(&mut self) -> Result<Vec<TabEvent>, PageError> {
        let mut tab_events = self.operator.take_events().await;
        if self.operator.blocker(self.tab()).is_some() {
            // The challenge is no failure yet.
            tab_events.retain(|event| !matches!(event, TabEvent::HttpError(_, 401 | 407)));
        }
        for WantedTab { url, source } in std::mem::take(&mut self.page_requests.wanted_tabs) {
            let deadline = self.operator.now_ms() + ANNOUNCEMENT_TIMEOUT_MS;
            while source == TabSource::Unconfirmed && !has_new_tab(&tab_events) && self.operator.now_ms() < deadline {
                self.operator.pause(POLL_MS).await;
                tab_events.extend(self.operator.take_events().await);
            }
            if source != TabSource::Unconfirmed || !has_new_tab(&tab_events) {
                tab_events.push(self.open_instead(&url, source).await?);
            }
        }
        self.give_up_stand_in().await?;
        Ok(tab_events)
    }

    async fn open_instead(&mut self, url: &str, source: TabSource) -> Result<TabEvent, PageError> {
        let wanted = WantedWindow { tab: self.tab(), frames: self.watched.clone(), control: self.clicked.clone() };
        let Ok(url) = address::parse(url, None) else {
            // What a page opens as it loads or is scrolled would be blocked for the user too.
            if self.operates && !self.operator.activity(self.tab()).await?.navigated {
                self.page.windows.needs_user = Some(wanted);
            }
            return Ok(TabEvent::PopupBlocked);
        };
        let tab = self.operator.open_tab(&url, self.tab()).await?;
        self.page.windows.stand_ins.extend((source == TabSource::Window).then_some((tab, wanted)));
        Ok(TabEvent::TabOpened(tab))
    }

    /// Closes a tab that stood in for a window, if its page has turned out to need the real one.
    pub(super) async fn give_up_stand_in(&mut self) -> Result<(), PageError> {
        let (tab, windows) = (self.tab(), &mut self.page.windows);
        let place = windows.stand_ins.iter().position(|(stand_in, _)| *stand_in == tab);
        if let Some(place) = place.filter(|_| self.page_requests.missed_opener) {
            windows.needs_user = Some(windows.stand_ins.swap_remove(place).1);
            self.operator.close_tab(tab).await?;
        }
        Ok(())
    }

    /// Lets the user's click do all that it usually does. The tab stays behind the gate, and so will its new window.
    pub async fn expect_users_click(&mut self, window: &WantedWindow) {
        for &frame in &window.frames {
            // A frame that has gone takes no click.
            self.browser.ask(window.tab, frame, WatchAction { hold_dialogs: None, catch_links: false }).await.ok();
        }
    }
}
