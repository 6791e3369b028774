//! A run as its journal tells it.

use anyhow::{Result, bail};
use protocol::cards::{Card, Decision, Effect};
use protocol::ids::CallId;
use protocol::journal::{Body, EndStatus, Event, Notice, ToolStatus};
use protocol::port::CardAnswer;
use runner::{Chat, wait};

/// One tool call's result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolResult {
    pub tool: String,
    pub status: ToolStatus,
    pub text: String,
}

impl ToolResult {
    /// The results among `events`, in order.
    pub(crate) fn all_in(events: &[Event]) -> Vec<Self> {
        let tool_of = |id: &CallId| {
            events.iter().find_map(|event| match &event.body {
                Body::ToolCall(call) if call.id == *id => Some(call.name.clone()),
                _ => None,
            })
        };
        let outcomes = events.iter().filter_map(|event| match &event.body {
            Body::ToolResult { id, status, output } => {
                Some(Self { tool: tool_of(id).unwrap_or_default(), status: *status, text: output.text.clone() })
            }
            _ => None,
        });
        outcomes.collect()
    }
}

#[derive(Clone, Debug)]
pub struct RunLog {
    pub status: EndStatus,
    pub answer: String,
    pub problem: Option<Notice>,
    /// The events read on the way to the end.
    pub events: Vec<Event>,
}

impl RunLog {
    /// Reads events up to the next `End`, answering every approval card with `decision` and approving plans.
    pub async fn finish(chat: &mut Chat, decision: Decision) -> Result<Self> {
        Self::finish_deciding(chat, |_| decision).await
    }

    /// As [`Self::finish`], with an answer for each approval card by its effects.
    pub async fn finish_deciding(chat: &mut Chat, decide: impl Fn(&[Effect]) -> Decision) -> Result<Self> {
        let mut events = Vec::new();
        loop {
            let event = Self::next_event(chat).await?;
            let decision = match &event.body {
                Body::Card { card: Card::Approval { effects, .. } } => decide(effects),
                _ => Decision::Deny,
            };
            answer_card(chat, &event, decision).await?;
            events.push(event.clone());
            if let Body::End { status, answer, problem } = event.body {
                return Ok(Self { status, answer, problem, events });
            }
        }
    }

    /// Reads events up to the first that `wanted` accepts, answering no card.
    pub async fn until(chat: &mut Chat, wanted: impl Fn(&Body) -> bool) -> Result<Event> {
        loop {
            let event = Self::next_event(chat).await?;
            if wanted(&event.body) {
                return Ok(event);
            }
            if matches!(event.body, Body::End { .. }) {
                bail!("the run ended first: {:?}", event.body);
            }
        }
    }

    async fn next_event(chat: &mut Chat) -> Result<Event> {
        let error = match wait::within(wait::TIMEOUT * 2, "the next event", chat.next_event()).await {
            Ok(event) => return Ok(event),
            Err(error) => error.context(format!("after {:?}", chat.events.last())),
        };
        // This tells a run that is stuck from a browser that no longer passes messages on.
        let heartbeat = wait::within(wait::TIMEOUT, "the background", chat.catch_up()).await;
        Err(error.context(format!("a heartbeat gave {heartbeat:?}")))
    }

    pub fn results(&self) -> Vec<ToolResult> {
        ToolResult::all_in(&self.events)
    }

    pub fn statuses(&self) -> Vec<ToolStatus> {
        self.results().iter().map(|outcome| outcome.status).collect()
    }

    pub fn cards(&self) -> Vec<&Card> {
        self.events
            .iter()
            .filter_map(|event| if let Body::Card { card } = &event.body { Some(card) } else { None })
            .collect()
    }

    pub fn notices(&self) -> Vec<&Notice> {
        self.events
            .iter()
            .filter_map(|event| if let Body::Notice(it) = &event.body { Some(it) } else { None })
            .collect()
    }

    /// Fails unless the run finished and every call succeeded.
    pub fn succeeded(self) -> Result<Self> {
        if self.status != EndStatus::Finished || self.statuses().iter().any(|status| *status != ToolStatus::Ok) {
            bail!("the run ended as {:?} ({:?}) with {:#?}", self.status, self.problem, self.results());
        }
        Ok(self)
    }
}

pub(crate) async fn answer_card(chat: &mut Chat, event: &Event, decision: Decision) -> Result<()> {
    let answer = match &event.body {
        Body::Card { card: Card::Approval { .. } } => CardAnswer::Approval(decision),
        Body::Card { card: Card::Plan { plan } } => CardAnswer::Plan(Some(plan.clone())),
        Body::Card { card: Card::Question { question, .. } } => bail!("nobody is there to answer {question:?}"),
        _ => return Ok(()),
    };
    chat.answer(event.seq, answer).await
}
