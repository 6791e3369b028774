//! The tools that look at one element.

use super::{Which, ask_hooks, element, paged, redactor, spec};
use crate::act::quote;
use crate::dev::listeners::Listeners;
use crate::tools::{Aim, Context, Done, Need, Spec, Tool, ToolError};
use protocol::dev::{AskHooks, Highlight, Source, Styles};
use protocol::journal::Effect;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
pub struct ElementArgs {
    #[serde(flatten)]
    which: Which,
    page: Option<u32>,
}

pub struct ReadPageSource;

impl Tool for ReadPageSource {
    const SPEC: Spec = spec("read_page_source", "Read the live HTML of the page or of one element.", &[Effect::Read]);
    const NEEDS: Option<Need> = Some(Need::Dev);
    type Args = ElementArgs;

    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        args.which.aim_or_root(context).await
    }

    async fn run(context: &mut Context, args: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        let at = element(context, aim)?;
        let source = context.page.browser().ask_at(&at, Source(at.node)).await?;
        let source = redactor(context).await?.clean(&source);
        paged(context, &source, args.page)
    }
}

pub struct InspectElementStyles;

#[derive(Deserialize, JsonSchema)]
pub struct StylesArgs {
    #[serde(flatten)]
    which: Which,
    properties: Option<Vec<String>>,
    page: Option<u32>,
}

impl Tool for InspectElementStyles {
    const SPEC: Spec = spec(
        "inspect_element_styles",
        "An element's box, what cuts it off, its computed styles, matching rules and ancestors.",
        &[Effect::Read],
    );
    const NEEDS: Option<Need> = Some(Need::Dev);
    type Args = StylesArgs;

    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        args.which.aim(context).await
    }

    async fn run(context: &mut Context, args: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        let at = element(context, aim)?;
        let request = Styles { node: at.node, properties: args.properties.unwrap_or_default() };
        let report = context.page.browser().ask_at(&at, request).await?;
        let report = redactor(context).await?.clean(&report);
        paged(context, &report, args.page)
    }
}

pub struct InspectEventListeners;

impl Tool for InspectEventListeners {
    const SPEC: Spec =
        spec("inspect_event_listeners", "List the listeners of an element and its ancestors.", &[Effect::Read]);
    const NEEDS: Option<Need> = Some(Need::Dev);
    type Args = ElementArgs;

    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        args.which.aim(context).await
    }

    async fn run(context: &mut Context, args: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        let at = element(context, aim)?;
        let listeners: Listeners = ask_hooks(&context.page, &at, AskHooks::Listeners(at.node)).await?;
        let report = listeners.describe(&redactor(context).await?);
        paged(context, &report, args.page)
    }
}

pub struct HighlightElement;

impl Tool for HighlightElement {
    const SPEC: Spec = spec("highlight_element", "Show the user an element for a few seconds.", &[Effect::Read]);
    const NEEDS: Option<Need> = Some(Need::Dev);
    type Args = Which;

    async fn aim(context: &mut Context, which: &Which) -> Result<Aim, ToolError> {
        which.aim(context).await
    }

    async fn run(context: &mut Context, _: Which, aim: Aim) -> Result<Done, ToolError> {
        let at = element(context, aim)?;
        let selector = context.page.browser().ask_at(&at, Highlight(at.node)).await?;
        Ok(format!("Highlighted {}.", quote(&redactor(context).await?.clean(&selector))).into())
    }
}
