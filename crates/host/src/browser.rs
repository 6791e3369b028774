//! The browser, as one run sees it.

use crate::error::PageError;
use crate::inspector::Inspector;
use crate::link_local::LinkLocalHosts;
use crate::operator::Operator;
use crate::request_gate::RequestGate;
use crate::site_filter::SiteFilter;
use crate::tabs::{FrameInfo, TabInfo};
use crate::transfers::Transfers;
use async_trait::async_trait;
use protocol::ids::{DocumentId, FrameId, NodeId, TabId};
use protocol::page::WireFormat;
use protocol::page::{ContentRequest, Envelope, NodeAddress};
use std::rc::Rc;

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

    /// Input, navigation and tabs. `None` for a host that only reads.
    fn operator(&self) -> Option<&dyn Operator> {
        None
    }

    /// What Dev mode needs. Without it, that mode's own tools are not offered.
    fn inspector(&self) -> Option<&dyn Inspector> {
        None
    }

    /// Fetching, parsing and saving files. `None` for a host that cannot.
    fn transfers(&self) -> Option<&dyn Transfers> {
        None
    }

    /// Their tabs and frames are reported with no origin.
    fn link_local_hosts(&self) -> LinkLocalHosts {
        LinkLocalHosts::default()
    }

    /// From the next action on, keeps the run's tabs from loading these sites, by a click or a redirect too.
    fn set_site_filter(&self, filter: SiteFilter);

    /// From the next action on, puts the requests of the run's tabs to this gate.
    fn set_request_gate(&self, gate: Rc<dyn RequestGate>);

    fn request_gate(&self) -> Option<Rc<dyn RequestGate>>;

    /// Hands the tabs to the user: takes the banner, the debugger and any hooks off them. A later call puts them back.
    /// A page that had a request refused stays behind the request gate until it is left.
    async fn release(&self);

    /// As [`Self::release`], but a page that has just been acted on stays behind the request gate for a few seconds.
    async fn release_after_action(&self);

    /// What the user should be told about the browser, such as a fallback, each once.
    fn take_notices(&self) -> Vec<protocol::journal::Notice>;
}

impl dyn Browser + '_ {
    /// Asks whichever document the frame holds.
    pub async fn ask<R: ContentRequest>(&self, tab: TabId, frame: FrameId, request: R) -> Result<R::Reply, PageError> {
        Ok(R::Reply::decode(self.send(tab, frame, (None, request.into())).await?)?)
    }

    /// Asks the document that holds `at`, and fails as [`PageError::Stale`] if that has gone.
    pub async fn ask_at<R: ContentRequest>(&self, at: &NodeAddress, request: R) -> Result<R::Reply, PageError> {
        Ok(R::Reply::decode(self.send(at.tab, at.frame, (Some(at.document.clone()), request.into())).await?)?)
    }
}
