//! The tools that load pages.

use crate::declaration::{NoArgs, Spec, Tool};
use crate::error::ToolError;
use crate::output::{ToolOutput, perform};
use crate::recording::{Recording, StepInput, StepKind, StepRule};
use crate::target::CallTarget;
use host::{ActionKind, Destination, PageError, address};
use page::Page;
use page::act::{WaitLimits, tab_number};
use protocol::cards::Effect;
use protocol::ids::FrameId;
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

const fn loading(name: &'static str, description: &'static str, tier: Tier) -> Spec {
    Spec { name, description, in_ask: false, tier, effects: &[Effect::Navigate] }
}

#[derive(Deserialize, JsonSchema)]
pub struct UrlArgs {
    url: String,
}

impl UrlArgs {
    async fn resolve(&self, page: &Page) -> Result<CallTarget, ToolError> {
        let here = page.browser().tab(page.tab()).await?;
        address::parse(&self.url, Some(&here.url)).map(CallTarget::for_destination).map_err(ToolError::Failed)
    }
}

fn destination(target: CallTarget) -> Result<Url, PageError> {
    target.destination.ok_or(PageError::Stale)
}

async fn go(page: &mut Page, to: Destination) -> Result<ToolOutput, ToolError> {
    perform(page, ActionKind::Operate, async |action| {
        if action.operator.dialog(action.tab()).is_some() {
            return Err(PageError::DialogOpen.into());
        }
        // Only a move within the same document needs the page to be watched. A failure is ignored: a browser page
        // cannot be watched, and one that hangs must still be left.
        if matches!(&to, Destination::Url(url) if url.fragment().is_some()) || !matches!(to, Destination::Url(_)) {
            action.watch(FrameId::TOP).await.ok();
        }
        action.operator.go(action.tab(), &to).await?;
        action.wait_limits = WaitLimits::LOAD;
        Ok(String::new())
    })
    .await
}

pub struct Navigate;

impl Tool for Navigate {
    const SPEC: Spec = loading("navigate", "Load a URL.", Tier::Compact);
    const RECORDING: Recording =
        Recording::Step(StepRule { input: Some(StepInput::Address("url")), ..StepRule::new(StepKind::LoadsAddress) });
    type Args = UrlArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        args.resolve(page).await
    }

    async fn run(page: Self::Context<'_>, _: Self::Args, target: CallTarget) -> Result<ToolOutput, ToolError> {
        go(page, Destination::Url(destination(target)?)).await
    }
}

pub struct NewTab;

impl Tool for NewTab {
    const SPEC: Spec = loading("new_tab", "Load a URL in a new tab.", Tier::Compact);
    const RECORDING: Recording =
        Recording::Step(StepRule { input: Some(StepInput::Address("url")), ..StepRule::new(StepKind::Other) });
    type Args = UrlArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        args.resolve(page).await
    }

    async fn run(page: Self::Context<'_>, _: Self::Args, target: CallTarget) -> Result<ToolOutput, ToolError> {
        let url = destination(target)?;
        perform(page, ActionKind::Look, async |action| {
            let from = action.tab();
            let tab = action.operator.open_tab(&url, from).await?;
            action.move_to(tab, WaitLimits::LOAD);
            let number = |tab| tab_number(&action.operator.tabs(), tab);
            Ok(format!("You are now in the new tab {}. You came from tab {}.", number(tab), number(from)))
        })
        .await
    }
}

macro_rules! history_tool {
    ($tool:ident, $name:literal, $description:literal, $destination:ident, $kind:ident) => {
        pub struct $tool;

        impl Tool for $tool {
            const SPEC: Spec = loading($name, $description, Tier::Mid);
            const RECORDING: Recording = Recording::step(StepKind::$kind);
            type Args = NoArgs;
            type Context<'a> = &'a mut Page;

            async fn resolve(page: Self::Context<'_>, _: &Self::Args) -> Result<CallTarget, ToolError> {
                CallTarget::tab(page, page.tab()).await
            }

            async fn run(page: Self::Context<'_>, _: Self::Args, _: CallTarget) -> Result<ToolOutput, ToolError> {
                go(page, Destination::$destination).await
            }
        }
    };
}

history_tool!(GoBack, "go_back", "Go back a page.", Back, GoesBack);
history_tool!(GoForward, "go_forward", "Go forward a page.", Forward, GoesForward);
