//! What one run knows about its tabs.

use super::block_scope::BlockScope;
use super::downloads::DownloadState;
use super::holding::HoldingState;
use futures::channel::oneshot;
use host::{ActionKind, Blocker, Dialog, ReadableSites, Request, RequestGate, RequestLog, RunTab, TabEvent};
use protocol::act::LATE_REQUEST_MS;
use protocol::ids::{DocumentId, FrameId, NodeId, Origin, TabId};
use protocol::journal::Notice;
use protocol::page::NodeAddress;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use webext::Listener;

/// Older events are dropped, so that a page whose requests fail without end cannot fill the memory.
const MAX_EVENTS: usize = 100;

/// For this long after the run last used a tab, what the tab opens or downloads is attributed to the run's action.
const ATTRIBUTION_WINDOW_MS: u64 = 5_000;

#[derive(Default)]
pub struct State {
    pub tabs: Vec<TabState>,
    /// What has happened in the tabs and has not yet been reported to the agent.
    pub events: Vec<TabEvent>,
    pub sent: host::SentLog,
    pub downloads: DownloadState,
    /// The user closed Chrome's debugging bar, so the debugger stays off for the rest of the run.
    pub debugger_declined: bool,
    /// Empty between runs.
    pub listeners: Vec<Listener>,
    /// What was last written to session storage.
    pub saved_tabs: SavedTabs,
    pub filter: host::SiteFilter,
    pub blocking: Option<ActiveBlocking>,
    pub gate: Option<Rc<dyn RequestGate>>,
    pub holding: HoldingState,
    /// The sites that the user's own tabs showed when the latest action began.
    pub user_sites: BTreeSet<Origin>,
    pub dev: DevState,
    notices: Vec<Notice>,
    /// The codes of this run's notices. Each is given once.
    notified: BTreeSet<String>,
}

#[derive(Default)]
pub struct TabState {
    pub id: TabId,
    pub opener: Option<TabId>,
    pub closed: bool,
    /// How the run has used this tab since it was last released.
    pub kind: Option<ActionKind>,
    pub debugger_attached: bool,
    pub has_emulated_focus: bool,
    /// The debugger pauses its requests.
    pub is_intercepted: bool,
    /// The site that its top frame shows.
    pub origin: Option<Origin>,
    /// The site that opened it, until it loads a page. Its empty document is that site's to fill.
    pub filled_by: Option<Origin>,
    /// When an action that operates it was last under way.
    pub operated_ms: u64,
    pub is_being_operated: bool,
    pub has_banner: bool,
    /// The frames that have our banner, hooks or observers, which are removed on release.
    pub frames_to_clean: BTreeSet<FrameId>,
    pub last_used_ms: u64,
    /// The active tab of this tab's window when the latest action began.
    pub active_tab: Option<TabId>,
    /// The sites that the latest action was on or made requests to.
    pub sites: BTreeSet<Origin>,
    /// The URL that the top frame is loading, and when it began to.
    pub navigating: Option<(String, u64)>,
    pub navigated: bool,
    /// It has been told to load an address. What a new tab's empty document does may be reported after that.
    pub awaits_address: bool,
    /// In Firefox, its page has made way for a file that is being copied, and will come back.
    pub is_aside: bool,
    /// In Firefox, its page was posted for and is not stored, so there is no going back to it.
    pub is_unrepeatable: bool,
    /// Where its latest navigation went, if that sent a form.
    pub posted_to: Option<String>,
    /// How many documents the top frame has committed since the latest action began.
    pub document_count: u32,
    /// How many of the latest action's requests have ended.
    pub ended_request_count: u32,
    /// Unanswered requests by id, each with whether it belongs to the latest action.
    pub requests: HashMap<String, (Request, bool)>,
    /// The requests that scripts made during the latest action and that succeeded.
    pub answered_requests: Vec<Request>,
    pub dialog: Option<OpenDialog>,
    pub challenges: Vec<Challenge>,
    /// When its print dialog was first seen to be open.
    pub printing_since_ms: Option<u64>,
    /// Each is sent a message when a dialog opens, and is dropped when the tab closes.
    pub dialog_waiters: Vec<oneshot::Sender<()>>,
    /// The `iframe` element of each frame. `None` for a frame in which the content script could not be started.
    pub frame_owners: HashMap<FrameId, Option<NodeAddress>>,
    /// Elements of a document, and frames, among which no pair was found. Cleared when any frame loads.
    pub failed_pairings: BTreeSet<(DocumentId, Vec<NodeId>, Vec<FrameId>)>,
}

/// A request for which a user name and password have been asked.
pub struct Challenge {
    pub request_id: String,
    pub blocker: Blocker,
    /// For a tab's own page, Chrome ends the request and shows its prompt over an empty error page.
    pub outlasts_request: bool,
    pub has_error_page: bool,
}

pub struct OpenDialog {
    pub dialog: Dialog,
    /// In Firefox, takes the answer to the request that stands for the dialog. Dropping it shows the dialog to the
    /// user.
    pub held: Option<oneshot::Sender<Option<String>>>,
}

/// The run's tabs, as a new service worker needs to know them.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedTabs {
    /// Each tab with its opener, and whether it has closed.
    pub tabs: Vec<(TabId, Option<TabId>, bool)>,
    pub current: TabId,
}

/// The site blocking that the browser is enforcing now.
pub struct ActiveBlocking {
    pub scope: BlockScope,
    /// Firefox blocks for as long as these live. Chrome has rules instead.
    pub _listeners: Vec<Listener>,
}

/// What Dev mode collects, and where it has put its hooks.
#[derive(Default)]
pub struct DevState {
    /// The sites to collect from. `None` while nothing is collected.
    pub readable: Option<ReadableSites>,
    pub listeners: Vec<Listener>,
    pub hooked: BTreeSet<(TabId, FrameId)>,
    /// The sites whose documents get the hooks before their first script, as match patterns.
    pub patterns: BTreeSet<String>,
    pub traffic: RequestLog,
}

impl State {
    pub fn new(first: TabId) -> Self {
        let mut state = Self::default();
        state.adopt(first, None);
        state
    }

    /// `None` for a tab that is not the run's.
    pub fn tab(&mut self, id: TabId) -> Option<&mut TabState> {
        self.tabs.iter_mut().find(|tab| tab.id == id)
    }

    /// Makes a tab one of the run's. A tab with an opener counts as operated from the start.
    pub fn adopt(&mut self, id: TabId, opener: Option<TabId>) {
        if self.tab(id).is_none() {
            let kind = opener.map(|_| ActionKind::Operate);
            self.tabs.push(TabState { id, opener, kind, ..TabState::default() });
        }
    }

    pub fn run_tabs(&self) -> Vec<RunTab> {
        self.tabs.iter().map(|tab| RunTab { id: tab.id, opener: tab.opener, closed: tab.closed }).collect()
    }

    pub fn push_event(&mut self, event: TabEvent) {
        if self.events.len() == MAX_EVENTS {
            self.events.remove(0);
        }
        self.events.push(event);
    }

    pub fn notify(&mut self, notice: Notice) {
        if self.notified.insert(notice.code.clone()) {
            self.notices.push(notice);
        }
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// Resets what belongs to one run, and returns the frames to clean. A held dialog is shown to the user.
    pub fn release(&mut self) -> Vec<(TabId, BTreeSet<FrameId>)> {
        self.listeners.clear();
        self.notified.clear();
        self.debugger_declined = false;
        let release = |tab: &mut TabState| {
            (tab.kind, tab.has_banner, tab.dialog, tab.navigating) = (None, false, None, None);
            (tab.challenges, tab.printing_since_ms) = (Vec::new(), None);
            tab.requests.clear();
            tab.failed_pairings.clear();
            tab.frame_owners.retain(|_, owner| owner.is_some());
            (tab.id, std::mem::take(&mut tab.frames_to_clean))
        };
        self.tabs.iter_mut().filter(|tab| !tab.closed).map(release).collect()
    }
}

impl TabState {
    /// Whether it was opened from one of the run's tabs, and has loaded no page yet.
    pub fn is_empty_popup(&self) -> bool {
        self.opener.is_some() && self.origin.is_none()
    }

    /// Whether a request that it makes now may follow from an action.
    pub fn has_just_acted(&self, now_ms: u64) -> bool {
        now_ms.saturating_sub(self.operated_ms) < LATE_REQUEST_MS
    }

    /// Whether what happens in this tab now is attributed to the run, rather than to the user.
    pub fn is_acted_on(&self, now_ms: u64) -> bool {
        self.kind == Some(ActionKind::Operate) && now_ms.saturating_sub(self.last_used_ms) < ATTRIBUTION_WINDOW_MS
    }
}
