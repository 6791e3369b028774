//! How an action goes: it begins, plays its input, waits for the page to settle, and reports what came of it.
//!
//! The acting tools are thin: each is one call of [`perform`] with a few of the steps that [`Action`] offers.

pub mod address;
mod field;
pub mod keys;
mod pointer;
mod report;
mod scrolling;
mod settle;
mod stakes;
mod target;
mod typing;
mod upload;
mod visit;

pub use field::truth;
pub use pointer::{Click, DragEnd};
pub use report::{describe_dialog, describe_tab, tab_number};
pub use scrolling::describe_position;
pub use settle::Patience;
pub use stakes::at_stake;
pub use target::{Control, Locator, Place};
pub use typing::Keyboard;
pub use visit::{Visited, visit};

use crate::host::{Browser, Happening, Operator, PageError, Touch};
use crate::page::Page;
use crate::tools::{Done, ToolError};
use futures::future::try_join_all;
use protocol::act::{Perform, Signs};
use protocol::ids::{FrameId, TabId};
use protocol::input::Input;
use protocol::page::NodeAddress;
use settle::Rest;

/// One call's work on the run's current tab.
pub struct Action<'a> {
    pub page: &'a mut Page,
    pub browser: &'a dyn Browser,
    pub operator: &'a dyn Operator,
    /// How to wait once the call has done its part.
    pub patience: Patience,
    /// The frames that watch what follows.
    watched: Vec<FrameId>,
    /// Input may have reached the page.
    played: bool,
    /// How the latest wait ended, unless something has been done since.
    rest: Option<Rest>,
    /// What the page has asked for, over all the waits.
    asked: Signs,
    /// A scroll came to the end, where a page may load more.
    reached_end: bool,
}

pub fn operator(browser: &dyn Browser) -> Result<&dyn Operator, ToolError> {
    browser.operator().ok_or_else(|| ToolError::Failed("This browser can only be read, not acted on.".into()))
}

/// Runs `steps`, which say what they did, and adds what followed from that. A failure gets the same report.
pub async fn perform(
    page: &mut Page,
    touch: Touch,
    steps: impl AsyncFnOnce(&mut Action) -> Result<String, ToolError>,
) -> Result<Done, ToolError> {
    let browser = page.browser();
    let operator = operator(&*browser)?;
    operator.begin(page.tab(), touch).await?;
    let mut action = Action::new(page, &*browser, operator);
    action.page.quiet = true;
    let outcome = steps(&mut action).await;
    action.page.quiet = false;
    let outcome = match outcome {
        Err(ToolError::Page(error)) if action.played => Err(ToolError::Unknown(interruption(&error))),
        Err(ToolError::Page(error @ PageError::TabClosed)) => return Err(error.into()),
        outcome => outcome,
    };
    let report = action.report().await.map_err(|error| match error {
        error if action.played && error != PageError::TabClosed => ToolError::Unknown(interruption(&error)),
        error => error.into(),
    })?;
    let with_report = |summary: String| format!("{summary}\n{}", report.text).trim().to_owned();
    match outcome {
        Ok(summary) if report.load_failed => Err(ToolError::Failed(with_report(summary))),
        Ok(summary) if report.unseen => Err(ToolError::Unknown(with_report(summary))),
        Ok(summary) => Ok(Done { text: with_report(summary), image: None, page_changed: report.changed }),
        Err(ToolError::Unknown(reason)) => Err(ToolError::Unknown(with_report(reason))),
        Err(error) => Err(ToolError::Failed(with_report(error.to_string()))),
    }
}

fn interruption(error: &PageError) -> String {
    let cause = match error {
        PageError::DialogOpen => "A dialog opened",
        PageError::TabClosed => "The tab closed",
        PageError::Stale => "The page changed",
        other => return format!("The action began, but its outcome was not seen. {other}"),
    };
    format!("{cause} before the action was complete. Check how far it got before you repeat it.")
}

/// If the current tab has closed, returns to the tab that opened it, and says so.
pub fn leave_closed_tab(page: &mut Page) -> Option<String> {
    let browser = page.browser();
    let tabs = browser.operator()?.tabs();
    let find = |id| tabs.iter().find(|tab| tab.id == id);
    let closed = find(page.tab()).filter(|tab| tab.closed)?;
    let mut openers = std::iter::successors(Some(closed), |tab| find(tab.opener?));
    // Closing the tab that the user started in is their way of ending the run.
    let back = openers.find(|tab| !tab.closed).or(tabs.first().filter(|first| !first.closed))?;
    page.set_tab(back.id);
    Some(format!("Tab {} closed. You are back in tab {}.", tab_number(&tabs, closed.id), tab_number(&tabs, back.id)))
}

impl<'a> Action<'a> {
    fn new(page: &'a mut Page, browser: &'a dyn Browser, operator: &'a dyn Operator) -> Self {
        let (watched, asked, patience) = (Vec::new(), Signs::default(), Patience::USUAL);
        Self { page, browser, operator, patience, watched, played: false, rest: None, asked, reached_end: false }
    }

    pub fn tab(&self) -> TabId {
        self.page.tab()
    }

    /// Has the top frame and this one watch what follows. It comes before any input there.
    pub async fn watch(&mut self, frame: FrameId) -> Result<(), PageError> {
        for frame in [FrameId::TOP, frame] {
            if !self.watched.contains(&frame) {
                self.operator.watch(self.tab(), frame).await?;
                self.watched.push(frame);
            }
        }
        Ok(())
    }

    /// Goes on in another of the run's tabs.
    pub fn move_to(&mut self, tab: TabId, patience: Patience) {
        self.page.set_tab(tab);
        (self.patience, self.rest) = (patience, None);
        self.watched.clear();
    }

    /// Notes that the page is about to be changed.
    pub fn touch(&mut self) {
        (self.played, self.rest) = (true, None);
    }

    /// Plays `trusted` through the debugger if there is one, and otherwise `simulated` in the frame of `at`.
    async fn play(
        &mut self,
        at: &NodeAddress,
        trusted: Option<&[Input]>,
        simulated: &[Input],
    ) -> Result<(), PageError> {
        if let Some(inputs) = trusted
            && self.operator.input(at.tab, inputs).await?
        {
            return Ok(());
        }
        // One message each, so that the page's microtasks run between them as they do between real events.
        try_join_all(simulated.iter().map(|input| self.browser.ask_at(at, Perform(input.clone())))).await.map(drop)
    }

    /// Opens the tabs that the page asked for, and gives all that has happened.
    async fn happenings(&mut self) -> Result<Vec<Happening>, PageError> {
        let mut happenings = self.operator.take_happenings().await;
        for url in std::mem::take(&mut self.asked.wanted_tabs) {
            happenings.push(match address::parse(&url, None) {
                Ok(url) => Happening::Opened(self.operator.open_tab(&url, self.tab()).await?),
                Err(_) => Happening::PopupBlocked,
            });
        }
        Ok(happenings)
    }
}

/// The last input of an action has arrived, though what it set off keeps the page from saying so.
fn delivered(result: Result<(), PageError>) -> Result<(), PageError> {
    match result {
        Err(PageError::DialogOpen | PageError::Stale | PageError::TabClosed) => Ok(()),
        other => other,
    }
}

/// Text from a page or a model, cut short and escaped so that it cannot pass for part of a result.
pub fn quote(text: &str) -> String {
    const MOST_CHARS: usize = 300;
    let mut short: String = text.chars().take(MOST_CHARS).collect();
    if short.len() < text.len() {
        short.push('…');
    }
    view::quote(&short)
}
