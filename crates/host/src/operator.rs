//! What a browser can do to the run's tabs, beyond reading them.

use crate::address::site_of;
use crate::cookie_banner::{BannerRequest, BannerState};
use crate::error::PageError;
use crate::tabs::TabInfo;
use async_trait::async_trait;
use protocol::ids::{FrameId, Origin, TabId};
use protocol::input::{Area, Input, Point};
use protocol::page::NodeAddress;
use protocol::workflow::Answer;
use url::Url;

#[async_trait(?Send)]
pub trait Operator {
    /// Milliseconds since some fixed moment.
    fn now_ms(&self) -> u64;

    /// Sleeps. It is for the interval between two checks of a condition.
    async fn pause(&self, ms: u32);

    /// An action begins in the tab. [`Activity`] counts from here.
    async fn begin(&self, tab: TabId, kind: ActionKind) -> Result<(), PageError>;

    /// Tells a frame's content script to watch for the changes, timers and pop-ups that the action sets off.
    async fn watch(&self, tab: TabId, frame: FrameId) -> Result<(), PageError>;

    /// Lets a frame's content script work on the code editors there through their own interfaces.
    async fn reach_code_editors(&self, _tab: TabId, _frame: FrameId) -> Result<(), PageError> {
        Ok(())
    }

    /// Asks the browser to draw a hidden tab for the next moments. It may not.
    async fn ask_to_draw(&self, _tab: TabId) {}

    /// Sends inputs as trusted events, at points of the top frame. Returns `false` if the browser cannot, and then none
    /// was sent.
    async fn input(&self, tab: TabId, inputs: &[Input]) -> Result<bool, PageError>;

    /// The element that shows a frame, if `frames_of` has found it.
    fn owner(&self, tab: TabId, frame: FrameId) -> Option<NodeAddress>;

    async fn activity(&self, tab: TabId) -> Result<Activity, PageError>;

    /// What has happened in the run's tabs since this was last called.
    async fn take_events(&self) -> Vec<TabEvent>;

    /// The latest requests of the run's tabs that write or load a page, oldest first.
    fn sent_requests(&self) -> Vec<SentRequest>;

    fn dialog(&self, tab: TabId) -> Option<Dialog>;

    /// The browser's own prompt that holds the tab up, if there is one.
    fn blocker(&self, _tab: TabId) -> Option<Blocker> {
        None
    }

    /// Looks for a frame's cookie banner, or works on the one that was found.
    async fn cookie_banner(&self, _: TabId, _: FrameId, _: BannerRequest<'_>) -> Result<BannerState, PageError> {
        Ok(BannerState::Absent)
    }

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

    async fn screenshot(&self, tab: TabId, spec: &ScreenshotSpec) -> Result<llm::Image, PageError>;

    /// The image in a size and format that every model takes. `None` if it cannot be decoded.
    async fn shrink(&self, image: llm::Image) -> Option<llm::Image>;
}

/// How much of the browser an action needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    /// Scrolls, which never needs the debugger.
    Look,
    /// As `Look`, and requests that began earlier count as its own.
    Wait,
    /// Sends input, through the debugger where there is one.
    Operate,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    Url(Url),
    Back,
    Forward,
}

/// The navigations and requests that a tab has begun since the latest action did.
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
    /// The first few requests that scripts made and that succeeded.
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

    /// Whether it goes to another site than the one that made it. A site's subdomains count as that site.
    pub fn is_to_another_site(&self) -> bool {
        let site = |address: &str| site_of(&Url::parse(address).ok()?);
        self.initiator.as_ref().is_some_and(|initiator| site(&initiator.0) != site(&self.url))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SentRequest {
    /// It rises with each request of the run.
    pub number: u32,
    pub request: Request,
    pub at_ms: u64,
    pub answer: Answer,
    /// The first address that it was sent on to.
    pub redirect: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TabEvent {
    /// The server answered with this error status.
    HttpError(Request, u16),
    /// No answer came. The text is the browser's error code.
    NetworkError(Request, String),
    /// The [`crate::SiteFilter`] kept it from being sent.
    Blocked(Request),
    /// A page opened a tab, which is now the run's.
    TabOpened(TabId),
    /// The browser blocked a window, and no tab can take its place.
    PopupBlocked,
    Download(crate::Download),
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

/// A prompt of the browser's own. Unlike a [`Dialog`], only the user can answer it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blocker {
    pub kind: BlockerKind,
    /// When it opened, which tells it from the next one like it.
    pub since_ms: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BlockerKind {
    /// HTTP authentication, for this host.
    SignIn(String),
    ProxySignIn,
    Print,
}

impl BlockerKind {
    /// For a model.
    pub fn describe(&self) -> &'static str {
        match self {
            Self::SignIn(_) => "The site wants a sign-in.",
            Self::ProxySignIn => "The proxy wants a sign-in.",
            Self::Print => "The print dialog is open.",
        }
    }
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
pub struct ScreenshotSpec {
    pub size: Point,
    /// It shows this much of the page from its top left, rather than the viewport.
    pub whole_page: bool,
    /// Painted over, as the model may not see them.
    pub covers: Vec<Area>,
    /// Outlined and labelled.
    pub marks: Vec<(String, Area)>,
}
