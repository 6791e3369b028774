//! The plan, reviews, the ledger and the list of files, in words for a model.

use crate::state::State;
use protocol::cards::Plan;
use protocol::journal::{ItemStatus, LedgerItem, Review};

pub fn plan(plan: &Plan) -> String {
    let steps: String = plan.steps.iter().zip(1..).map(|(step, number)| format!("\n{number}. {step}")).collect();
    format!("The user approved this plan. Follow it.\n{}{steps}", plan.goal)
}

pub fn review(review: &Review) -> String {
    let next_steps = review.next_steps.join("; ");
    let parts = [("The planner sees", &review.observation), ("Obstacles", &review.obstacles), ("Next", &next_steps)];
    let lines = parts.iter().filter(|(_, text)| !text.is_empty()).map(|(label, text)| format!("{label}: {text}"));
    lines.collect::<Vec<_>>().join("\n")
}

pub fn ledger_counts(state: &State) -> String {
    let counts = state.ledger_counts().into_iter().map(|(status, count)| format!("{count} {}", status_word(status)));
    match counts.collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => "The ledger is empty.".to_owned(),
        counts => format!("Ledger: {counts}."),
    }
}

pub fn item_line(item: &LedgerItem) -> String {
    let fields: String = item.fields.iter().map(|(name, value)| format!(" {name}={value:?}")).collect();
    format!("{}: {}{fields} {}", item.id, status_word(item.status), item.source_url).trim_end().to_owned()
}

pub fn status_word(status: ItemStatus) -> &'static str {
    match status {
        ItemStatus::Pending => "pending",
        ItemStatus::Acted => "acted",
        ItemStatus::Processed => "processed",
        ItemStatus::Skipped => "skipped",
        ItemStatus::Failed => "failed",
        ItemStatus::Unknown => "unknown",
        ItemStatus::PartlyDone => "partly done",
    }
}

/// Each with its number, which is its id.
pub fn files(state: &State) -> String {
    state
        .files
        .iter()
        .zip(1..)
        .map(|(file, number)| format!("{number}: {:?}", file.name))
        .collect::<Vec<_>>()
        .join(", ")
}
