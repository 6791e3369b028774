//! Chooses what a full transcript keeps: the latest turns whole, and a summary for the rest.

use super::budget::Budget;
use super::{digest, transcript};
use journal::State;
use protocol::ids::Seq;
use protocol::journal::{Body, Epoch, Event, Role};
use protocol::tokens::{estimate, truncate};

/// For a message's framing and the summary's headings.
const SLACK_TOKENS: u32 = 70;
/// A view smaller than this says too little to be worth its place.
const MIN_VIEW_TOKENS: u32 = 150;
const MAX_SUMMARY_TOKENS: u32 = 6_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Compaction {
    pub summary: String,
    pub keep_from: Seq,
    /// The room left for a fresh view, which replaces the ones that were dropped.
    pub view_tokens: Option<u32>,
}

/// `size` measures the messages of a run of events. `None` when even the essentials do not fit.
pub fn compact(events: &[Event], state: &State, budget: Budget, size: impl Fn(&[Event]) -> u32) -> Option<Compaction> {
    let essentials = estimate(&digest::essentials(events, state)) + SLACK_TOKENS;
    let spare = budget.room().checked_sub(essentials)?;
    let already_dropped = state.epoch.as_ref().map_or(Seq(0), |(_, epoch)| epoch.keep_from);
    let starts_turn = |event: &&Event| matches!(&event.body, Body::Reply(reply) if reply.role == Role::Navigator);
    let turns = transcript::from(events, already_dropped.max(state.task.message)).iter().filter(starts_turn);

    // The latest turn stays if it can. Older ones only while they leave room to work for a good while.
    let mut kept = None;
    for turn in turns.rev() {
        let tokens = size(transcript::from(events, turn.seq));
        if tokens > if kept.is_none() { spare } else { spare / 4 } {
            break;
        }
        kept = Some((turn.seq, tokens));
    }
    let end = Seq(events.last().map_or(1, |last| last.seq.0 + 1));
    let (keep_from, kept_tokens) = kept.unwrap_or((end, 0));
    let dropped = &events[..events.partition_point(|event| event.seq < keep_from)];

    let mut left = spare - kept_tokens;
    let latest = if kept.is_none() {
        digest::latest_result(dropped, state, (left / 2).min(budget.result()))
    } else {
        String::new()
    };
    left = left.saturating_sub(estimate(&latest));
    let view_tokens =
        Some(left.saturating_sub(SLACK_TOKENS).min(budget.result())).filter(|tokens| *tokens >= MIN_VIEW_TOKENS);
    left -= view_tokens.map_or(0, |tokens| tokens + SLACK_TOKENS);
    let summary_tokens = estimate(&digest::essentials(dropped, state)) + (left / 2).min(MAX_SUMMARY_TOKENS);
    Some(Compaction { summary: digest::summary(dropped, state, summary_tokens) + &latest, keep_from, view_tokens })
}

/// A summary of everything, with the latest answer. `None` if the model has said nothing since the last one.
pub fn summarise_all(events: &[Event], state: &State, epoch: &Epoch) -> Option<String> {
    transcript::from(events, epoch.keep_from).iter().find(|event| matches!(event.body, Body::Reply(_)))?;
    let tokens = (epoch.context_tokens / 8).min(MAX_SUMMARY_TOKENS);
    let answer = transcript::from(events, state.task.message).iter().rev().find_map(|event| match &event.body {
        Body::End { answer, .. } if !answer.is_empty() => {
            Some(format!("\nYou answered: {}", truncate(answer, tokens / 2)))
        }
        _ => None,
    });
    Some(digest::summary(events, state, tokens) + &answer.unwrap_or_default())
}
