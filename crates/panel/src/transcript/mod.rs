//! Folds a conversation's events into the items that the panel shows.

#[cfg(test)]
mod tests;

use crate::wording::describe_variables;
use protocol::cards::{Card, Decision, Plan};
use protocol::ids::{CallId, Seq};
use protocol::journal::{
    Attachment, Body, EndStatus, Event, Notice, Output, PauseReason, Reply, Review, Role, ToolStatus,
};
use protocol::model::ToolCall;
use protocol::target::TargetRecord;
use protocol::workflow::Variables;
use std::collections::HashMap;

#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "most items are steps")]
pub enum Item {
    /// A message that began a run.
    Task(String),
    /// A message that was sent during a run.
    User(String),
    File(Attachment),
    Reply {
        reasoning: String,
        text: String,
    },
    Step(Step),
    Card {
        card: Card,
        outcome: Option<CardOutcome>,
    },
    /// What a replay has read or been told.
    Variables(Variables),
    Review(Review),
    Notice(Notice),
    End(RunEnd),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub call: ToolCall,
    pub target: Option<TargetRecord>,
    /// `None` while the call runs.
    pub result: Option<(ToolStatus, Output)>,
}

/// How the user answered a card.
#[derive(Clone, Debug, PartialEq)]
pub enum CardOutcome {
    Decided(Decision),
    Answered(String),
    Planned(Option<Plan>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct RunEnd {
    pub status: EndStatus,
    /// Empty when the reply above already says it.
    pub answer: String,
    pub problem: Option<Notice>,
}

/// Whether the latest run is paused or has ended.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RunState {
    pub paused: Option<PauseReason>,
    pub ended: Option<EndStatus>,
}

/// An unbroken stretch of a journal, up to its latest event. An item is known by the `seq` of the event that began it.
#[derive(Debug, Default)]
pub struct Transcript {
    /// Kept so that earlier events can be put before them.
    events: Vec<Event>,
    span: Option<(Seq, Seq)>,
    items: HashMap<Seq, Item>,
    open_steps: HashMap<CallId, Seq>,
    latest_text: String,
    run_state: RunState,
}

impl Transcript {
    pub fn item(&self, key: Seq) -> Option<&Item> {
        self.items.get(&key)
    }

    pub fn run_state(&self) -> RunState {
        self.run_state
    }

    /// The first loaded event, if there are earlier ones still to load.
    pub fn earlier_than(&self) -> Option<Seq> {
        self.span.map(|(first, _)| first).filter(|first| first.0 > 1)
    }

    /// Whether events from `seq` on can be pushed without leaving a gap.
    pub fn reaches(&self, seq: Seq) -> bool {
        self.span.is_some_and(|(_, last)| seq.0 <= last.0.saturating_add(1))
    }

    /// Takes the next event, ignoring one already held. Returns the item that must be drawn anew, if any.
    pub fn push(&mut self, event: Event) -> Option<Seq> {
        if self.span.is_some_and(|(_, last)| event.seq <= last) {
            return None;
        }
        self.span = Some((self.span.map_or(event.seq, |(first, _)| first), event.seq));
        if is_for_the_model(&event.body) {
            return None;
        }
        let key = self.fold(event.seq, &event.body);
        self.events.push(event);
        key
    }

    /// Takes the events just before those held. Returns the items that are new or changed, in order.
    pub fn prepend(&mut self, earlier: Vec<Event>) -> Vec<Seq> {
        // A result or an answer at the edge of a page belongs to an item of the page before, so fold again.
        let later = std::mem::take(self);
        let is_earlier = |event: &Event| later.span.is_none_or(|(first, _)| event.seq < first);
        for event in earlier.into_iter().filter(is_earlier).chain(later.events) {
            self.push(event);
        }
        if let (Some(span), Some((first, last))) = (&mut self.span, later.span) {
            *span = (span.0.min(first), last);
        }
        self.span = self.span.or(later.span);
        let differs = |(key, item): &(&Seq, &Item)| later.items.get(key) != Some(item);
        let mut changed: Vec<Seq> = self.items.iter().filter(differs).map(|(key, _)| *key).collect();
        changed.sort_unstable();
        changed
    }

    fn fold(&mut self, seq: Seq, body: &Body) -> Option<Seq> {
        match body {
            Body::User { text } => self.add(seq, Item::User(text.clone())),
            Body::File(file) => self.add(seq, Item::File(file.clone())),
            Body::Start { .. } => {
                self.latest_text.clear();
                self.set_run_state(RunState::default());
                let key = Seq(seq.0.checked_sub(1)?);
                let Item::User(text) = self.items.get(&key)? else { return None };
                self.add(key, Item::Task(text.clone()))
            }
            Body::Reply(reply) => self.add_reply(seq, reply),
            Body::ToolCall(call) => {
                self.open_steps.insert(call.id.clone(), seq);
                self.add(seq, Item::Step(Step { call: call.clone(), target: None, result: None }))
            }
            Body::Intent { id, target, .. } => {
                let key = *self.open_steps.get(id)?;
                self.change_step(key, |step| step.target = target.clone().or(step.target.take()))
            }
            Body::ToolResult { id, status, output } => {
                let key = self.open_steps.remove(id)?;
                self.change_step(key, |step| step.result = Some((*status, output.clone())))
            }
            Body::Card { card } => self.add_card(seq, card),
            Body::Approval { card, decision, .. } => self.answer(*card, CardOutcome::Decided(*decision)),
            Body::Answer { card, text } => self.answer(*card, CardOutcome::Answered(text.clone())),
            Body::Plan { card, approved } => self.answer(*card, CardOutcome::Planned(approved.clone())),
            Body::Variables(variables) if describe_variables(variables).is_some() => {
                self.add(seq, Item::Variables(variables.clone()))
            }
            Body::Review(review) => self.add(seq, Item::Review(review.clone())),
            Body::Notice(notice) => self.add(seq, Item::Notice(notice.clone())),
            Body::Paused { reason } => self.set_run_state(RunState { paused: Some(*reason), ended: None }),
            Body::Resumed => self.set_run_state(RunState::default()),
            Body::End { status, answer, problem } => {
                self.set_run_state(RunState { paused: None, ended: Some(*status) });
                let answer = if answer.trim() == self.latest_text { String::new() } else { answer.clone() };
                self.add(seq, Item::End(RunEnd { status: *status, answer, problem: problem.clone() }))
            }
            _ => None,
        }
    }

    fn add(&mut self, key: Seq, item: Item) -> Option<Seq> {
        self.items.insert(key, item);
        Some(key)
    }

    fn set_run_state(&mut self, run_state: RunState) -> Option<Seq> {
        self.run_state = run_state;
        None
    }

    fn add_reply(&mut self, seq: Seq, reply: &Reply) -> Option<Seq> {
        let (reasoning, text) = (reply.reasoning.trim(), reply.text.trim());
        if reply.role != Role::Navigator || (reasoning.is_empty() && text.is_empty()) {
            return None;
        }
        text.clone_into(&mut self.latest_text);
        self.add(seq, Item::Reply { reasoning: reasoning.to_owned(), text: text.to_owned() })
    }

    /// A card is drawn among the items only once it is answered. An approval card already gives the waiting step its
    /// target, so this returns that step.
    fn add_card(&mut self, seq: Seq, card: &Card) -> Option<Seq> {
        self.add(seq, Item::Card { card: card.clone(), outcome: None });
        let Card::Approval { steps, .. } = card else { return None };
        // A held request may follow from an earlier step than the one under way.
        steps.first().filter(|first| first.request.as_ref().is_none_or(|request| !request.is_held))?;
        let key = *self.open_steps.values().max()?;
        self.change_step(key, |step| step.target = steps.first().and_then(|first| first.target.clone()))
    }

    fn change_step(&mut self, key: Seq, change: impl FnOnce(&mut Step)) -> Option<Seq> {
        let Item::Step(step) = self.items.get_mut(&key)? else { return None };
        change(step);
        Some(key)
    }

    fn answer(&mut self, key: Seq, answer: CardOutcome) -> Option<Seq> {
        let Item::Card { outcome, .. } = self.items.get_mut(&key)? else { return None };
        *outcome = Some(answer);
        Some(key)
    }
}

/// These are the largest events, and the panel never shows them.
fn is_for_the_model(body: &Body) -> bool {
    matches!(
        body,
        Body::Epoch(_) | Body::Observation(_) | Body::Guidance { .. } | Body::Briefing { .. } | Body::Scratchpad { .. }
    )
}
