//! Takes a call through the gate, and puts to the user what the gate will not decide.

use super::foresight::Foresight;
use super::{Caller, Dispatcher, MAX_CALLS, coerced_arguments};
use crate::declaration::{AnyTool, Batching, Declaration};
use crate::error::ToolError;
use crate::outcome::CallFailure;
use crate::requests::TakenStep;
use crate::target::CallTarget;
use gate::{Authority, Impact, Request, Verdict, secrets};
use host::{PageError, origin_of};
use journal::{CallStage, Ending};
use protocol::cards::{Card, Consequence, Decision, Effect, ProposedCall};
use protocol::ids::{CallId, DocumentId};
use protocol::model::ToolCall;
use protocol::port::CardAnswer;
use protocol::target::TargetRecord;
use serde_json::Value;
use std::collections::BTreeSet;
use std::rc::Rc;

/// A page may draw the control anew between its capture and the look at its form.
const MAX_RESOLVE_ATTEMPTS: usize = 6;

/// A call whose target is resolved, with the gate's verdict on it.
pub(super) struct JudgedCall {
    pub tool: Rc<dyn AnyTool>,
    pub arguments: Value,
    pub target: CallTarget,
    /// Those that the tool declares, and those that were recognised in its target and arguments.
    pub effects: Vec<Effect>,
    /// For a call that may set off requests.
    pub step: Option<TakenStep>,
    impact: Impact,
    verdict: Verdict,
    proposal: ProposedCall,
}

/// The user's yes to one call. It lasts only in memory, and only until that call is next judged.
pub(super) struct Approved {
    effects: BTreeSet<Effect>,
    document: Option<DocumentId>,
    proposal: ProposedCall,
}

impl JudgedCall {
    /// For a tool that touches nothing outside the conversation, which leaves the gate nothing to judge.
    pub fn without_effects(tool: Rc<dyn AnyTool>, arguments: Value) -> Self {
        let (target, effects, step, impact, proposal) = Default::default();
        Self { tool, arguments, target, effects, step, impact, verdict: Verdict::Allow, proposal }
    }

    /// The call is to run. The yes to it is also a yes to the requests that it makes, up to what the user was shown.
    fn admitted(self, caller: &dyn Caller) -> Self {
        let is_approved_whole = caller.is_preapproved(&[Effect::Irreversible].into(), &self.target.origins);
        let sends = self.effects.iter().any(|effect| matches!(effect, Effect::Upload | Effect::Script));
        let allowed = match () {
            () if is_approved_whole => self.impact.max(Impact::Irreversible(Consequence::Unspecified)),
            () if sends => self.impact.max(Impact::Change),
            () => self.impact,
        };
        self.step.iter().for_each(|step| step.allowed.set(step.allowed.get().max(allowed)));
        self
    }

    pub fn element(&self) -> Option<TargetRecord> {
        self.target.element.as_ref().map(|element| element.record.clone())
    }

    /// What a yes to this call would cover. `None` unless the gate wants one.
    fn approval_needed(&self) -> Option<Approved> {
        let Verdict::Ask(effects) = &self.verdict else { return None };
        let mut proposal = self.proposal.clone();
        // A control's number already ties it to its row. The row's text may change meanwhile, as a timestamp does.
        if let Some(target) = proposal.target.as_mut().filter(|target| target.number.is_some()) {
            (target.context, target.needs_context) = Default::default();
        }
        proposal.target.iter_mut().for_each(|target| target.details = Default::default());
        // A hidden field may hold the time, and a dialog's words may count down.
        proposal.request.iter_mut().for_each(|request| request.fields.clear());
        proposal.values.retain(|(label, _)| !label.is_empty() || self.target.element.is_none());
        let document = self.target.element.as_ref().map(|element| element.address.document.clone());
        Some(Approved { effects: effects.clone(), document, proposal })
    }
}

impl Approved {
    fn covers(&self, now: &Self) -> bool {
        now.effects.is_subset(&self.effects) && (&self.document, &self.proposal) == (&now.document, &now.proposal)
    }
}

impl Dispatcher {
    /// After a card the call is resolved and judged again, as the page may have moved on.
    pub(super) async fn authorise(
        &mut self,
        call: &ToolCall,
        arguments: &Value,
        caller: &mut dyn Caller,
    ) -> Result<JudgedCall, CallFailure> {
        loop {
            if self.journal.state().left_out.contains(&call.id) {
                return Err(CallFailure::LeftOut);
            }
            // The registry may have changed during a pause.
            let tool = self.registry.get(&call.name);
            let tool = tool.ok_or_else(|| ToolError::Failed("The user has turned that tool off.".into()))?;
            let judged = self.judge(&call.id, tool, arguments.clone()).await?;
            let approved = self.approved.remove(&call.id).zip(judged.approval_needed());
            match &judged.verdict {
                _ if self.has_new_user_message() => return Err(CallFailure::STEERED),
                Verdict::Allow => return Ok(judged.admitted(caller)),
                Verdict::Refuse(reason) => return Err(CallFailure::Denied(reason.clone())),
                Verdict::Ask(effects) if caller.is_preapproved(effects, &judged.target.origins) => {
                    return Ok(judged.admitted(caller));
                }
                Verdict::Ask(_) if approved.is_some_and(|(then, now)| then.covers(&now)) => {
                    return Ok(judged.admitted(caller));
                }
                Verdict::Ask(_) => self.request_approval(judged, caller).await?,
            }
        }
    }

    /// One card for the call and for the like ones that follow it in the same batch.
    async fn request_approval(&mut self, first: JudgedCall, caller: &mut dyn Caller) -> Result<(), CallFailure> {
        let (denial, tool) = (gate::denial(&first.target.origins), first.tool.declaration().name.to_owned());
        self.page().omits_view_in_errors = true;
        let steps = self.with_like_calls(first).await;
        self.page().omits_view_in_errors = false;

        let approvals: Vec<_> = steps.iter().filter_map(JudgedCall::approval_needed).collect();
        let effects: BTreeSet<_> = approvals.iter().flat_map(|approval| approval.effects.iter().copied()).collect();
        let origins: BTreeSet<_> = steps.iter().flat_map(|step| step.target.origins.iter().cloned()).collect();
        let origins: Vec<_> = origins.into_iter().collect();
        let mut sources = self.journal.state().permissions.sources_besides(&origins);
        sources.retain(|_| effects.contains(&Effect::Disclose));
        let steps = steps.into_iter().map(|step| step.proposal).collect();
        let card = Card::Approval { effects: effects.into_iter().collect(), origins, tool, steps, sources };
        let answer = self.journal.ask(card).await.map_err(Ending::from)?;
        match answer {
            None => Err(CallFailure::STEERED),
            Some(CardAnswer::Approval(Decision::Deny)) => Err(CallFailure::Denied(denial)),
            Some(_) if self.wait_while_paused(caller).await? => Err(CallFailure::Skipped("the user changed the page")),
            Some(_) => {
                self.approved.extend(approvals.into_iter().map(|approval| (approval.proposal.id.clone(), approval)));
                Ok(())
            }
        }
    }

    /// Adds the waiting calls of the same tool that need a card too, up to one whose target cannot be found yet.
    async fn with_like_calls(&mut self, first: JudgedCall) -> Vec<JudgedCall> {
        let (tool, mut steps) = (first.tool.clone(), vec![first]);
        for call in self.waiting_like_calls(&tool.declaration()) {
            let Ok(arguments) = coerced_arguments(&*tool, &call.arguments) else { break };
            let Ok(next) = self.judge(&call.id, tool.clone(), arguments).await else { break };
            let is_settled = self.approved.contains_key(&call.id) || self.journal.state().left_out.contains(&call.id);
            let Verdict::Ask(effects) = &next.verdict else { continue };
            // The first step's card for a site is all that an ordinary step there needs.
            let adds_a_site = !steps.iter().any(|step| step.target.origins == next.target.origins);
            if !is_settled && (adds_a_site || effects.iter().any(|effect| !effect.is_about_a_site())) {
                steps.push(next);
            }
        }
        steps
    }

    fn waiting_like_calls(&self, tool: &Declaration<'_>) -> Vec<ToolCall> {
        if tool.batching != Batching::WithLikeCalls {
            return Vec::new();
        }
        let is_between = |call: &ToolCall| {
            self.registry.get(&call.name).is_some_and(|it| it.declaration().batching == Batching::BetweenLikeCalls)
        };
        let state = self.journal.state();
        let waiting = state.open_calls.iter().filter(|(_, stage)| *stage == CallStage::Queued).take(MAX_CALLS - 1);
        let waiting = waiting.map(|(call, _)| call).filter(|call| !is_between(call));
        waiting.take_while(|call| call.name == tool.name).cloned().collect()
    }

    async fn judge(&mut self, id: &CallId, tool: Rc<dyn AnyTool>, arguments: Value) -> Result<JudgedCall, CallFailure> {
        self.apply_permissions().await?;
        let (mut target, Foresight { step, impact }) = self.resolve(id, &*tool, &arguments).await?;
        let records = &self.journal.services.records;
        let standing = records.grants().await.map_err(Ending::from)?;
        let settings = records.settings().await.map_err(Ending::from)?;

        let mut effects = target.effects.clone().unwrap_or_else(|| tool.declaration().effects.to_vec());
        if impact.consequence().is_some() && target.repeats {
            return Err(ToolError::Failed("That cannot be undone, so press it once in a call.".to_owned()).into());
        }
        effects.extend(impact.effect());
        let request = step.foreseen.first().filter(|_| impact != Impact::Harmless);
        if target.origins.is_empty() {
            target.origins.extend(request.map(|request| origin_of(&request.url)));
        }
        if let Some((text, field)) = target.typed() {
            let is_used = secrets::uses_secret(text, &field.origin, &settings.secrets).map_err(CallFailure::Denied)?;
            effects.extend(is_used.then_some(Effect::Secret));
        }
        let (destination, text) = (target.destination.as_ref(), target.text.as_deref());
        let call = gate::Call { effects: &effects, origins: &target.origins, destination, text };
        let (mode, permissions) = (self.offer.mode, &self.journal.state().permissions);
        let verdict = gate::judge(call, Authority { mode, permissions, standing: &standing, settings: &settings });
        let values = if impact == Impact::Harmless { Vec::new() } else { step.values() };
        let proposal = ProposedCall {
            origins: target.origins.clone(),
            values: [target.details.clone(), values].concat(),
            consequence: impact.consequence(),
            request: request.map(Request::details),
            ..step.call.clone()
        };
        let acts = effects.iter().any(|effect| matches!(effect, Effect::Act | Effect::Navigate));
        let step = (acts || !target.plans.is_empty()).then_some(step);
        Ok(JudgedCall { tool, arguments, target, effects, step, impact, verdict, proposal })
    }

    async fn resolve(
        &mut self,
        id: &CallId,
        tool: &dyn AnyTool,
        arguments: &Value,
    ) -> Result<(CallTarget, Foresight), ToolError> {
        let mut attempts = 1..MAX_RESOLVE_ATTEMPTS;
        loop {
            let target = tool.resolve(&mut self.workspace, arguments).await?;
            let call = ProposedCall {
                id: id.clone(),
                arguments: arguments.clone(),
                target: target.element.as_ref().map(|element| element.record.clone()),
                text: target.destination.as_ref().map(|url| url.to_string()).or_else(|| target.text.clone()),
                ..ProposedCall::default()
            };
            match self.foresee(tool.declaration().name, &target, call).await {
                Err(PageError::Stale) if attempts.next().is_some() => {}
                foresight => return Ok((target, foresight?)),
            }
        }
    }
}
