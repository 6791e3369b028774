//! The skills and the memory as they were when a run started, and what its model is told of them.

use super::{HttpTool, Skill, file, shelf};
use crate::journal::Journal;
use crate::memory;
use crate::state::State;
use crate::tools::Offer;
use protocol::journal::{Body, Event, Mode};
use protocol::model::Tier;
use protocol::skills::{MemoryNote, SkillEffect};
use protocol::tokens::{cut, estimate};
use std::collections::BTreeSet;
use url::Url;

/// For one skill's description in the catalogue.
const ENTRY_TOKENS: u32 = 40;

#[derive(Default)]
pub struct Kit {
    skills: Vec<Skill>,
    memory: Vec<MemoryNote>,
}

impl Kit {
    /// A task can do without either, so what cannot be read is reported and left out.
    pub async fn gather(journal: &Journal) -> Self {
        let records = &journal.host.records;
        let skills = shelf::enabled(records).await.map_err(|error| journal.notice_once(error.into()));
        let memory = memory::notes(records).await.map_err(|error| journal.notice_once(error.into()));
        Self { skills: skills.unwrap_or_default(), memory: memory.unwrap_or_default() }
    }

    /// Site adapters are left out: their pages bring them.
    pub fn catalogue(&self) -> impl Iterator<Item = &Skill> {
        self.skills.iter().filter(|skill| skill.urls.is_empty())
    }

    pub fn find(&self, name: &str) -> Option<&Skill> {
        let id = file::id_of(name);
        self.skills.iter().find(|skill| skill.id == id)
    }

    pub fn adapters_for(&self, url: &Url) -> impl Iterator<Item = &Skill> {
        self.skills.iter().filter(|skill| skill.urls.iter().any(|pattern| pattern.matches(url)))
    }

    /// The end of the system prompt. It is masked again, as a secret may be newer than a note.
    pub fn prompt(&self, offer: Offer, journal: &Journal) -> String {
        let mut text = String::new();
        if offer.skills {
            text += "\nSkills for load_skill, if one fits the task:";
            for skill in self.catalogue() {
                text += &format!("\n- {}: {}", skill.id, cut(&masked(&skill.description, journal), ENTRY_TOKENS));
            }
        }
        if !self.memory.is_empty() {
            text += "\nThe user asked you to remember:";
            text.extend(self.memory.iter().map(|note| format!("\n- {}", masked(&note.text, journal))));
        }
        text
    }

    /// The tools of the skills that the conversation has loaded, whatever the mode.
    pub fn loaded_tools(&self, state: &State) -> Vec<&HttpTool> {
        self.skills.iter().filter(|skill| state.skills.contains(&skill.id)).flat_map(|skill| &skill.tools).collect()
    }

    pub fn offered_tools(&self, offer: Offer, state: &State) -> Vec<&HttpTool> {
        let mut tools = self.loaded_tools(state);
        tools.retain(|tool| offer.tier > Tier::Compact && tool.is_for(offer.mode));
        tools
    }
}

impl HttpTool {
    pub fn is_for(&self, mode: Mode) -> bool {
        mode != Mode::Ask || self.effect == SkillEffect::Read
    }
}

impl Skill {
    /// Adds it to the conversation, with as much of its advice as the window allows.
    pub fn load(&self, journal: &Journal) {
        let whole = masked(&self.advice, journal);
        let tokens = advice_tokens(&journal.state());
        let advice = match cut(&whole, tokens) {
            all if all.len() == whole.len() => whole,
            _ => format!("{}\n(The rest does not fit your window.)", cut(&whole, tokens.saturating_sub(20))),
        };
        journal.add(Body::Skill { id: self.id.clone(), advice });
    }
}

fn masked(text: &str, journal: &Journal) -> String {
    let mut text = text.to_owned();
    journal.masks().hide(&mut text);
    text
}

/// For one skill when it is loaded, and for all of them in a summary.
fn advice_tokens(state: &State) -> u32 {
    state.epoch.as_ref().map_or(0, |(_, epoch)| epoch.context_tokens / 8)
}

/// A skill's advice as the model reads it.
pub fn told(id: &str, advice: &str) -> String {
    if advice.is_empty() { String::new() } else { format!("Advice from the skill {id}:\n{advice}") }
}

/// What a summary keeps of the skills that were loaded in `events`: the latest whole, and the names of the rest.
pub fn advice_in(events: &[Event], state: &State) -> Vec<String> {
    let (mut left, mut seen) = (advice_tokens(state), BTreeSet::new());
    let mut kept = Vec::new();
    for event in events.iter().rev() {
        let Body::Skill { id, advice } = &event.body else { continue };
        if advice.is_empty() || !seen.insert(id) {
            continue;
        }
        kept.push(match left.checked_sub(estimate(advice)) {
            Some(rest) => {
                left = rest;
                told(id, advice)
            }
            None => format!("The advice of the skill {id} was dropped. Load it again if you need it."),
        });
    }
    kept.reverse();
    kept
}
