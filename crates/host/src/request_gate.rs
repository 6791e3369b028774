//! How a browser puts its pages' requests to the gate before they leave.

use futures::future::LocalBoxFuture;
use protocol::ids::{Origin, TabId};
use std::rc::Rc;
use url::Url;

/// More of a request's body than this is not read.
pub const MAX_JUDGED_BODY_BYTES: usize = 1_000_000;

/// A request from one of the run's tabs, or from a frame or a worker of theirs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutgoingRequest {
    pub tab: TabId,
    pub kind: RequestKind,
    pub method: String,
    pub url: Url,
    pub headers: Vec<(String, String)>,
    pub body: RequestBody,
    /// The site of the frame or worker that made it, if the browser says.
    pub initiator: Option<Origin>,
    /// The site that its tab shows.
    pub page: Option<Origin>,
    pub owner: TabOwner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestKind {
    /// For the next document of a tab or a frame.
    Document,
    /// `fetch` or `XMLHttpRequest`.
    Script,
    /// The page does not read its answer.
    Beacon,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RequestBody {
    Bytes(Vec<u8>),
    /// The browser has taken a form apart already.
    Fields(Vec<(String, String)>),
    /// It is longer than [`MAX_JUDGED_BODY_BYTES`] or the browser withholds some of it. This is what is known.
    Partial(Vec<u8>),
}

/// Whose doing a tab's requests are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TabOwner {
    Run,
    /// The run has let the tab go moments after its last action there.
    LastAction,
    /// That is over too. The tab is watched only in case its page retries a request that was refused.
    Nobody,
    /// The user has clicked or typed in the page since the run left it.
    User,
}

pub enum Screening {
    Send,
    Refuse,
    /// Hold the request, and send it if this comes to `true`.
    Wait(LocalBoxFuture<'static, bool>),
}

pub trait RequestGate {
    /// Whether a tab that is acted on now is to be held. It is not with approvals off, nor outside a run.
    fn wants_tabs(&self) -> bool;

    fn screen(self: Rc<Self>, request: OutgoingRequest) -> Screening;

    /// The browser could not hold this request, or could not resume it, so it has failed.
    fn note_unsent(&self, request: OutgoingRequest);

    /// The method and address of each write that may leave now even where the browser cannot hold requests.
    fn expected_writes(&self) -> Vec<(String, Url)>;

    /// Whether the user has said yes to a write that has not been seen yet.
    fn awaits_a_write(&self) -> bool;

    /// The tab's cookie banner is about to be declined.
    fn begin_declining(&self, tab: TabId);

    /// Returns whether a request was refused meanwhile.
    fn end_declining(&self) -> bool;

    /// Whether a request is waiting for the user.
    fn is_waiting(&self) -> bool;

    /// Waits until none is.
    fn until_decided(self: Rc<Self>) -> LocalBoxFuture<'static, ()>;
}
