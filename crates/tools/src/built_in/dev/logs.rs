//! The tools that read what a page has logged and requested.

use super::console::{self, Console};
use super::redact::Redactor;
use super::requests::{self, Received, Timing};
use super::shared::{NO_HOOKS, ask_frames, inspector, paged, parse_answer, redactor, spec};
use crate::context::Secrets;
use crate::declaration::{Requirement, Spec, Tool};
use crate::error::ToolError;
use crate::output::ToolOutput;
use crate::target::CallTarget;
use host::{Exchange, PageError};
use page::Page;
use protocol::cards::Effect;
use protocol::dev::QueryHooks;
use protocol::ids::FrameId;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub struct ReadConsole;

#[derive(Deserialize, JsonSchema)]
pub struct ConsoleArgs {
    errors_only: Option<bool>,
    page: Option<u32>,
}

impl Tool for ReadConsole {
    const SPEC: Spec = spec("read_console", "Read the console's messages and uncaught errors.", &[Effect::Read]);
    const REQUIRES: Option<Requirement> = Some(Requirement::Dev);
    type Args = ConsoleArgs;
    type Context<'a> = (&'a mut Page, Secrets<'a>);

    async fn run(
        (page, secrets): Self::Context<'_>,
        args: ConsoleArgs,
        _: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        let answers = ask_frames(page, QueryHooks::Console).await?.into_iter();
        let consoles: Vec<(_, Console)> = answers
            .filter_map(|(origin, at, answer)| {
                Some(((at.frame != FrameId::TOP).then_some(origin), parse_answer(answer)?))
            })
            .collect();
        if !matches!(consoles.first(), Some((None, _))) {
            return Err(ToolError::Failed(NO_HOOKS.into()));
        }
        let report = console::describe(&consoles, args.errors_only == Some(true), &redactor(page, secrets).await?);
        paged(page, &report, args.page)
    }
}

pub struct InspectNetworkRequests;

#[derive(Deserialize, JsonSchema)]
pub struct NetworkArgs {
    errors_only: Option<bool>,
    url_contains: Option<String>,
    id: Option<u32>,
    page: Option<u32>,
}

impl Tool for InspectNetworkRequests {
    const SPEC: Spec = spec(
        "inspect_network_requests",
        "List the page's requests; with id, one's headers and bodies.",
        &[Effect::Read],
    );
    const REQUIRES: Option<Requirement> = Some(Requirement::Dev);
    type Args = NetworkArgs;
    type Context<'a> = (&'a mut Page, Secrets<'a>);

    /// For one request's details, the site is the one that it went to: the page that made it may never have seen the
    /// response's headers.
    async fn resolve((page, _): Self::Context<'_>, args: &NetworkArgs) -> Result<CallTarget, ToolError> {
        match args.id {
            Some(id) => {
                let unknown = || ToolError::Failed("That request's site is not known, so no more can be shown.".into());
                Ok(CallTarget {
                    origins: vec![numbered(page, id)?.origin().ok_or_else(unknown)?],
                    ..CallTarget::default()
                })
            }
            None => CallTarget::current_tab(page).await,
        }
    }

    async fn run(
        (page, secrets): Self::Context<'_>,
        args: NetworkArgs,
        target: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        let redactor = redactor(page, secrets).await?;
        let report = match args.id {
            Some(id) => {
                let exchange = numbered(page, id)?;
                target.origins.into_iter().chain(exchange.owner()).for_each(|origin| page.add_source(origin));
                requests::details(&exchange, &from_frames::<Received>(page, QueryHooks::Bodies).await?, &redactor)
            }
            None => list(page, &args, &redactor).await?,
        };
        paged(page, &report, args.page)
    }
}

/// The requests of the sites that may be read.
fn exchanges(page: &Page) -> Result<Vec<Exchange>, ToolError> {
    let mut all = inspector(&*page.browser())?.exchanges(page.tab());
    all.retain(|exchange| exchange.owner().is_some_and(|owner| page.is_readable(&owner)));
    Ok(all)
}

fn numbered(page: &Page, id: u32) -> Result<Exchange, ToolError> {
    let found = exchanges(page)?.into_iter().find(|exchange| exchange.number == id);
    found.ok_or_else(|| ToolError::Failed(format!("There is no request {id}. Call again without id to list them.")))
}

async fn from_frames<T: DeserializeOwned>(page: &Page, question: QueryHooks) -> Result<Vec<T>, PageError> {
    Ok(ask_frames(page, question)
        .await?
        .into_iter()
        .filter_map(|(.., answer)| parse_answer::<Vec<T>>(answer))
        .flatten()
        .collect())
}

async fn list(page: &Page, args: &NetworkArgs, redactor: &Redactor) -> Result<String, ToolError> {
    // Only the masked address is searched. Otherwise a model could guess a token letter by letter from what matches.
    let is_wanted = |address: &str, has_failed: bool| {
        (has_failed || args.errors_only != Some(true))
            && args.url_contains.as_ref().is_none_or(|part| redactor.clean(address).contains(part))
    };
    let (logged, mut lines) = (exchanges(page)?, Vec::new());
    for exchange in logged.iter().rev() {
        let address = exchange.address(|origin| page.is_readable(origin));
        if is_wanted(&address, exchange.has_failed()) {
            let told_by = exchange.origin().filter(|origin| exchange.is_redirected_to && page.is_readable(origin));
            exchange.owner().into_iter().chain(told_by).for_each(|origin| page.add_source(origin));
            lines.push(requests::line(exchange, &address, redactor));
        }
    }
    let heading = match lines.len() {
        0 => "No such request was made during Dev runs. To see the page's start, load it again with navigate.".into(),
        count => format!("{count} made during Dev runs, newest first."),
    };
    lines.insert(0, heading);

    let mut timings = from_frames::<Timing>(page, QueryHooks::Timings).await?;
    timings.retain(|it| is_wanted(&it.url, it.has_failed()) && logged.iter().all(|exchange| exchange.url != it.url));
    lines.extend((!timings.is_empty()).then(|| "Others that the page has timed, of which no more is known:".into()));
    lines.extend(timings.iter().rev().map(|timing| timing.line(redactor)));
    Ok(lines.join("\n"))
}
