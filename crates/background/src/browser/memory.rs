//! Keeps a run's tabs where the next worker can find them. Tab ids end with the browser, and so does this.

use super::{Run, WebBrowser};
use protocol::ids::TabId;
use serde::{Deserialize, Serialize};
use webext::{Error, runtime};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Noted {
    /// Each with its opener, and whether it has closed.
    tabs: Vec<(TabId, Option<TabId>, bool)>,
    current: TabId,
}

impl Run {
    pub(super) async fn note_tabs(&self, current: TabId) {
        let due = self.state(|state| {
            let now = Noted { tabs: state.tabs.iter().map(|tab| (tab.id, tab.opener, tab.closed)).collect(), current };
            (now.tabs.len() > 1 && std::mem::replace(&mut state.noted, now.clone()) != now).then_some(now)
        });
        let Some(noted) = due else { return };
        let write = async { runtime::set_session_value(&self.key, &serde_json::to_string(&noted)?).await };
        if let Err(error) = write.await {
            crate::report("could not note a run's tabs", error);
        }
    }
}

impl WebBrowser {
    /// Takes back the tabs that an earlier worker noted, and gives the one that it was in.
    pub async fn recall_tabs(&self) -> Result<Option<TabId>, Error> {
        let Some(json) = runtime::session_value(&self.run.key).await? else { return Ok(None) };
        let Noted { tabs, current } = serde_json::from_str(&json)?;
        for (id, opener, closed) in tabs {
            self.run.state(|state| state.adopt(id, opener));
            if closed || super::open_tab(id).await.is_err() {
                self.run.on_closed(id);
            }
        }
        Ok(Some(current))
    }
}
