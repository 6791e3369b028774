//! The tools that wait for a page.

use super::{Aim, Context, Done, Spec, Tool, ToolError};
use crate::act::{self, Action, Patience};
use crate::host::{PageError, Touch};
use protocol::ids::FrameId;
use protocol::journal::Effect;
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;

const POLL_MS: u32 = 200;

fn limit_ms(seconds: Option<f64>) -> u64 {
    (seconds.filter(|seconds| *seconds > 0.0).unwrap_or(10.0).min(120.0) * 1_000.0) as u64
}

pub struct WaitForElement;

#[derive(Deserialize, JsonSchema)]
pub struct WaitForElementArgs {
    text: Option<String>,
    selector: Option<String>,
    gone: Option<bool>,
    seconds: Option<f64>,
}

enum Sought {
    Text(String),
    Selector(String),
}

/// `None` while the tab is between documents.
async fn is_shown(action: &mut Action<'_>, sought: &Sought) -> Result<Option<bool>, ToolError> {
    // In a hidden tab this is what moves the page on.
    action.pulse().await?;
    let shown = match sought {
        Sought::Text(text) => action.page.shows_text(text).await,
        Sought::Selector(selector) => action.page.shows_selector(selector).await,
    };
    match shown {
        Err(ToolError::Page(PageError::Stale)) => Ok(None),
        shown => shown.map(Some),
    }
}

impl Tool for WaitForElement {
    const SPEC: Spec = Spec {
        name: "wait_for_element",
        description: "Wait for text or a CSS selector to show, or be gone.",
        in_ask: false,
        tier: Tier::Compact,
        effects: &[Effect::Read],
    };
    const REPEATABLE: bool = true;
    type Args = WaitForElementArgs;

    async fn run(context: &mut Context, args: Self::Args, _: Aim) -> Result<Done, ToolError> {
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let sought = given(args.selector).map(Sought::Selector).or_else(|| given(args.text).map(Sought::Text));
        let sought = sought.ok_or_else(|| ToolError::Failed("Give text or selector.".into()))?;
        let (wanted, limit_ms) = (args.gone != Some(true), limit_ms(args.seconds));
        act::perform(&mut context.page, Touch::Look, async |action| {
            action.watch(FrameId::TOP).await?;
            let deadline = action.operator.now_ms() + limit_ms;
            while is_shown(action, &sought).await? != Some(wanted) {
                if action.operator.now_ms() > deadline {
                    let state = if wanted { "not there" } else { "still there" };
                    return Err(ToolError::Failed(format!("It is {state} after {} s.", limit_ms.div_ceil(1_000))));
                }
                action.operator.pause(POLL_MS).await;
            }
            Ok(if wanted { "It is there." } else { "It is gone." }.to_owned())
        })
        .await
    }
}

pub struct WaitForStable;

#[derive(Deserialize, JsonSchema)]
pub struct WaitForStableArgs {
    seconds: Option<f64>,
}

impl Tool for WaitForStable {
    const SPEC: Spec = Spec {
        name: "wait_for_stable",
        description: "Wait until the page and its requests are quiet.",
        in_ask: true,
        tier: Tier::Mid,
        effects: &[Effect::Read],
    };
    type Args = WaitForStableArgs;

    async fn run(context: &mut Context, args: Self::Args, _: Aim) -> Result<Done, ToolError> {
        act::perform(&mut context.page, Touch::Wait, async |action| {
            action.watch(FrameId::TOP).await?;
            action.patience = Patience::thorough(limit_ms(args.seconds));
            Ok(if action.settles().await { "The page is quiet." } else { "The page has not come to rest." }.to_owned())
        })
        .await
    }
}
