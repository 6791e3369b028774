//! Signs in when a page asks for it: by the workflow's own steps, or else by the user.

use super::calls::{CallKind, PAGE_TIMEOUT_MS, Preapproval, first_line};
use super::pass::{Pass, describe_step};
use super::program::Operation;
use super::{Flow, Halt, Replayer};
use crate::step_facts::rule_of;
use crate::template;
use journal::RunResult;
use page::Located;
use protocol::journal::{Notice, ToolStatus};
use protocol::workflow::{SignInStep, Step, ToolStep};
use serde_json::json;
use tools::{StepKind, names};
use words::t;

/// For a page that shows neither a sign-in nor what the next step needs.
const OTHER_PAGE_PATIENCE_MS: u64 = 2_000;

/// No row could do better, and a site may lock an account after a few wrong passwords.
fn end_run(reason: String) -> Halt {
    Notice::new("sign_in_failed", t!("replay-sign-in-failed", reason = reason)).into()
}

impl Replayer<'_> {
    async fn has_target(&mut self, pass: &Pass, step: &Step) -> RunResult<bool> {
        let step =
            step.as_tool().filter(|it| it.target.is_some()).and_then(|it| template::fill(it, &self.values(pass)).ok());
        Ok(match step {
            Some(step) => self.locate(&step).await? != Located::Nothing,
            None => false,
        })
    }

    /// The first of its steps that fills in the form which the page shows.
    async fn first_field(&mut self, pass: &Pass, steps: &[Step]) -> RunResult<Option<usize>> {
        for (at, step) in steps.iter().enumerate() {
            if step.as_tool().is_some_and(|it| {
                rule_of(&it.tool).kind != StepKind::Presses || it.target.as_ref().is_some_and(|it| it.role == "textbox")
            }) && self.has_target(pass, step).await?
            {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    pub(super) async fn sign_in_if_asked(&mut self, pass: &Pass, step: &SignInStep) -> Flow {
        let (began_ms, Some(first)) = (self.now_ms(), step.sign_in.first()) else { return Ok(()) };
        let opens_form = first.as_tool().is_some_and(|it| rule_of(&it.tool).kind == StepKind::Presses);
        loop {
            let is_ready = self.is_ready_for_next(pass).await?;
            let entry = match self.shows_sign_in().await? {
                true => self.first_field(pass, &step.sign_in).await?,
                // A field of its name may be another form's, such as the one that the next step fills in.
                false => Some(0).filter(|_| opens_form || is_ready == Some(false)),
            };
            if let Some(entry) = entry
                && self.has_target(pass, &step.sign_in[entry]).await?
            {
                return self.sign_in(pass, pass.at, step, entry).await;
            }
            if is_ready != Some(false) {
                return Ok(());
            }
            if !self.wait_a_moment(began_ms, OTHER_PAGE_PATIENCE_MS).await {
                let is_there = self.path().await == template::path_of(&step.lands_on);
                // An address with a number in it may be that of the recorded item.
                let is_general =
                    !step.lands_on.splitn(4, '/').nth(3).is_some_and(|rest| rest.contains(char::is_numeric));
                return if step.lands_on.is_empty() || is_there || !is_general {
                    Ok(())
                } else {
                    self.load(&step.lands_on, true).await
                };
            }
        }
    }

    /// `at` is the index of its instruction, and `entry` that of the first of its steps to take.
    async fn sign_in(&mut self, pass: &Pass, at: usize, step: &SignInStep, entry: usize) -> Flow {
        let first = self.program.instructions[at].step + 1;
        for (index, own) in (first..).zip(&step.sign_in).skip(entry) {
            match own {
                Step::Tool(saved) => self.sign_in_step(pass, index, saved).await?,
                other => self.set_variables(pass, index, other).await?,
            }
        }
        let began_ms = self.now_ms();
        while self.shows_sign_in().await? {
            let signs = self.dispatcher.page().signs().await.unwrap_or_default().0;
            let error =
                signs.messages.iter().find(|it| crate::tone::of_message(it, &pass.given) == crate::tone::Tone::Error);
            if error.is_some() || !self.wait_a_moment(began_ms, PAGE_TIMEOUT_MS).await {
                let reason =
                    error.map_or_else(|| t!("replay-still-signed-out"), |it| t!("verdict-page-says", text = &it.text));
                return Err(end_run(reason));
            }
        }
        Ok(())
    }

    async fn sign_in_step(&mut self, pass: &Pass, index: usize, saved: &ToolStep) -> Flow {
        let (step, began_ms) = (self.filled(pass, index, saved)?, self.now_ms());
        let name = describe_step(index, &step);
        let located = loop {
            match self.locate(&step).await? {
                Located::Nothing if step.optional => return Ok(()),
                Located::Nothing if self.wait_a_moment(began_ms, PAGE_TIMEOUT_MS).await => {}
                Located::Nothing => return Err(end_run(t!("replay-missing", step = name))),
                Located::Several => return Err(end_run(t!("replay-several", step = name))),
                located => break located,
            }
        };
        let outcome = self.perform(CallKind::Aside, pass, (&step, saved), located).await?;
        match outcome.status == ToolStatus::Error && !step.optional {
            true => Err(end_run(t!("replay-failed", step = name, reason = first_line(&outcome)))),
            false => Ok(()),
        }
    }

    /// The session has expired, and the step that found that out has stored nothing.
    pub(super) async fn sign_in_and_restart(&mut self, pass: &mut Pass, reason: String) -> Flow {
        let program = self.program.clone();
        // If only a script was turned away, the form comes when the page is loaded again.
        if self.shows_sign_in().await? {
            let mut is_signed_in = false;
            for (at, instruction) in program.instructions.iter().enumerate() {
                if let Operation::SignIn(step) = &instruction.operation
                    && !is_signed_in
                    && let Some(entry) = self.first_field(pass, &step.sign_in).await?
                {
                    self.sign_in(pass, at, step, entry).await?;
                    is_signed_in = true;
                }
            }
            // An older workflow has its sign-in as optional steps, which it comes to again.
            let has_optional_steps =
                self.workflow.tool_steps().any(|it| it.optional && it.target.is_some() && !it.effects.is_empty());
            let will_sign_in = has_optional_steps && pass.sign_ins == 1;
            if !is_signed_in && !will_sign_in {
                self.call(CallKind::Aside, names::HAND_OVER, json!({}), Preapproval::default()).await?;
            }
        }
        self.restart(pass, Halt::Failed(reason)).await
    }
}
