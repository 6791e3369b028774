//! The `execute_js` tool.

use super::{Which, ask_hooks, element, inspector, redactor, spec};
use crate::act::{self, Action};
use crate::dev::safety;
use crate::host::{PageError, Touch};
use crate::tools::{Aim, Context, Done, Need, Spec, Tool, ToolError};
use futures::future::{Either, select};
use protocol::dev::{AskConfidences, AskHooks};
use protocol::ids::Origin;
use protocol::journal::Effect;
use protocol::page::NodeAddress;
use protocol::tokens;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use std::pin::pin;

const MOST_MS: u32 = 15_000;
const POLL_MS: u32 = 25;
/// A card has to show all of it.
const MOST_BYTES: usize = 20_000;
const RESULT_CHARS: usize = 20_000;

pub struct ExecuteJs;

#[derive(Deserialize, JsonSchema)]
pub struct ScriptArgs {
    code: String,
}

#[derive(Deserialize)]
struct Outcome {
    threw: bool,
    text: String,
}

impl Tool for ExecuteJs {
    const SPEC: Spec = spec(
        "execute_js",
        "Run an async function body in the page, for up to 15 s; return the result. The user is asked each time.",
        &[Effect::Act, Effect::Script],
    );
    const NEEDS: Option<Need> = Some(Need::Dev);
    type Args = ScriptArgs;

    async fn aim(context: &mut Context, args: &ScriptArgs) -> Result<Aim, ToolError> {
        if args.code.trim().is_empty() || args.code.len() > MOST_BYTES {
            return Err(ToolError::Failed(format!("Give some code, of {MOST_BYTES} bytes at most.")));
        }
        safety::check_legible(&args.code).map_err(ToolError::Failed)?;
        Ok(Aim { text: Some(args.code.clone()), ..Which::default().aim_or_root(context).await? })
    }

    async fn run(context: &mut Context, args: ScriptArgs, aim: Aim) -> Result<Done, ToolError> {
        let origin = aim.origins.first().cloned().ok_or(PageError::Stale)?;
        let (at, mut redactor) = (element(context, aim)?, redactor(context).await?);
        // The rest is for what the code changed on the page.
        let budget_tokens = context.budget_tokens / 4 * 3;
        act::perform(&mut context.page, Touch::Operate, async |action| {
            let Outcome { threw, text } = run(action, &at, &origin, &args.code).await?;
            // The code may have been given a cookie. If the page has gone, what was known before must do.
            if let Ok(told) = action.browser.ask_at(&at, AskConfidences).await {
                redactor.learn(&told);
            }
            let whole = view::paged_text(&redactor.brief(&text, RESULT_CHARS), 1, u32::MAX)?;
            let shown = tokens::cut(&whole, budget_tokens);
            let text = format!("{shown}{}", if shown.len() < whole.len() { "… (cut)" } else { "" });
            if threw {
                Err(ToolError::Failed(format!("The code failed: {text}")))
            } else {
                Ok(format!("Returned: {text}"))
            }
        })
        .await
    }
}

async fn run(action: &mut Action<'_>, at: &NodeAddress, origin: &Origin, code: &str) -> Result<Outcome, ToolError> {
    #[derive(Deserialize)]
    struct Progress {
        outcome: Option<Outcome>,
    }
    let (inspector, operator) = (inspector(action.browser)?, action.operator);
    let token = format!("{}-{}", at.document, operator.now_ms());
    action.watch(at.frame).await?;
    ask_hooks::<bool>(action.page, at, AskHooks::Expect(token.clone())).await?;
    action.touch();
    let work = async {
        if let Some(text) = inspector.start_script(at, origin, &source(code, &token), MOST_MS).await? {
            return Ok(Outcome { threw: true, text });
        }
        loop {
            match ask_hooks(action.page, at, AskHooks::Outcome).await {
                Ok(Progress { outcome: Some(outcome) }) => return Ok(outcome),
                Ok(_) => operator.pause(POLL_MS).await,
                Err(ToolError::Failed(_)) => return Err(PageError::Stale.into()),
                Err(error) => return Err(error),
            }
        }
    };
    match select(operator.pause(MOST_MS), pin!(work)).await {
        Either::Left(_) => Err(ToolError::Unknown(format!(
            "The code had not finished after {} s, and may still be running. Check before you repeat it.",
            MOST_MS / 1_000
        ))),
        Either::Right((outcome, _)) => outcome,
    }
}

/// Hands the code to the hooks, which run it only in the document that expects `token`.
fn source(code: &str, token: &str) -> String {
    let token = json!(token);
    format!(
        "dispatchEvent(new CustomEvent('outrigger-dev-run', {{ detail: {{ token: {token}, body: async () => {{\n\
         {code}\n}} }} }}));"
    )
}
