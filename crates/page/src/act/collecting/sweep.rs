//! Scrolls through one page of a listing that draws only the rows and columns in view.

use super::{Collector, Halt};
use crate::act::WaitLimits;
use crate::act::settle::SettleOutcome;
use crate::error::{ActionError, operator};
use protocol::act::{Scroll, ScrollMotion, ScrollOutcome};
use protocol::ids::NodeId;
use protocol::page::NodeAddress;
use protocol::tables::Gap;
use view::listing::{Fill, Listing};

/// How often, and how far apart, new rows are looked for before the page is left to settle.
const MAX_QUICK_LOOKS: usize = 6;
const QUICK_LOOK_MS: u32 = 10;
/// How long rows that are due may take to come, on a page that shows no sign of working on them.
pub(super) const PATIENCE_MS: u64 = 2_500;
pub(super) const PATIENT_LOOK_MS: u32 = 100;
/// A sweep ends after this many scrolls in a row that bring nothing.
const MAX_IDLE_SCROLLS: usize = 2;
/// A slow server may take this long over the next rows.
pub(super) const FOR_ROWS: WaitLimits = WaitLimits { reads_ms: 30_000, writes_ms: 30_000, ..WaitLimits::DEFAULT };

/// What a page is doing after a pause.
pub(super) struct Pulse {
    pub now_ms: u64,
    pub ended_requests: u32,
    pub awaits_an_answer: bool,
    /// Its DOM has changed, or the browser has told it of a scroll, since it was last asked.
    pub has_changed: bool,
    /// It is in front, or has been drawn all the same since it was last asked.
    pub was_drawn: bool,
}

impl Collector<'_, '_> {
    pub(super) async fn scroll(&mut self, pane: NodeId, motion: ScrollMotion) -> Result<ScrollOutcome, ActionError> {
        let (tab, frame, document) = (self.page.tab(), self.now.frame, self.now.document.clone());
        let at = NodeAddress { tab, frame, document, node: pane };
        self.act(async |action| Ok(action.browser.ask_at(&at, Scroll { node: Some(pane), motion }).await?)).await
    }

    pub(super) async fn settle(&mut self, wait_limits: WaitLimits) -> Result<SettleOutcome, ActionError> {
        self.act(async |action| {
            action.wait_limits = wait_limits;
            Ok(action.settle().await)
        })
        .await
    }

    pub(super) async fn pause(&mut self, ms: u32) -> Result<Pulse, ActionError> {
        self.act(async |action| {
            action.operator.pause(ms).await;
            // A hidden tab draws no frames. Polling runs the page's pending animation callbacks.
            action.poll_activity().await?;
            let activity = action.operator.activity(action.tab()).await?;
            Ok(Pulse {
                now_ms: action.operator.now_ms(),
                ended_requests: activity.ended,
                awaits_an_answer: !activity.requests.is_empty(),
                has_changed: action.page_requests.changed,
                was_drawn: !action.page_requests.undrawn,
            })
        })
        .await
    }

    /// Waits for a frame to be drawn, and asks for one in a hidden tab. Returns whether it came.
    pub(super) async fn draw(&mut self) -> Result<bool, ActionError> {
        let deadline = self.pause(0).await?.now_ms + PATIENCE_MS;
        if !self.is_hidden {
            return Ok(true);
        }
        let (tab, browser) = (self.page.tab(), self.page.browser());
        operator(&*browser)?.ask_to_draw(tab).await;
        loop {
            let pulse = self.pause(QUICK_LOOK_MS).await?;
            if pulse.was_drawn || pulse.now_ms >= deadline {
                return Ok(pulse.was_drawn);
            }
        }
    }

    async fn settle_and_look(&mut self) -> Result<(), Halt> {
        self.settle(FOR_ROWS).await?;
        if self.look().await? { Ok(()) } else { Err(Halt::Gap(Gap::NotDrawn)) }
    }

    pub(super) async fn scroll_back(&mut self, first: &Listing) -> Result<(), ActionError> {
        self.scroll(first.pane.node, ScrollMotion::DownTo(first.pane.y)).await?;
        if let Some(side) = first.side_pane {
            self.scroll(side.node, ScrollMotion::AcrossTo(side.x)).await?;
        }
        self.settle(WaitLimits::DEFAULT).await.map(drop)
    }

    /// Takes in all the rows of the present page, going down once for each screenful of columns.
    pub(super) async fn sweep(&mut self) -> Result<(), Halt> {
        let Some(side) = self.now.listing.side_pane.filter(|side| side.numbers_its_cells) else {
            self.gaps.extend(self.now.listing.side_pane.map(|_| Gap::NotDrawn));
            return self.sweep_down().await;
        };
        // The screenfuls overlap, as pinned columns may cover a part of each.
        let (mut x, step) = (0, (side.width / 4 * 3).max(50));
        loop {
            let scrolled = self.scroll_until_noticed(side.node, ScrollMotion::AcrossTo(x)).await?;
            if scrolled.moved {
                self.settle_and_look().await?;
            }
            self.sweep_down().await?;
            if x >= scrolled.furthest.0 {
                return Ok(());
            }
            x = x.saturating_add(step).min(scrolled.furthest.0);
        }
    }

    async fn sweep_down(&mut self) -> Result<(), Halt> {
        let is_continued = self.collection.is_extended_by(&self.now.listing) && self.now.listing.side_pane.is_none();
        if self.now.listing.has_room_above() && !is_continued {
            let pane = &self.now.listing.pane;
            let top = if pane.is_own { 0 } else { pane.room.start.saturating_sub(pane.height / 2).max(0) };
            self.scroll_until_noticed(pane.node, ScrollMotion::DownTo(top)).await?;
            self.settle_and_look().await?;
        }
        self.collection.add(&self.now.listing);
        let (mut reached, mut idle, mut draws_more) = (self.now.listing.drawn().end, 0, false);
        while let Some(stop) = self.now.listing.next_stop().filter(|_| idle < MAX_IDLE_SCROLLS) {
            self.check_limits()?;
            let (pane, is_due) = (self.now.listing.pane.clone(), self.has_much_room(draws_more));
            let requests_before = self.pause(0).await?.ended_requests;
            self.scroll_until_noticed(pane.node, ScrollMotion::DownTo(stop)).await?;
            let mut requests = self.wait_for_rows(reached, is_due || draws_more).await?;
            if !self.joins(reached) {
                // A tall sticky header may have hidden the rows in between.
                self.scroll(pane.node, ScrollMotion::DownTo(stop.saturating_sub(pane.height / 2).max(0))).await?;
                self.settle_and_look().await?;
                requests = self.pause(0).await?.ended_requests;
                self.gaps.extend((!self.joins(reached)).then_some(Gap::NotDrawn));
            }
            let (listing, rows_before) = (&self.now.listing, self.collection.row_count());
            let has_loaded = requests > requests_before
                && listing.pane.room.end.saturating_sub(pane.room.end) > pane.height / 2
                && pane.room.end.saturating_sub(stop) < 3 * pane.height;
            if has_loaded && self.pages >= self.limits.pages {
                self.collection.add(listing);
                return Err(Halt::Gap(Gap::MorePages));
            }
            self.pages += usize::from(has_loaded);
            self.collection.add(listing);
            let has_gained = listing.drawn().end > reached || self.collection.row_count() > rows_before;
            (reached, draws_more) = (listing.drawn().end, draws_more || has_gained);
            idle = if has_gained { 0 } else { idle + if is_due { 1 } else { MAX_IDLE_SCROLLS } };
            if self.now.listing.has_blank_rows()
                && let Some(reason) = self.take_failure().await?
            {
                return Err(Halt::Gap(Gap::PageNotRead { page: self.pages, reason }));
            }
        }
        let listing = &self.now.listing;
        if self.has_much_room(draws_more) || (listing.pane.is_cut_off && listing.room_below_px() > 0) {
            self.gaps.push(Gap::NotDrawn);
        }
        Ok(())
    }

    /// Whether the room below the drawn rows is surely kept for rows, and is no mere blank part of the page.
    fn has_much_room(&self, draws_more: bool) -> bool {
        let (pane, room) = (&self.now.listing.pane, self.now.listing.room_below_px());
        (room > pane.height && (draws_more || pane.is_own)) || (self.is_hidden && room / 3 > pane.height)
    }

    /// Whether no row can lie between those drawn now and those before, which ended at `reached`.
    fn joins(&self, reached: i32) -> bool {
        self.now.listing.drawn().start <= reached.saturating_add(2) || self.collection.overlaps(&self.now.listing)
    }

    /// Waits after a scroll until the pane is filled, and longer if rows are surely due. Gives how many requests have ended.
    async fn wait_for_rows(&mut self, reached: i32, is_due: bool) -> Result<u32, Halt> {
        let mut previous = None;
        // A long plain table with some padding below it is not worth reading again and again.
        for _ in 0..if is_due { MAX_QUICK_LOOKS } else { 0 } {
            let pulse = self.pause(if previous.is_some() { QUICK_LOOK_MS } else { 0 }).await?;
            if pulse.awaits_an_answer || !self.look().await? {
                break;
            }
            let (fill, hash) = (self.now.listing.fill(), self.now.listing.hash());
            let is_steady = previous.replace(hash) == Some(hash);
            if self.joins(reached) && (fill == Fill::Full || (fill == Fill::Uneven && is_steady)) {
                return Ok(pulse.ended_requests);
            }
        }
        self.settle_and_look().await?;
        let mut pulse = self.pause(0).await?;
        let is_lacking = |listing: &Listing| {
            listing.fill() == Fill::Lacking && (listing.drawn().end <= reached || listing.has_blank_rows())
        };
        let deadline = pulse.now_ms + PATIENCE_MS;
        // A little room at the very end is padding.
        let has_room =
            |listing: &Listing| listing.room_below_px() > listing.pane.height / 4 || listing.has_blank_rows();
        while is_due && has_room(&self.now.listing) && is_lacking(&self.now.listing) && pulse.now_ms < deadline {
            pulse = self.pause(PATIENT_LOOK_MS).await?;
            self.settle_and_look().await?;
        }
        Ok(pulse.ended_requests)
    }

    /// Scrolls, and waits until the page has been told of it. A busy browser may take a while to draw its next frame.
    pub(super) async fn scroll_until_noticed(
        &mut self,
        pane: NodeId,
        motion: ScrollMotion,
    ) -> Result<ScrollOutcome, ActionError> {
        let deadline = self.pause(0).await?.now_ms + PATIENCE_MS;
        let scrolled = self.scroll(pane, motion).await?;
        let mut is_pending = scrolled.moved;
        while is_pending {
            let pulse = self.pause(QUICK_LOOK_MS).await?;
            is_pending = !pulse.has_changed && pulse.now_ms < deadline;
        }
        Ok(scrolled)
    }
}
