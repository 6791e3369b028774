//! What one run knows about its tabs.

use super::dialogs::OpenDialog;
use agent::host::{Happening, Request, RunTab, Touch};
use futures::channel::oneshot;
use protocol::ids::{DocumentId, FrameId, NodeId, Origin, TabId};
use protocol::journal::Notice;
use protocol::page::NodeAddress;
use std::collections::{BTreeSet, HashMap};

/// A page that fails without end must not fill the memory.
const MOST_HAPPENINGS: usize = 100;

/// For this long after the run last attended to a tab, what the tab opens is taken to follow from the run's action.
const AFTERMATH_MS: u64 = 5_000;

#[derive(Default)]
pub struct State {
    pub tabs: Vec<TabState>,
    pub happenings: Vec<Happening>,
    pub downloads: Vec<u64>,
    /// The user closed the debugger's bar, so it stays off.
    pub debugger_declined: bool,
    pub listeners: Vec<webext::Listener>,
    pub noted: super::memory::Noted,
    pub fence: agent::Fence,
    pub dev: super::inspector::Collection,
    pub raised: Option<super::fence::Raised>,
    notices: Vec<Notice>,
    notified: BTreeSet<String>,
}

#[derive(Default)]
pub struct TabState {
    pub id: TabId,
    pub opener: Option<TabId>,
    pub closed: bool,
    /// How the run has touched it since it was last released.
    pub touch: Option<Touch>,
    pub attached: bool,
    pub has_banner: bool,
    /// The frames that have something of ours to take off.
    pub marked: BTreeSet<FrameId>,
    pub attended_at_ms: u64,
    /// The tab that was in front in its window when the latest action began.
    pub in_front: Option<TabId>,
    /// The sites that the latest action was on or made requests to.
    pub sites: BTreeSet<Origin>,
    /// The address that the top frame is waiting for, and since when.
    pub navigating: Option<(String, u64)>,
    pub navigated: bool,
    /// How many documents the top frame has begun since the latest action began.
    pub documents: u32,
    /// How many of its requests have ended.
    pub ended: u32,
    /// Unanswered requests by id, each with whether it began with the latest action.
    pub requests: HashMap<String, (Request, bool)>,
    /// Those of the latest action that scripts made and that went well.
    pub answered: Vec<Request>,
    pub dialog: Option<OpenDialog>,
    /// Told when a dialog opens.
    pub blocked: Vec<oneshot::Sender<()>>,
    /// The element that shows each frame. `None` for a frame that was called and did not answer.
    pub owners: HashMap<FrameId, Option<NodeAddress>>,
    /// Elements of a document, and frames that none of them shows. Forgotten when any frame loads.
    pub futile_calls: BTreeSet<(DocumentId, Vec<NodeId>, Vec<FrameId>)>,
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

    pub fn adopt(&mut self, id: TabId, opener: Option<TabId>) {
        if self.tab(id).is_none() {
            let touch = opener.map(|_| Touch::Operate);
            self.tabs.push(TabState { id, opener, touch, ..TabState::default() });
        }
    }

    pub fn run_tabs(&self) -> Vec<RunTab> {
        self.tabs.iter().map(|tab| RunTab { id: tab.id, opener: tab.opener, closed: tab.closed }).collect()
    }

    pub fn record(&mut self, happening: Happening) {
        if self.happenings.len() == MOST_HAPPENINGS {
            self.happenings.remove(0);
        }
        self.happenings.push(happening);
    }

    pub fn notify(&mut self, notice: Notice) {
        if self.notified.insert(notice.code.clone()) {
            self.notices.push(notice);
        }
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// Forgets that the run is at work in its tabs, and gives the frames to clean. A held dialog goes to the user.
    pub fn disengage(&mut self) -> Vec<(TabId, BTreeSet<FrameId>)> {
        self.listeners.clear();
        self.notified.clear();
        self.debugger_declined = false;
        let disengage = |tab: &mut TabState| {
            (tab.touch, tab.has_banner, tab.dialog, tab.navigating) = (None, false, None, None);
            tab.requests.clear();
            tab.futile_calls.clear();
            tab.owners.retain(|_, owner| owner.is_some());
            (tab.id, std::mem::take(&mut tab.marked))
        };
        self.tabs.iter_mut().filter(|tab| !tab.closed).map(disengage).collect()
    }
}

impl TabState {
    pub fn is_acted_on(&self, now_ms: u64) -> bool {
        self.touch == Some(Touch::Operate) && now_ms.saturating_sub(self.attended_at_ms) < AFTERMATH_MS
    }
}
