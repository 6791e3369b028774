//! The dispatcher. Every call goes: parse, aim, gate, intent, act, result.

use super::approval::Judged;
use super::{Ending, Flow, Run, vision::Occasion};
use crate::journal::Journal;
use crate::state::Stage;
use crate::tools::{self, Aim, Declared, Done, Need, TOOLS, ToolError, Withheld};
use crate::{gate, secrets};
use futures::future::{Either, select};
use protocol::act::Conceal;
use protocol::ids::CallId;
use protocol::journal::{Body, Effect, Notice, Output, ToolStatus};
use protocol::model::ToolCall;
use protocol::workflow::Trail;
use words::t;

use protocol::tokens;
use serde_json::Value;
use std::pin::pin;

/// What a tool may add to a view that already fills its budget.
const RESULT_MARGIN: u32 = 120;
const PROMPT_READ_MS: u32 = 250;
/// More than any task needs at once, and few enough to show on a card.
pub(super) const MOST_CALLS: usize = 100;
pub(super) const STEERED: &str = "the user has written again";

/// Why a call has no good result.
pub(super) enum Failure {
    /// The user took it off a card, and let the rest of its batch run.
    LeftOut,
    Result(ToolStatus, String),
    Tool(ToolError),
    End(Ending),
}

impl From<Ending> for Failure {
    fn from(ending: Ending) -> Self {
        Self::End(ending)
    }
}

impl From<ToolError> for Failure {
    fn from(error: ToolError) -> Self {
        Self::Tool(error)
    }
}

pub(super) fn skipped(reason: &str) -> Failure {
    Failure::Result(ToolStatus::Skipped, format!("Skipped, because {reason}."))
}

/// Gives each call that has no result one that says truthfully how far it got.
pub fn abandon_calls(journal: &Journal, reason: &str) {
    let open = journal.state().open_calls.clone();
    for (call, stage) in open {
        let id = call.id.clone();
        if stage == Stage::Queued {
            journal.add(Body::ToolCall(call));
        }
        let text = match stage {
            Stage::Begun => format!("Outcome unknown: {reason} while this was being done. Check before repeating it."),
            Stage::Queued | Stage::TakenUp => format!("Skipped, because {reason}."),
        };
        journal.add(Body::ToolResult { id, status: stage.abandoned(), output: Output { text, ..Output::default() } });
    }
}

impl Run<'_> {
    /// Runs one reply's calls in order. The first that does not succeed skips the rest.
    pub(super) async fn carry_out(&mut self, calls: Vec<ToolCall>) -> Flow {
        let mut results_tokens = 0;
        self.approved.clear();
        for (index, call) in calls.into_iter().enumerate() {
            if index == MOST_CALLS {
                abandon_calls(self.journal, &format!("one reply may make {MOST_CALLS} calls at most"));
                break;
            }
            if self.wait_while_paused().await? {
                abandon_calls(self.journal, "the user changed the page");
                break;
            }
            self.journal.add(Body::ToolCall(call.clone()));
            let mut trail = Trail::default();
            let outcome = self.dispatch(&call, results_tokens, &mut trail).await;
            let outcome = match self.context.study.take() {
                Some(study) => self.study(study).await,
                None => outcome,
            };
            self.list_downloads();
            let goes_on = matches!(outcome, Ok(_) | Err(Failure::LeftOut));
            let (status, done) = match outcome {
                Ok(done) => (ToolStatus::Ok, done),
                Err(Failure::LeftOut) => (ToolStatus::Denied, "Denied: the user left this one out.".to_owned().into()),
                Err(Failure::End(ending)) => return Err(ending),
                Err(Failure::Result(status, text)) => (status, text.into()),
                Err(Failure::Tool(ToolError::Failed(text))) => (ToolStatus::Error, text.into()),
                Err(Failure::Tool(ToolError::Unknown(text))) => (ToolStatus::Unknown, text.into()),
                Err(Failure::Tool(ToolError::Page(error))) => (ToolStatus::Error, self.explain(error).await?.into()),
            };
            if let Some(claim) = self.context.claim.take() {
                return self.conclude(call.id, claim, done).await;
            }
            self.loops.record(&call, trail.target.as_ref(), &done.text);
            results_tokens += self.record_result(call.id, status, done, trail).await?;
            if !goes_on {
                abandon_calls(self.journal, "an earlier call did not succeed");
                break;
            }
        }
        Ok(())
    }

    async fn conclude(&mut self, id: CallId, claim: tools::Claim, done: Done) -> Flow {
        let outcome = self.finish(claim).await;
        let (status, done) = match &outcome {
            Ok(objection) => (ToolStatus::Error, objection.clone().into()),
            Err(_) => (ToolStatus::Ok, done),
        };
        self.record_result(id, status, done, Trail::default()).await?;
        abandon_calls(self.journal, "it came after done");
        outcome.map(drop)
    }

    async fn dispatch(&mut self, call: &ToolCall, results_tokens: u32, trail: &mut Trail) -> Result<Done, Failure> {
        if self.is_steered() {
            return Err(skipped(STEERED));
        }
        let tool = self.offered(&call.name)?;
        let mut arguments = arguments(tool, &call.arguments)?;
        let (mut aim, mut effects) = (Aim::default(), tool.spec.effects.to_vec());
        if !effects.is_empty() {
            if results_tokens + self.context.budget_tokens > self.team.budget.room() / 4 * 3 {
                return Err(skipped("the results before it fill your window. Call it again by itself"));
            }
            Judged { aim, effects, .. } = self.authorise(&call.id, tool, &arguments).await?;
        }
        // Even a call with no effect may take long, as one that waits for the user does.
        self.fresh_view = None;
        trail.target = aim.target.as_ref().map(|target| target.record.clone());
        trail.site = aim.origins.first().cloned();
        if tool.saves || effects.iter().any(|effect| *effect != Effect::Read) {
            let (id, origins) = (call.id.clone(), aim.origins.clone());
            self.last_action_was_irreversible = effects.contains(&Effect::Irreversible);
            self.journal.add(Body::Intent { id, effects: effects.clone(), origins, target: trail.target.clone() });
        } else if !effects.is_empty() {
            return self.read(tool, &arguments, aim).await;
        }
        if let Err(error) = self.journal.flush().await {
            let output =
                Output { text: "Not run, because it could not be stored first.".to_owned(), ..Output::default() };
            self.journal.add(Body::ToolResult { id: call.id.clone(), status: ToolStatus::Skipped, output });
            return Err(Failure::End(error.into()));
        }
        if let Some((text, field)) = aim.typed().filter(|_| effects.contains(&Effect::Secret)) {
            let stored = self.journal.host.records.settings().await.map_err(Ending::from)?.secrets;
            self.conversation
                .browser
                .ask_at(&field.address, Conceal(field.address.node))
                .await
                .map_err(ToolError::from)?;
            arguments = secrets::filled_in(&arguments, text, &field.origin, &stored);
        }
        Ok((tool.run)(self.context, &arguments, aim).await?)
    }

    /// Reading is safe to repeat, so it does not wait for the store. If it takes a while, the user is shown the step.
    async fn read(&mut self, tool: &Declared, arguments: &Value, aim: Aim) -> Result<Done, Failure> {
        let (journal, browser) = (self.journal, &self.conversation.browser);
        let tell = async {
            if let Some(operator) = browser.operator() {
                operator.pause(PROMPT_READ_MS).await;
            }
            journal.flush().await
        };
        match select((tool.run)(self.context, arguments, aim), pin!(tell)).await {
            Either::Left((done, _)) => Ok(done?),
            Either::Right((Ok(()), reading)) => Ok(reading.await?),
            Either::Right((Err(error), _)) => Err(Failure::End(error.into())),
        }
    }

    /// The tool of this name, if the model is offered it.
    fn offered(&self, name: &str) -> Result<&'static Declared, Failure> {
        if let Some(outcome) = self.skill_tool(name) {
            return outcome;
        }
        let offer = self.team.offer;
        let Some(tool) = TOOLS.iter().find(|tool| tool.spec.name == name) else {
            let names = offer.tools().map(|tool| tool.spec.name).collect::<Vec<_>>().join(", ");
            let text = format!("Unknown tool {:?}. Use one of: {names}.", tokens::cut(name, 30));
            return Err(Failure::Result(ToolStatus::Error, text));
        };
        let refusal = match offer.withholds(tool) {
            None => return Ok(tool),
            Some(Withheld::Mode) => gate::ASK_MODE_REFUSAL.to_owned(),
            Some(Withheld::Lacking(Need::Profile)) => {
                "Refused: the user has no profile turned on. Ask them.".to_owned()
            }
            Some(Withheld::Lacking(Need::Skills)) => "Refused: the user has no skill turned on.".to_owned(),
            Some(Withheld::Lacking(Need::Dev)) => format!("Refused: {name} needs Dev mode, which the user chooses."),
            Some(Withheld::Lacking(_)) => {
                format!("Refused: {name} needs a model that can see. Use the page's text.")
            }
            Some(Withheld::Tier(tier)) => {
                let text = t!("tier-needed-for", tool = name, tier = words::tier(tier));
                self.journal.notice_once(Notice { offer_tier: Some(tier), ..Notice::new("tier_needed", text) });
                format!("Refused: {name} needs the {tier:?} tier. Use the tools that you were given.")
            }
        };
        Err(Failure::Result(ToolStatus::Denied, refusal))
    }

    /// Gives the result's size.
    async fn record_result(&mut self, id: CallId, status: ToolStatus, done: Done, touched: Trail) -> Flow<u32> {
        let whole = self.masked(done.text);
        let kept = tokens::cut(&whole, self.context.budget_tokens + RESULT_MARGIN);
        let note = if kept.len() < whole.len() { "\n(The rest does not fit your window.)" } else { "" };
        let mut output = self.output(format!("{kept}{note}"));
        let trail = output.trail.get_or_insert_default();
        (trail.target, trail.site) = (touched.target, touched.site);
        match done.image {
            Some(image) => self.attach(&mut output, image).await?,
            None if done.page_changed => self.illustrate(&mut output, Occasion::Action).await?,
            None => {}
        }
        let size = tokens::estimate(&output.text);
        self.journal.add(Body::ToolResult { id, status, output });
        Ok(size)
    }
}

pub(super) fn arguments(tool: &Declared, given: &Value) -> Result<Value, ToolError> {
    match tools::coerce(given.clone(), &tools::schema_of(tool).parameters) {
        object @ Value::Object(_) => Ok(object),
        Value::Null => Ok(Value::Object(serde_json::Map::new())),
        _ => Err(ToolError::Failed(format!(
            "The arguments of {} are not a complete JSON object, so it was not run. Call it again with valid JSON.",
            tool.spec.name
        ))),
    }
}
