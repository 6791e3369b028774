//! What a conversation's events add up to: all that a run needs to know about the past.

use crate::replay_progress::ReplayProgress;
use gate::Permissions;
use protocol::cards::{Card, Plan, StandingApproval};
use protocol::ids::{CallId, ControlNumber, Origin, Seq};
use protocol::journal::{
    Attachment, Body, Epoch, Event, ItemStatus, LedgerItem, Mode, Output, PauseReason, Reply, Role,
};
use protocol::model::ToolCall;
use protocol::port::{Activity, CardAnswer, Overview};
use protocol::tokens::estimate;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Default)]
pub struct State {
    /// A run has started and not ended.
    pub running: bool,
    pub paused: Option<PauseReason>,
    /// The event of the latest pause.
    paused_at: Seq,
    pub mode: Mode,
    pub epoch: Option<(Seq, Epoch)>,
    pub card: Option<(Seq, Card)>,
    /// The latest answer, and the card that it was for.
    pub answer: Option<(Seq, CardAnswer)>,
    /// The calls that the user took off a card.
    pub left_out: BTreeSet<CallId>,
    pub permissions: Permissions,
    pub task: Task,
    /// The navigator's replies in this run.
    pub steps: u32,
    pub last_user_message: Seq,
    /// The next message is not the user's own, such as the prompt of a job that a model scheduled. It grants nothing.
    is_relayed: bool,
    /// The calls of the latest reply that have no result yet.
    pub open_calls: Vec<(ToolCall, CallStage)>,
    pub call_ids: BTreeSet<CallId>,
    /// The highest control number that the model has been shown.
    pub numbered_to: ControlNumber,
    pub scratchpad: String,
    /// The ids of the skills that were loaded.
    pub skills: BTreeSet<String>,
    pub ledger: Vec<LedgerItem>,
    /// [`Task::ledger_ids`] of the latest earlier task that had any.
    earlier_ledger_ids: BTreeSet<String>,
    pub files: Vec<Attachment>,
    /// How many of them the navigator has been shown.
    pub files_shown: usize,
    /// The notices that were given, so that some can be given only once.
    pub noticed: BTreeSet<String>,
    totals: Overview,
}

/// What lasts from the message that sets a task, through Continue and Retry, until the next task.
#[derive(Debug, Default)]
pub struct Task {
    pub message: Seq,
    pub plan: Option<Plan>,
    /// The navigator's steps since the planner was last asked. `None` if it has not been.
    pub steps_since_review: Option<u32>,
    /// Since the task began or last went on from the spending cap.
    pub spent_usd: f64,
    /// Some reply's price or usage was unknown, so `spent_usd` is an estimate.
    pub has_assumed_costs: bool,
    pub replay: Option<ReplayProgress>,
    /// The approval of its job or saved workflow, for as long as it has that.
    pub standing_approval: Option<StandingApproval>,
    was_revoked: bool,
    /// The ledger's items that it has worked on, and those of any earlier task that it took up again.
    pub ledger_ids: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallStage {
    /// It waits for the calls before it.
    Queued,
    /// The dispatcher has it, and has changed nothing yet.
    Dispatched,
    /// Its intent is in the journal, so it may have happened.
    IntentStored,
}

impl State {
    pub fn apply(&mut self, event: &Event) {
        if let Some(progress) = &mut self.task.replay {
            progress.apply(&event.body);
        }
        match &event.body {
            Body::User { text } => {
                if !self.running {
                    if !self.task.ledger_ids.is_empty() {
                        self.earlier_ledger_ids = std::mem::take(&mut self.task.ledger_ids);
                    }
                    self.task = Task { message: event.seq, ..Task::default() };
                    self.permissions.begin_task();
                }
                self.last_user_message = event.seq;
                self.card = None;
                if !std::mem::take(&mut self.is_relayed) {
                    self.permissions.record_user_message(text);
                }
            }
            Body::Relayed { sources } => {
                self.is_relayed = true;
                self.permissions.record_sources(sources);
            }
            Body::Start { mode, origin } => {
                (self.running, self.mode, self.steps) = (true, *mode, 0);
                self.permissions.begin_run(origin.as_ref());
            }
            Body::File(file) => self.files.push(file.clone()),
            Body::Epoch(epoch) => {
                if epoch.keep_from == event.seq {
                    let schemas =
                        epoch.tools.iter().map(|tool| estimate(&format!("{} {}", tool.description, tool.parameters)));
                    self.totals.context_used =
                        (schemas.sum::<u32>() + estimate(&epoch.system) + estimate(&epoch.summary)).into();
                }
                self.permissions.record_sources(&epoch.sources);
                self.epoch = Some((event.seq, epoch.clone()));
            }
            Body::Observation(output) => {
                self.files_shown += usize::from(output.sources.contains(&Origin::files()));
                self.apply_output(output);
            }
            Body::ApiAllowed => self.permissions.allow_api(),
            Body::Replay(replay) => self.task.replay = Some(ReplayProgress::new(replay)),
            Body::Allowed(allowance) => {
                self.permissions.allow_for_task(allowance);
                // Otherwise it is the answer to a replay's card, which holds for the task like any other.
                if !self.task.was_revoked && self.task.replay.as_ref().is_none_or(|it| it.replay.is_standing) {
                    self.task.standing_approval = Some(allowance.clone());
                }
            }
            Body::Revoked => {
                (self.task.standing_approval, self.task.was_revoked) = (None, true);
                self.permissions.begin_task();
            }
            Body::Briefing { role: Role::Planner, .. } => self.task.steps_since_review = Some(0),
            Body::Reply(reply) => self.apply_reply(reply),
            Body::ToolCall(call) => {
                // Only a model's calls are announced by a reply. A replay's are first seen here.
                if self.open_calls.iter().all(|(open, _)| open.id != call.id) {
                    self.open_calls.push((call.clone(), CallStage::Queued));
                    self.call_ids.insert(call.id.clone());
                }
                self.advance(&call.id, CallStage::Dispatched);
            }
            Body::Card { card } => self.card = Some((event.seq, card.clone())),
            Body::Approval { card, effects, origins, decision, left_out } => {
                self.left_out.extend(left_out.iter().cloned());
                self.permissions.decide(effects, origins, *decision);
                self.close_card(*card, CardAnswer::Approval(*decision));
            }
            Body::Answer { card, text } => {
                // The model wrote the options, so one that the user clicked does not count as the user's own words.
                let is_offered = |options: &[String]| options.iter().any(|option| option.trim() == text);
                if !matches!(&self.card, Some((_, Card::Question { options, .. })) if is_offered(options)) {
                    self.permissions.record_user_message(text);
                }
                self.close_card(*card, CardAnswer::Question(text.clone()));
            }
            Body::Plan { card, approved } => {
                self.task.plan.clone_from(approved);
                self.close_card(*card, CardAnswer::Plan(approved.clone()));
            }
            Body::Intent { id, .. } => self.advance(id, CallStage::IntentStored),
            Body::ToolResult { id, output, .. } => {
                self.open_calls.retain(|(call, _)| call.id != *id);
                self.apply_output(output);
                self.card = None;
            }
            Body::Variables(variables) => self.permissions.record_sources(&variables.sources),
            Body::Skill { id, .. } => drop(self.skills.insert(id.clone())),
            Body::Scratchpad { text } => self.scratchpad.clone_from(text),
            Body::Ledger { items, replace } => {
                self.ledger.retain(|_| !replace);
                self.earlier_ledger_ids.retain(|_| !replace);
                items.iter().for_each(|item| self.put_item(item));
            }
            Body::Notice(notice) => drop(self.noticed.insert(notice.text.clone())),
            Body::Paused { reason } => (self.paused, self.paused_at) = (Some(*reason), event.seq),
            Body::Resumed => {
                if self.paused.take() == Some(PauseReason::SpendingCap) {
                    self.task.spent_usd = 0.0;
                }
            }
            Body::End { .. } => (self.running, self.paused, self.card) = (false, None, None),
            Body::Briefing { .. }
            | Body::Guidance { .. }
            | Body::Review(_)
            | Body::Step { .. }
            | Body::Repaired { .. } => {}
        }
    }

    /// A call has been dispatched, and is not waiting for the user.
    pub fn is_in_call(&self) -> bool {
        self.card.is_none() && self.open_calls.iter().any(|(_, stage)| *stage != CallStage::Queued)
    }

    pub fn overview(&self) -> Overview {
        let activity = match (&self.card, self.paused) {
            _ if !self.running => Activity::Idle,
            (Some((seq, _)), _) => Activity::Waiting(*seq),
            (None, Some(_)) => Activity::Paused,
            (None, None) => Activity::Running,
        };
        let context_tokens = self.epoch.as_ref().map_or(0, |(_, epoch)| epoch.context_tokens);
        let awaits_user = match activity {
            Activity::Waiting(card) => Some(card),
            _ => (self.paused == Some(PauseReason::SpendingCap)).then_some(self.paused_at),
        };
        Overview {
            activity,
            awaits_user,
            mode: self.mode,
            context_tokens,
            ledger: self.ledger_counts(),
            api_allowed: self.permissions.allows_api(),
            ..self.totals.clone()
        }
    }

    pub fn ledger_counts(&self) -> BTreeMap<ItemStatus, u32> {
        let mut counts = BTreeMap::new();
        self.ledger.iter().for_each(|item| *counts.entry(item.status).or_default() += 1);
        counts
    }

    fn apply_output(&mut self, output: &Output) {
        self.numbered_to = self.numbered_to.max(output.numbered_to);
        self.permissions.record_sources(&output.sources);
    }

    fn apply_reply(&mut self, reply: &Reply) {
        let usage = reply.usage.unwrap_or_default();
        let total = &mut self.totals.usage;
        total.fresh_input = total.fresh_input.saturating_add(usage.fresh_input);
        total.cache_read = total.cache_read.saturating_add(usage.cache_read);
        total.cache_write = total.cache_write.saturating_add(usage.cache_write);
        total.output = total.output.saturating_add(usage.output);
        self.totals.cost_unknown |= reply.cost_usd.is_none();
        self.totals.cost_usd += reply.cost_usd.unwrap_or_default();
        self.task.spent_usd += reply.counted_usd();
        self.task.has_assumed_costs |= reply.assumed_cost_usd > 0.0;
        if reply.role != Role::Navigator {
            return;
        }
        self.totals.context_used = match reply.usage {
            Some(usage) => usage.input().saturating_add(usage.output),
            // A reply that Stop cut short has no reported usage and no estimate, so the last figure stands.
            None if reply.estimated_input == 0 => self.totals.context_used,
            None => reply.estimated_input.into(),
        };
        self.steps += 1;
        self.task.steps_since_review = self.task.steps_since_review.map(|steps| steps + 1);
        self.open_calls = reply.calls.iter().map(|call| (call.clone(), CallStage::Queued)).collect();
        self.call_ids.extend(reply.calls.iter().map(|call| call.id.clone()));
    }

    fn advance(&mut self, id: &CallId, to: CallStage) {
        self.open_calls.iter_mut().filter(|(call, _)| call.id == *id).for_each(|(_, stage)| *stage = to);
    }

    fn close_card(&mut self, card: Seq, answer: CardAnswer) {
        self.card = None;
        self.answer = Some((card, answer));
    }

    fn put_item(&mut self, item: &LedgerItem) {
        self.task.ledger_ids.insert(item.id.clone());
        match self.ledger.iter_mut().find(|known| known.id == item.id) {
            Some(known) => {
                // A task that goes on with an item which the one before left unfinished goes on with that one's list.
                let is_unfinished = matches!(known.status, ItemStatus::Pending | ItemStatus::Acted);
                if is_unfinished && self.earlier_ledger_ids.contains(&item.id) {
                    self.task.ledger_ids.append(&mut self.earlier_ledger_ids);
                }
                known.clone_from(item);
            }
            None => self.ledger.push(item.clone()),
        }
    }
}
