//! The `execute_js` tool.

use super::safety;
use super::shared::{ElementQuery, ask_hooks, element, inspector, redactor, spec};
use crate::context::Secrets;
use crate::declaration::{Requirement, Spec, Tool};
use crate::error::ToolError;
use crate::output::{ToolOutput, perform};
use crate::target::CallTarget;
use futures::future::{Either, select};
use host::{ActionKind, PageError};
use page::act::Action;
use page::{ActionError, Page};
use protocol::cards::Effect;
use protocol::dev::{GetSensitiveValues, QueryHooks};
use protocol::ids::Origin;
use protocol::page::NodeAddress;
use protocol::tokens;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use std::pin::pin;

const TIMEOUT_MS: u32 = 15_000;
const POLL_MS: u32 = 25;
/// A card has to show all of it.
const MAX_BYTES: usize = 20_000;
const RESULT_CHARS: usize = 20_000;

pub struct ExecuteJs;

#[derive(Deserialize, JsonSchema)]
pub struct ScriptArgs {
    code: String,
}

#[derive(Deserialize)]
struct ScriptResult {
    threw: bool,
    text: String,
}

impl Tool for ExecuteJs {
    const SPEC: Spec = spec(
        "execute_js",
        "Run an async function body in the page, for up to 15 s; return the result. The user is asked each time.",
        &[Effect::Act, Effect::Script],
    );
    const REQUIRES: Option<Requirement> = Some(Requirement::Dev);
    type Args = ScriptArgs;
    type Context<'a> = (&'a mut Page, Secrets<'a>);

    async fn resolve((page, _): Self::Context<'_>, args: &ScriptArgs) -> Result<CallTarget, ToolError> {
        if args.code.trim().is_empty() || args.code.len() > MAX_BYTES {
            return Err(ToolError::Failed(format!("Give some code, of {MAX_BYTES} bytes at most.")));
        }
        safety::check_displayable(&args.code).map_err(ToolError::Failed)?;
        Ok(CallTarget { text: Some(args.code.clone()), ..ElementQuery::default().resolve_or_root(page).await? })
    }

    async fn run(
        (page, secrets): Self::Context<'_>,
        args: ScriptArgs,
        target: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        let origin = target.origins.first().cloned().ok_or(PageError::Stale)?;
        let (at, mut redactor) = (element(page, target)?, redactor(page, secrets).await?);
        // The rest is for what the code changed on the page.
        let budget_tokens = page.budget_tokens() / 4 * 3;
        perform(page, ActionKind::Operate, async |action| {
            let ScriptResult { threw, text } = run(action, &at, &origin, &args.code).await?;
            // The code may have been given a cookie. If the page has gone, what was known before must do.
            if let Ok(told) = action.browser.ask_at(&at, GetSensitiveValues).await {
                redactor.learn(&told);
            }
            let whole = view::paged_text(&redactor.clean_and_truncate(&text, RESULT_CHARS), 1, u32::MAX)?;
            let shown = tokens::truncate(&whole, budget_tokens);
            let text = format!("{shown}{}", if shown.len() < whole.len() { "… (cut)" } else { "" });
            if threw {
                Err(ActionError::Failed(format!("The code failed: {text}")))
            } else {
                Ok(format!("Returned: {text}"))
            }
        })
        .await
    }
}

async fn run(
    action: &mut Action<'_>,
    at: &NodeAddress,
    origin: &Origin,
    code: &str,
) -> Result<ScriptResult, ActionError> {
    #[derive(Deserialize)]
    struct Progress {
        outcome: Option<ScriptResult>,
    }
    let (inspector, operator) = (inspector(action.browser)?, action.operator);
    let token = format!("{}-{}", at.document, operator.now_ms());
    action.watch(at.frame).await?;
    ask_hooks::<bool>(action.page, at, QueryHooks::Expect(token.clone())).await?;
    action.mark_changed();
    let work = async {
        if let Some(text) = inspector.start_script(at, origin, &source(code, &token), TIMEOUT_MS).await? {
            return Ok(ScriptResult { threw: true, text });
        }
        loop {
            match ask_hooks(action.page, at, QueryHooks::Outcome).await {
                Ok(Progress { outcome: Some(outcome) }) => return Ok(outcome),
                Ok(_) => operator.pause(POLL_MS).await,
                Err(ActionError::Failed(_)) => return Err(PageError::Stale.into()),
                Err(error) => return Err(error),
            }
        }
    };
    match select(operator.pause(TIMEOUT_MS), pin!(work)).await {
        Either::Left(_) => Err(ActionError::Unknown(format!(
            "The code had not finished after {} s, and may still be running. Check before you repeat it.",
            TIMEOUT_MS / 1_000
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
