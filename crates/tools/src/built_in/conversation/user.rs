//! The tools that speak to the user: `done` and `clarify`.

use crate::context::Questions;
use crate::declaration::{Spec, Tool};
use crate::error::ToolError;
use crate::output::{FinalAnswer, FollowUp, ToolOutput};
use crate::target::CallTarget;
use page::Page;
use protocol::model::Tier;
use protocol::tools::ToolDisplay;
use schemars::JsonSchema;
use serde::Deserialize;

pub struct Finish;

impl Tool for Finish {
    const SPEC: Spec = Spec {
        name: "done",
        description: "Finish, with the answer for the user.",
        in_ask: true,
        tier: Tier::Compact,
        effects: &[],
    };
    const DISPLAY: ToolDisplay = ToolDisplay::Hidden;
    type Args = FinalAnswer;
    type Context<'a> = ();

    async fn run((): Self::Context<'_>, answer: FinalAnswer, _: CallTarget) -> Result<ToolOutput, ToolError> {
        Ok(ToolOutput { follow_up: Some(FollowUp::Finish(answer)), .."Finished.".to_owned().into() })
    }
}

pub struct Clarify;

#[derive(Deserialize, JsonSchema)]
pub struct ClarifyArgs {
    question: String,
    #[serde(default)]
    options: Vec<String>,
}

impl Tool for Clarify {
    const SPEC: Spec =
        Spec { name: "clarify", description: "Ask the user.", in_ask: false, tier: Tier::Compact, effects: &[] };
    const DISPLAY: ToolDisplay = ToolDisplay::Hidden;
    type Args = ClarifyArgs;
    type Context<'a> = (&'a mut Page, Questions<'a>);

    async fn run(
        (page, questions): Self::Context<'_>,
        args: ClarifyArgs,
        _: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        if args.question.trim().is_empty() {
            return Err(ToolError::Failed("The question is empty. Write what you need to know.".to_owned()));
        }
        // The user may need the page in order to answer.
        page.browser().release().await;
        Ok(format!("The user answered: {}", questions.ask(args.question, args.options).await?).into())
    }
}
