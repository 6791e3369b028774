//! The browser, as one run sees it.

use super::{Inspector, Operator, Transfers};
use async_trait::async_trait;
use protocol::ids::{DocumentId, FrameId, NodeId, Origin, TabId};
use protocol::page::{Ask, Envelope, NodeAddress, Refusal, Wire};

/// One for each run. It owns the tab that the run started in and the tabs that the run opened.
#[async_trait(?Send)]
pub trait Browser {
    async fn tab(&self, tab: TabId) -> Result<TabInfo, PageError>;

    /// Every frame of the tab, the top one first.
    async fn frames(&self, tab: TabId) -> Result<Vec<FrameInfo>, PageError>;

    /// The frame that each of these `iframe` elements of `document` shows. `None` for one that extensions cannot enter.
    async fn frames_of(
        &self,
        tab: TabId,
        parent: FrameId,
        document: &DocumentId,
        nodes: &[NodeId],
    ) -> Result<Vec<Option<FrameId>>, PageError>;

    /// Carries a request to a frame's content script, which it injects if need be. Callers use `ask`.
    async fn send(&self, tab: TabId, frame: FrameId, envelope: Envelope) -> Result<String, PageError>;

    /// What acts on pages. `None` for a host that only reads.
    fn operator(&self) -> Option<&dyn Operator> {
        None
    }

    /// What Dev mode needs. Without it, that mode's own tools are not offered.
    fn inspector(&self) -> Option<&dyn Inspector> {
        None
    }

    /// `None` for a host that has only its pages.
    fn transfers(&self) -> Option<&dyn Transfers> {
        None
    }

    /// From the next action on, keeps the run's tabs from loading these sites, by a click or a redirect too.
    fn set_fence(&self, fence: crate::Fence);

    /// The run pauses or ends: takes the banner, the debugger and any hooks off its tabs. A later call puts them back.
    async fn release(&self);

    /// What the user should be told about the browser, such as a fallback, each once.
    fn take_notices(&self) -> Vec<protocol::journal::Notice>;
}

impl dyn Browser + '_ {
    /// Asks whichever document the frame holds.
    pub async fn ask<R: Ask>(&self, tab: TabId, frame: FrameId, request: R) -> Result<R::Reply, PageError> {
        Ok(R::Reply::decode(self.send(tab, frame, (None, request.into())).await?)?)
    }

    /// Asks the document that holds `at`, and fails as [`PageError::Stale`] if that has gone.
    pub async fn ask_at<R: Ask>(&self, at: &NodeAddress, request: R) -> Result<R::Reply, PageError> {
        Ok(R::Reply::decode(self.send(at.tab, at.frame, (Some(at.document.clone()), request.into())).await?)?)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameInfo {
    pub id: FrameId,
    pub parent: Option<FrameId>,
    pub url: String,
    /// A frame whose content its parent supplies (`about:blank`, `srcdoc`, `data:`) counts as its parent's. `None` for
    /// browser pages, error pages and other extensions' frames.
    pub origin: Option<Origin>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TabInfo {
    pub id: TabId,
    pub url: String,
    pub title: String,
    /// `None` unless it shows an `http:` or `https:` page.
    pub origin: Option<Origin>,
}

/// Each message names the cause and what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PageError {
    #[error("The tab was closed. Open the page again and send the task from there.")]
    TabClosed,
    #[error("The browser does not let extensions read {url}. Go to an ordinary web page first.")]
    Unreadable { url: String },
    /// The frame, its document or the element has gone.
    #[error("The page changed meanwhile. Look at it again.")]
    Stale,
    /// Nothing can be read or done in the tab until it is answered.
    #[error("A dialog is open and blocks the page. get_window_info shows it, and handle_dialog answers it.")]
    DialogOpen,
    #[error("{0}")]
    Failed(String),
}

impl From<Refusal> for PageError {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Stale => Self::Stale,
            Refusal::Failed(text) => Self::Failed(text),
        }
    }
}
