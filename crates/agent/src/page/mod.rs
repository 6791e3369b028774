//! The page as the model knows it: which controls have which numbers, and what it was last shown.

mod capture;
mod meaning;
mod reading;
mod reference;
mod resolve;
mod resources;

pub use meaning::Located;
pub use reading::{Extent, Reading};
pub use reference::Ref;

use crate::gate::Readable;
use crate::host::{Browser, Download, PageError};
use crate::secrets::Masks;
use crate::web::Links;
use crate::web::hints::Hints;

use capture::Sighting;
use protocol::capture::Capture;
use protocol::ids::{ControlNumber, NodeId, Origin, TabId};
use protocol::journal::TargetRecord;
use protocol::page::NodeAddress;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
pub use view::Changes;
use view::{Baseline, Numbers, Snapshot, View};

const DEFAULT_BUDGET_TOKENS: u32 = 4000;

pub struct Page {
    browser: Rc<dyn Browser>,
    tab: TabId,
    budget_tokens: u32,
    readable: Readable,
    /// What the password and card fields of the captures held.
    secrets: BTreeSet<String>,
    sources: RefCell<BTreeSet<Origin>>,
    numbers: Numbers,
    shown: Option<Baseline>,
    /// The page as it was last reported, whether or not the model still has that, and what was then new on it.
    reported: Option<Rc<Snapshot>>,
    appeared: String,
    looks_empty: bool,
    /// The model was told to point by name, so a bare `15` is first of all a control called that.
    pub names_first: bool,
    /// A failure to find something comes with no fresh view, as the model may never read that failure.
    pub quiet: bool,
    /// The number that stands for the tab while it shows a site that may not be read.
    withheld: Option<(ControlNumber, Origin)>,
    /// What `[more: page=N]` last referred to.
    paging: Extent,
    /// The text that is being read a page at a time.
    open: Option<reading::Open>,
    links: RefCell<Links>,
    pub(crate) hints: Hints,
    /// A background tab that is being read, which a stopped run must still close.
    pub(crate) visiting: Option<TabId>,
    /// What actions have had the browser download, until the run takes them into the journal.
    pub(crate) downloads: Vec<Download>,
    /// What went amiss in an action, until a replay takes it.
    pub(crate) hitch: Option<Hitch>,
}

/// Trouble that a replay deals with itself. A result's text cannot tell, as it holds the page's words too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hitch {
    /// Something lay over the control.
    Covered,
    /// The server did not take a change.
    Unsaved,
}

/// The control that a call is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// For a frame, the root element of its document.
    pub address: NodeAddress,
    /// The origin of the frame that holds it, as the browser reports it.
    pub origin: Origin,
    pub record: TargetRecord,
}

/// A place on a screenshot: a control to mark with its number, or a secret to cover.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub number: Option<ControlNumber>,
    pub address: NodeAddress,
}

impl Page {
    /// It reads nothing until [`Self::set_readable`] allows that.
    pub fn new(browser: Rc<dyn Browser>, tab: TabId) -> Self {
        Self {
            browser,
            tab,
            budget_tokens: DEFAULT_BUDGET_TOKENS,
            readable: Readable::default(),
            secrets: BTreeSet::new(),
            sources: RefCell::default(),
            numbers: Numbers::default(),
            shown: None,
            reported: None,
            appeared: String::new(),
            looks_empty: false,
            names_first: false,
            quiet: false,
            hitch: None,
            withheld: None,
            paging: Extent::default(),
            open: None,
            links: RefCell::default(),
            hints: Hints::default(),
            visiting: None,
            downloads: Vec::new(),
        }
    }

    pub fn browser(&self) -> Rc<dyn Browser> {
        self.browser.clone()
    }

    /// The run's current tab.
    pub fn tab(&self) -> TabId {
        self.tab
    }

    pub fn set_tab(&mut self, tab: TabId) {
        if std::mem::replace(&mut self.tab, tab) != tab {
            self.forget_shown();
        }
    }

    /// Every text from here fits this many tokens.
    pub fn set_budget(&mut self, tokens: u32) {
        self.budget_tokens = tokens;
    }

    /// Frames and tabs of any other origin are never captured. They show as a number and their origin.
    pub fn set_readable(&mut self, readable: Readable) {
        self.readable = readable;
    }

    pub fn is_readable(&self, origin: &Origin) -> bool {
        self.readable.contains(origin)
    }

    /// The origins that were read since the last call.
    pub fn take_sources(&mut self) -> BTreeSet<Origin> {
        self.sources.take()
    }

    /// For what is told of a site other than through a capture.
    pub fn add_source(&self, source: Origin) {
        self.sources.borrow_mut().insert(source);
    }

    /// What password and card fields were seen to hold since the last call.
    pub fn take_secrets(&mut self) -> Vec<String> {
        std::mem::take(&mut self.secrets).into_iter().collect()
    }

    pub fn numbered_to(&self) -> ControlNumber {
        self.numbers.last()
    }

    /// What [`Self::restore`] needs to keep numbers with their elements.
    pub fn save(&self) -> String {
        self.numbers.save()
    }

    /// Whatever was saved, no number up to `numbered_to` is given again.
    pub fn restore(&mut self, saved: Option<&str>, numbered_to: ControlNumber) {
        self.numbers = Numbers::restore(saved, numbered_to);
        self.forget_shown();
    }

    /// The model no longer has the last view, so the next [`Self::changes`] gives a whole one.
    pub fn forget_shown(&mut self) {
        (self.shown, self.open) = (None, None);
    }

    /// The last view had no controls and next to no text.
    pub fn looks_empty(&self) -> bool {
        self.looks_empty
    }

    /// The title, the URL and what is on screen.
    pub async fn viewport(&mut self) -> Result<String, PageError> {
        self.forget_shown();
        Ok(self.changes().await?.text)
    }

    /// What changed since the model was last shown the page.
    pub async fn changes(&mut self) -> Result<Changes, PageError> {
        match self.look(Capture::default()).await? {
            Sighting::Read(snapshot) => Ok(self.show_changes(&snapshot)),
            Sighting::Withheld(origin) => {
                let changed = self.withheld.as_ref().is_none_or(|(_, known)| *known != origin) || self.shown.is_some();
                Ok(Changes { text: self.placeholder(origin), changed })
            }
        }
    }

    /// The controls on screen, of which those with no number get one, and whatever shows a secret.
    pub(crate) async fn marks(&mut self, mut masks: Masks) -> Result<Vec<Mark>, PageError> {
        let request = Capture { mark: Some(protocol::capture::Mark::TextHolders), ..Capture::default() };
        let Sighting::Read(snapshot) = self.look(request).await? else { return Ok(Vec::new()) };
        self.secrets.iter().for_each(|secret| masks.learn(secret));
        let (tab, mut view) = (self.tab, self.view(&snapshot));
        let secrets = view.secret_places(|text| masks.occur_in(text)).into_iter();
        let secrets = secrets.filter_map(|(document, node)| {
            Some(Mark { number: None, address: address(tab, &snapshot, document, node)? })
        });
        let marks = view.controls_on_screen().into_iter().filter_map(|index| {
            let (document, node, _) = view.identify(view::Hit::Control(index))?;
            Some(Mark { number: Some(view.number(index)), address: address(tab, &snapshot, document, node)? })
        });
        Ok(marks.chain(secrets).collect())
    }

    fn view<'a>(&'a mut self, snapshot: &'a Snapshot) -> View<'a> {
        View::new(snapshot, &mut self.numbers, self.budget_tokens)
    }

    fn show_changes(&mut self, snapshot: &Rc<Snapshot>) -> Changes {
        let shown = self.shown.take();
        if let Some(before) = self.reported.replace(snapshot.clone()) {
            self.appeared = snapshot.newly_says(&before).unwrap_or_default();
        }
        let mut view = self.view(snapshot);
        let changes = view.changes(shown.as_ref());
        self.shown = Some(view.baseline(snapshot.clone()));
        self.looks_empty = snapshot.looks_empty();
        if changes.text.ends_with("[more: page=2]") {
            self.paging = Extent::Viewport;
        }
        changes
    }

    fn placeholder(&mut self, origin: Origin) -> String {
        let known = self.withheld.take().filter(|(_, known)| *known == origin);
        let number = known.map_or_else(|| self.numbers.allot(), |(number, _)| number);
        (self.shown, self.reported, self.looks_empty) = (None, None, false);
        View::withheld(number, &self.withheld.insert((number, origin)).1)
    }

    fn is_placeholder(&self, reference: &Ref) -> bool {
        self.withheld.as_ref().is_some_and(|(number, origin)| {
            reference.number == Some(*number) || reference.name.as_ref() == Some(&origin.0)
        })
    }
}

fn address(tab: TabId, snapshot: &Snapshot, document: usize, node: NodeId) -> Option<NodeAddress> {
    let document = snapshot.documents.get(document)?;
    Some(NodeAddress { tab, frame: document.frame, document: document.id.clone(), node })
}
