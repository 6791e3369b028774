//! The tools that wait for a page.

use crate::declaration::{Spec, Tool};
use crate::error::ToolError;
use crate::output::{ToolOutput, perform};
use crate::recording::{Recording, StepKind};
use crate::target::CallTarget;
use host::{ActionKind, PageError};
use page::act::{Action, WaitLimits};
use page::{ActionError, Page, Sighting};
use protocol::cards::Effect;
use protocol::ids::FrameId;
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;
use transfers::ArgumentUse;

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

enum WaitTarget {
    Text(String),
    Selector(String),
}

/// `None` while the tab is between documents.
async fn look(action: &mut Action<'_>, wait_target: &WaitTarget) -> Result<Option<Sighting>, ActionError> {
    // A hidden tab draws no frames. Polling runs the page's pending animation callbacks.
    action.poll_activity().await?;
    let shown = match wait_target {
        WaitTarget::Text(text) => action.page.shows_text(text).await,
        WaitTarget::Selector(selector) => action.page.shows_selector(selector).await,
    };
    match shown {
        Err(ActionError::Page(PageError::Stale)) => Ok(None),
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
    const RECORDING: Recording = Recording::step(StepKind::Waits);
    const ARGUMENT_USE: ArgumentUse = ArgumentUse::Private;
    type Args = WaitForElementArgs;
    type Context<'a> = &'a mut Page;

    async fn run(page: Self::Context<'_>, args: Self::Args, _: CallTarget) -> Result<ToolOutput, ToolError> {
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let wait_target =
            given(args.selector).map(WaitTarget::Selector).or_else(|| given(args.text).map(WaitTarget::Text));
        let wait_target = wait_target.ok_or_else(|| ToolError::Failed("Give text or selector.".into()))?;
        let (wanted, limit_ms) = (args.gone != Some(true), limit_ms(args.seconds));
        perform(page, ActionKind::Look, async |action| {
            action.watch(FrameId::TOP).await?;
            let deadline = action.operator.now_ms() + limit_ms;
            loop {
                let sighting = look(action, &wait_target).await?;
                let is_over = sighting.as_ref().is_some_and(|sighting| sighting.is_shown == wanted);
                let unsearched = sighting.filter(|it| !it.is_shown).and_then(|it| it.unsearched);
                if is_over {
                    let plainly = || if wanted { "It is there." } else { "It is gone." }.to_owned();
                    return Ok(
                        unsearched.map_or_else(plainly, |rest| format!("It is not in what could be searched. {rest}"))
                    );
                }
                if action.operator.now_ms() > deadline {
                    let seconds = limit_ms.div_ceil(1_000);
                    return Err(ActionError::Failed(match unsearched {
                        Some(rest) => format!("It is not in what could be searched after {seconds} s. {rest}"),
                        None => format!("It is {} there after {seconds} s.", if wanted { "not" } else { "still" }),
                    }));
                }
                action.operator.pause(POLL_MS).await;
            }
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
    type Context<'a> = &'a mut Page;

    async fn run(page: Self::Context<'_>, args: Self::Args, _: CallTarget) -> Result<ToolOutput, ToolError> {
        perform(page, ActionKind::Wait, async |action| {
            action.watch(FrameId::TOP).await?;
            action.wait_limits = WaitLimits::thorough(limit_ms(args.seconds));
            Ok(if action.settles().await { "The page is quiet." } else { "The page has not come to rest." }.to_owned())
        })
        .await
    }
}
