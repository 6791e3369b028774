//! Gathers all the rows of a listing: scrolls one that draws only a part and, when asked to, goes through its pages.

mod paging;
mod sweep;

use super::Action;
use crate::error::{ActionError, operator};
use crate::page::{FoundListing, Page};
use host::{ActionKind, PageError};
use protocol::tables::Gap;
use view::listing::{Collected, Collection};

pub const MAX_PAGES: usize = 1_000;
pub const MAX_ROWS: usize = 100_000;
const TIME_LIMIT_MS: u64 = 30 * 60_000;

/// How far to go.
#[derive(Clone, Copy)]
pub struct Limits {
    /// How many pages or loads to read, with the present one. With more than one, controls of the page are pressed.
    pub pages: usize,
    pub rows: usize,
    /// Whether to scroll to the end of a listing that looks whole, to see if more rows load there.
    pub tries_the_end: bool,
}

/// How far it has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub pages: usize,
    pub rows: usize,
}

pub struct Gathered {
    pub collected: Collected,
    /// How many pages or loads were read.
    pub pages: usize,
    /// It holds rows that the page did not have drawn at first.
    pub has_grown: bool,
    /// A control was pressed, so the tab no longer shows what it did.
    pub has_pressed: bool,
    /// For a model: why a "Next" that seems to be no pager's was left alone.
    pub remark: Option<String>,
}

struct Collector<'a, 'p> {
    page: &'a mut Page,
    limits: Limits,
    /// Gives why to stop, if there is a reason.
    on_progress: &'p mut dyn FnMut(Progress) -> Option<String>,
    /// The latest look.
    now: FoundListing,
    collection: Collection,
    pages: usize,
    gaps: Vec<Gap>,
    /// Set once the page has first been touched.
    deadline: Option<u64>,
    /// An action has begun on the present document.
    is_watching: bool,
    is_hidden: bool,
    has_pressed: bool,
    remark: Option<String>,
}

/// Why gathering ends before the listing does.
enum Halt {
    Gap(Gap),
    Error(ActionError),
}

impl From<ActionError> for Halt {
    fn from(error: ActionError) -> Self {
        Self::Error(error)
    }
}

impl From<PageError> for Halt {
    fn from(error: PageError) -> Self {
        Self::Error(error.into())
    }
}

/// The rows that a look shows, with nothing done to the page.
pub fn first_rows(found: &FoundListing) -> Collected {
    let mut collection = Collection::default();
    collection.add(&found.listing);
    collection.finish(&found.listing, None)
}

/// Whatever goes wrong on the way, the rows so far are given, with that as a gap. Only a closed tab is an error.
/// `on_progress` may give a reason to stop.
pub async fn collect(
    page: &mut Page,
    found: FoundListing,
    limits: Limits,
    on_progress: &mut dyn FnMut(Progress) -> Option<String>,
) -> Result<Gathered, ActionError> {
    let first = found.listing.clone();
    let mut collector = Collector {
        page,
        limits,
        on_progress,
        now: found,
        collection: Collection::default(),
        pages: 1,
        gaps: Vec::new(),
        deadline: None,
        is_watching: false,
        is_hidden: false,
        has_pressed: false,
        remark: None,
    };
    if collector.has_earlier_pages() {
        collector.gaps.push(Gap::EarlierPages);
    }
    match collector.read_pages().await {
        Ok(()) => {}
        Err(Halt::Gap(gap)) => collector.gaps.push(gap),
        Err(Halt::Error(error @ ActionError::Page(PageError::TabClosed))) => return Err(error),
        Err(Halt::Error(error)) => {
            let reason = error.to_string();
            collector.gaps.push(Gap::PageNotRead { page: collector.pages, reason });
        }
    }
    if collector.deadline.is_some() && !collector.has_pressed {
        // The rows are worth more than the position, so they are given even if the pane has gone.
        collector.scroll_back(&first).await.ok();
    }
    let Collector { collection, now, mut gaps, pages, has_pressed, remark, .. } = collector;
    let has_grown = collection.row_count() > first.row_count();
    // A page may say "41 to 60 of 120" of the rows that it is scrolled to.
    let has_all = first.stated.is_exact && first.stated.total.is_some_and(|total| collection.row_count() >= total);
    gaps.retain(|gap| !(has_all && *gap == Gap::EarlierPages));
    let mut collected = collection.finish(&first, now.listing.stated.total.or(first.stated.total));
    gaps.append(&mut collected.gaps);
    gaps.sort();
    gaps.dedup();
    Ok(Gathered { collected: Collected { gaps, ..collected }, pages, has_grown, has_pressed, remark })
}

impl Collector<'_, '_> {
    async fn read_pages(&mut self) -> Result<(), Halt> {
        loop {
            self.sweep().await?;
            if self.now.is_cut {
                return Err(Halt::Gap(Gap::TooLong));
            }
            if self.collection.drop_page_if_known() {
                self.pages -= 1;
                return Ok(());
            }
            if !self.go_on().await? {
                return Ok(());
            }
            self.pages += 1;
        }
    }

    /// Tells of the progress, and checks the limits, before more is fetched.
    fn check_limits(&mut self) -> Result<(), Halt> {
        let (pages, rows) = (self.pages, self.collection.row_count());
        let now_ms = self.page.browser().operator().map(|operator| operator.now_ms());
        if rows >= self.limits.rows || self.deadline.is_some_and(|deadline| now_ms > Some(deadline)) {
            return Err(Halt::Gap(Gap::TooLong));
        }
        match (self.on_progress)(Progress { pages, rows }) {
            Some(reason) => Err(Halt::Gap(Gap::PageNotRead { page: pages, reason })),
            None => Ok(()),
        }
    }

    /// Does `work` as a part of the action that is under way in the listing's frame, or of a new one.
    async fn act<T>(
        &mut self,
        work: impl AsyncFnOnce(&mut Action) -> Result<T, ActionError>,
    ) -> Result<T, ActionError> {
        let (browser, frame) = (self.page.browser(), self.now.frame);
        let operator = operator(&*browser)?;
        self.deadline.get_or_insert(operator.now_ms() + TIME_LIMIT_MS);
        let mut action = Action::new(self.page, &*browser, operator);
        if std::mem::replace(&mut self.is_watching, true) {
            action.watched.push(frame);
        } else {
            let kind = if self.limits.pages > 1 { ActionKind::Operate } else { ActionKind::Look };
            operator.begin(action.tab(), kind).await?;
            action.watch(frame).await?;
        }
        let outcome = work(&mut action).await;
        self.is_hidden |= action.page_requests.hidden;
        outcome
    }

    /// Looks at the listing again. Returns whether it is there.
    async fn look(&mut self) -> Result<bool, PageError> {
        let Some(mut now) = self.page.look_again(&self.now).await? else { return Ok(false) };
        // It stays known by its first look: a last page may lack some of what tells it from another listing.
        now.listing.identity = std::mem::take(&mut self.now.listing.identity);
        self.is_watching &= now.document == self.now.document;
        self.now = now;
        Ok(true)
    }
}
