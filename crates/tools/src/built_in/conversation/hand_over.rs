//! Gives the tab to the user for what is theirs to do. Outrigger solves no challenge itself.

use crate::blockers;
use crate::context::Questions;
use crate::declaration::{NoArgs, Spec, Tool};
use crate::error::ToolError;
use crate::output::ToolOutput;
use crate::recording::{Recording, StepKind, StepRule};
use crate::target::CallTarget;
use futures::future::{Either, join_all, select};
use host::PageError;
use page::{Page, act, operator};
use protocol::ids::FrameId;
use protocol::model::Tier;
use protocol::resources::{Challenge, DetectChallenge};
use std::pin::pin;
use words::t;

const POLL_MS: u32 = 400;
/// A sign-in of several pages shows no field for a moment between them.
const CLEAR_POLLS: u32 = 3;
const MAX_FRAMES: usize = 16;

pub struct SolveCaptcha;

impl Tool for SolveCaptcha {
    const SPEC: Spec = Spec {
        name: "solve_captcha",
        description: "Hand the tab to the user for a CAPTCHA, sign-in or one-time code, and wait.",
        in_ask: false,
        tier: Tier::Mid,
        effects: &[],
    };
    const RECORDING: Recording = Recording::Step(StepRule { optional: true, ..StepRule::new(StepKind::Other) });
    type Args = NoArgs;
    type Context<'a> = (&'a mut Page, Questions<'a>);

    async fn run((page, questions): Self::Context<'_>, _: NoArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        if let Some(blocker) = blockers::current(page) {
            return blockers::hand_over_prompt(page, questions, blocker).await;
        }
        let Some(challenge) = detect_challenge(page).await? else {
            return Err(ToolError::Failed(
                "No challenge, sign-in or code is waiting here. For anything else that needs the user, call clarify."
                    .into(),
            ));
        };
        let question = match challenge {
            Challenge::Recaptcha => t!("hand-over-widget", name = "reCAPTCHA"),
            Challenge::Hcaptcha => t!("hand-over-widget", name = "hCaptcha"),
            Challenge::Turnstile => t!("hand-over-widget", name = "Turnstile"),
            Challenge::Picture => t!("hand-over-picture"),
            Challenge::Code => t!("hand-over-code"),
            Challenge::SignIn | Challenge::Unknown => t!("hand-over-sign-in"),
        };
        let (browser, tab) = (page.browser(), page.tab());
        let operator = operator(&*browser)?;
        if act::tab_number(&operator.tabs(), tab) > 1 {
            operator.show_tab(tab).await?;
        }
        // Challenges refuse a tab that is under the debugger.
        browser.release().await;
        let answered = questions.ask(question, vec![t!("hand-over-done")]);
        let summary = match select(pin!(answered), pin!(until_passed(page))).await {
            Either::Left((answer, _)) => format!("The user answered: {}", answer?),
            Either::Right((passed, _)) => passed.map(|()| "It no longer shows.".to_owned())?,
        };
        let changes = page.changes().await?;
        Ok(ToolOutput { page_changed: changes.changed, ..format!("{summary}\n{}", changes.page).into() })
    }
}

/// The top frame's, or else that of any other. Only its kind is learnt, so its site need not be readable.
async fn detect_challenge(page: &Page) -> Result<Option<Challenge>, PageError> {
    let (browser, tab) = (page.browser(), page.tab());
    if let Some(challenge) = browser.ask(tab, FrameId::TOP, DetectChallenge).await? {
        return Ok(Some(challenge));
    }
    let frames = browser.frames(tab).await?;
    // A CAPTCHA's own frame still looks like a challenge after it is solved, so it is not asked.
    let is_widget = |url: &str| url.contains("captcha") || url.contains("challenges.cloudflare.com");
    let inner = frames.iter().skip(1).filter(|frame| frame.origin.is_some() && !is_widget(&frame.url)).take(MAX_FRAMES);
    let answers = join_all(inner.map(|frame| browser.ask(tab, frame.id, DetectChallenge))).await;
    // A frame that does not answer holds nothing that the user could pass.
    Ok(answers.into_iter().filter_map(|answer| answer.ok()?).find(|challenge| *challenge != Challenge::Unknown))
}

async fn until_passed(page: &Page) -> Result<(), ToolError> {
    let (browser, mut clear) = (page.browser(), 0);
    while clear < CLEAR_POLLS {
        operator(&*browser)?.pause(POLL_MS).await;
        clear = match detect_challenge(page).await {
            // A sign-in service has pages with no field, such as a choice of account.
            Ok(None) if browser.tab(page.tab()).await?.origin.is_some_and(|it| page.is_readable(&it)) => clear + 1,
            Err(PageError::TabClosed) => return Err(PageError::TabClosed.into()),
            Ok(_) | Err(_) => 0,
        };
    }
    Ok(())
}
