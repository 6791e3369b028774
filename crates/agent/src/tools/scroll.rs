//! The `scroll` tool.

use super::{Aim, Context, Done, Spec, Tool, ToolError};
use crate::act::{self, Control, Locator};
use crate::host::Touch;
use crate::page::Ref;
use protocol::act::Motion;
use protocol::journal::Effect;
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
    fn motion(&self) -> Option<Motion> {
        let text = self.to_text.clone().filter(|text| !text.trim().is_empty());
        let percent = self.percent.map(|percent| percent.round().clamp(0.0, 100.0) as u8);
        Some(match (text, percent, self.direction) {
            (Some(text), ..) => Motion::Text(text),
            (_, Some(percent), Some(Direction::Left | Direction::Right)) => Motion::PercentAcross(percent),
            (_, Some(percent), _) => Motion::PercentDown(percent),
            (.., direction) => match direction? {
                Direction::Up => Motion::Step(0, -1),
                Direction::Down => Motion::Step(0, 1),
                Direction::Left => Motion::Step(-1, 0),
                Direction::Right => Motion::Step(1, 0),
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
    const REPEATABLE: bool = true;
    type Args = ScrollArgs;

    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        match args.r#ref.clone() {
            Some(pane) => Locator::RefOrText(pane).aim(&mut context.page).await,
            None => Aim::current_tab(context).await,
        }
    }

    async fn run(context: &mut Context, args: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        let motion = args.motion();
        let pane = args.r#ref.map(|pane| Control::new(Locator::RefOrText(pane), aim)).transpose()?;
        act::perform(&mut context.page, Touch::Look, async |action| action.scroll(pane, motion).await).await
    }
}
