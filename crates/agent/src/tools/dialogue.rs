//! The tools that speak to the user: `done` and `clarify`.

use super::{Aim, Context, Done, Spec, Tool, ToolError};
use protocol::journal::Card;
use protocol::model::Tier;
use protocol::port::CardAnswer;
use schemars::JsonSchema;
use serde::Deserialize;

pub struct Finish;

/// The model's claim that the run is over.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Claim {
    pub summary: String,
    pub success: Option<bool>,
}

impl Tool for Finish {
    const SPEC: Spec = Spec {
        name: "done",
        description: "Finish, with the answer for the user.",
        in_ask: true,
        tier: Tier::Compact,
        effects: &[],
    };
    type Args = Claim;

    async fn run(context: &mut Context, claim: Claim, _: Aim) -> Result<Done, ToolError> {
        context.claim = Some(claim);
        Ok("Finished.".to_owned().into())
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
    type Args = ClarifyArgs;

    async fn run(context: &mut Context, args: ClarifyArgs, _: Aim) -> Result<Done, ToolError> {
        if args.question.trim().is_empty() {
            return Err(ToolError::Failed("The question is empty. Write what you need to know.".to_owned()));
        }
        // The user may need the page in order to answer.
        context.page.browser().release().await;
        match context.journal.ask(Card::Question { question: args.question, options: args.options }).await {
            Ok(Some(CardAnswer::Question(answer))) => Ok(format!("The user answered: {answer}").into()),
            Ok(_) => Err(ToolError::Failed("The user did not answer.".to_owned())),
            Err(error) => Err(ToolError::Failed(error.to_string())),
        }
    }
}
