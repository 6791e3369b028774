//! A tab's frames and their navigations.

use crate::api::{Error, Listener, call, on_event};
use protocol::ids::{FrameId, TabId};
use serde::Deserialize;
use serde_json::json;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    pub frame_id: FrameId,
    parent_frame_id: i64,
    pub url: String,
    /// It shows the browser's error page.
    #[serde(default)]
    pub error_occurred: bool,
}

impl Frame {
    pub fn parent(&self) -> Option<FrameId> {
        u64::try_from(self.parent_frame_id).ok().map(FrameId)
    }
}

pub async fn all(tab: TabId) -> Result<Vec<Frame>, Error> {
    let frames: Option<Vec<Frame>> = call("webNavigation.getAllFrames", (json!({ "tabId": tab }),)).await?;
    Ok(frames.unwrap_or_default())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Begun,
    Committed,
    Failed,
    /// The address changed and the document stayed.
    SameDocument,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Navigation {
    pub tab_id: TabId,
    pub frame_id: FrameId,
    pub url: String,
    #[serde(default)]
    pub error: String,
}

/// Firefox's `NS_BINDING_ABORTED`. It is also sent when a load moves to another process and continues there, so it does
/// not mean that the navigation has ended. The tab's status shows whether it was really cancelled.
const FIREFOX_ABORTED: &str = "Error code 2152398850";

pub fn on_navigation(callback: impl Fn(Stage, Navigation) + Clone + 'static) -> Result<Vec<Listener>, Error> {
    let events = [
        ("webNavigation.onBeforeNavigate", Stage::Begun),
        ("webNavigation.onCommitted", Stage::Committed),
        ("webNavigation.onErrorOccurred", Stage::Failed),
        ("webNavigation.onHistoryStateUpdated", Stage::SameDocument),
        ("webNavigation.onReferenceFragmentUpdated", Stage::SameDocument),
    ];
    let listen = |(event, stage)| {
        let callback = callback.clone();
        on_event(event, &[], move |navigation: Navigation| {
            if navigation.error != FIREFOX_ABORTED {
                callback(stage, navigation);
            }
        })
    };
    events.into_iter().map(listen).collect()
}

/// A page opened a tab or a window.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opened {
    pub source_tab_id: TabId,
    pub source_frame_id: FrameId,
    pub tab_id: TabId,
}

pub fn on_opened(callback: impl Fn(Opened) + 'static) -> Result<Listener, Error> {
    on_event("webNavigation.onCreatedNavigationTarget", &[], callback)
}
