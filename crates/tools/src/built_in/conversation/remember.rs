//! The `remember` tool. The gate asks for it even when prompts are off.

use crate::declaration::{Spec, Tool};
use crate::error::ToolError;
use crate::output::ToolOutput;
use crate::target::CallTarget;
use journal::{Records, memory};
use protocol::cards::Effect;
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;

pub struct Remember;

#[derive(Deserialize, JsonSchema)]
pub struct RememberArgs {
    text: String,
}

impl Tool for Remember {
    const SPEC: Spec = Spec {
        name: "remember",
        description: "Keep a short fact for future conversations, if the user asks you to.",
        in_ask: false,
        tier: Tier::Mid,
        effects: &[Effect::Remember],
    };
    type Args = RememberArgs;
    type Context<'a> = (&'a Records,);

    async fn resolve((records,): Self::Context<'_>, args: &RememberArgs) -> Result<CallTarget, ToolError> {
        Ok(CallTarget { text: Some(memory::preview(records, &args.text).await?), ..CallTarget::default() })
    }

    /// Stores the text that the card showed.
    async fn run((records,): Self::Context<'_>, _: RememberArgs, target: CallTarget) -> Result<ToolOutput, ToolError> {
        let note = memory::save(records, None, &target.text.unwrap_or_default()).await?;
        Ok(format!("Remembered as note {}.", note.id).into())
    }
}
