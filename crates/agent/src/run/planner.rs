//! The planner: a plan for the user to approve, reviews along the way, and a check of the navigator's claim to be done.

use super::model::{Model, Setback};
use super::{Ending, Flow, Run};
use crate::context::budget::Budget;
use crate::context::{digest, notes, transcript};
use crate::journal::Journal;
use crate::prompt::{self, page_content};
use crate::records::model_key;
use crate::tools::{Claim, coerce};
use llm::{Message, Request};
use protocol::ids::Seq;
use protocol::journal::{Body, Card, EndStatus, Event, Mode, Notice, Output, Plan, Review, Role};
use protocol::port::CardAnswer;
use protocol::tokens::cut;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use words::t;

/// How often the planner may send the navigator back to work before the run ends as unconfirmed.
const OBJECTIONS: u32 = 3;
/// Requests for one answer, counting those that were refused or came back unreadable.
const ATTEMPTS: u32 = 4;

#[derive(Deserialize)]
struct Judgement {
    done: bool,
    #[serde(default)]
    answer: String,
    #[serde(flatten)]
    review: Review,
}

impl Run<'_> {
    /// Tells whether the run may go on to act: no plan is wanted, or one is approved.
    pub(super) async fn plan_if_due(&mut self) -> Flow<bool> {
        let planned = self.journal.state().task.plan.is_some();
        if planned || !self.team.settings.plan_before_act || self.team.offer.mode == Mode::Ask {
            return Ok(true);
        }
        let schema = object(json!({ "goal": { "type": "string" }, "steps": strings() }));
        let plan = self.consult(prompt::PLAN_REQUEST, &schema, |plan: &Plan| !plan.steps.is_empty()).await??;
        if self.is_steered() {
            return Ok(false);
        }
        match self.journal.ask(Card::Plan { plan }).await? {
            Some(CardAnswer::Plan(None)) => Err(Ending::bare(EndStatus::Stopped)),
            // Whether the user approved it or wrote instead, the step starts again.
            _ => Ok(false),
        }
    }

    /// Has the planner look at a new task, and again every so many steps. It may answer, which ends the run.
    pub(super) async fn review_if_due(&mut self) -> Flow {
        let since = self.journal.state().task.steps_since_review;
        if self.team.planner.is_none() || since.is_some_and(|steps| steps < self.team.settings.review_every) {
            return Ok(());
        }
        match self.review(prompt::REVIEW_REQUEST).await? {
            Some(Judgement { done: true, answer, .. }) if !answer.trim().is_empty() && !self.is_steered() => {
                Err(Claim { summary: answer, success: None }.into())
            }
            _ => Ok(()),
        }
    }

    /// The ending that the claim earns, or the planner's objection to it.
    pub(super) async fn check_claim(&mut self, claim: Claim) -> Flow<Result<Ending, String>> {
        if self.team.planner.is_none() || claim.success == Some(false) {
            return Ok(Ok(claim.into()));
        }
        let said = page_content(cut(&claim.summary, 400));
        let window = self.team.planner.as_ref().map_or(0, Model::window);
        let tokens = Budget { window, fixed: 0 }.result() / 2;
        let seen = digest::latest_result(&self.journal.events(), &self.journal.state(), tokens);
        let question = format!("The navigator says it has finished:\n{said}{seen}\n{}", prompt::REVIEW_REQUEST);
        let Some(Judgement { done: false, review, .. }) = self.review(&question).await? else {
            return Ok(Ok(claim.into()));
        };
        self.rejected_claims += 1;
        if self.rejected_claims <= OBJECTIONS {
            return Ok(Err("Not finished: the planner checked the page and disagrees.".to_owned()));
        }
        let answer = t!("not-confirmed", review = notes::review(&review), claim = claim.summary);
        Ok(Ok(Ending { status: EndStatus::Unsuccessful, answer, problem: None }))
    }

    /// `None` if the planner failed. The user is told, and the navigator goes on alone.
    async fn review(&mut self, question: &str) -> Flow<Option<Judgement>> {
        let text = json!({ "type": "string" });
        let schema = object(json!({
            "observation": text, "obstacles": text, "next_steps": strings(), "done": { "type": "boolean" }, "answer": text,
        }));
        match self.consult(question, &schema, |_: &Judgement| true).await? {
            Ok(judgement) => {
                self.journal.add(Body::Review(Review { done: judgement.done, ..judgement.review.clone() }));
                Ok(Some(judgement))
            }
            Err(problem) => {
                let text = t!("planner-failed", reason = problem.text);
                self.journal.add(Body::Notice(Notice::new("planner_failed", text)));
                Ok(None)
            }
        }
    }

    /// Asks the planner, or the navigator's model in that role if there is none, about the page as it is now.
    async fn consult<T: DeserializeOwned>(
        &mut self,
        question: &str,
        schema: &Value,
        usable: impl Fn(&T) -> bool,
    ) -> Flow<Result<T, Notice>> {
        if self.fresh_view.is_none() {
            let output = self.observe_text().await?;
            self.journal.add(Body::Observation(output));
        }
        let view = self.fresh_view.clone().unwrap_or_default();
        let model = self.team.planner.as_mut().unwrap_or(&mut self.team.navigator);
        let mut problem = Notice::new("planner_unreadable", t!("planner-unreadable"));
        let mut outcome = None;
        for _ in 0..ATTEMPTS {
            let request = brief(self.journal, model, &view, question, schema);
            match model.ask(self.journal, Role::Planner, request, &mut drop).await? {
                Ok(reply) => outcome = parse(&reply.text, schema).filter(&usable),
                Err(Setback::SteppedDown) => {}
                Err(Setback::Overflowed(overflow)) => problem = overflow,
                Err(Setback::Failed(failure)) => return Ok(Err(failure)),
            }
            if outcome.is_some() {
                break;
            }
        }
        // The navigator's own model may have stepped down.
        self.open_epoch()?;
        Ok(outcome.ok_or(problem))
    }
}

/// Journals what the planner is told now, and gives the request. A transcript that has grown too long starts afresh.
fn brief(journal: &Journal, model: &Model, view: &str, question: &str, schema: &Value) -> Request {
    let key = model_key(&model.settings);
    let budget = Budget { window: model.window(), fixed: protocol::tokens::estimate(prompt::PLANNER) };
    let closing = format!("The page now:\n{}\n{question}", page_content(cut(view, budget.result())));
    let request = |mut messages: Vec<Message>, text: &str| {
        messages.push(Message::User { text: text.to_owned(), images: Vec::new() });
        let (system, response_schema) = (prompt::PLANNER.to_owned(), Some(schema.clone()));
        Request { system, messages, response_schema, temperature: 0.15, ..Request::default() }
    };
    let (text, request, new_epoch) = {
        let (events, state) = (journal.events(), journal.state());
        let is_briefing = |event: &&Event| matches!(event.body, Body::Briefing { role: Role::Planner, .. });
        let last = events.iter().rfind(is_briefing).map_or(Seq(0), |event| event.seq);
        let steps = digest::steps(transcript::from(&events, last), budget.result());
        let news = format!("{}\n{steps}\n{closing}", digest::essentials(&events, &state));
        let earlier = transcript::planner(&events, &key);
        let continued = (!earlier.is_empty() && last > state.task.message).then(|| request(earlier, &news));
        match continued.filter(|request| model.estimate(request) <= budget.limit()) {
            Some(request) => (news, request, None),
            None => {
                let text = format!("{}\n{closing}", digest::summary(&events, &state, budget.result()));
                let request = request(Vec::new(), &text);
                (text, request, Some(key))
            }
        }
    };
    journal.add(Body::Briefing { role: Role::Planner, new_epoch, output: Output { text, ..Output::default() } });
    request
}

/// The first JSON object in the text that is a `T`, whatever prose or fence is around it.
fn parse<T: DeserializeOwned>(text: &str, schema: &Value) -> Option<T> {
    text.match_indices('{').take(20).find_map(|(start, _)| {
        let value = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>().next()?.ok()?;
        serde_json::from_value(coerce(value, schema)).ok()
    })
}

fn strings() -> Value {
    json!({ "type": "array", "items": { "type": "string" } })
}

fn object(properties: Value) -> Value {
    let required: Vec<_> =
        properties.as_object().into_iter().flat_map(|properties| properties.keys().cloned()).collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}
