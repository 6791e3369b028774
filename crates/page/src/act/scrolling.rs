//! Scrolls the page or a pane, by a step, to a place or to a text.

use super::Action;
use super::target::Control;
use crate::error::ActionError;
use host::quote;
use protocol::act::{Scroll, ScrollMotion, ScrollOutcome};
use protocol::ids::FrameId;
use protocol::input::Point;
use protocol::page::NodeAddress;

/// How long a list that renders only what is in view is searched.
const SEARCH_TIMEOUT_MS: u64 = 30_000;
/// A page that grows as it is scrolled is searched for this many screenfuls.
const MAX_PAGE_STEPS: usize = 30;
/// How often, and how far apart, a quick search looks for rows before it waits for the page to settle.
const MAX_QUICK_LOOKS: usize = 12;
const QUICK_LOOK_MS: u32 = 4;

struct Search {
    at: Option<NodeAddress>,
    seek: ScrollMotion,
    max_steps: usize,
    deadline: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    /// Goes on as soon as the pane is filled with rows, and past all that it has rendered.
    Quick,
    /// Lets the page settle after each screenful.
    Thorough,
}

enum SearchOutcome {
    Found,
    ReachedEnd,
    GaveUp,
}

impl Action<'_> {
    async fn scroll_at(
        &mut self,
        at: Option<&NodeAddress>,
        motion: ScrollMotion,
    ) -> Result<ScrollOutcome, ActionError> {
        self.watch(at.map_or(FrameId::TOP, |at| at.frame)).await?;
        self.settled = None;
        let request = Scroll { node: at.map(|at| at.node), motion };
        Ok(match at {
            Some(at) => self.browser.ask_at(at, request).await?,
            None => self.browser.ask(self.tab(), FrameId::TOP, request).await?,
        })
    }

    /// Without a motion a pane goes down a step, and any other control is brought into view.
    pub async fn scroll(
        &mut self,
        control: Option<Control>,
        motion: Option<ScrollMotion>,
    ) -> Result<String, ActionError> {
        let mut motion = motion;
        if let Some(control) = &control {
            self.confirm(control).await?;
            let is_pane = self.scroll_at(Some(&control.address()), ScrollMotion::Stay).await?.pane
                == Some(control.address().node);
            motion = motion.or((!is_pane && !control.target.is_frame()).then_some(ScrollMotion::Reveal));
        }
        let at = control.as_ref().map(Control::address);
        let motion = match motion {
            Some(ScrollMotion::Text(text)) => return self.scroll_to_text(at, &text).await,
            motion => motion.unwrap_or(ScrollMotion::Step(0, 1)),
        };
        let scrolled = self.scroll_at(at.as_ref(), motion.clone()).await?;
        self.reached_end = scrolled.furthest.1 > 1 && scrolled.at.1 >= scrolled.furthest.1 - 1;
        let what = if scrolled.pane.is_some() { "pane" } else { "page" };
        let position = describe_position(scrolled.at, scrolled.furthest);
        Ok(match scrolled.moved || !matches!(motion, ScrollMotion::Step(..)) {
            true => format!("Scrolled. The {what} {position}."),
            false => format!("Nothing moved: the {what} {position}."),
        })
    }

    async fn scroll_to_text(&mut self, mut at: Option<NodeAddress>, text: &str) -> Result<String, ActionError> {
        let (seek, found) = (ScrollMotion::Text(text.to_owned()), format!("Scrolled to {}.", quote(text)));
        let start = self.scroll_at(at.as_ref(), seek.clone()).await?;
        if start.found {
            return Ok(found);
        }
        // It may be in a frame, or outside the main pane.
        if at.is_none()
            && let Ok(target) = self.page.resolve_text(text, None).await
        {
            self.scroll_at(Some(&target.address), ScrollMotion::Reveal).await?;
            return Ok(found);
        }
        // The element that named the pane may not outlast the first scroll.
        if let (Some(at), Some(pane)) = (&mut at, start.pane) {
            at.node = pane;
        }
        let deadline = self.operator.now_ms() + SEARCH_TIMEOUT_MS;
        let max_steps = if start.pane.is_some() { usize::MAX } else { MAX_PAGE_STEPS };
        let search = Search { at, seek, max_steps, deadline };
        // Haste could pass over a row, so the text is called absent only after a search that waits at every step.
        let outcome = match self.search(&search, Pace::Quick).await? {
            SearchOutcome::ReachedEnd => self.search(&search, Pace::Thorough).await?,
            outcome => outcome,
        };
        Err(ActionError::Failed(match outcome {
            SearchOutcome::Found => return Ok(found),
            SearchOutcome::ReachedEnd => {
                self.scroll_at(search.at.as_ref(), ScrollMotion::PercentDown(percent(start.at.1, start.furthest.1)))
                    .await?;
                let unsearched = self.page.latest_snapshot().and_then(|page| page.unsearched()).unwrap_or_default();
                format!("{} is not there. If it is in a pane, give that as ref. {unsearched}", quote(text))
                    .trim_end()
                    .to_owned()
            }
            SearchOutcome::GaveUp => {
                format!("{} was not found in the time allowed. Scroll on by percent.", quote(text))
            }
        }))
    }

    /// Goes down from the top, as a list may render only the rows in view.
    async fn search(&mut self, search: &Search, pace: Pace) -> Result<SearchOutcome, ActionError> {
        let mut motion = ScrollMotion::PercentDown(0);
        for _ in 0..search.max_steps {
            let scrolled = self.scroll_at(search.at.as_ref(), motion.clone()).await?;
            if !scrolled.moved && motion != ScrollMotion::PercentDown(0) {
                return Ok(SearchOutcome::ReachedEnd);
            }
            // At its end, a list may load more.
            let is_at_end = scrolled.at.1 >= scrolled.furthest.1 - 1;
            let mut look = ScrollOutcome::default();
            for _ in 0..if pace == Pace::Quick && !is_at_end { MAX_QUICK_LOOKS } else { 0 } {
                self.operator.pause(QUICK_LOOK_MS).await;
                // A hidden tab draws no frames. Polling runs the page's pending animation callbacks.
                self.poll_activity().await?;
                look = self.scroll_at(search.at.as_ref(), search.seek.clone()).await?;
                if look.found || look.is_filled {
                    break;
                }
            }
            let is_loading = !self.operator.activity(self.tab()).await?.requests.is_empty();
            if !look.found && (!look.is_filled || is_loading) {
                self.settle().await;
                look = self.scroll_at(search.at.as_ref(), search.seek.clone()).await?;
            }
            if look.found {
                return Ok(SearchOutcome::Found);
            }
            if self.operator.now_ms() > search.deadline {
                break;
            }
            motion = if pace == Pace::Quick { ScrollMotion::PastRendered } else { ScrollMotion::Step(0, 1) };
        }
        Ok(SearchOutcome::GaveUp)
    }
}

fn percent(at: i32, furthest: i32) -> u8 {
    (f64::from(at) * 100.0 / f64::from(furthest.max(1))).round().clamp(0.0, 100.0) as u8
}

/// Words that follow "The page" or "The pane", such as "is at the top".
pub fn describe_position(Point(x, y): Point, furthest: Point) -> String {
    let down = match () {
        () if furthest.1 <= 1 && furthest.0 <= 1 => return "fits, and does not scroll".to_owned(),
        () if y <= 0 => "is at the top".to_owned(),
        () if y >= furthest.1 - 1 => "is at the bottom".to_owned(),
        () => format!("is {}% down", percent(y, furthest.1)),
    };
    if furthest.0 > 1 { format!("{down}, {}% across", percent(x, furthest.0)) } else { down }
}
