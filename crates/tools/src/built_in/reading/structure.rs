//! Tools that read one frame, or show how the page is put together. The ordinary tools need none of them.

use super::content::read;
use crate::declaration::{PageArgs, Spec, Tool};
use crate::error::ToolError;
use crate::output::ToolOutput;
use crate::target::CallTarget;
use page::{Extent, Page, Reading, Ref};
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;

const fn in_act(name: &'static str, description: &'static str, tier: Tier) -> Spec {
    Spec { in_ask: false, ..Spec::reading(name, description, tier) }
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
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &FrameArgs) -> Result<CallTarget, ToolError> {
        match page.resolve(&args.frame).await? {
            target if target.is_frame() => Ok(CallTarget::at(target)),
            _ => Err(ToolError::Failed(format!("Control {} is not a frame. get_frames lists them.", args.frame))),
        }
    }

    async fn run(page: Self::Context<'_>, args: FrameArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        Ok(page.show(Some(Extent::Within(args.frame)), args.page.unwrap_or(1)).await?.into())
    }
}

pub struct GetFrames;

impl Tool for GetFrames {
    const SPEC: Spec = in_act("get_frames", "List the page's frames.", Tier::Full);
    const FOR_DEV: bool = true;
    type Args = PageArgs;
    type Context<'a> = &'a mut Page;

    async fn run(page: Self::Context<'_>, args: PageArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        read(page, Reading::Frames, args.page).await
    }
}

pub struct GetShadowDom;

impl Tool for GetShadowDom {
    const SPEC: Spec = in_act("get_shadow_dom", "List shadow roots, open and closed, with their content.", Tier::Full);
    const FOR_DEV: bool = true;
    type Args = PageArgs;
    type Context<'a> = &'a mut Page;

    async fn run(page: Self::Context<'_>, args: PageArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        read(page, Reading::ShadowRoots, args.page).await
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
    type Context<'a> = &'a mut Page;

    async fn run(page: Self::Context<'_>, args: QueryArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        read(page, Reading::Selector(args.selector), args.page).await
    }
}
