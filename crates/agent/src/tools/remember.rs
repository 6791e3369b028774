//! The `remember` tool. The gate asks for it even when prompts are off.

use super::{Aim, Context, Done, Spec, Tool, ToolError};
use crate::memory;
use protocol::journal::Effect;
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

    async fn aim(context: &mut Context, args: &RememberArgs) -> Result<Aim, ToolError> {
        let text = memory::preview(&context.journal.host.records, &args.text).await;
        Ok(Aim { text: Some(text.map_err(|refusal| ToolError::Failed(refusal.text))?), ..Aim::default() })
    }

    /// Stores the text that the card showed.
    async fn run(context: &mut Context, _: RememberArgs, aim: Aim) -> Result<Done, ToolError> {
        let note = memory::save(&context.journal.host.records, None, &aim.text.unwrap_or_default()).await;
        Ok(format!("Remembered as note {}.", note.map_err(|refusal| ToolError::Failed(refusal.text))?.id).into())
    }
}
