//! The `handle_dialog` tool.

use super::{Aim, Context, Done, Gesture, Spec, Tool, ToolError};
use crate::act::{self, Patience};
use crate::host::{Dialog, DialogKind, Touch};
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;

pub struct HandleDialog;

#[derive(Deserialize, JsonSchema)]
pub struct DialogArgs {
    accept: bool,
    text: Option<String>,
}

fn open_dialog(context: &Context) -> Result<Dialog, ToolError> {
    let dialog = act::operator(&*context.page.browser())?.dialog(context.page.tab());
    dialog
        .ok_or_else(|| ToolError::Failed("No browser dialog is open. Use click_ax for one that the page draws.".into()))
}

impl Tool for HandleDialog {
    const SPEC: Spec = Spec::acting("handle_dialog", "Answer an alert, confirm or prompt.", Tier::Compact);
    const REPEATABLE: bool = true;
    type Args = DialogArgs;

    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        let dialog = open_dialog(context)?;
        let origins = match dialog.origin {
            Some(origin) => vec![origin],
            None => Aim::current_tab(context).await?.origins,
        };
        let confirms = args.accept && dialog.kind == DialogKind::Confirm;
        let gesture = if confirms { Gesture::Confirm(dialog.message) } else { Gesture::None };
        Ok(Aim { origins, text: args.text.clone(), gesture, ..Aim::default() })
    }

    async fn run(context: &mut Context, args: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        let dialog = open_dialog(context)?;
        if dialog.origin.is_some_and(|origin| !aim.origins.contains(&origin)) {
            return Err(ToolError::Failed("Another site's dialog is open now. get_window_info shows it.".into()));
        }
        act::perform(&mut context.page, Touch::Operate, async |action| {
            action.operator.answer_dialog(action.tab(), args.accept, args.text.as_deref()).await?;
            if args.accept && dialog.kind == DialogKind::LeavePage {
                action.patience = Patience::LOAD;
            }
            Ok(if args.accept { "Accepted." } else { "Declined." }.to_owned())
        })
        .await
    }
}
