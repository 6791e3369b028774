//! How an action goes: it begins, sends its input, waits for the page to settle, and reports what came of it.
//!
//! The acting tools are thin: each is one call of [`perform`] with a few of the steps that [`Action`] offers.

mod blocks;
pub mod collecting;
mod field;
mod happenings;
pub mod keys;
mod lines;
mod markdown;
mod new_tabs;
mod passages;
mod pointer;
mod report;
mod scrolling;
mod settle;
mod submission;
mod target;
mod typing;
mod upload;
mod visit;
mod writing;

pub use field::parse_bool;
pub use happenings::{BLOCKED_REASON, describe_dialog};
pub use new_tabs::take_wanted_window;
pub use pointer::{Click, DragEnd};
pub use report::{describe_tab, tab_number};
pub use scrolling::describe_position;
pub use settle::WaitLimits;
pub use submission::preview_step;
pub use target::{Control, HitElement, Locator};
pub use typing::Keyboard;
pub use visit::{VisitResult, visit};
pub use writing::Markup;

use crate::error::{ActionError, operator};
use crate::page::{Page, Target};
use futures::future::try_join_all;
use host::{ActionKind, Browser, Operator, PageError};
use protocol::act::{DispatchInput, PageActivity};
use protocol::ids::{FrameId, TabId};
use protocol::input::Input;
use protocol::page::NodeAddress;
use settle::SettleOutcome;
use std::rc::Rc;
use view::Snapshot;

const FIELD_LEFT: &str = "Entered. The page then removed the field, so it was not read back.";

/// An action that did what it was asked to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Performed {
    /// What it did and what followed, for a model.
    pub text: String,
    pub page_changed: bool,
    /// A request that writes has failed, so the change may not be saved, whatever the page shows.
    pub write_failed: bool,
}

/// One call's work on the run's current tab.
pub struct Action<'a> {
    pub page: &'a mut Page,
    pub browser: &'a dyn Browser,
    pub operator: &'a dyn Operator,
    /// How to wait once the call has done its part.
    pub wait_limits: WaitLimits,
    /// The frames whose content scripts are watching for what the action sets off.
    watched: Vec<FrameId>,
    /// Input may have reached the page.
    input_sent: bool,
    /// How the latest wait ended, unless something has been done since.
    settled: Option<SettleOutcome>,
    /// The file pickers and new tabs that the page has asked for during any of the waits.
    page_requests: PageActivity,
    /// A scroll came to the end, where a page may load more.
    reached_end: bool,
    /// The page as it was last captured before the action.
    before: Option<Rc<Snapshot>>,
    /// The first control that it works on.
    target: Option<Target>,
    pressed_keys: bool,
    /// It is of the kind [`ActionKind::Operate`].
    operates: bool,
    /// The name of the control that was last clicked.
    clicked: String,
    /// A field got all its input, and was gone before it could be read back.
    field_left: bool,
}

/// Runs `steps`, which say what they did, and adds what followed from that. A failure gets the same report.
pub async fn perform(
    page: &mut Page,
    kind: ActionKind,
    steps: impl AsyncFnOnce(&mut Action) -> Result<String, ActionError>,
) -> Result<Performed, ActionError> {
    let browser = page.browser();
    let operator = operator(&*browser)?;
    operator.begin(page.tab(), kind).await?;
    let mut action = Action::new(page, &*browser, operator);
    action.operates = kind == ActionKind::Operate;
    action.page.omits_view_in_errors = true;
    action.page.banners.is_suspended = true;
    let outcome = steps(&mut action).await;
    action.page.banners.is_suspended = false;
    action.page.banners.note_use_of(action.target.as_ref().map_or("", |target| &target.record.name));
    action.page.omits_view_in_errors = false;
    let outcome = match outcome {
        Err(ActionError::Page(PageError::Stale)) if action.field_left => Ok(FIELD_LEFT.to_owned()),
        Err(ActionError::Page(error)) if action.input_sent => Err(ActionError::Unknown(interruption(&error))),
        Err(ActionError::Page(error @ PageError::TabClosed)) => return Err(error.into()),
        outcome => outcome,
    };
    // What a scroll or a wait shows is the very point of it, and a failure ends the batch.
    let may_defer = kind == ActionKind::Operate && outcome.is_ok();
    let report = action.report(may_defer).await.map_err(|error| match error {
        error if action.input_sent && error != PageError::TabClosed => ActionError::Unknown(interruption(&error)),
        error => error.into(),
    })?;
    // A tab that the action opened may have needed its opener as soon as it loaded.
    action.give_up_stand_in().await?;
    let with_report = |summary: String| format!("{summary}\n{}", report.text).trim().to_owned();
    match outcome {
        Ok(summary) if report.load_failed => Err(ActionError::Failed(with_report(summary))),
        Ok(summary) if report.unseen => Err(ActionError::Unknown(with_report(summary))),
        Ok(summary) => Ok(Performed {
            text: with_report(summary),
            page_changed: report.changed,
            write_failed: report.write_failed,
        }),
        Err(ActionError::Covered(reason)) => Err(ActionError::Covered(with_report(reason))),
        Err(ActionError::Unknown(reason)) => Err(ActionError::Unknown(with_report(reason))),
        Err(error) => Err(ActionError::Failed(with_report(error.to_string()))),
    }
}

fn interruption(error: &PageError) -> String {
    let cause = match error {
        PageError::DialogOpen | PageError::Printing => "A dialog opened",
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
        let (watched, page_requests, wait_limits) = (Vec::new(), PageActivity::default(), WaitLimits::DEFAULT);
        Self {
            before: page.latest_snapshot(),
            target: None,
            pressed_keys: false,
            page,
            browser,
            operator,
            wait_limits,
            watched,
            input_sent: false,
            settled: None,
            page_requests,
            reached_end: false,
            operates: false,
            clicked: String::new(),
            field_left: false,
        }
    }

    pub fn tab(&self) -> TabId {
        self.page.tab()
    }

    /// Tells the top frame and this one to watch for what the action sets off. Call it before sending input there.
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
    pub fn move_to(&mut self, tab: TabId, wait_limits: WaitLimits) {
        self.page.set_tab(tab);
        (self.wait_limits, self.settled) = (wait_limits, None);
        self.watched.clear();
    }

    /// Notes that the page is about to be changed.
    pub fn mark_changed(&mut self) {
        (self.input_sent, self.settled) = (true, None);
    }

    /// Sends `trusted` through the debugger if there is one, and otherwise `simulated` in the frame of `at`.
    async fn send_inputs(
        &mut self,
        at: &NodeAddress,
        trusted: Option<&[Input]>,
        simulated: &[Input],
    ) -> Result<(), PageError> {
        self.pressed_keys |= simulated.iter().any(|input| matches!(input, Input::KeyDown(_)));
        if let Some(inputs) = trusted
            && self.operator.input(at.tab, inputs).await?
        {
            return Ok(());
        }
        // One message each, so that the page's microtasks run between them as they do between real events.
        try_join_all(simulated.iter().map(|input| self.browser.ask_at(at, DispatchInput(input.clone()))))
            .await
            .map(drop)
    }
}

/// For the result of an action's last input. If that opened a dialog, left the page or closed the tab, the page could
/// not confirm it, and yet it arrived.
fn delivered(result: Result<(), PageError>) -> Result<(), PageError> {
    match result {
        Err(PageError::DialogOpen | PageError::Printing | PageError::Stale | PageError::TabClosed) => Ok(()),
        other => other,
    }
}
