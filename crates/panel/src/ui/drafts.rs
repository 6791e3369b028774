//! Each tab's unsent message and chosen mode. They are kept in session storage, so they outlast the panel but not the
//! browser.

use leptos::logging::warn;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::ids::{ConversationId, Seq, TabId};
use protocol::journal::{Attachment, Mode};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use webext::runtime::{session_value, set_session_value};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub text: String,
    /// `None` until the user chooses one. Until then, the mode is that of the conversation's latest run.
    pub mode: Option<Mode>,
    pub files: Vec<Attachment>,
    /// The earlier task that is being edited, which this message will replace.
    pub instead_of: Option<(ConversationId, Seq)>,
}

#[derive(Clone, Copy, Default)]
pub struct Drafts(RwSignal<HashMap<TabId, Draft>>);

impl Drafts {
    pub fn get(self, tab: Option<TabId>) -> Draft {
        self.0.with(|drafts| drafts.get(&tab?).cloned()).unwrap_or_default()
    }

    pub fn edit(self, tab: Option<TabId>, change: impl FnOnce(&mut Draft)) {
        let Some(tab) = tab else { return };
        self.0.update(|drafts| change(drafts.entry(tab).or_default()));
        let draft = untrack(|| self.get(Some(tab)));
        spawn_local(async move {
            let stored = async { set_session_value(&key(tab), &serde_json::to_string(&draft)?).await };
            if let Err(error) = stored.await {
                warn!("this draft will last only as long as the panel: {error}");
            }
        });
    }

    /// Brings back what an earlier panel kept, unless the user has typed here since.
    pub async fn restore(self, tab: TabId) {
        let restore = async move {
            if let Some(stored) = session_value(&key(tab)).await? {
                let draft = serde_json::from_str(&stored)?;
                self.0.update(|drafts| _ = drafts.entry(tab).or_insert(draft));
            }
            Ok::<(), webext::Error>(())
        };
        restore.await.unwrap_or_else(|error| warn!("cannot restore a draft: {error}"));
    }
}

fn key(tab: TabId) -> String {
    format!("draft:{tab}")
}
