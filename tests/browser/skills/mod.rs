//! Skills, site adapters and memory. Browsers are reused, so each test ends by deleting what it stored.

mod adapters;
mod memory;
mod screens;
mod tools;

use protocol::journal::Effect;
use protocol::port::{DeleteSkill, ForgetMemory, ListMemory, ListSkills, SaveSkill, SetSkill};
use tests::prelude::*;

/// Its tools are on `server`, and `get_tides` is at `path`.
pub fn tides(server: &Site, path: &str) -> String {
    let server = server.url("");
    format!(
        "---
name: tides
description: Look up tides and book a mooring
tools:
  - name: get_tides
    description: The tides at a port.
    endpoint: {server}{path}
    parameters: {{ properties: {{ port: {{ type: string }} }}, required: [port] }}
  - name: book_mooring
    description: Book a mooring.
    method: POST
    endpoint: {server}{path}
    parameters: {{ properties: {{ nights: {{ type: integer }} }} }}
---
Give heights in metres."
    )
}

pub async fn add(t: &Test, source: String) -> Result<()> {
    t.session.port().await?.request(SaveSkill { source, replaces: None }).await.map(drop)
}

pub async fn remembered(t: &Test) -> Result<Vec<String>> {
    Ok(t.session.port().await?.request(ListMemory {}).await?.into_iter().map(|note| note.text).collect())
}

pub async fn clear(t: &Test) -> Result<()> {
    let mut port = t.session.port().await?;
    for skill in port.request(ListSkills {}).await? {
        if skill.own {
            port.request(DeleteSkill { id: skill.id }).await?;
        } else if skill.server.is_some() {
            port.request(SetSkill { id: skill.id, enabled: false, server: String::new() }).await?;
        }
    }
    for note in port.request(ListMemory {}).await? {
        port.request(ForgetMemory { id: note.id }).await?;
    }
    Ok(())
}

/// The tool, the strongest effect and the text of each approval card.
fn cards(run: &Run) -> Vec<(&str, Effect, &str)> {
    let mut shown = Vec::new();
    for card in run.cards() {
        let Card::Approval { tool, effects, steps, .. } = card else { continue };
        shown.push((tool.as_str(), *effects.iter().max().unwrap(), steps[0].text.as_deref().unwrap_or_default()));
    }
    shown
}
