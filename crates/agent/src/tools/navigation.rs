//! The tools that load pages.

use super::{Aim, Context, Done, NoArgs, Spec, Tool, ToolError};
use crate::act::{self, Patience, address, tab_number};
use crate::host::{Destination, PageError, Touch};
use protocol::ids::FrameId;
use protocol::journal::Effect;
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
    async fn aim(&self, context: &Context) -> Result<Aim, ToolError> {
        let here = context.page.browser().tab(context.page.tab()).await?;
        address::parse(&self.url, Some(&here.url)).map(Aim::towards).map_err(ToolError::Failed)
    }
}

fn destination(aim: Aim) -> Result<Url, PageError> {
    aim.destination.ok_or(PageError::Stale)
}

async fn go(context: &mut Context, to: Destination) -> Result<Done, ToolError> {
    act::perform(&mut context.page, Touch::Operate, async |action| {
        if action.operator.dialog(action.tab()).is_some() {
            return Err(PageError::DialogOpen.into());
        }
        // Only a move within the page needs this. A browser page cannot be watched, and a hung one must still be left.
        if matches!(&to, Destination::Url(url) if url.fragment().is_some()) || !matches!(to, Destination::Url(_)) {
            action.watch(FrameId::TOP).await.ok();
        }
        action.operator.go(action.tab(), &to).await?;
        action.patience = Patience::LOAD;
        Ok(String::new())
    })
    .await
}

pub struct Navigate;

impl Tool for Navigate {
    const SPEC: Spec = loading("navigate", "Load a URL.", Tier::Compact);
    const REPEATABLE: bool = true;
    type Args = UrlArgs;

    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        args.aim(context).await
    }

    async fn run(context: &mut Context, _: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        go(context, Destination::Url(destination(aim)?)).await
    }
}

pub struct NewTab;

impl Tool for NewTab {
    const SPEC: Spec = loading("new_tab", "Load a URL in a new tab.", Tier::Compact);
    const REPEATABLE: bool = true;
    type Args = UrlArgs;

    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        args.aim(context).await
    }

    async fn run(context: &mut Context, _: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        let url = destination(aim)?;
        act::perform(&mut context.page, Touch::Look, async |action| {
            let from = action.tab();
            let tab = action.operator.open_tab(&url, from).await?;
            action.move_to(tab, Patience::LOAD);
            let number = |tab| tab_number(&action.operator.tabs(), tab);
            Ok(format!("You are now in the new tab {}. You came from tab {}.", number(tab), number(from)))
        })
        .await
    }
}

macro_rules! history_tool {
    ($tool:ident, $name:literal, $description:literal, $destination:ident) => {
        pub struct $tool;

        impl Tool for $tool {
            const SPEC: Spec = loading($name, $description, Tier::Mid);
            const REPEATABLE: bool = true;
            type Args = NoArgs;

            async fn aim(context: &mut Context, _: &Self::Args) -> Result<Aim, ToolError> {
                Aim::tab(context, context.page.tab()).await
            }

            async fn run(context: &mut Context, _: Self::Args, _: Aim) -> Result<Done, ToolError> {
                go(context, Destination::$destination).await
            }
        }
    };
}

history_tool!(GoBack, "go_back", "Go back a page.", Back);
history_tool!(GoForward, "go_forward", "Go forward a page.", Forward);
