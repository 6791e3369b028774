//! Asks the user for what holds a page up and only they can do: answering one of the browser's own prompts, or the
//! click that opens a window. The tab stays behind the gate meanwhile, since what goes on afterwards is the run's step.

use crate::context::Questions;
use crate::error::ToolError;
use crate::output::{ToolOutput, perform};
use futures::future::{Either, select};
use host::{ActionKind, Blocker, BlockerKind, Operator, PageError};
use page::act::{self, Action};
use page::{ActionError, Page, WantedWindow};
use protocol::ids::TabId;
use std::pin::pin;
use words::t;

const POLL_MS: u32 = 100;
/// After a wrong password, a prompt takes a moment to come back.
const CLEAR_POLLS: u32 = 8;
/// A page that raises one prompt after another is left to the model.
const MAX_HAND_OVERS: usize = 5;
const MAX_NAME_CHARS: usize = 80;

/// One for each run.
#[derive(Default)]
pub struct Blockers {
    /// The prompt that the user left open when asked. They are not asked about it again.
    left_open: Option<Blocker>,
}

impl Blockers {
    /// Hands over whatever a call has left in the way, and adds what came of that to the call's result.
    pub async fn clear(
        &mut self,
        page: &mut Page,
        questions: Questions<'_>,
        mut result: Result<ToolOutput, ToolError>,
    ) -> Result<ToolOutput, ToolError> {
        for _ in 0..MAX_HAND_OVERS {
            let blocker = current(page).filter(|blocker| self.left_open.as_ref() != Some(blocker));
            let followed = match (blocker, act::take_wanted_window(page)) {
                (Some(blocker), _) => {
                    let followed = hand_over_prompt(page, questions, blocker).await;
                    self.left_open = current(page).filter(|_| followed.is_err());
                    followed
                }
                (None, Some(window)) => hand_over_click(page, questions, window).await,
                (None, None) => break,
            };
            result = joined(result, followed);
        }
        result
    }
}

pub fn current(page: &Page) -> Option<Blocker> {
    page.browser().operator()?.blocker(page.tab())
}

pub async fn hand_over_prompt(
    page: &mut Page,
    questions: Questions<'_>,
    blocker: Blocker,
) -> Result<ToolOutput, ToolError> {
    let question = match &blocker.kind {
        BlockerKind::SignIn(host) => t!("hand-over-prompt", host = host),
        BlockerKind::ProxySignIn => t!("hand-over-proxy"),
        BlockerKind::Print => t!("hand-over-print"),
    };
    perform(page, ActionKind::Wait, async |action| {
        let (operator, tab) = (action.operator, action.tab());
        let passed = until(operator, tab, CLEAR_POLLS, || operator.blocker(tab).is_none());
        match ask_until(action, questions, question, passed).await? {
            Some(answer) if operator.blocker(tab).is_some() => Err(ActionError::Failed(answer)),
            Some(answer) => Ok(answer),
            None => Ok("The user has dealt with it.".to_owned()),
        }
    })
    .await
}

async fn hand_over_click(
    page: &mut Page,
    questions: Questions<'_>,
    window: WantedWindow,
) -> Result<ToolOutput, ToolError> {
    let question = match window.control.chars().take(MAX_NAME_CHARS).collect::<String>() {
        control if control.is_empty() => t!("hand-over-window-unnamed"),
        control => t!("hand-over-window", control = control),
    };
    page.set_tab(window.tab);
    perform(page, ActionKind::Operate, async |action| {
        let (operator, count) = (action.operator, action.operator.tabs().len());
        let has_opened = || operator.tabs().len() > count;
        action.expect_users_click(&window).await;
        match ask_until(action, questions, question, until(operator, window.tab, 1, has_opened)).await? {
            Some(answer) if !has_opened() => Err(ActionError::Failed(format!("Only the user can open it. {answer}"))),
            _ => Ok("The user clicked to open it.".to_owned()),
        }
    })
    .await
}

/// Shows a card until it is answered or `passed` ends. Gives a sentence on the answer, if that came first.
async fn ask_until(
    action: &Action<'_>,
    questions: Questions<'_>,
    question: String,
    passed: impl Future<Output = Result<(), PageError>>,
) -> Result<Option<String>, ActionError> {
    if act::tab_number(&action.operator.tabs(), action.tab()) > 1 {
        action.operator.show_tab(action.tab()).await?;
    }
    match select(pin!(questions.ask(question, vec![t!("hand-over-done")])), pin!(passed)).await {
        Either::Left((Ok(answer), _)) => Ok(Some(format!("The user answered: {answer}"))),
        Either::Left((Err(error), _)) => Ok(Some(error.to_string())),
        // The report tells of a tab that has closed.
        Either::Right((Ok(()) | Err(PageError::TabClosed), _)) => Ok(None),
        Either::Right((Err(error), _)) => Err(error.into()),
    }
}

/// Waits until a condition has held at this many checks in a row.
async fn until(operator: &dyn Operator, tab: TabId, checks: u32, holds: impl Fn() -> bool) -> Result<(), PageError> {
    let mut held = 0;
    while held < checks {
        operator.pause(POLL_MS).await;
        // Looking at the tab also keeps what happens there counted as the run's.
        operator.activity(tab).await?;
        held = if holds() { held + 1 } else { 0 };
    }
    Ok(())
}

/// The call is done only if both parts are.
fn joined(
    call: Result<ToolOutput, ToolError>,
    followed: Result<ToolOutput, ToolError>,
) -> Result<ToolOutput, ToolError> {
    let text =
        |part: &Result<ToolOutput, ToolError>| part.as_ref().map_or_else(ToolError::to_string, |it| it.text.clone());
    let text = format!("{}\n{}", text(&call), text(&followed));
    match (call, followed) {
        (_, Err(closed @ ToolError::Page(PageError::TabClosed))) => Err(closed),
        (Ok(call), Ok(followed)) => Ok(ToolOutput {
            text,
            page_changed: true,
            write_failed: call.write_failed || followed.write_failed,
            ..call
        }),
        (Err(ToolError::Unknown(_)), _) | (_, Err(ToolError::Unknown(_))) => Err(ToolError::Unknown(text)),
        _ => Err(ToolError::Failed(text)),
    }
}
