//! A stretch of the journal in few words. It is computed, not written by a model, so it is free and cannot drift.

use crate::prompt::page_content;
use journal::{State, describe};
use protocol::journal::{Body, Event, ItemStatus, ToolStatus};
use protocol::tokens::{estimate, truncate};

const STEP_TOKENS: u32 = 60;
const EXCHANGE_TOKENS: u32 = 400;
/// For the headings and marks around the optional parts.
const FRAME_TOKENS: u32 = 50;

/// What must never be lost: the user's words in this task, the approved plan, the scratchpad, the files' names,
/// the ledger's totals and the skills' advice.
pub fn essentials(events: &[Event], state: &State) -> String {
    let mut parts = skills::advice_in(events, state);
    let mut question = "";
    for event in events.iter().filter(|event| event.seq >= state.task.message) {
        match &event.body {
            Body::User { text } if event.seq == state.task.message => parts.push(format!("The user's task: {text}")),
            Body::User { text } => parts.push(format!("The user added: {text}")),
            Body::Card { card: protocol::cards::Card::Question { question: asked, .. } } => question = asked,
            Body::Answer { text, .. } => {
                parts.push(format!("Asked \"{}\", the user said: {text}", excerpt(question, 30)))
            }
            Body::Plan { approved: Some(plan), .. } => parts.push(describe::plan(plan)),
            _ => {}
        }
    }
    if !state.scratchpad.is_empty() {
        parts.push(format!("Scratchpad:\n{}", page_content(&state.scratchpad)));
    }
    if !state.files.is_empty() {
        parts.push(format!("Files:\n{}", page_content(&excerpt(&describe::files(state), EXCHANGE_TOKENS / 2))));
    }
    if !state.ledger.is_empty() {
        parts.push(describe::ledger_counts(state));
    }
    parts.join("\n")
}

/// The essentials, and as much of earlier tasks, the ledger and the latest steps as fits in `tokens`.
pub fn summary(events: &[Event], state: &State, tokens: u32) -> String {
    let essentials = essentials(events, state);
    let mut left = tokens.saturating_sub(estimate(&essentials) + FRAME_TOKENS);
    let mut take = |lines: &mut dyn Iterator<Item = String>, share: u32| {
        let lines = fitting(lines, left / share);
        left -= lines.iter().map(|line| estimate(line) + 1).sum::<u32>();
        lines
    };
    let (earlier, current) = events.split_at(events.partition_point(|event| event.seq < state.task.message));
    let mut exchanges =
        take(&mut earlier.iter().rev().filter_map(exchange_line), if current.is_empty() { 1 } else { 3 });
    exchanges.reverse();
    let mut ledger: Vec<_> = state.ledger.iter().collect();
    ledger.sort_by_key(|item| !matches!(item.status, ItemStatus::Pending | ItemStatus::Acted));
    let ledger = take(&mut ledger.into_iter().map(describe::item_line), 2);

    let mut parts = Vec::new();
    if !exchanges.is_empty() {
        parts.push(format!("Earlier in this conversation:\n{}", exchanges.join("\n")));
    }
    parts.push(essentials);
    if !ledger.is_empty() {
        parts.push(page_content(&ledger.join("\n")));
    }
    parts.push(steps(current, left));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

/// The latest steps that fit in `tokens`, one a line, under their count.
pub fn steps(events: &[Event], tokens: u32) -> String {
    let mut all = Vec::new();
    let (mut call, mut remark) = (String::new(), String::new());
    for event in events {
        match &event.body {
            Body::Reply(reply) if !reply.calls.is_empty() => remark = excerpt(&reply.text, STEP_TOKENS),
            Body::ToolCall(made) => {
                // The braces are dropped so that this does not look like a call. The text protocol ignores calls that a
                // model merely quotes from its input, and would then ignore a real one.
                let arguments = made.arguments.to_string().replace(['{', '}'], "");
                call = format!("{} with {}", made.name, excerpt(&arguments, STEP_TOKENS));
            }
            Body::ToolResult { status, output, .. } if *status != ToolStatus::Skipped => {
                let line =
                    format!("{} {call} -> {}", std::mem::take(&mut remark), excerpt(&output.text, STEP_TOKENS / 2));
                all.push(line.trim_start().to_owned());
            }
            _ => {}
        }
    }
    let count = all.len();
    let mut latest = fitting(&mut all.into_iter().rev(), tokens);
    latest.reverse();
    match (count, latest.is_empty()) {
        (0, _) => String::new(),
        (_, true) => format!("{count} steps were taken."),
        (_, false) => format!("{count} steps were taken. The latest:\n{}", page_content(&latest.join("\n"))),
    }
}

fn exchange_line(event: &Event) -> Option<String> {
    match &event.body {
        Body::User { text } => Some(format!("User: {}", excerpt(text, EXCHANGE_TOKENS))),
        Body::End { answer, .. } if !answer.is_empty() => Some(format!("You: {}", excerpt(answer, EXCHANGE_TOKENS))),
        _ => None,
    }
}

/// The first lines that fit in `tokens`, the last of them shortened if that is worth it.
fn fitting(lines: &mut dyn Iterator<Item = String>, mut tokens: u32) -> Vec<String> {
    let mut kept = Vec::new();
    for line in lines {
        let Some(left) = tokens.checked_sub(estimate(&line) + 1) else {
            if tokens > STEP_TOKENS {
                kept.push(excerpt(&line, tokens - 8));
            }
            break;
        };
        tokens = left;
        kept.push(line);
    }
    kept
}

/// The beginning of a text, on one line.
fn excerpt(text: &str, tokens: u32) -> String {
    let start = truncate(text, tokens);
    let line = start.split_whitespace().collect::<Vec<_>>().join(" ");
    if start.len() < text.len() { line + "…" } else { line }
}

/// The beginning of the task's latest result.
pub fn latest_result(events: &[Event], state: &State, tokens: u32) -> String {
    let result = super::transcript::from(events, state.task.message).iter().rev().find_map(|event| match &event.body {
        Body::ToolResult { output, .. } => Some(truncate(&output.text, tokens.saturating_sub(20))),
        _ => None,
    });
    result
        .filter(|text| !text.is_empty())
        .map_or_else(String::new, |text| format!("\nLatest result:\n{}", page_content(text)))
}
