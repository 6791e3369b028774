//! Follows the tab that an extension page, such as the panel, is about.

use crate::api::{Error, Listener, call, namespace, property};
use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use protocol::ids::TabId;
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::JsValue;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct ShownTab {
    pub id: TabId,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub url: String,
    #[serde(default)]
    pub incognito: bool,
}

#[derive(Deserialize)]
struct Window {
    id: i32,
}

enum Target {
    Pinned(TabId),
    ActiveIn(Window),
}

pub struct ActiveTabWatcher {
    target: Target,
    latest: Option<ShownTab>,
    changes: UnboundedReceiver<()>,
    _listeners: [Listener; 2],
}

impl ActiveTabWatcher {
    /// Follows `pinned`, or else whichever tab is active in this page's window.
    pub async fn new(pinned: Option<TabId>) -> Result<Self, Error> {
        let target = match pinned {
            Some(tab) => Target::Pinned(tab),
            None => Target::ActiveIn(call("windows.getCurrent", (json!({}),)).await?),
        };
        let (sender, changes) = unbounded();
        let listen = |event| {
            let sender = sender.clone();
            Listener::on(property(&namespace(), event), &[], move |_, _, _| {
                // The receiver goes only together with this listener.
                sender.unbounded_send(()).ok();
                JsValue::UNDEFINED
            })
        };
        let _listeners = [listen("tabs.onActivated")?, listen("tabs.onUpdated")?];
        Ok(Self { target, latest: None, changes, _listeners })
    }

    /// The tab as soon as it differs from the one returned last. Fails when a pinned tab does not exist.
    pub async fn next(&mut self) -> Result<ShownTab, Error> {
        loop {
            // The tab is queried each time, and the events only say when to, so their order does not matter.
            let tab: Option<ShownTab> = match &self.target {
                Target::Pinned(tab) => call("tabs.get", (tab,)).await?,
                Target::ActiveIn(window) => {
                    let active = json!({ "active": true, "windowId": window.id });
                    call::<Vec<ShownTab>>("tabs.query", (active,)).await?.pop()
                }
            };
            if let Some(tab) = tab.filter(|tab| self.latest.as_ref() != Some(tab)) {
                return Ok(self.latest.insert(tab).clone());
            }
            self.changes.next().await;
        }
    }
}
