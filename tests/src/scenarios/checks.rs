//! Checks of what a tool returned, and of the cards that it raised.

use crate::ManualModel;
use anyhow::Result;
use protocol::cards::{Card, Effect};
use protocol::journal::{Body, ToolStatus};
use serde_json::Value;

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_contains_all(text: &str, parts: &[&str]) {
    for part in parts {
        assert_contains(text, part);
    }
}

/// Calls a tool that must not succeed, and returns its text.
pub async fn failed_call(model: &mut ManualModel, tool: &str, arguments: Value) -> Result<String> {
    let result = model.call(tool, arguments).await?;
    assert_ne!(result.status, ToolStatus::Ok, "{}", result.text);
    Ok(result.text)
}

/// The effects of each approval card so far.
pub fn card_effects(model: &ManualModel) -> Vec<Vec<Effect>> {
    let effects = |body: &Body| match body {
        Body::Card { card: Card::Approval { effects, .. } } => Some(effects.clone()),
        _ => None,
    };
    model.chat.events.iter().filter_map(|event| effects(&event.body)).collect()
}
