//! Tools that read one frame, or show how the page is put together. The ordinary tools need none of them.

use super::read::{PageArgs, read, reading};
use super::{Aim, Context, Done, Spec, Tool, ToolError};
use crate::page::{Extent, Reading, Ref};

use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;

const fn in_act(name: &'static str, description: &'static str, tier: Tier) -> Spec {
    Spec { in_ask: false, ..reading(name, description, tier) }
}

pub struct IframeRead;

#[derive(Deserialize, JsonSchema)]
pub struct FrameArgs {
    frame: Ref,
    page: Option<u32>,
}

impl Tool for IframeRead {
    const SPEC: Spec = in_act("iframe_read", "See one frame's text and controls.", Tier::Mid);
    type Args = FrameArgs;

    async fn aim(context: &mut Context, args: &FrameArgs) -> Result<Aim, ToolError> {
        match context.page.resolve(&args.frame).await? {
            target if target.is_frame() => Ok(Aim::at(target)),
            _ => Err(ToolError::Failed(format!("Control {} is not a frame. get_frames lists them.", args.frame))),
        }
    }

    async fn run(context: &mut Context, args: FrameArgs, _: Aim) -> Result<Done, ToolError> {
        Ok(context.page.show(Some(Extent::Within(args.frame)), args.page.unwrap_or(1)).await?.into())
    }
}

pub struct GetFrames;

impl Tool for GetFrames {
    const SPEC: Spec = in_act("get_frames", "List the page's frames.", Tier::Full);
    const FOR_DEV: bool = true;
    type Args = PageArgs;

    async fn run(context: &mut Context, args: PageArgs, _: Aim) -> Result<Done, ToolError> {
        read(context, Reading::Frames, args.page).await
    }
}

pub struct GetShadowDom;

impl Tool for GetShadowDom {
    const SPEC: Spec = in_act("get_shadow_dom", "List shadow roots, open and closed, with their content.", Tier::Full);
    const FOR_DEV: bool = true;
    type Args = PageArgs;

    async fn run(context: &mut Context, args: PageArgs, _: Aim) -> Result<Done, ToolError> {
        read(context, Reading::ShadowRoots, args.page).await
    }
}

pub struct ShadowDomQuery;

#[derive(Deserialize, JsonSchema)]
pub struct QueryArgs {
    selector: String,
    page: Option<u32>,
}

impl Tool for ShadowDomQuery {
    const SPEC: Spec =
        in_act("shadow_dom_query", "Match a CSS selector in the page and within each shadow root.", Tier::Full);
    const FOR_DEV: bool = true;
    type Args = QueryArgs;

    async fn run(context: &mut Context, args: QueryArgs, _: Aim) -> Result<Done, ToolError> {
        read(context, Reading::Selector(args.selector), args.page).await
    }
}
