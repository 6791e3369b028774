//! What a browser can do to the run's tabs, beyond reading them.

use super::{PageError, TabInfo};
use async_trait::async_trait;
use protocol::ids::{FrameId, Origin, TabId};
use protocol::input::{Area, Input, Point};
use protocol::page::NodeAddress;
use url::Url;

#[async_trait(?Send)]
pub trait Operator {
    /// Milliseconds since some fixed moment.
    fn now_ms(&self) -> u64;

    /// The gap between two looks at a condition.
    async fn pause(&self, ms: u32);

    /// An action begins in the tab. [`Activity`] counts from here.
    async fn begin(&self, tab: TabId, touch: Touch) -> Result<(), PageError>;

    /// Has a frame watch what follows from the action.
    async fn watch(&self, tab: TabId, frame: FrameId) -> Result<(), PageError>;

    /// Plays inputs as the user's own, at points of the top frame. `false` if it cannot, and then none was played.
    async fn input(&self, tab: TabId, inputs: &[Input]) -> Result<bool, PageError>;

    /// The element that shows a frame, if `frames_of` has found it.
    fn owner(&self, tab: TabId, frame: FrameId) -> Option<NodeAddress>;

    async fn activity(&self, tab: TabId) -> Result<Activity, PageError>;

    /// What has happened in the run's tabs since this was last called.
    async fn take_happenings(&self) -> Vec<Happening>;

    fn dialog(&self, tab: TabId) -> Option<Dialog>;

    /// `text` is what a prompt receives instead of its default.
    async fn answer_dialog(&self, tab: TabId, accept: bool, text: Option<&str>) -> Result<(), PageError>;

    /// Starts a navigation.
    async fn go(&self, tab: TabId, to: &Destination) -> Result<(), PageError>;

    /// Every tab that the run has had, in the order in which it got them.
    fn tabs(&self) -> Vec<RunTab>;

    /// Opens a tab in the background, as one of the run's.
    async fn open_tab(&self, url: &Url, opener: TabId) -> Result<TabId, PageError>;

    /// The browser's open tabs, the user's included.
    async fn all_tabs(&self) -> Result<Vec<TabInfo>, PageError>;

    /// Makes one of the user's tabs the run's too.
    fn adopt_tab(&self, tab: TabId);

    async fn close_tab(&self, tab: TabId) -> Result<(), PageError>;

    /// Brings a tab to the front of its window.
    async fn show_tab(&self, tab: TabId) -> Result<(), PageError>;

    /// Changes the size of the tab's window, and gives the size that it took.
    async fn resize_window(&self, tab: TabId, size: Point) -> Result<Point, PageError>;

    async fn screenshot(&self, tab: TabId, sketch: &Sketch) -> Result<llm::Image, PageError>;

    /// The image in a size and format that every model takes. `None` if it cannot be decoded.
    async fn shrink(&self, image: llm::Image) -> Option<llm::Image>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    /// Scrolls, which never needs the debugger.
    Look,
    /// As `Look`, and requests that began earlier count as its own.
    Wait,
    Operate,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    Url(Url),
    Back,
    Forward,
}

/// What the browser is doing for a tab, of what began with the latest action.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Activity {
    /// The top frame waits for its next document.
    pub navigating: bool,
    /// The top frame has gone to another address or failed to, or a download has begun.
    pub navigated: bool,
    /// How many documents the top frame has begun.
    pub documents: u32,
    /// How many requests have ended.
    pub ended: u32,
    /// Unanswered requests.
    pub requests: Vec<Request>,
    /// The first of the requests that scripts made and that were answered well.
    pub answered: Vec<Request>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub method: String,
    pub url: String,
    /// It is for the top frame's document.
    pub is_page: bool,
    /// The site that made it.
    pub initiator: Option<Origin>,
}

impl Request {
    pub fn writes(&self) -> bool {
        !matches!(self.method.as_str(), "GET" | "HEAD" | "OPTIONS")
    }

    /// By the hosts' last two labels, which errs towards the same site.
    pub fn is_to_another_site(&self) -> bool {
        let site = |address: &str| Some(Url::parse(address).ok()?.host_str()?.rsplit('.').take(2).collect::<String>());
        self.initiator.as_ref().is_some_and(|initiator| site(&initiator.0) != site(&self.url))
    }
}

/// The reason in [`Happening::Broken`] for a page that the fence kept out.
pub const BARRED: &str = "the user has blocked that site";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Happening {
    /// The server answered with this error status.
    Refused(Request, u16),
    /// No answer came, for the browser's reason.
    Broken(Request, String),
    /// A page opened a tab, which is now the run's.
    Opened(TabId),
    /// A page wanted a window that it would give an address only later.
    PopupBlocked,
    Download(Download),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Download {
    pub name: String,
    pub url: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dialog {
    pub kind: DialogKind,
    pub message: String,
    /// What a prompt offers as its answer.
    pub default: String,
    pub origin: Option<Origin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    LeavePage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunTab {
    pub id: TabId,
    /// `None` for a tab of the user's.
    pub opener: Option<TabId>,
    pub closed: bool,
}

/// How to draw a screenshot. Areas are in the image's pixels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sketch {
    pub size: Point,
    /// It shows this much of the page from its top left, rather than the viewport.
    pub whole_page: bool,
    /// Painted over, as the model may not see them.
    pub covers: Vec<Area>,
    /// Outlined and labelled.
    pub marks: Vec<(String, Area)>,
}
