//! Gets from one page of a listing to the next: by Next, a page number or "Load more", or by scrolling to its end.

use super::sweep::{FOR_ROWS, PATIENCE_MS, PATIENT_LOOK_MS};
use super::{Collector, Halt};
use crate::act::happenings::{describe_dialog, describe_events};
use crate::act::settle::SettleOutcome;
use crate::act::{Click, Control, Locator, WaitLimits, preview_step};
use crate::error::ActionError;
use crate::page::Target;
use gate::{Gesture, Impact, Step};
use host::{PageError, TabEvent, origin_of, quote};
use protocol::act::ScrollMotion;
use protocol::page::NodeAddress;
use protocol::submission::Trigger;
use protocol::tables::Gap;
use protocol::target::TargetRecord;
use url::Url;
use view::listing::{Pager, PagerControl, Pane};

/// A page may take a frame or two to notice that its end is in view, or to enable its pager again.
const UNHURRIED: WaitLimits = WaitLimits { quiet_ms: 200, ..FOR_ROWS };
/// A listing with more of the page below it than this many screenfuls is not one that grows at its end.
const MAX_SCREENS_BELOW: i32 = 2;

/// How long a page may show a loader with no request under way.
const LOADER_PATIENCE_MS: u64 = 10_000;
const STILL_LOADING: &str = "The page says that it is loading, and no rows came.";

fn signs_of_loading(pager: &Pager) -> u8 {
    u8::from(pager.has_loader) + u8::from(pager.says_loading)
}

/// What pressing a control that seems to lead on would do.
enum Onward {
    TurnsThePage(Box<Target>),
    /// It may well turn the page, and is not pressed, for this reason.
    Refused(String),
    /// It is no pager's, for this reason.
    Unrelated(String),
}

/// Whether a link's address could be that of another page of the same list, as that of a manual's next chapter is not.
fn may_be_a_page(address: &str, from: &str) -> bool {
    let (Ok(to), Ok(from)) = (Url::parse(address), Url::parse(from)) else { return true };
    let last = to.path_segments().and_then(|mut parts| parts.rfind(|part| !part.is_empty())).unwrap_or_default();
    let is_numbered = |part: &str| part.contains(|it: char| it.is_ascii_digit());
    !to.scheme().starts_with("http") || to.path() == from.path() || to.query().is_some() || is_numbered(last)
}

/// Whether it submits a form that is more than a pager's: one with fields to fill in, or a POST that names no page.
fn submits_a_form(step: &Step) -> bool {
    let fields = || step.page.fields.iter().filter(|field| !field.is_button());
    let takes_input =
        fields().any(|it| it.shown.is_some() && !matches!(&*it.kind, "checkbox" | "select-one" | "search"));
    let names_a_page =
        |name: &str| ["page", "offset", "cursor", "start"].iter().any(|it| name.to_lowercase().contains(it));
    let posts = step.request().is_some_and(|it| !it.is_read() && !it.fields.iter().any(|(name, _)| names_a_page(name)));
    step.page.trigger == Trigger::SubmitButton && (takes_input || posts)
}

impl Collector<'_, '_> {
    /// The number of the present page, if the pager shows it or links to it.
    fn page_number(&self) -> Option<usize> {
        let pager = &self.now.listing.pager;
        let is_here =
            |(_, control): &&(usize, PagerControl)| control.address == self.now.url && !self.now.url.contains('#');
        pager.page.or(pager.numbers.iter().find(is_here).map(|(number, _)| *number))
    }

    pub(super) fn has_earlier_pages(&self) -> bool {
        let (pager, url) = (&self.now.listing.pager, &self.now.url);
        let leads_back = |back: &PagerControl| {
            let is_here = back.address.split('#').next() == Some(url) && !back.address.is_empty();
            let is_alike = may_be_a_page(&back.address, url) || may_be_a_page(url, &back.address);
            !back.is_for_steps && !is_here && (back.is_for_pages || is_alike)
        };
        let by_pager = || match pager.page {
            // Some lists count their pages from 0.
            Some(_) => pager.back.is_some(),
            None => self.page_number().map_or(pager.back.as_ref().is_some_and(leads_back), |number| number > 1),
        };
        !self.now.listing.stated.is_a_step && self.now.listing.stated.has_earlier().unwrap_or_else(by_pager)
    }

    /// Whether the page counts rows that follow those gathered.
    fn lacks_rows(&self) -> bool {
        let stated = &self.now.listing.stated;
        stated.has_more().unwrap_or(stated.total > Some(self.collection.row_count()))
    }

    /// What may lead to the following rows, likeliest first.
    fn candidates(&self) -> Vec<PagerControl> {
        let pager = &self.now.listing.pager;
        // Where no number is marked, the first page that was read is taken for page 1.
        let next = self.page_number().unwrap_or(self.pages) + 1;
        let is_among_pages = |control: &PagerControl| {
            let has_neighbour = pager.numbers.iter().any(|(number, _)| number.abs_diff(next) == 1);
            // Numbered buttons may as well be a rating's.
            let may_turn = if control.address.is_empty() { self.lacks_rows() } else { !control.address.contains('#') };
            has_neighbour && (control.is_for_pages || may_turn)
        };
        let numbered = pager.numbers.iter().filter(|(number, control)| *number == next && is_among_pages(control));
        pager.onward.iter().chain(numbered.map(|(_, control)| control)).take(4).cloned().collect()
    }

    /// The gate judges the press as it would a click. It is made only if it is harmless and stays on the site.
    async fn judge(&self, control: &PagerControl) -> Result<Onward, PageError> {
        let (now, name) = (&self.now, quote(&control.name));
        let target = Target {
            address: NodeAddress {
                tab: self.page.tab(),
                frame: now.frame,
                document: now.document.clone(),
                node: control.node,
            },
            origin: now.origin.clone(),
            record: TargetRecord {
                role: control.role.to_owned(),
                name: control.name.clone(),
                ..TargetRecord::default()
            },
        };
        let step = preview_step(self.page, &target, &Gesture::Press).await?;
        let is_for_pages = control.is_for_pages || now.listing.stated.has_more().is_some();
        let leaves = step.request().is_some_and(|request| origin_of(&request.url) != now.origin);
        let objection = match () {
            () if (control.is_for_steps || now.listing.stated.is_a_step) && !control.is_for_pages => {
                return Ok(Onward::Unrelated(format!("{name} leads to another step, so it was not pressed.")));
            }
            () if control.may_be_a_choice && !self.lacks_rows() => {
                format!(
                    "{name} may be a rating or a size, so it was not pressed. If it is a page, click it and save with more."
                )
            }
            () if leaves => format!("{name} leads to another site, so it was not followed."),
            () if Impact::of_step(&step) != Impact::Harmless || (!is_for_pages && submits_a_form(&step)) => {
                format!("{name} may change something, so it was not pressed.")
            }
            () if is_for_pages || self.limits.pages > 1 || may_be_a_page(&control.address, &now.url) => {
                return Ok(Onward::TurnsThePage(Box::new(target)));
            }
            () => return Ok(Onward::Unrelated(String::new())),
        };
        let may_be_a_pager = is_for_pages || (leaves && may_be_a_page(&control.address, &now.url));
        Ok(if may_be_a_pager { Onward::Refused(objection) } else { Onward::Unrelated(objection) })
    }

    /// The control that leads on, or the reason not to use it.
    async fn find_onward(&mut self) -> Result<Option<Result<Target, String>>, PageError> {
        let mut refusal = None;
        for control in self.candidates() {
            match self.judge(&control).await? {
                Onward::TurnsThePage(target) => return Ok(Some(Ok(*target))),
                Onward::Refused(reason) => refusal = refusal.or(Some(reason)),
                Onward::Unrelated(reason) => self.remark = Some(reason).filter(|_| self.limits.pages > 1),
            }
        }
        Ok(refusal.map(Err))
    }

    /// Whether the page itself says that no row follows those gathered.
    fn is_known_to_end(&self) -> bool {
        let stated = &self.now.listing.stated;
        let has_all = stated.is_exact && stated.total.is_some_and(|total| self.collection.row_count() >= total);
        has_all || stated.has_more() == Some(false)
    }

    /// Brings up the next rows. Returns `false` at the listing's end.
    pub(super) async fn go_on(&mut self) -> Result<bool, Halt> {
        if self.is_known_to_end() {
            return Ok(false);
        }
        let mut onward = self.find_onward().await?;
        if onward.is_none() && self.has_pressed {
            // A pager may be disabled or away for a moment after its rows have come.
            self.settle(UNHURRIED).await?;
            self.look().await?;
            onward = self.find_onward().await?;
        }
        match onward {
            Some(_) if self.pages >= self.limits.pages => Err(Halt::Gap(Gap::MorePages)),
            Some(Ok(target)) => self.press(target).await,
            Some(Err(reason)) => Err(self.next_not_read(reason)),
            None if self.now.listing.pager.is_at_end && self.now.listing.stated.has_more().is_none() => Ok(false),
            None => match self.scroll_for_more().await? {
                false if self.now.listing.stated.has_more() == Some(true) && self.limits.pages > 1 => {
                    Err(self.next_not_read("Nothing that leads to it was found. Go there, and save with more.".into()))
                }
                false if self.now.listing.stated.has_more() == Some(true) => Err(Halt::Gap(Gap::MorePages)),
                has_more => Ok(has_more),
            },
        }
    }

    fn next_not_read(&self, reason: String) -> Halt {
        Halt::Gap(Gap::PageNotRead { page: self.pages + 1, reason })
    }

    /// What has failed since this was last asked, of the page's own loads and its requests to its own site.
    async fn take_failures(&mut self) -> Result<Vec<(bool, String)>, ActionError> {
        self.act(async |action| {
            let (events, mut failures) = (action.operator.take_events().await, Vec::new());
            for event in &events {
                if let TabEvent::HttpError(request, _) | TabEvent::NetworkError(request, _) | TabEvent::Blocked(request) = event
                    && (request.is_page || !request.is_to_another_site())
                {
                    let described = describe_events(std::slice::from_ref(event), |it| action.may_name(it));
                    failures.extend(described.lines.into_iter().take(1).map(|line| (request.is_page, line)));
                }
            }
            action.page.note_downloads(events);
            Ok(failures)
        })
        .await
    }

    pub(super) async fn take_failure(&mut self) -> Result<Option<String>, ActionError> {
        Ok(self.take_failures().await?.pop().map(|(_, line)| line))
    }

    async fn press(&mut self, target: Target) -> Result<bool, Halt> {
        self.check_limits()?;
        let (before, shown_before) = (self.now.listing.hash(), self.now.listing.stated.shown);
        let name = quote(&target.record.name);
        let mut control = Control::new(Locator::Element(target.address.clone()), target);
        // Each press is an action of its own, which counts its requests anew.
        self.is_watching = false;
        let pressed = self.act(async |action| action.click(&mut control, Click::PLAIN).await).await;
        self.has_pressed = true;
        match pressed {
            Err(error @ ActionError::Page(PageError::TabClosed)) => return Err(error.into()),
            Err(error) => return Err(self.next_not_read(error.to_string())),
            Ok(()) => {}
        }
        let (mut start, mut failure) = (None, None);
        let is_there = loop {
            self.settle_after_press().await?;
            for (is_page, line) in self.take_failures().await? {
                if is_page {
                    return Err(self.next_not_read(line));
                }
                failure = Some(line);
            }
            let is_there = match self.look().await {
                Err(PageError::Stale) if self.has_left_the_site().await? => {
                    return Err(self.next_not_read(format!("{name} led to another site.")));
                }
                Err(PageError::Stale) => false,
                looked => looked?,
            };
            let listing = &self.now.listing;
            if is_there && listing.row_count() > 0 && listing.hash() != before && !listing.is_loading() {
                break true;
            }
            let now = self.pause(PATIENT_LOOK_MS).await?.now_ms;
            if failure.is_some() || now.saturating_sub(*start.get_or_insert(now)) > PATIENCE_MS {
                break is_there;
            }
        };
        let listing = &self.now.listing;
        let has_rows = is_there && listing.row_count() > 0 && !listing.is_loading();
        // Two pages may say just the same, if the page tells that they are two.
        let has_moved = failure.is_none() && listing.stated.shown.map(|it| it.0) != shown_before.map(|it| it.0);
        if has_rows && (listing.hash() != before || has_moved) {
            if !self.collection.is_extended_by(listing) {
                self.collection.turn_page();
            }
            return Ok(true);
        }
        let is_past_the_end = is_there && (listing.row_count() == 0 || self.candidates().is_empty());
        match failure {
            Some(reason) => Err(self.next_not_read(reason)),
            None if is_past_the_end || self.collection.is_on_short_page() => Ok(false),
            None if is_there => Err(self.next_not_read(format!("{name} brought no new rows."))),
            None => Err(self.next_not_read(format!("{name} led to a page without this table."))),
        }
    }

    async fn settle_after_press(&mut self) -> Result<(), Halt> {
        let reason = match self.settle(FOR_ROWS).await? {
            SettleOutcome::TabClosed => return Err(PageError::TabClosed.into()),
            SettleOutcome::DialogOpen => {
                let dialog = self.page.browser().operator().and_then(|operator| operator.dialog(self.page.tab()));
                dialog.map(|dialog| describe_dialog(self.page, &dialog)).unwrap_or_default()
            }
            SettleOutcome::StillLoading => "It was still loading after 30 seconds.".to_owned(),
            SettleOutcome::Blocked(kind) => kind.describe().to_owned(),
            SettleOutcome::NotObserved(reason) => reason,
            _ => return Ok(()),
        };
        Err(self.next_not_read(reason))
    }

    async fn has_left_the_site(&self) -> Result<bool, PageError> {
        let frames = self.page.browser().frames(self.page.tab()).await?;
        Ok(frames.iter().any(|it| it.id == self.now.frame && it.origin.as_ref() != Some(&self.now.origin)))
    }

    /// Scrolls to the listing's end, where some pages load more. Returns whether this one has.
    async fn scroll_for_more(&mut self) -> Result<bool, Halt> {
        let (pane, end) = (self.now.listing.pane.clone(), self.now.listing.drawn().end);
        let below = pane.max_y.saturating_add(pane.height).saturating_sub(end);
        let has_all = self.now.listing.stated.total == Some(self.collection.row_count());
        // A listing that does not fill its pane has its end in view, which a hidden page has yet to learn.
        let is_short = pane.max_y == 0 && !self.now.listing.pager.has_loader && !self.now.listing.identity.is_cards;
        if !self.limits.tries_the_end || has_all || is_short || below / MAX_SCREENS_BELOW > pane.height {
            return Ok(false);
        }
        self.check_limits()?;
        self.is_watching = false;
        let is_due = self.now.listing.pager.has_loader || (self.pages > 1 && !self.has_pressed);
        // What sets the loading off is either just below the rows, or the end of the page.
        // The end is wherever it then is: the debugger's bar makes the window lower.
        let just_below = Some(end.saturating_sub(pane.height / 2).max(0)).filter(|y| *y < pane.max_y);
        let mut stops: Vec<_> = just_below.into_iter().chain([i32::MAX]).collect();
        // A page acts when its end comes into view. If no frame was drawn since the last load, it thinks that it still is.
        let away = pane.max_y.saturating_sub(pane.height.saturating_mul(2)).max(0);
        stops.extend([away, i32::MAX].into_iter().filter(|_| is_due));
        let (mut is_drawn, signs_before) = (true, signs_of_loading(&self.now.listing.pager));
        for (stop, stops_left) in stops.iter().copied().zip((0..stops.len()).rev()) {
            let y = self.scroll_until_noticed(pane.node, ScrollMotion::DownTo(stop)).await?.at.1;
            is_drawn = is_drawn && self.draw().await?;
            let patience_ms = if is_due && stops_left == 0 { PATIENCE_MS } else { 0 };
            let start = self.pause(0).await?.now_ms;
            // The longer waits are needed only to be sure that no more rows come.
            for wait_limits in std::iter::once(FOR_ROWS).chain(std::iter::repeat(UNHURRIED)) {
                self.settle(wait_limits).await?;
                if self.has_loaded_more(&pane, y).await? {
                    return if self.pages < self.limits.pages { Ok(true) } else { Err(Halt::Gap(Gap::MorePages)) };
                }
                if wait_limits != UNHURRIED {
                    continue;
                }
                // A loader that the scrolling has brought up says that rows are on their way.
                let is_loading = self.look().await? && signs_of_loading(&self.now.listing.pager) > signs_before;
                let waited_ms = self.pause(0).await?.now_ms.saturating_sub(start);
                if is_loading && waited_ms >= LOADER_PATIENCE_MS {
                    return Err(self.next_not_read(STILL_LOADING.into()));
                } else if !is_loading && waited_ms >= patience_ms && !self.has_loaded_more(&pane, y).await? {
                    break;
                }
            }
        }
        if is_due && let Some(reason) = self.take_failure().await? {
            return Err(self.next_not_read(reason));
        }
        if self.now.listing.pager.says_loading {
            return Err(self.next_not_read(STILL_LOADING.into()));
        }
        // A page that watches for its end to come into view is never told so in a tab that is not drawn.
        self.gaps.extend((!is_drawn && (is_due || !self.has_pressed)).then_some(Gap::InBackground));
        Ok(false)
    }

    /// Whether the listing has grown since its pane was as `before`, and then scrolled to `y`.
    async fn has_loaded_more(&mut self, before: &Pane, y: i32) -> Result<bool, Halt> {
        let furthest = self.scroll(before.node, ScrollMotion::DownTo(y)).await?.furthest.1;
        if (furthest == before.max_y && furthest > 0) || !self.look().await? {
            return Ok(false);
        }
        let listing = &self.now.listing;
        let has_room = listing.pane.room.end.saturating_sub(before.room.end) > before.height / 2;
        Ok(self.collection.has_new_rows_in(listing) || (has_room && listing.next_stop().is_some()))
    }
}
