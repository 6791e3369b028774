//! The tools for the run's tabs and their window.

use crate::context::UserWords;
use crate::declaration::{NoArgs, Spec, Tool};
use crate::error::ToolError;
use crate::output::{ToolOutput, perform};
use crate::recording::{Recording, StepKind};
use crate::target::CallTarget;
use host::{ActionKind, PageError, quote};
use page::act::{WaitLimits, describe_dialog, describe_position, describe_tab, tab_number};
use page::{ActionError, Page, operator};
use protocol::act::GetViewport;
use protocol::cards::Effect;
use protocol::ids::{FrameId, TabId};
use protocol::input::Point;
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;
use std::ops::RangeInclusive;

const WINDOW_PIXELS: RangeInclusive<i32> = 200..=8_000;

async fn list_tabs(page: &Page) -> Result<String, ToolError> {
    let browser = page.browser();
    let tabs = operator(&*browser)?.tabs();
    let mut lines = Vec::new();
    for tab in tabs.iter().filter(|tab| !tab.closed) {
        // One may have closed just now.
        if let Ok(info) = browser.tab(tab.id).await {
            let current = if tab.id == page.tab() { " (current)" } else { "" };
            lines.push(format!("Tab {}{current}: {}", tab_number(&tabs, tab.id), describe_tab(page, &info)));
        }
    }
    Ok(lines.join("\n"))
}

/// A number is one of the run's tabs. Words may be in the title or address of any, though the run's come first.
/// For a tab that may not be read they must be the user's words, or guessing would read its title.
async fn find_tab(page: &Page, user_words: UserWords<'_>, name: &str) -> Result<TabId, ToolError> {
    let browser = page.browser();
    let operator = operator(&*browser)?;
    let (tabs, words) = (operator.tabs(), name.trim().to_lowercase());
    let mut found: Vec<TabId> = match words.trim_start_matches("tab ").parse::<usize>() {
        Ok(number) => {
            tabs.get(number.wrapping_sub(1)).filter(|tab| !tab.closed).map(|tab| tab.id).into_iter().collect()
        }
        Err(_) => {
            let fits = |text: &str| !words.is_empty() && text.to_lowercase().contains(&words);
            let all = operator.all_tabs().await?;
            let may_match = |origin| page.is_readable(origin) || user_words.include(name);

            all.iter()
                .filter(|tab| tab.origin.as_ref().is_some_and(may_match) && (fits(&tab.title) || fits(&tab.url)))
                .map(|tab| tab.id)
                .collect()
        }
    };
    let is_own = |id: &TabId| tabs.iter().any(|tab| tab.id == *id);
    if found.iter().any(is_own) {
        found.retain(is_own);
    }
    match found.as_slice() {
        [only] => Ok(*only),
        _ => Err(ToolError::Failed(format!("No one tab is {}. Yours are:\n{}", quote(name), list_tabs(page).await?))),
    }
}

pub struct SwitchTab;

#[derive(Deserialize, JsonSchema)]
pub struct SwitchTabArgs {
    tab: String,
    /// Bring to front
    show: Option<bool>,
}

impl Tool for SwitchTab {
    const SPEC: Spec = Spec {
        name: "switch_tab",
        description: "Go to a tab by number or a title the user gave.",
        in_ask: false,
        tier: Tier::Compact,
        effects: &[Effect::Read],
    };
    const RECORDING: Recording = Recording::step(StepKind::Other);
    type Args = SwitchTabArgs;
    type Context<'a> = (&'a mut Page, UserWords<'a>);

    async fn resolve((page, user_words): Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        CallTarget::tab(page, find_tab(page, user_words, &args.tab).await?).await
    }

    async fn run(
        (page, user_words): Self::Context<'_>,
        args: Self::Args,
        target: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        let tab = find_tab(page, user_words, &args.tab).await?;
        if CallTarget::tab(page, tab).await? != target {
            return Err(PageError::Stale.into());
        }
        let browser = page.browser();
        operator(&*browser)?.adopt_tab(tab);
        page.set_tab(tab);
        perform(page, ActionKind::Look, async |action| {
            if args.show == Some(true) {
                action.operator.show_tab(tab).await?;
                action.watch(FrameId::TOP).await?;
                action.wait_limits = WaitLimits { quiet_ms: 200, ..WaitLimits::DEFAULT };
            }
            Ok(format!("You are in tab {}.", tab_number(&action.operator.tabs(), tab)))
        })
        .await
    }
}

pub struct CloseTab;

#[derive(Deserialize, JsonSchema)]
pub struct CloseTabArgs {
    tab: String,
}

impl Tool for CloseTab {
    const SPEC: Spec = Spec::acting("close_tab", "Close a tab that you opened.", Tier::Mid);
    const RECORDING: Recording = Recording::step(StepKind::Other);
    type Args = CloseTabArgs;
    type Context<'a> = (&'a mut Page, UserWords<'a>);

    async fn resolve((page, user_words): Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        CallTarget::tab(page, own_tab(page, user_words, &args.tab).await?).await
    }

    async fn run(
        (page, user_words): Self::Context<'_>,
        args: Self::Args,
        _: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        let tab = own_tab(page, user_words, &args.tab).await?;
        perform(page, ActionKind::Look, async |action| match action.operator.close_tab(tab).await {
            Err(PageError::DialogOpen) => {
                action.move_to(tab, WaitLimits::DEFAULT);
                Err(ActionError::Failed("The tab is not closed yet, and you are now in it.".into()))
            }
            // The report tells of the current tab's closing.
            Ok(()) if tab == action.tab() => Ok(String::new()),
            closed => Ok(closed.map(|()| format!("Tab {} closed.", tab_number(&action.operator.tabs(), tab)))?),
        })
        .await
    }
}

async fn own_tab(page: &Page, user_words: UserWords<'_>, name: &str) -> Result<TabId, ToolError> {
    let (id, browser) = (find_tab(page, user_words, name).await?, page.browser());
    match operator(&*browser)?.tabs().iter().any(|tab| tab.id == id && tab.opener.is_some()) {
        true => Ok(id),
        false => Err(ToolError::Failed("That tab is the user's, so leave it open.".into())),
    }
}

pub struct GetWindowInfo;

impl Tool for GetWindowInfo {
    const SPEC: Spec = Spec {
        name: "get_window_info",
        description: "Get your tabs, URL, size and scroll position.",
        in_ask: true,
        tier: Tier::Compact,
        effects: &[Effect::Read],
    };
    type Args = NoArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, _: &Self::Args) -> Result<CallTarget, ToolError> {
        CallTarget::tab(page, page.tab()).await
    }

    async fn run(page: Self::Context<'_>, _: Self::Args, _: CallTarget) -> Result<ToolOutput, ToolError> {
        let browser = page.browser();
        let state = match operator(&*browser)?.dialog(page.tab()) {
            Some(dialog) => describe_dialog(page, &dialog),
            None => describe_viewport(page).await.unwrap_or_else(|error| error.to_string()),
        };
        Ok(format!("{}\n{state}", list_tabs(page).await?).into())
    }
}

async fn describe_viewport(page: &Page) -> Result<String, PageError> {
    let measures = page.browser().ask(page.tab(), FrameId::TOP, GetViewport).await?;
    let view = measures.viewport;
    let position = describe_position(Point(view.x, view.y), measures.furthest);
    Ok(format!("The viewport is {}×{}. The page {position}.", view.width, view.height))
}

pub struct ResizeWindow;

#[derive(Deserialize, JsonSchema)]
pub struct ResizeArgs {
    width: i32,
    height: i32,
}

impl Tool for ResizeWindow {
    const SPEC: Spec = Spec::acting("resize_window", "Resize the browser window, in pixels.", Tier::Full);
    const RECORDING: Recording = Recording::step(StepKind::Other);
    type Args = ResizeArgs;
    type Context<'a> = &'a mut Page;

    async fn run(page: Self::Context<'_>, args: Self::Args, _: CallTarget) -> Result<ToolOutput, ToolError> {
        if !WINDOW_PIXELS.contains(&args.width) || !WINDOW_PIXELS.contains(&args.height) {
            let (least, most) = WINDOW_PIXELS.into_inner();
            return Err(ToolError::Failed(format!("Give a width and a height from {least} to {most}.")));
        }
        perform(page, ActionKind::Operate, async |action| {
            action.watch(FrameId::TOP).await?;
            let Point(width, height) =
                action.operator.resize_window(action.tab(), Point(args.width, args.height)).await?;
            // The page sees the new size only once the system has redrawn the window.
            action.wait_limits = WaitLimits { quiet_ms: 200, ..WaitLimits::DEFAULT };
            action.settle().await;
            Ok(format!("The window is {width}×{height}. {}", describe_viewport(action.page).await?))
        })
        .await
    }
}
