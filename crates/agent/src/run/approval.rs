//! Takes a call through the gate, and puts to the user what the gate will not decide.

use super::calls::{Failure, STEERED, arguments, skipped};
use super::{Ending, Run};
use crate::gate::{self, Authority, Verdict, consequence};
use crate::host::PageError;
use crate::state::Stage;
use crate::tools::{Aim, Declared, Gesture, ToolError};
use crate::{act, secrets};
use protocol::ids::{CallId, DocumentId};
use protocol::journal::{Card, Decision, Effect, Proposal, ToolStatus};
use protocol::port::CardAnswer;
use serde_json::Value;
use std::collections::BTreeSet;

/// A page may draw the control anew between its capture and the look at its form.
const AIMS: usize = 6;

/// A call that is aimed and judged.
pub(super) struct Judged {
    pub aim: Aim,
    /// Declared and recognised.
    pub effects: Vec<Effect>,
    verdict: Verdict,
    proposal: Proposal,
}

/// The user's yes to one call. It lasts only in memory, and only until that call is next judged.
pub(super) struct Approved {
    effects: BTreeSet<Effect>,
    document: Option<DocumentId>,
    proposal: Proposal,
}

impl Judged {
    fn approved(&self) -> Option<Approved> {
        let Verdict::Ask(effects) = &self.verdict else { return None };
        let mut proposal = self.proposal.clone();
        // A number already follows its row, whose text may tick.
        proposal
            .target
            .iter_mut()
            .filter(|target| target.number.is_some())
            .for_each(|target| (target.context, target.needs_context) = Default::default());
        let document = self.aim.target.as_ref().map(|target| target.address.document.clone());
        Some(Approved { effects: effects.clone(), document, proposal })
    }
}

impl Approved {
    fn covers(&self, now: &Self) -> bool {
        now.effects.is_subset(&self.effects) && (&self.document, &self.proposal) == (&now.document, &now.proposal)
    }
}

impl Run<'_> {
    /// After a card the call is aimed and judged again, as the page may have moved on.
    pub(super) async fn authorise(
        &mut self,
        id: &CallId,
        tool: &Declared,
        arguments: &Value,
    ) -> Result<Judged, Failure> {
        loop {
            if self.journal.state().left_out.contains(id) {
                return Err(Failure::LeftOut);
            }
            let judged = self.judge(id, tool, arguments).await?;
            let approved = self.approved.remove(id).zip(judged.approved());
            match &judged.verdict {
                _ if self.is_steered() => return Err(skipped(STEERED)),
                Verdict::Allow => return Ok(judged),
                Verdict::Refuse(reason) => return Err(Failure::Result(ToolStatus::Denied, reason.clone())),
                Verdict::Ask(effects) if self.is_covered(effects, &judged.aim.origins) => return Ok(judged),
                Verdict::Ask(_) if approved.is_some_and(|(then, now)| then.covers(&now)) => return Ok(judged),
                Verdict::Ask(_) => self.ask(tool, judged).await?,
            }
        }
    }

    /// One card for the call and for the like ones that follow it in the same reply.
    async fn ask(&mut self, tool: &Declared, first: Judged) -> Result<(), Failure> {
        let denial = gate::denial(&first.aim.origins);
        let mut steps = vec![first];
        self.context.page.quiet = true;
        self.add_like_steps(tool, &mut steps).await;
        self.context.page.quiet = false;

        let approvals: Vec<_> = steps.iter().filter_map(Judged::approved).collect();
        let effects: BTreeSet<_> = approvals.iter().flat_map(|approval| approval.effects.iter().copied()).collect();
        let origins: BTreeSet<_> = steps.iter().flat_map(|step| step.aim.origins.iter().cloned()).collect();
        let origins: Vec<_> = origins.into_iter().collect();
        let mut sources = self.journal.state().permissions.sources_besides(&origins);
        sources.retain(|_| effects.contains(&Effect::Disclose));
        let steps = steps.into_iter().map(|step| step.proposal).collect();
        let card = Card::Approval {
            effects: effects.into_iter().collect(),
            origins,
            tool: self.journal.state().call_under_way().map_or(tool.spec.name, |call| &call.name).into(),
            steps,
            sources,
        };
        match self.journal.ask(card).await.map_err(Ending::from)? {
            None => Err(skipped(STEERED)),
            Some(CardAnswer::Approval(Decision::Deny)) => Err(Failure::Result(ToolStatus::Denied, denial)),
            Some(_) if self.wait_while_paused().await? => Err(skipped("the user changed the page")),
            Some(_) => {
                self.approved.extend(approvals.into_iter().map(|approval| (approval.proposal.id.clone(), approval)));
                Ok(())
            }
        }
    }

    /// Takes the waiting calls of the same tool, up to one that cannot be aimed yet.
    async fn add_like_steps(&mut self, tool: &Declared, steps: &mut Vec<Judged>) {
        let waiting = self.journal.state().open_calls.clone().into_iter().filter(|(_, stage)| *stage == Stage::Queued);
        // Each deletion may have its own confirm dialog.
        let waiting = waiting.take(super::calls::MOST_CALLS - 1).filter(|(call, _)| call.name != "handle_dialog");
        for (call, _) in waiting.take_while(|(call, _)| call.name == tool.spec.name) {
            let Ok(arguments) = arguments(tool, &call.arguments) else { break };
            let Ok(next) = self.judge(&call.id, tool, &arguments).await else { break };
            let is_settled = self.approved.contains_key(&call.id) || self.journal.state().left_out.contains(&call.id);
            let Verdict::Ask(effects) = &next.verdict else { continue };
            // The first step's card for a site is all that an ordinary step there needs.
            let adds_a_site = !steps.iter().any(|step| step.aim.origins == next.aim.origins);
            if !is_settled && (adds_a_site || effects.iter().any(|effect| !effect.is_about_a_site())) {
                steps.push(next);
            }
        }
    }

    async fn judge(&mut self, id: &CallId, tool: &Declared, arguments: &Value) -> Result<Judged, Failure> {
        self.share_permissions().await?;
        let (aim, values) = self.aim(tool, arguments).await?;
        let records = &self.journal.host.records;
        let standing = records.grants().await.map_err(Ending::from)?;
        let settings = records.settings().await.map_err(Ending::from)?;

        let mut effects = aim.effects.clone().unwrap_or_else(|| tool.spec.effects.to_vec());
        if values.is_some() && aim.repeats {
            return Err(Failure::Result(
                ToolStatus::Error,
                "That cannot be undone, so press it once in a call.".to_owned(),
            ));
        }
        effects.extend(values.is_some().then_some(Effect::Irreversible));
        if let Some((text, field)) = aim.typed() {
            let used = secrets::are_used(text, &field.origin, &settings.secrets);
            effects.extend(used.map_err(|why| Failure::Result(ToolStatus::Denied, why))?.then_some(Effect::Secret));
        }
        let (destination, text) = (aim.destination.as_ref(), aim.text.as_deref());
        let call = gate::Call { effects: &effects, origins: &aim.origins, destination, text };
        let (mode, permissions) = (self.team.offer.mode, &self.journal.state().permissions);
        let verdict = gate::judge(call, Authority { mode, permissions, standing: &standing, settings: &settings });
        let proposal = Proposal {
            id: id.clone(),
            arguments: arguments.clone(),
            origins: aim.origins.clone(),
            target: aim.target.as_ref().map(|target| target.record.clone()),
            text: destination.map(|url| url.to_string()).or_else(|| aim.text.clone()),
            values: [aim.particulars.clone(), values.unwrap_or_default()].concat(),
        };
        Ok(Judged { aim, effects, verdict, proposal })
    }

    /// Also gives what the form holds, if the call would pay, delete, send or publish.
    async fn aim(
        &mut self,
        tool: &Declared,
        arguments: &Value,
    ) -> Result<(Aim, Option<Vec<(String, String)>>), ToolError> {
        let mut attempts = 1..AIMS;
        loop {
            let aim = (tool.aim)(self.context, arguments).await?;
            let values = match &aim.gesture {
                // The click that raised the dialog may have had its card already.
                Gesture::Confirm(message)
                    if consequence::is_confirmed_by(message) && !self.last_action_was_irreversible =>
                {
                    Ok(Some(vec![(String::new(), message.clone())]))
                }
                _ => act::at_stake(&self.context.page, &aim).await,
            };
            if values != Err(PageError::Stale) || attempts.next().is_none() {
                return Ok((aim, values?));
            }
        }
    }
}
