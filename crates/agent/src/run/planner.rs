//! The planner: a plan for the user to approve, reviews along the way, and a check of the navigator's claim to be done.

use super::model::{Model, ModelFailure};
use super::models::RunModels;
use crate::context::budget::Budget;
use crate::context::{digest, transcript};
use crate::prompt::{self, page_content};
use journal::{Ending, Journal, RunResult, describe, model_key};
use llm::{Message, Request};
use protocol::cards::{Card, Plan};
use protocol::ids::Seq;
use protocol::journal::{Body, EndStatus, Event, Mode, Notice, Output, Review, Role};
use protocol::port::CardAnswer;
use protocol::tokens::truncate;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tools::{Dispatcher, FinalAnswer, coerce};
use words::t;

/// How often the planner may send the navigator back to work before the run ends as unconfirmed.
const MAX_OBJECTIONS: u32 = 3;
/// Requests for one answer, counting those that were refused or came back unreadable.
const MAX_ATTEMPTS: u32 = 4;

#[derive(Deserialize)]
struct ReviewReply {
    done: bool,
    #[serde(default)]
    answer: String,
    #[serde(flatten)]
    review: Review,
}

#[derive(Default)]
pub struct Planner {
    /// How often it has sent the navigator back to work in this run.
    objections: u32,
}

impl Planner {
    /// The ending that the navigator's answer earns, or the planner's objection to it.
    pub async fn check_answer(
        &mut self,
        models: &mut RunModels,
        dispatcher: &mut Dispatcher,
        claim: FinalAnswer,
    ) -> RunResult<Result<Ending, String>> {
        let journal = models.journal();
        if models.planner.is_none() || claim.success == Some(false) {
            return Ok(Ok(claim.into()));
        }
        let said = page_content(truncate(&claim.summary, 400));
        let window = models.planner.as_ref().map_or(0, Model::window);
        let tokens = Budget { window, fixed: 0 }.result() / 2;
        let seen = digest::latest_result(&journal.events(), &journal.state(), tokens);
        let question = format!("The navigator says it has finished:\n{said}{seen}\n{}", prompt::REVIEW_REQUEST);
        let Some(ReviewReply { done: false, review, .. }) = review(models, dispatcher, &question).await? else {
            return Ok(Ok(claim.into()));
        };
        self.objections += 1;
        if self.objections <= MAX_OBJECTIONS {
            return Ok(Err("Not finished: the planner checked the page and disagrees.".to_owned()));
        }
        let answer = t!("not-confirmed", review = describe::review(&review), claim = claim.summary);
        Ok(Ok(Ending::with_answer(EndStatus::Unsuccessful, answer)))
    }
}

/// Tells whether the run may go on to act: no plan is wanted, or one is approved.
pub async fn plan_if_due(models: &mut RunModels, dispatcher: &mut Dispatcher) -> RunResult<bool> {
    let journal = models.journal();
    let planned = journal.state().task.plan.is_some();
    if planned || !models.settings.plan_before_act || dispatcher.offer().mode == Mode::Ask {
        return Ok(true);
    }
    let schema = object(json!({ "goal": { "type": "string" }, "steps": strings() }));
    let plan =
        consult(models, dispatcher, prompt::PLAN_REQUEST, &schema, |plan: &Plan| !plan.steps.is_empty()).await??;
    if dispatcher.has_new_user_message() {
        return Ok(false);
    }
    match journal.ask(Card::Plan { plan }).await? {
        Some(CardAnswer::Plan(None)) => Err(Ending::new(EndStatus::Stopped)),
        // Whether the user approved it or wrote instead, the step starts again.
        _ => Ok(false),
    }
}

/// Has the planner look at a new task, and again every so many steps. It may answer, which ends the run.
pub async fn review_if_due(models: &mut RunModels, dispatcher: &mut Dispatcher) -> RunResult {
    let journal = models.journal();
    let since = journal.state().task.steps_since_review;
    if models.planner.is_none() || since.is_some_and(|steps| steps < models.settings.review_every) {
        return Ok(());
    }
    match review(models, dispatcher, prompt::REVIEW_REQUEST).await? {
        Some(ReviewReply { done: true, answer, .. })
            if !answer.trim().is_empty() && !dispatcher.has_new_user_message() =>
        {
            Err(FinalAnswer { summary: answer, success: None }.into())
        }
        _ => Ok(()),
    }
}

/// `None` if the planner failed. The user is told, and the navigator goes on alone.
async fn review(models: &mut RunModels, dispatcher: &mut Dispatcher, question: &str) -> RunResult<Option<ReviewReply>> {
    let journal = models.journal();
    let text = json!({ "type": "string" });
    let schema = object(json!({
        "observation": text, "obstacles": text, "next_steps": strings(), "done": { "type": "boolean" }, "answer": text,
    }));
    match consult(models, dispatcher, question, &schema, |_: &ReviewReply| true).await? {
        Ok(judgement) => {
            journal.add(Body::Review(Review { done: judgement.done, ..judgement.review.clone() }));
            Ok(Some(judgement))
        }
        Err(problem) => {
            let text = t!("planner-failed", reason = problem.text);
            journal.add(Body::Notice(Notice::new("planner_failed", text)));
            Ok(None)
        }
    }
}

/// Asks the planner, or the navigator's model in that role if there is none, about the page as it is now.
async fn consult<T: DeserializeOwned>(
    models: &mut RunModels,
    dispatcher: &mut Dispatcher,
    question: &str,
    schema: &Value,
    usable: impl Fn(&T) -> bool,
) -> RunResult<Result<T, Notice>> {
    let journal = models.journal();
    if dispatcher.fresh_view().is_none() {
        journal.add(Body::Observation(dispatcher.observe().await?));
    }
    let view = dispatcher.fresh_view().unwrap_or_default().to_owned();
    let model = models.planner.as_mut().unwrap_or(&mut models.navigator);
    let mut problem = Notice::new("planner_unreadable", t!("planner-unreadable"));
    let mut outcome = None;
    for _ in 0..MAX_ATTEMPTS {
        let request = prepare_request(&journal, model, &view, question, schema);
        match model.ask(&journal, Role::Planner, request, &mut drop).await? {
            Ok(reply) => outcome = parse(&reply.text, schema).filter(&usable),
            Err(ModelFailure::FeatureRefused) => {}
            Err(ModelFailure::Overflowed(overflow)) => problem = overflow,
            Err(ModelFailure::Failed(failure)) => return Ok(Err(failure)),
        }
        if outcome.is_some() {
            break;
        }
    }
    // The navigator's own model may have been found to lack a feature.
    models.open_epoch(dispatcher)?;
    Ok(outcome.ok_or(problem))
}

/// Journals what the planner is told now, and gives the request. A transcript that has grown too long starts afresh.
fn prepare_request(journal: &Journal, model: &Model, view: &str, question: &str, schema: &Value) -> Request {
    let key = model_key(&model.settings);
    let budget = Budget { window: model.window(), fixed: protocol::tokens::estimate(prompt::PLANNER) };
    let closing = format!("The page now:\n{}\n{question}", page_content(truncate(view, budget.result())));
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
pub fn parse<T: DeserializeOwned>(text: &str, schema: &Value) -> Option<T> {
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
