//! The tools that read what a page has logged and requested.

use super::{NO_HOOKS, ask_frames, heard, inspector, paged, redactor, spec};
use crate::dev::console::{self, Console};
use crate::dev::redact::Redactor;
use crate::dev::traffic::{Exchange, Received, Timing};
use crate::host::PageError;
use crate::page::Page;
use crate::tools::{Aim, Context, Done, Need, Spec, Tool, ToolError};
use protocol::dev::AskHooks;
use protocol::ids::FrameId;
use protocol::journal::Effect;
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
    const NEEDS: Option<Need> = Some(Need::Dev);
    type Args = ConsoleArgs;

    async fn run(context: &mut Context, args: ConsoleArgs, _: Aim) -> Result<Done, ToolError> {
        let answers = ask_frames(&context.page, AskHooks::Console).await?.into_iter();
        let consoles: Vec<(_, Console)> = answers
            .filter_map(|(origin, at, answer)| Some(((at.frame != FrameId::TOP).then_some(origin), heard(answer)?)))
            .collect();
        if !matches!(consoles.first(), Some((None, _))) {
            return Err(ToolError::Failed(NO_HOOKS.into()));
        }
        let report = console::describe(&consoles, args.errors_only == Some(true), &redactor(context).await?);
        paged(context, &report, args.page)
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
    const NEEDS: Option<Need> = Some(Need::Dev);
    type Args = NetworkArgs;

    /// An answer's headers are its server's, and the page that asked may not have been shown them.
    async fn aim(context: &mut Context, args: &NetworkArgs) -> Result<Aim, ToolError> {
        match args.id {
            Some(id) => {
                let unknown = || ToolError::Failed("That request's site is not known, so no more can be shown.".into());
                Ok(Aim { origins: vec![numbered(&context.page, id)?.origin().ok_or_else(unknown)?], ..Aim::default() })
            }
            None => Aim::current_tab(context).await,
        }
    }

    async fn run(context: &mut Context, args: NetworkArgs, aim: Aim) -> Result<Done, ToolError> {
        let (redactor, page) = (redactor(context).await?, &context.page);
        let report = match args.id {
            Some(id) => {
                let exchange = numbered(page, id)?;
                aim.origins.into_iter().chain(exchange.owner()).for_each(|origin| page.add_source(origin));
                exchange.details(&from_frames::<Received>(page, AskHooks::Bodies).await?, &redactor)
            }
            None => list(page, &args, &redactor).await?,
        };
        paged(context, &report, args.page)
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

async fn from_frames<T: DeserializeOwned>(page: &Page, question: AskHooks) -> Result<Vec<T>, PageError> {
    Ok(ask_frames(page, question)
        .await?
        .into_iter()
        .filter_map(|(.., answer)| heard::<Vec<T>>(answer))
        .flatten()
        .collect())
}

async fn list(page: &Page, args: &NetworkArgs, redactor: &Redactor) -> Result<String, ToolError> {
    // The masked address is searched, or a token could be spelt out by what matches.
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
            lines.push(exchange.line(&address, redactor));
        }
    }
    let heading = match lines.len() {
        0 => "No such request was made during Dev runs. To see the page's start, load it again with navigate.".into(),
        count => format!("{count} made during Dev runs, newest first."),
    };
    lines.insert(0, heading);

    let mut timings = from_frames::<Timing>(page, AskHooks::Timings).await?;
    timings.retain(|it| is_wanted(&it.url, it.has_failed()) && logged.iter().all(|exchange| exchange.url != it.url));
    lines.extend((!timings.is_empty()).then(|| "Others that the page has timed, of which no more is known:".into()));
    lines.extend(timings.iter().rev().map(|timing| timing.line(redactor)));
    Ok(lines.join("\n"))
}
