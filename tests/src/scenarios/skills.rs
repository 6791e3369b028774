//! Storing skills, and reading back the memory and the cards of a run.

use crate::{Harness, RunLog};
use anyhow::Result;
use protocol::cards::{Card, Effect};
use protocol::port::{ListMemory, SaveSkill};

pub async fn add_skill(t: &impl Harness, source: String) -> Result<()> {
    t.port().await?.request(SaveSkill { source, replaces: None }).await.map(drop)
}

pub async fn memory_notes(t: &impl Harness) -> Result<Vec<String>> {
    Ok(t.port().await?.request(ListMemory {}).await?.into_iter().map(|note| note.text).collect())
}

/// The tool, the strongest effect and the text of each approval card.
pub fn approval_cards(run: &RunLog) -> Vec<(&str, Effect, &str)> {
    let mut shown = Vec::new();
    for card in run.cards() {
        let Card::Approval { tool, effects, steps, .. } = card else { continue };
        shown.push((tool.as_str(), *effects.iter().max().unwrap(), steps[0].text.as_deref().unwrap_or_default()));
    }
    shown
}
