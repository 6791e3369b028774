//! The skills and the memory as they were when a run started, and what its model is told of them.

use crate::skill::Skill;
use crate::{file, store};
use host::quote;
use journal::{Journal, State, memory};
use protocol::ids::Origin;
use protocol::journal::{Body, Event, Mode};
use protocol::skills::MemoryNote;
use protocol::tokens::{estimate, truncate};
use std::collections::BTreeSet;
use std::rc::Rc;
use tools::context::SkillLoader;
use tools::{AnyTool, Offer};
use url::Url;

/// For one skill's description in the catalogue.
const ENTRY_TOKENS: u32 = 40;

pub struct ActiveSkills {
    journal: Rc<Journal>,
    skills: Vec<Skill>,
    memory: Vec<MemoryNote>,
}

impl ActiveSkills {
    /// A task can do without either, so what cannot be read is reported and left out.
    pub async fn gather(journal: Rc<Journal>) -> Self {
        let records = &journal.services.records;
        let skills = store::enabled(records).await.map_err(|error| journal.notice_once(error.into()));
        let memory = memory::notes(records).await.map_err(|error| journal.notice_once(error.into()));
        Self { skills: skills.unwrap_or_default(), memory: memory.unwrap_or_default(), journal }
    }

    /// The skills that a model may load. Site adapters are left out, as they load themselves on their pages.
    pub fn catalogue(&self) -> impl Iterator<Item = &Skill> {
        self.skills.iter().filter(|skill| skill.urls.is_empty())
    }

    fn find(&self, name: &str) -> Option<&Skill> {
        let id = file::id_of(name);
        self.skills.iter().find(|skill| skill.id == id)
    }

    pub fn adapters_for(&self, url: &Url) -> impl Iterator<Item = &Skill> {
        self.skills.iter().filter(|skill| skill.urls.iter().any(|pattern| pattern.matches(url)))
    }

    /// The end of the system prompt. It is masked again, as a secret may be newer than a note.
    pub fn prompt(&self, offer: Offer) -> String {
        let (journal, mut text) = (&self.journal, String::new());
        if offer.skills {
            text += "\nSkills for load_skill, if one fits the task:";
            for skill in self.catalogue() {
                text += &format!("\n- {}: {}", skill.id, truncate(&masked(&skill.description, journal), ENTRY_TOKENS));
            }
        }
        if !self.memory.is_empty() {
            text += "\nThe user asked you to remember:";
            text.extend(self.memory.iter().map(|note| format!("\n- {}", masked(&note.text, journal))));
        }
        text
    }

    /// What [`Self::prompt`] tells a model that a site must not be given unasked.
    pub fn prompt_sources(&self) -> BTreeSet<Origin> {
        (!self.memory.is_empty()).then(Origin::memory).into_iter().collect()
    }

    /// The tools of the skills that the conversation has loaded, whatever the mode.
    pub fn loaded_tools(&self) -> Vec<Rc<dyn AnyTool>> {
        let state = self.journal.state();
        let loaded = self.skills.iter().filter(|skill| state.skills.contains(&skill.id));
        loaded.flat_map(|skill| &skill.tools).map(|tool| Rc::new(tool.clone()) as Rc<dyn AnyTool>).collect()
    }
}

impl SkillLoader for ActiveSkills {
    fn load(&self, id: &str) -> Result<(String, Option<Origin>), String> {
        let Some(skill) = self.find(id) else {
            let ids = self.catalogue().map(|skill| skill.id.as_str()).collect::<Vec<_>>().join(", ");
            return Err(format!("There is no skill {}. Use one of: {ids}.", quote(id)));
        };
        skill.load(&self.journal);
        let may_act = self.journal.state().mode != Mode::Ask;
        let mut text = format!("Loaded {}.", skill.id);
        for (is_offered, label) in [(true, "New tools"), (false, "Only in Act mode")] {
            let tools = skill.tools.iter().filter(|tool| (may_act || tool.declaration().in_ask) == is_offered);
            let names = tools.map(|tool| tool.name.as_str()).collect::<Vec<_>>().join(", ");
            text.extend((!names.is_empty()).then(|| format!(" {label}: {names}.")));
        }
        Ok((text, (skill.is_own && !skill.advice.trim().is_empty()).then(Origin::own_skills)))
    }
}

impl Skill {
    /// Adds it to the conversation, with as much of its advice as the window allows.
    pub fn load(&self, journal: &Journal) {
        let whole = masked(&self.advice, journal);
        let tokens = advice_tokens(&journal.state());
        let advice = match truncate(&whole, tokens) {
            all if all.len() == whole.len() => whole,
            _ => format!("{}\n(The rest does not fit your window.)", truncate(&whole, tokens.saturating_sub(20))),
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
pub fn advice_message(id: &str, advice: &str) -> String {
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
                advice_message(id, advice)
            }
            None => format!("The advice of the skill {id} was dropped. Load it again if you need it."),
        });
    }
    kept.reverse();
    kept
}
