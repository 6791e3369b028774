//! The `screenshot` tool.

use crate::context::Secrets;
use crate::declaration::{NoArgs, Requirement, Spec, Tool};
use crate::error::ToolError;
use crate::output::ToolOutput;
use crate::target::CallTarget;
use page::{Page, screenshot};
use protocol::input::Point;
use protocol::journal::Mode;
use protocol::model::Tier;

pub struct Screenshot;

impl Tool for Screenshot {
    const SPEC: Spec = Spec::reading("screenshot", "See the viewport, with controls marked by number.", Tier::Mid);
    const REQUIRES: Option<Requirement> = Some(Requirement::Vision);
    type Args = NoArgs;
    type Context<'a> = (&'a mut Page, Secrets<'a>, Mode);

    async fn run((page, secrets, mode): Self::Context<'_>, _: NoArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        let masks = secrets.masks(page);
        let (image, Point(width, height)) = screenshot::for_the_model(page, masks, mode != Mode::Ask).await?;
        Ok(ToolOutput { image: Some(image), ..format!("A screenshot of {width}×{height} pixels.").into() })
    }
}
