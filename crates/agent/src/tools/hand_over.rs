//! Gives the tab to the user for what is theirs to do. Outrigger solves no challenge itself.

use super::{Aim, Context, Done, NoArgs, Spec, Tool, ToolError};
use crate::act;
use crate::host::PageError;
use futures::future::{Either, join_all, select};
use protocol::ids::FrameId;
use protocol::journal::Card;
use protocol::model::Tier;
use protocol::port::CardAnswer;
use protocol::resources::{SeekWall, Wall};
use std::pin::pin;
use words::t;

const POLL_MS: u32 = 400;
/// A sign-in of several pages shows no field for a moment between them.
const CLEAR_POLLS: u32 = 3;
const MOST_FRAMES: usize = 16;

pub struct SolveCaptcha;

impl Tool for SolveCaptcha {
    const SPEC: Spec = Spec {
        name: "solve_captcha",
        description: "Hand the tab to the user for a CAPTCHA, sign-in or one-time code, and wait.",
        in_ask: false,
        tier: Tier::Mid,
        effects: &[],
    };
    const REPEATABLE: bool = true;
    type Args = NoArgs;

    async fn run(context: &mut Context, _: NoArgs, _: Aim) -> Result<Done, ToolError> {
        let Some(wall) = wall(context).await? else {
            return Err(ToolError::Failed(
                "No challenge, sign-in or code is waiting here. For anything else that needs the user, call clarify."
                    .into(),
            ));
        };
        let question = match wall {
            Wall::Recaptcha => t!("hand-over-widget", name = "reCAPTCHA"),
            Wall::Hcaptcha => t!("hand-over-widget", name = "hCaptcha"),
            Wall::Turnstile => t!("hand-over-widget", name = "Turnstile"),
            Wall::Picture => t!("hand-over-picture"),
            Wall::Code => t!("hand-over-code"),
            Wall::SignIn | Wall::Unknown => t!("hand-over-sign-in"),
        };
        let (browser, tab) = (context.page.browser(), context.page.tab());
        let operator = act::operator(&*browser)?;
        if act::tab_number(&operator.tabs(), tab) > 1 {
            operator.show_tab(tab).await?;
        }
        // Challenges refuse a tab that is under the debugger.
        browser.release().await;
        let card = Card::Question { question, options: vec![t!("hand-over-done")] };
        let summary = match select(pin!(context.journal.ask(card)), pin!(until_passed(context))).await {
            Either::Left((answer, _)) => match answer? {
                Some(CardAnswer::Question(answer)) => format!("The user answered: {answer}"),
                _ => return Err(ToolError::Failed("The user did not answer.".into())),
            },
            Either::Right((passed, _)) => passed.map(|()| "It no longer shows.".to_owned())?,
        };
        let changes = context.page.changes().await?;
        Ok(Done { text: format!("{summary}\n{}", changes.text), image: None, page_changed: changes.changed })
    }
}

/// The top frame's, or else that of any other. Only its kind is learnt, so it needs no leave to read the site.
async fn wall(context: &Context) -> Result<Option<Wall>, PageError> {
    let (browser, tab) = (context.page.browser(), context.page.tab());
    if let Some(wall) = browser.ask(tab, FrameId::TOP, SeekWall).await? {
        return Ok(Some(wall));
    }
    let frames = browser.frames(tab).await?;
    // A widget's own frame goes on looking like one after it is passed.
    let is_widget = |url: &str| url.contains("captcha") || url.contains("challenges.cloudflare.com");
    let inner =
        frames.iter().skip(1).filter(|frame| frame.origin.is_some() && !is_widget(&frame.url)).take(MOST_FRAMES);
    let answers = join_all(inner.map(|frame| browser.ask(tab, frame.id, SeekWall))).await;
    // A frame that does not answer holds nothing that the user could pass.
    Ok(answers.into_iter().filter_map(|answer| answer.ok()?).find(|wall| *wall != Wall::Unknown))
}

async fn until_passed(context: &Context) -> Result<(), ToolError> {
    let (browser, mut clear) = (context.page.browser(), 0);
    while clear < CLEAR_POLLS {
        act::operator(&*browser)?.pause(POLL_MS).await;
        clear = match wall(context).await {
            // A sign-in service has pages with no field, such as a choice of account.
            Ok(None)
                if browser.tab(context.page.tab()).await?.origin.is_some_and(|it| context.page.is_readable(&it)) =>
            {
                clear + 1
            }
            Err(PageError::TabClosed) => return Err(PageError::TabClosed.into()),
            Ok(_) | Err(_) => 0,
        };
    }
    Ok(())
}
