//! The page as the model knows it: which controls have which numbers, and what it was last shown.

mod capture;
mod cookie_banners;
mod field_text;
mod listings;
mod locating;
mod messages;
mod reading;
mod reference;
mod reporting;
mod resolve;
mod resources;
mod tracing;
mod watching;

pub use cookie_banners::{BannerOutcome, BannerPolicy};
pub use listings::FoundListing;
pub use locating::Located;
pub use reading::{Extent, Reading};
pub use reference::Ref;
pub(crate) use reporting::{Observed, Reaction, Step};
pub use resolve::Sighting;

use crate::hints::RequestHints;
use crate::links::SeenLinks;
use crate::windows::BlockedWindows;
use capture::{CaptureResult, KeptCaptures};
use cookie_banners::CookieBanners;
use host::{Browser, Download, PageError, ReadableSites};
use journal::Masks;
use messages::Messages;
use protocol::capture::Capture;
use protocol::ids::{ControlNumber, NodeId, Origin, TabId};
use protocol::page::NodeAddress;
use protocol::target::TargetRecord;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use view::{Baseline, ControlNumbers, Snapshot, View};

const DEFAULT_BUDGET_TOKENS: u32 = 4000;

pub struct Page {
    browser: Rc<dyn Browser>,
    tab: TabId,
    budget_tokens: u32,
    readable: ReadableSites,
    /// What the password and card fields of the captures held.
    secrets: BTreeSet<String>,
    sources: RefCell<BTreeSet<Origin>>,
    numbers: ControlNumbers,
    /// For the secrets that the journal will mask.
    masks: Masks,
    kept: KeptCaptures,
    messages: Messages,
    /// Another action follows the current one at once, and will report for both.
    pub defers_reports: bool,
    /// An action has left its report to a later one.
    owes_report: bool,
    /// What the model was last shown, against which changes are worked out.
    shown: Option<Baseline>,
    /// The page as it was last reported, even if the model no longer has that view.
    reported: Option<Rc<Snapshot>>,
    tracing: tracing::Tracing,
    looks_empty: bool,
    /// Since [`Self::take_showed_whole_view`] was last called.
    showed_whole_view: bool,
    /// The model was told to point by name, so a bare `15` is first of all a control called that.
    pub names_first: bool,
    /// A failure to find something comes with no fresh view. Set it while the model may never read such a failure.
    pub omits_view_in_errors: bool,
    /// The number that stands for the tab while it shows a site that may not be read.
    withheld: Option<(ControlNumber, Origin)>,
    /// What `[more: page=N]` last referred to.
    paging: Extent,
    /// The text that is being read a page at a time.
    paged_read: Option<reading::PagedRead>,
    links: RefCell<SeenLinks>,
    pub(crate) hints: RequestHints,
    pub(crate) banners: CookieBanners,
    /// A background tab that is being read, which a stopped run must still close.
    pub(crate) visiting: Option<TabId>,
    pub(crate) windows: BlockedWindows,
    /// What actions have had the browser download, until the run takes them into the journal.
    downloads: Vec<Download>,
    /// As [`view::Snapshot::build_for_prices`]. Set it before the first capture.
    pub reads_for_prices: bool,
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
            readable: ReadableSites::default(),
            secrets: BTreeSet::new(),
            sources: RefCell::default(),
            numbers: ControlNumbers::default(),
            masks: Masks::default(),
            kept: KeptCaptures::default(),
            messages: Messages::default(),
            defers_reports: false,
            reads_for_prices: false,
            owes_report: false,
            shown: None,
            reported: None,
            tracing: Default::default(),
            looks_empty: false,
            names_first: false,
            omits_view_in_errors: false,
            showed_whole_view: false,
            withheld: None,
            paging: Extent::default(),
            paged_read: None,
            links: RefCell::default(),
            hints: RequestHints::default(),
            banners: CookieBanners::default(),
            visiting: None,
            windows: BlockedWindows::default(),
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
            self.kept = KeptCaptures::default();
            self.forget_shown();
        }
    }

    /// Every text from here fits this many tokens.
    pub fn set_budget(&mut self, tokens: u32) {
        self.budget_tokens = tokens;
    }

    pub fn budget_tokens(&self) -> u32 {
        self.budget_tokens
    }

    /// Frames and tabs of any other origin are never captured. They show as a number and their origin.
    pub fn set_readable(&mut self, readable: ReadableSites) {
        self.readable = readable;
    }

    pub fn set_masks(&mut self, masks: Masks) {
        self.masks = masks;
    }

    /// The caller has read every result so far.
    pub fn note_results_read(&mut self) {
        self.numbers.confirm_carried();
        self.take_reported_message();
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

    /// The downloads that actions have begun since the last call.
    pub fn take_downloads(&mut self) -> Vec<Download> {
        std::mem::take(&mut self.downloads)
    }

    /// Whether a whole view, and not just changes, was rendered since the last call.
    pub fn take_showed_whole_view(&mut self) -> bool {
        std::mem::take(&mut self.showed_whole_view)
    }

    /// The background tab of a visit that was cut short, which is left for the caller to close.
    pub fn visited_tab(&self) -> Option<TabId> {
        self.visiting
    }

    /// The highest number that a control has been given.
    pub fn numbered_to(&self) -> ControlNumber {
        self.numbers.last()
    }

    /// What [`Self::restore_numbering`] needs to keep numbers with their elements.
    pub fn save_numbering(&self) -> String {
        self.numbers.save()
    }

    /// Whatever was saved, no number up to `numbered_to` is given again.
    pub fn restore_numbering(&mut self, saved: Option<&str>, numbered_to: ControlNumber) {
        self.numbers = ControlNumbers::restore(saved, numbered_to);
        self.forget_shown();
    }

    /// The model no longer has the last view, so the next [`Self::changes`] gives a whole one.
    pub fn forget_shown(&mut self) {
        (self.shown, self.paged_read) = (None, None);
    }

    /// The last view had no controls and next to no text.
    pub fn looks_empty(&self) -> bool {
        self.looks_empty
    }

    /// The controls on screen, of which those with no number get one, and whatever shows a secret.
    pub(crate) async fn marks(&mut self, mut masks: Masks) -> Result<Vec<Mark>, PageError> {
        let request = Capture { mark: Some(protocol::capture::Mark::TextHolders), ..Capture::default() };
        let CaptureResult::Read(snapshot) = self.capture(request).await? else { return Ok(Vec::new()) };
        self.secrets.iter().for_each(|secret| masks.learn(secret));
        let (tab, mut view) = (self.tab, self.view(&snapshot));
        let secrets = view.secret_elements(|text| masks.occur_in(text)).into_iter();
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

    fn placeholder(&mut self, origin: Origin) -> String {
        let known = self.withheld.take().filter(|(_, known)| *known == origin);
        let number = known.map_or_else(|| self.numbers.allocate(), |(number, _)| number);
        (self.shown, self.reported, self.looks_empty, self.owes_report) = (None, None, false, false);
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
