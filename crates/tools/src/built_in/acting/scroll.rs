//! The `scroll` tool.

use crate::declaration::{Spec, Tool};
use crate::error::ToolError;
use crate::output::{ToolOutput, perform};
use crate::recording::{Recording, StepKind, StepRule};
use crate::target::CallTarget;
use host::ActionKind;
use page::act::Locator;
use page::{Page, Ref};
use protocol::act::ScrollMotion;
use protocol::cards::Effect;
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;

pub struct Scroll;

#[derive(Deserialize, JsonSchema)]
pub struct ScrollArgs {
    r#ref: Option<Ref>,
    direction: Option<Direction>,
    /// 0 top, 100 end
    percent: Option<f64>,
    to_text: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl ScrollArgs {
    fn motion(&self) -> Option<ScrollMotion> {
        let text = self.to_text.clone().filter(|text| !text.trim().is_empty());
        let percent = self.percent.map(|percent| percent.round().clamp(0.0, 100.0) as u8);
        Some(match (text, percent, self.direction) {
            (Some(text), ..) => ScrollMotion::Text(text),
            (_, Some(percent), Some(Direction::Left | Direction::Right)) => ScrollMotion::PercentAcross(percent),
            (_, Some(percent), _) => ScrollMotion::PercentDown(percent),
            (.., direction) => match direction? {
                Direction::Up => ScrollMotion::Step(0, -1),
                Direction::Down => ScrollMotion::Step(0, 1),
                Direction::Left => ScrollMotion::Step(-1, 0),
                Direction::Right => ScrollMotion::Step(1, 0),
            },
        })
    }
}

impl Tool for Scroll {
    const SPEC: Spec = Spec {
        name: "scroll",
        description: "Scroll the page, or the pane at ref.",
        in_ask: true,
        tier: Tier::Compact,
        effects: &[Effect::Read],
    };
    const RECORDING: Recording = Recording::Step(StepRule { optional: true, ..StepRule::new(StepKind::Looks) });
    type Args = ScrollArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        match args.r#ref.clone() {
            Some(pane) => CallTarget::locate(page, &Locator::RefOrText(pane)).await,
            None => CallTarget::current_tab(page).await,
        }
    }

    async fn run(page: Self::Context<'_>, args: Self::Args, target: CallTarget) -> Result<ToolOutput, ToolError> {
        let motion = args.motion();
        let pane = args.r#ref.map(|pane| target.into_control(Locator::RefOrText(pane))).transpose()?;
        perform(page, ActionKind::Look, async |action| action.scroll(pane, motion).await).await
    }
}
