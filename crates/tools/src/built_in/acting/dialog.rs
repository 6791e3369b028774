//! The `handle_dialog` tool.

use crate::declaration::{Batching, Spec, Tool};
use crate::error::ToolError;
use crate::output::{ToolOutput, perform};
use crate::recording::{Recording, StepInput, StepKind, StepRule};
use crate::target::CallTarget;
use gate::{Gesture, Impact, Step};
use host::{ActionKind, Dialog, DialogKind};
use page::act::WaitLimits;
use page::{Page, operator};
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;

pub struct HandleDialog;

#[derive(Deserialize, JsonSchema)]
pub struct DialogArgs {
    accept: bool,
    text: Option<String>,
}

fn open_dialog(page: &Page) -> Result<Dialog, ToolError> {
    let dialog = operator(&*page.browser())?.dialog(page.tab());
    dialog
        .ok_or_else(|| ToolError::Failed("No browser dialog is open. Use click_ax for one that the page draws.".into()))
}

impl Tool for HandleDialog {
    const SPEC: Spec = Spec::acting("handle_dialog", "Answer an alert, confirm or prompt.", Tier::Compact);
    const RECORDING: Recording =
        Recording::Step(StepRule { input: Some(StepInput::Text("text")), ..StepRule::new(StepKind::Presses) });
    const BATCHING: Batching = Batching::BetweenLikeCalls;
    type Args = DialogArgs;
    type Context<'a> = &'a mut Page;

    async fn resolve(page: Self::Context<'_>, args: &Self::Args) -> Result<CallTarget, ToolError> {
        let dialog = open_dialog(page)?;
        let origins = match dialog.origin {
            Some(origin) => vec![origin],
            None => CallTarget::current_tab(page).await?.origins,
        };
        let confirming = Step { gesture: Gesture::Confirm(dialog.message), ..Step::default() };
        // Most prompts only ask for a name, but some have it typed to confirm a deletion.
        let confirms = dialog.kind == DialogKind::Confirm
            || (dialog.kind == DialogKind::Prompt && Impact::of_step(&confirming) != Impact::Harmless);
        let gesture = if args.accept && confirms { confirming.gesture } else { Gesture::None };
        Ok(CallTarget {
            origins,
            text: args.text.clone(),
            gesture,
            accepts_dialog: args.accept,
            ..CallTarget::default()
        })
    }

    async fn run(page: Self::Context<'_>, args: Self::Args, target: CallTarget) -> Result<ToolOutput, ToolError> {
        let dialog = open_dialog(page)?;
        if dialog.origin.is_some_and(|origin| !target.origins.contains(&origin)) {
            return Err(ToolError::Failed("Another site's dialog is open now. get_window_info shows it.".into()));
        }
        perform(page, ActionKind::Operate, async |action| {
            action.operator.answer_dialog(action.tab(), args.accept, args.text.as_deref()).await?;
            if args.accept && dialog.kind == DialogKind::LeavePage {
                action.wait_limits = WaitLimits::LOAD;
            }
            Ok(if args.accept { "Accepted." } else { "Declined." }.to_owned())
        })
        .await
    }
}
