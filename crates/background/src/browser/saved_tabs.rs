//! Saves a run's tabs in session storage, for the next service worker. Tab ids and that storage both end with the
//! browser.

use super::session::Session;
use super::state::SavedTabs;
use super::tab_info::get_tab;
use crate::log;
use protocol::ids::TabId;
use webext::{Error, runtime};

/// Saves the tabs if they have changed. A run with only its own tab has nothing to save.
pub async fn save(session: &Session, current: TabId) {
    let changed = session.state(|state| {
        let latest =
            SavedTabs { tabs: state.tabs.iter().map(|tab| (tab.id, tab.opener, tab.closed)).collect(), current };
        (latest.tabs.len() > 1 && std::mem::replace(&mut state.saved_tabs, latest.clone()) != latest).then_some(latest)
    });
    let Some(saved) = changed else { return };
    let write = async { runtime::set_session_value(&session.key, &serde_json::to_string(&saved)?).await };
    if let Err(error) = write.await {
        log::error("could not save a run's tabs", error);
    }
}

/// Adopts the saved tabs, and returns the one that the run was in.
pub async fn restore(session: &Session) -> Result<Option<TabId>, Error> {
    let Some(json) = runtime::session_value(&session.key).await? else { return Ok(None) };
    let SavedTabs { tabs, current } = serde_json::from_str(&json)?;
    for (id, opener, closed) in tabs {
        session.state(|state| state.adopt(id, opener));
        if closed || get_tab(id).await.is_err() {
            session.mark_closed(id);
        }
    }
    Ok(Some(current))
}
