//! The tools that look at one element.

use super::listeners::Listeners;
use super::shared::{ElementQuery, ask_hooks, element, paged, redactor, spec};
use crate::context::Secrets;
use crate::declaration::{Requirement, Spec, Tool};
use crate::error::ToolError;
use crate::output::ToolOutput;
use crate::target::CallTarget;
use host::quote;
use page::Page;
use protocol::cards::Effect;
use protocol::dev::{GetMarkup, GetStyles, Highlight, QueryHooks};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
pub struct ElementArgs {
    #[serde(flatten)]
    query: ElementQuery,
    page: Option<u32>,
}

pub struct ReadPageSource;

impl Tool for ReadPageSource {
    const SPEC: Spec = spec("read_page_source", "Read the live HTML of the page or of one element.", &[Effect::Read]);
    const REQUIRES: Option<Requirement> = Some(Requirement::Dev);
    type Args = ElementArgs;
    type Context<'a> = (&'a mut Page, Secrets<'a>);

    async fn resolve((page, _): Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        args.query.resolve_or_root(page).await
    }

    async fn run(
        (page, secrets): Self::Context<'_>,
        args: Self::Args,
        target: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        let at = element(page, target)?;
        let source = page.browser().ask_at(&at, GetMarkup(at.node)).await?;
        let source = redactor(page, secrets).await?.clean(&source);
        paged(page, &source, args.page)
    }
}

pub struct InspectElementStyles;

#[derive(Deserialize, JsonSchema)]
pub struct StylesArgs {
    #[serde(flatten)]
    query: ElementQuery,
    properties: Option<Vec<String>>,
    page: Option<u32>,
}

impl Tool for InspectElementStyles {
    const SPEC: Spec = spec(
        "inspect_element_styles",
        "An element's box, what cuts it off, its computed styles, matching rules and ancestors.",
        &[Effect::Read],
    );
    const REQUIRES: Option<Requirement> = Some(Requirement::Dev);
    type Args = StylesArgs;
    type Context<'a> = (&'a mut Page, Secrets<'a>);

    async fn resolve((page, _): Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        args.query.resolve(page).await
    }

    async fn run(
        (page, secrets): Self::Context<'_>,
        args: Self::Args,
        target: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        let at = element(page, target)?;
        let request = GetStyles { node: at.node, properties: args.properties.unwrap_or_default() };
        let report = page.browser().ask_at(&at, request).await?;
        let report = redactor(page, secrets).await?.clean(&report);
        paged(page, &report, args.page)
    }
}

pub struct InspectEventListeners;

impl Tool for InspectEventListeners {
    const SPEC: Spec =
        spec("inspect_event_listeners", "List the listeners of an element and its ancestors.", &[Effect::Read]);
    const REQUIRES: Option<Requirement> = Some(Requirement::Dev);
    type Args = ElementArgs;
    type Context<'a> = (&'a mut Page, Secrets<'a>);

    async fn resolve((page, _): Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        args.query.resolve(page).await
    }

    async fn run(
        (page, secrets): Self::Context<'_>,
        args: Self::Args,
        target: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        let at = element(page, target)?;
        let listeners: Listeners = ask_hooks(page, &at, QueryHooks::Listeners(at.node)).await?;
        let report = listeners.describe(&redactor(page, secrets).await?);
        paged(page, &report, args.page)
    }
}

pub struct HighlightElement;

impl Tool for HighlightElement {
    const SPEC: Spec = spec("highlight_element", "Show the user an element for a few seconds.", &[Effect::Read]);
    const REQUIRES: Option<Requirement> = Some(Requirement::Dev);
    type Args = ElementQuery;
    type Context<'a> = (&'a mut Page, Secrets<'a>);

    async fn resolve((page, _): Self::Context<'_>, query: &ElementQuery) -> Result<CallTarget, ToolError> {
        query.resolve(page).await
    }

    async fn run(
        (page, secrets): Self::Context<'_>,
        _: ElementQuery,
        target: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        let at = element(page, target)?;
        let selector = page.browser().ask_at(&at, Highlight(at.node)).await?;
        Ok(format!("Highlighted {}.", quote(&redactor(page, secrets).await?.clean(&selector))).into())
    }
}
