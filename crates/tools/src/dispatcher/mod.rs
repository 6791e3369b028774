//! The dispatcher. Every call goes: parse, resolve its target, ask the gate, journal the intent, act.
//!
//! A caller owns its loop. It hands over one call at a time, gets an [`Outcome`], and has that recorded.

mod approval;
mod cookie_banners;
mod foresight;
mod observing;
mod recovery;
mod tracing;

pub use tracing::values_in_address;

use crate::blockers::Blockers;
use crate::context::{CanSaveData, Capability, Questions, Shared, SkillLoader, Workspace};
use crate::declaration::{AnyTool, Requirement};
use crate::error::ToolError;
use crate::offer::{Offer, Withheld};
use crate::outcome::{ActionProblem, CallFailure, Outcome};
use crate::output::ToolOutput;
use crate::registry::Registry;
use crate::requests::RequestGuard;
use crate::schema::coerce;
use crate::target::CallTarget;
use approval::{Approved, JudgedCall};
use async_trait::async_trait;
use futures::future::{Either, select};
use gate::secrets;
use host::{Browser, RequestGate};
use journal::{Ending, Journal, RunControl, RunResult};
use page::Page;
use protocol::act::MarkSecret;
use protocol::cards::Effect;
use protocol::ids::{CallId, Origin, Seq, TabId};
use protocol::journal::{Body, Notice, Output, ToolStatus};
use protocol::model::ToolCall;
use protocol::tokens;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::pin::pin;
use std::rc::Rc;
use transfers::{ArgumentUse, Fetcher, files};
use words::t;

/// The most calls in one batch: more than any task needs at once, and few enough to show on a card.
pub const MAX_CALLS: usize = 100;
/// What a tool may add to a view that already fills its budget.
const RESULT_MARGIN_TOKENS: u32 = 120;
/// A call that only reads is shown to the user as under way once it has taken this long.
const SLOW_READ_MS: u32 = 250;

/// The few things that the dispatcher must ask of whoever makes a call.
#[async_trait(?Send)]
pub trait Caller {
    /// Whether the caller could take in another result of full size.
    fn has_room_for_result(&self) -> bool {
        true
    }

    /// The tool that the caller will call next if this call succeeds, without first reading its result.
    fn next_tool(&self) -> Option<&str> {
        None
    }

    /// Whether the user has already said yes to what the gate would ask, as by approving a workflow.
    fn is_preapproved(&self, _effects: &BTreeSet<Effect>, _origins: &[Origin]) -> bool {
        false
    }

    /// The run has been paused and goes on. Returns whether the user changed the page so that waiting calls are void.
    async fn after_pause(&mut self, _dispatcher: &mut Dispatcher) -> RunResult<bool> {
        Ok(false)
    }
}

/// One for each run.
pub struct Dispatcher {
    pub registry: Registry,
    workspace: Workspace,
    journal: Rc<Journal>,
    control: Rc<RunControl>,
    browser: Rc<dyn Browser>,
    /// The tab that the conversation is shown for.
    home: TabId,
    offer: Offer,
    /// The latest of the user's messages that the caller has taken into account.
    seen_message: Seq,
    approved: BTreeMap<CallId, Approved>,
    requests: Rc<RequestGuard>,
    blockers: Blockers,
    /// The latest view from [`Self::observe`], until something may have changed the page.
    fresh_view: Option<String>,
    /// How many of the journal's events the typed text takes in.
    events_scanned: usize,
    tracing: tracing::Tracing,
}

impl Dispatcher {
    /// It begins with the built-in tools, offered as [`Offer::WITHOUT_MODEL`].
    pub fn new(
        journal: Rc<Journal>,
        control: Rc<RunControl>,
        requests: Rc<RequestGuard>,
        page: Page,
        home: TabId,
    ) -> Self {
        let (browser, shared) = (
            page.browser(),
            Shared { journal: journal.clone(), scratchpad_tokens: 0, can_save_data: CanSaveData(true), skills: None },
        );
        Self {
            registry: Registry::built_in(),
            workspace: Workspace { fetcher: Fetcher::new(page, journal.clone()), shared },
            journal,
            control,
            browser,
            home,
            offer: Offer::WITHOUT_MODEL,
            seen_message: Seq(0),
            approved: BTreeMap::new(),
            requests,
            blockers: Blockers::default(),
            fresh_view: None,
            events_scanned: 0,
            tracing: Default::default(),
        }
    }

    pub fn page(&mut self) -> &mut Page {
        &mut self.workspace.fetcher.page
    }

    pub fn fetcher(&self) -> &Fetcher {
        &self.workspace.fetcher
    }

    pub fn home_tab(&self) -> TabId {
        self.home
    }

    pub fn offer(&self) -> Offer {
        self.offer
    }

    /// A call to a tool that this withholds is refused.
    pub fn set_offer(&mut self, offer: Offer) {
        (self.offer, self.workspace.fetcher.vision) = (offer, offer.vision);
        let can_save_data = self.registry.offered(offer).any(|tool| tool.declaration().name == crate::names::SAVE_DATA);
        self.workspace.shared.can_save_data = CanSaveData(can_save_data);
    }

    /// The most that one view or result may hold. A longer result is cut.
    pub fn result_tokens(&self) -> u32 {
        self.workspace.fetcher.page.budget_tokens()
    }

    pub fn set_budgets(&mut self, result_tokens: u32, scratchpad_tokens: u32) {
        self.page().set_budget(result_tokens);
        self.workspace.shared.scratchpad_tokens = scratchpad_tokens;
    }

    pub fn set_skills(&mut self, skills: Rc<dyn SkillLoader>) {
        self.workspace.shared.skills = Some(skills);
    }

    /// The caller has taken the user's messages so far into account.
    pub fn acknowledge_messages(&mut self) {
        self.seen_message = self.journal.state().last_user_message;
    }

    /// Whether the user has written since then. Calls are skipped until the caller has acknowledged that.
    pub fn has_new_user_message(&self) -> bool {
        self.journal.state().last_user_message != self.seen_message
    }

    /// Begins a new batch of calls, in which no card of an earlier batch counts.
    pub fn begin_batch(&mut self) {
        self.approved.clear();
        self.page().note_results_read();
    }

    /// Waits until the user has decided on the requests that the browser is holding. Returns whether any request was
    /// denied that the caller has not been told of.
    pub async fn wait_for_held_requests(&self) -> bool {
        self.requests.clone().until_decided().await;
        self.requests.peek_report().denied
    }

    /// For a model: what has become of the requests that pages made between calls.
    pub fn take_request_report(&self) -> Option<String> {
        self.requests.take_report().text()
    }

    /// While the run is paused the page is the user's. Returns what [`Caller::after_pause`] does, if there was a pause.
    pub async fn wait_while_paused(&mut self, caller: &mut dyn Caller) -> RunResult<bool> {
        self.control.begin_requested_pause();
        if self.journal.state().paused.is_none() {
            return Ok(false);
        }
        self.wait_for_held_requests().await;
        self.browser.release().await;
        self.journal.flush().await?;
        self.journal.until(|state| state.paused.is_none().then_some(())).await;
        caller.after_pause(self).await
    }

    /// Journals the call and carries it out, if it may be. Follow it with [`Self::record`].
    pub async fn dispatch(&mut self, call: &ToolCall, caller: &mut dyn Caller) -> RunResult<Outcome> {
        self.journal.add(Body::ToolCall(call.clone()));
        self.scan_typed_text();
        self.page().take_showed_whole_view();
        let next = caller.next_tool().and_then(|name| self.registry.get(name));
        let acts_next = next.is_some_and(|tool| tool.declaration().effects.contains(&Effect::Act));
        self.page().defers_reports = acts_next;
        let (element, site, result) = match self.admit(call, caller).await {
            Ok(judged) => (judged.element(), judged.target.origins.first().cloned(), self.execute(call, judged).await),
            Err(failure) => (None, None, Err(failure)),
        };
        self.wait_for_held_requests().await;
        self.requests.end_call();
        self.page().defers_reports = false;
        self.note_downloads();
        let shows_whole_view = self.page().take_showed_whole_view();
        let mut outcome = Outcome {
            element,
            site,
            shows_whole_view,
            screen: self.page().screen_hash(),
            ..self.outcome_of(result).await?
        };
        // A call that ends the run has no result that a model would read.
        if outcome.follow_up.is_none() {
            self.requests.take_report().add_to(&mut outcome);
            if !(acts_next && outcome.lets_batch_go_on()) {
                self.add_what_is_owed(&mut outcome).await?;
            }
        }
        Ok(outcome)
    }

    /// Makes the downloads that have begun files of the conversation.
    pub fn note_downloads(&mut self) {
        for download in self.page().take_downloads() {
            files::note_download(&mut self.workspace.fetcher, download);
        }
    }

    /// Also for a caller that has done a call's follow-up.
    pub async fn outcome_of(&mut self, result: Result<ToolOutput, CallFailure>) -> RunResult<Outcome> {
        let error = |text| Outcome::new(ToolStatus::Error, text);
        Ok(match result {
            Ok(output) => output.into(),
            Err(CallFailure::End(ending)) => return Err(ending),
            Err(CallFailure::LeftOut) => Outcome {
                left_out: true,
                ..Outcome::new(ToolStatus::Denied, "Denied: the user left this one out.".to_owned())
            },
            Err(CallFailure::Denied(text)) => Outcome::new(ToolStatus::Denied, text),
            Err(CallFailure::Skipped(reason)) => {
                Outcome::new(ToolStatus::Skipped, format!("Skipped, because {reason}."))
            }
            Err(CallFailure::Tool(ToolError::Unknown(text))) => Outcome::new(ToolStatus::Unknown, text),
            Err(CallFailure::Tool(ToolError::Failed(text))) => error(text),
            Err(CallFailure::Tool(ToolError::Covered(text))) => {
                Outcome { problem: Some(ActionProblem::Covered), ..error(text) }
            }
            Err(CallFailure::Tool(ToolError::Page(cause))) => error(self.explain(cause).await?),
        })
    }

    /// The outcome as the journal keeps it: masked, cut to its budget, and with its sources. It has no image yet.
    pub fn render(&mut self, outcome: &Outcome) -> Output {
        let whole = self.masked(outcome.text.clone());
        let kept = tokens::truncate(&whole, self.result_tokens() + RESULT_MARGIN_TOKENS);
        if kept.len() < whole.len() {
            // A later report must not build on lines that were cut off.
            self.page().forget_shown();
        }
        let note = if kept.len() < whole.len() { "\n(The rest does not fit your window.)" } else { "" };
        let mut output = self.output(format!("{kept}{note}"));
        let trace = output.trace.get_or_insert_default();
        (trace.target, trace.site) = (outcome.element.clone(), outcome.site.clone());
        output
    }

    /// Journals a call's result, which closes the call. `output` is from [`Self::render`].
    pub fn record(&self, id: CallId, status: ToolStatus, output: Output) {
        self.journal.add(Body::ToolResult { id, status, output });
    }

    /// Takes in the calls that have been journalled since this was last done, in this run or in earlier ones.
    fn scan_typed_text(&mut self) {
        let events = self.journal.events();
        for event in events.iter().skip(std::mem::replace(&mut self.events_scanned, events.len())) {
            if let Body::ToolCall(call) = &event.body {
                // One that is not registered now may have been a skill's.
                let tool = self.registry.get(&call.name);
                let usage = tool.map_or(ArgumentUse::AllSent, |tool| tool.declaration().argument_use);
                self.workspace.fetcher.typed_text.add(&call.arguments, usage);
            }
        }
    }

    /// Takes the call as far as the gate's yes.
    async fn admit(&mut self, call: &ToolCall, caller: &mut dyn Caller) -> Result<JudgedCall, CallFailure> {
        let was_request_denied = self.wait_for_held_requests().await;
        if self.has_new_user_message() {
            return Err(CallFailure::STEERED);
        }
        let tool = self.offered_tool(&call.name)?;
        let arguments = coerced_arguments(&*tool, &call.arguments)?;
        if tool.declaration().effects.is_empty() {
            return Ok(JudgedCall::without_effects(tool, arguments));
        }
        // The call was chosen in the belief that the step before it had worked.
        if was_request_denied {
            return Err(CallFailure::Denied("This call was not made.".to_owned()));
        }
        if !caller.has_room_for_result() {
            return Err(CallFailure::Skipped("the results before it fill your window. Call it again by itself"));
        }
        self.authorise(call, &arguments, caller).await
    }

    async fn execute(&mut self, call: &ToolCall, judged: JudgedCall) -> Result<ToolOutput, CallFailure> {
        let element = judged.element();
        let JudgedCall { tool, mut arguments, target, effects, step, .. } = judged;
        // Even a call with no effect may take long, as one that waits for the user does.
        self.fresh_view = None;
        if effects.iter().any(|effect| matches!(effect, Effect::Act | Effect::Navigate)) {
            self.begin_trace(&target);
        }
        step.into_iter().for_each(|step| self.requests.begin_step(step));
        if !target.plans.is_empty() {
            self.requests.begin_reading(self.fetcher().page.tab());
        }
        if tool.declaration().saves || effects.iter().any(|effect| *effect != Effect::Read) {
            let (id, origins) = (call.id.clone(), target.origins.clone());
            self.journal.add(Body::Intent { id, effects: effects.clone(), origins, target: element });
        } else if !effects.is_empty() {
            return match self.read(&*tool, &arguments, target).await {
                Ok(output) => self.clear_blockers(Ok(output)).await,
                Err(CallFailure::Tool(error)) => self.clear_blockers(Err(error)).await,
                Err(other) => Err(other),
            };
        }
        if let Err(error) = self.journal.flush().await {
            let text = "Not run, because it could not be stored first.".to_owned();
            self.record(call.id.clone(), ToolStatus::Skipped, Output { text, ..Output::default() });
            return Err(CallFailure::End(error.into()));
        }
        if let Some((text, field)) = target.typed().filter(|_| effects.contains(&Effect::Secret)) {
            let stored = self.journal.services.records.settings().await.map_err(Ending::from)?.secrets;
            self.browser.ask_at(&field.address, MarkSecret(field.address.node)).await.map_err(ToolError::from)?;
            arguments = secrets::fill_in_secrets(&arguments, text, &field.origin, &stored);
        }
        secrets::unescape_typed(&mut arguments);
        let result = tool.run(&mut self.workspace, &arguments, target).await;
        if effects.is_empty() { Ok(result?) } else { self.clear_blockers(result).await }
    }

    async fn clear_blockers(&mut self, result: Result<ToolOutput, ToolError>) -> Result<ToolOutput, CallFailure> {
        let Workspace { fetcher, shared } = &mut self.workspace;
        Ok(self.blockers.clear(&mut fetcher.page, Questions::of(shared), result).await?)
    }

    /// Reading is safe to repeat, so it does not wait for the store. If it takes a while, the user is shown the step.
    async fn read(
        &mut self,
        tool: &dyn AnyTool,
        arguments: &Value,
        target: CallTarget,
    ) -> Result<ToolOutput, CallFailure> {
        let (journal, browser) = (&self.journal, &self.browser);
        let show_step = async {
            if let Some(operator) = browser.operator() {
                operator.pause(SLOW_READ_MS).await;
            }
            journal.flush().await
        };
        match select(tool.run(&mut self.workspace, arguments, target), pin!(show_step)).await {
            Either::Left((output, _)) => Ok(output?),
            Either::Right((Ok(()), reading)) => Ok(reading.await?),
            Either::Right((Err(error), _)) => Err(CallFailure::End(error.into())),
        }
    }

    /// The tool of this name, if the caller is offered it.
    fn offered_tool(&self, name: &str) -> Result<Rc<dyn AnyTool>, CallFailure> {
        let Some(tool) = self.registry.get(name) else {
            let names: Vec<_> = self.registry.offered(self.offer).map(|tool| tool.declaration().name).collect();
            let text = format!("Unknown tool {:?}. Use one of: {}.", tokens::truncate(name, 30), names.join(", "));
            return Err(ToolError::Failed(text).into());
        };
        let Some(withheld) = self.offer.withholds(&tool.declaration()) else { return Ok(tool) };
        Err(CallFailure::Denied(match withheld {
            Withheld::Mode => gate::ASK_MODE_REFUSAL.to_owned(),
            Withheld::Lacking(Requirement::Profile) => {
                "Refused: the user has no profile turned on. Ask them.".to_owned()
            }
            Withheld::Lacking(Requirement::Skills) => "Refused: the user has no skill turned on.".to_owned(),
            Withheld::Lacking(Requirement::Dev) => format!("Refused: {name} needs Dev mode, which the user chooses."),
            Withheld::Lacking(_) => format!("Refused: {name} needs a model that can see. Use the page's text."),
            Withheld::Tier(tier) => {
                let text = t!("tier-needed-for", tool = name, tier = words::tier(tier));
                self.journal.notice_once(Notice { offer_tier: Some(tier), ..Notice::new("tier_needed", text) });
                format!("Refused: {name} needs the {tier:?} tier. Use the tools that you were given.")
            }
        }))
    }
}

fn coerced_arguments(tool: &dyn AnyTool, given: &Value) -> Result<Value, ToolError> {
    let schema = tool.schema();
    match coerce(given.clone(), &schema.parameters) {
        object @ Value::Object(_) => Ok(object),
        Value::Null => Ok(Value::Object(serde_json::Map::new())),
        _ => Err(ToolError::Failed(format!(
            "The arguments of {} are not a complete JSON object, so it was not run. Call it again with valid JSON.",
            schema.name
        ))),
    }
}
