//! The loop: ask the model, have its calls dispatched, and go round until something ends the run.

use super::models::RunModels;
use super::navigator::Navigator;
use super::planner::{self, Planner};
use super::shared::Shared;
use super::vision::{self, ScreenshotTrigger};
use super::{adapters, attachments, long_documents};
use crate::repetition::{Repetition, RepetitionDetector};
use async_trait::async_trait;
use journal::{Ending, RunResult};
use protocol::cards::Effect;
use protocol::ids::CallId;
use protocol::journal::{Body, EndStatus, Mode, Notice, ToolStatus};
use protocol::model::{Tier, ToolCall};
use protocol::tokens;
use std::rc::Rc;
use tools::{Caller, Dispatcher, FinalAnswer, FollowUp, MAX_CALLS, Offer, Outcome};
use words::t;

/// Replies in a row with nothing usable in them, after which the run gives up.
const MAX_UNUSABLE_REPLIES: u32 = 4;
const UNSEEN_MESSAGE: &str = "The page showed that message after your last step. Take it into account, then finish.";

pub struct ModelLoop<'a> {
    shared: &'a Shared,
    dispatcher: &'a mut Dispatcher,
    models: RunModels,
    navigator: Navigator,
    planner: Planner,
    repetition: RepetitionDetector,
    unusable_replies: u32,
    /// The run has acted on a page since it last looked for messages that the model has not seen.
    has_acted: bool,
}

/// The caller of one reply's calls.
struct Batch<'a> {
    models: &'a mut RunModels,
    /// The size of its results so far.
    results_tokens: u32,
    next_tool: Option<&'a str>,
}

#[async_trait(?Send)]
impl Caller for Batch<'_> {
    fn has_room_for_result(&self) -> bool {
        self.results_tokens + self.models.budget.result() <= self.models.budget.room() / 4 * 3
    }

    fn next_tool(&self) -> Option<&str> {
        self.next_tool
    }

    async fn after_pause(&mut self, dispatcher: &mut Dispatcher) -> RunResult<bool> {
        self.models.after_pause(dispatcher).await
    }
}

impl<'a> ModelLoop<'a> {
    /// Shows the navigator the files and the page.
    pub async fn start(shared: &'a Rc<Shared>, dispatcher: &'a mut Dispatcher) -> RunResult<Self> {
        let mut models = RunModels::load(shared.clone()).await?;
        models.open_epoch(dispatcher)?;
        adapters::load_adapters_and_tools(&mut models, dispatcher).await?;
        attachments::show_new(&mut models, dispatcher).await?;
        let (navigator, planner, repetition) = Default::default();
        let mut this =
            Self { shared, dispatcher, models, navigator, planner, repetition, unusable_replies: 0, has_acted: false };
        this.show_page().await?;
        Ok(this)
    }

    pub async fn step(&mut self) -> RunResult {
        if self.shared.journal.state().steps >= self.models.settings.step_limit {
            return Err(Ending::new(EndStatus::StepLimit));
        }
        self.models.wait_until_allowed_to_ask(self.dispatcher).await?;
        if self.shared.is_compaction_requested.take() && self.shared.compact().is_some() {
            self.dispatcher.page().forget_shown();
            self.show_page().await?;
        }
        self.dispatcher.wait_for_held_requests().await;
        self.dispatcher.take_request_report().inspect(|report| self.shared.add_guidance(report));
        self.dispatcher.acknowledge_messages();
        let (models, dispatcher) = (&mut self.models, &mut *self.dispatcher);
        attachments::show_new(models, dispatcher).await?;
        adapters::load_adapters_and_tools(models, dispatcher).await?;
        planner::review_if_due(models, dispatcher).await?;
        if !planner::plan_if_due(models, dispatcher).await? {
            return Ok(());
        }
        let Some(reply) = self.navigator.ask(models, dispatcher).await? else { return Ok(()) };

        let malformed = reply.calls.iter().any(|call| call.arguments.is_string());
        let empty = reply.calls.is_empty() && reply.text.trim().is_empty();
        // Half an answer is worth showing, but a task must not end on half a step.
        let unfinished = reply.calls.is_empty() && reply.cut_off && self.dispatcher.offer().mode != Mode::Ask;
        if reply.calls.is_empty() && !empty && !unfinished {
            // The planner's objection, if any, reaches the navigator as a review.
            self.finish(FinalAnswer { summary: reply.text, success: None }).await?;
        }
        self.carry_out(reply.calls).await?;
        self.count_unusable(malformed || empty || unfinished)?;
        if unfinished {
            self.shared.add_guidance("Your reply was cut off, and nothing in it was done. Reply more briefly.");
        } else if empty {
            self.shared.add_guidance("Your reply was empty. Call a tool or give the answer.");
        }
        self.check_for_repetition()
    }

    /// Shows the navigator the viewport, with a screenshot if the view alone says nothing.
    async fn show_page(&mut self) -> RunResult {
        let mut output = self.dispatcher.observe().await?;
        vision::add_screenshot_if_due(&mut self.models, self.dispatcher, &mut output, ScreenshotTrigger::View).await?;
        self.shared.journal.add(Body::Observation(output));
        Ok(())
    }

    /// Runs one reply's calls in order. The first that does not succeed skips the rest.
    async fn carry_out(&mut self, calls: Vec<ToolCall>) -> RunResult {
        let (journal, mut results_tokens) = (&self.shared.journal, 0);
        self.dispatcher.begin_batch();
        let mut has_unread_message = false;
        for (index, call) in calls.iter().enumerate() {
            if index == MAX_CALLS {
                journal.abandon_calls(&format!("one reply may make {MAX_CALLS} calls at most"));
                break;
            }
            if self.dispatcher.wait_while_paused(&mut self.models).await? {
                journal.abandon_calls("the user changed the page");
                break;
            }
            // An earlier call of this reply may have loaded the skill whose tool this is.
            self.models.register_skill_tools(self.dispatcher);
            let next_tool = calls.get(index + 1).filter(|_| index + 1 < MAX_CALLS).map(|next| &*next.name);
            let mut batch = Batch { models: &mut self.models, results_tokens, next_tool };
            let mut outcome = self.dispatcher.dispatch(call, &mut batch).await?;
            let tool = self.dispatcher.registry.get(&call.name);
            self.has_acted |= tool.is_some_and(|tool| tool.declaration().effects.contains(&Effect::Act));
            has_unread_message |= outcome.tells_of_message;
            match outcome.follow_up.take() {
                Some(FollowUp::Finish(_)) if has_unread_message => {
                    return self
                        .conclude(
                            call.id.clone(),
                            outcome,
                            Ok("Not finished: the page showed a message, which is in the results above.".to_owned()),
                        )
                        .await;
                }
                Some(FollowUp::Finish(answer)) => {
                    let objection = self.finish(answer).await;
                    return self.conclude(call.id.clone(), outcome, objection).await;
                }
                Some(FollowUp::Postpone(summary)) => {
                    let objection = self.end_unless_steered(FinalAnswer { summary, success: None }.into());
                    return self.conclude(call.id.clone(), outcome, objection).await;
                }
                Some(FollowUp::ReadDocument(question)) => {
                    let notes = long_documents::answer(&mut self.models, self.dispatcher, question).await;
                    let (element, site) = (outcome.element, outcome.site);
                    outcome = Outcome { element, site, ..self.dispatcher.outcome_of(notes).await? };
                }
                None => {}
            }
            self.repetition.record(call, &outcome);
            let goes_on = outcome.lets_batch_go_on();
            results_tokens += self.record(call.id.clone(), outcome).await?;
            if !goes_on {
                journal.abandon_calls("an earlier call did not succeed");
                break;
            }
        }
        Ok(())
    }

    /// Journals a call's result, with its picture. Returns its size in tokens.
    async fn record(&mut self, id: CallId, outcome: Outcome) -> RunResult<u32> {
        let (models, dispatcher) = (&mut self.models, &mut *self.dispatcher);
        let mut output = dispatcher.render(&outcome);
        match outcome.image {
            Some(image) => vision::attach(models, &mut output, image).await?,
            None if outcome.page_changed => {
                vision::add_screenshot_if_due(models, dispatcher, &mut output, ScreenshotTrigger::Action).await?
            }
            None => {}
        }
        let size = tokens::estimate(&output.text);
        dispatcher.record(id, outcome.status, output);
        Ok(size)
    }

    /// Records the call that was to end the run: as done if `objection` is the ending, and else as failed.
    async fn conclude(&mut self, id: CallId, outcome: Outcome, objection: RunResult<String>) -> RunResult {
        let outcome = match &objection {
            Ok(objection) => Outcome::new(ToolStatus::Error, objection.clone()),
            Err(_) => Outcome::new(ToolStatus::Ok, outcome.text),
        };
        self.record(id, outcome).await?;
        self.shared.journal.abandon_calls("it came after done");
        objection.map(drop)
    }

    /// Ends the run, unless the planner objects or the user has more to say. Then it returns the reason.
    async fn finish(&mut self, answer: FinalAnswer) -> RunResult<String> {
        if std::mem::take(&mut self.has_acted)
            && let Some(messages) = self.dispatcher.observe_messages().await
        {
            self.shared.journal.add(Body::Observation(messages));
            self.shared.add_guidance(UNSEEN_MESSAGE);
            return Ok("Not finished.".to_owned());
        }
        let checked = self.planner.check_answer(&mut self.models, self.dispatcher, answer).await?;
        if self.dispatcher.wait_for_held_requests().await {
            return Ok("Not finished: the user has denied a request of the page.".to_owned());
        }
        match checked {
            Ok(ending) => self.end_unless_steered(ending),
            Err(objection) => Ok(objection),
        }
    }

    fn end_unless_steered(&self, ending: Ending) -> RunResult<String> {
        if self.dispatcher.has_new_user_message() {
            return Ok("Not finished: the user has written again.".to_owned());
        }
        if ending.status == EndStatus::Unsuccessful {
            self.offer_next_tier();
        }
        self.shared.control.begin_closing();
        Err(ending)
    }

    fn offer_next_tier(&self) {
        let (offer, registry) = (self.dispatcher.offer(), &self.dispatcher.registry);
        let tier = match offer.tier {
            Tier::Compact => Tier::Mid,
            Tier::Mid | Tier::Full => Tier::Full,
        };
        if registry.offered(Offer { tier, ..offer }).count() > registry.offered(offer).count() {
            let text = t!("tier-needed", tier = words::tier(tier));
            self.shared.journal.notice_once(Notice { offer_tier: Some(tier), ..Notice::new("tier_needed", text) });
        }
    }

    fn count_unusable(&mut self, unusable: bool) -> RunResult {
        self.unusable_replies = if unusable { self.unusable_replies + 1 } else { 0 };
        if self.unusable_replies < MAX_UNUSABLE_REPLIES {
            return Ok(());
        }
        Err(Notice::new("unusable_replies", t!("unusable-replies", count = MAX_UNUSABLE_REPLIES)).into())
    }

    fn check_for_repetition(&mut self) -> RunResult {
        match self.repetition.verdict() {
            Repetition::No => {}
            Repetition::Nudge => self.shared.add_guidance(
                "You are repeating the same steps with the same results. \
                 Try something different, or call done and say what is in the way.",
            ),
            Repetition::Stop => return Err(Notice::new("looping", t!("looping")).into()),
        }
        Ok(())
    }
}
