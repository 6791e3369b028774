//! The stored skills beside the shipped ones, and which are turned on.

use crate::file;
use crate::http_tool::{HttpTool, is_server};
use crate::shipped::SHIPPED;
use crate::skill::Skill;
use host::command_error;
use host::{StoreError, address};
use journal::Records;
use protocol::port::CommandError;
use protocol::skills::SkillInfo;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use words::t;

const KEY: &str = "skills";
const MAX_SKILLS: usize = 40;

/// Each map is keyed by a skill's id.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredSkills {
    /// The user's own. One with a shipped skill's id takes its place.
    files: BTreeMap<String, String>,
    /// Only for those that the user has turned on or off.
    enabled: BTreeMap<String, bool>,
    servers: BTreeMap<String, String>,
}

impl StoredSkills {
    /// Each id with its file, the user's own first.
    fn sources(&self) -> impl Iterator<Item = (&str, &str)> {
        let shipped = SHIPPED.iter().copied().filter(|(id, _)| !self.files.contains_key(*id));
        self.files.iter().map(|(id, source)| (id.as_str(), source.as_str())).chain(shipped)
    }

    fn is_on(&self, skill: &Skill) -> bool {
        let has_server = !skill.needs_server() || self.servers.contains_key(&skill.id);
        has_server && self.enabled.get(&skill.id).copied().unwrap_or(true)
    }

    fn info(&self, id: &str, source: &str) -> SkillInfo {
        let (shipped, own) = (SHIPPED.iter().any(|(shipped, _)| *shipped == id), self.files.contains_key(id));
        let info = SkillInfo { id: id.to_owned(), source: source.to_owned(), shipped, own, ..SkillInfo::default() };
        match file::read(source) {
            Err(error) => SkillInfo { problem: Some(error.text()), ..info },
            Ok(skill) => SkillInfo {
                enabled: self.is_on(&skill),
                server: skill.needs_server().then(|| self.servers.get(id).cloned().unwrap_or_default()),
                urls: skill.urls.into_iter().map(|pattern| pattern.written).collect(),
                tools: skill.tools.iter().map(HttpTool::info).collect(),
                description: skill.description,
                ..info
            },
        }
    }

    fn list(&self) -> Vec<SkillInfo> {
        self.sources().map(|(id, source)| self.info(id, source)).collect()
    }

    fn put(&mut self, source: &str, replaces: Option<&str>) -> Result<(), String> {
        let skill = file::read(source).map_err(|error| error.text())?;
        if replaces != Some(&skill.id) && self.sources().any(|(id, _)| id == skill.id) {
            return Err(t!("skill-exists", name = skill.id));
        }
        if let Some(renamed) = replaces.filter(|old| *old != skill.id) {
            let (enabled, server) = (self.enabled.get(renamed).copied(), self.servers.get(renamed).cloned());
            self.remove(renamed);
            self.enabled.extend(enabled.map(|enabled| (skill.id.clone(), enabled)));
            self.servers.extend(server.map(|server| (skill.id.clone(), server)));
        }
        let others = self.sources().filter(|(id, _)| *id != skill.id).flat_map(|(_, source)| file::read(source));
        let taken: Vec<_> = others.flat_map(|other| other.tools).map(|tool| tool.name).collect();
        if let Some(tool) = skill.tools.iter().find(|tool| taken.contains(&tool.name)) {
            return Err(tool.name_taken().text());
        }
        self.files.insert(skill.id, file::with_format_version(source));
        if self.files.len() > MAX_SKILLS { Err(t!("skills-full", most = MAX_SKILLS)) } else { Ok(()) }
    }

    fn remove(&mut self, id: &str) {
        if self.files.remove(id).is_some() {
            self.enabled.remove(id);
            self.servers.remove(id);
        }
    }

    fn set(&mut self, id: &str, enabled: bool, server: &str) -> Result<(), String> {
        let (_, source) = self.sources().find(|(known, _)| *known == id).ok_or_else(|| t!("skill-gone"))?;
        let skill = file::read(source).map_err(|error| error.text())?;
        if skill.needs_server() && (enabled || !server.trim().is_empty()) {
            let url = address::parse(server, None).ok();
            let url = url.filter(|url| is_server(url) && url.query().is_none() && url.fragment().is_none());
            self.servers.insert(id.to_owned(), url.ok_or_else(|| t!("skill-server-wrong"))?.into());
        } else {
            self.servers.remove(id);
        }
        self.enabled.insert(id.to_owned(), enabled);
        Ok(())
    }
}

/// Stores the change only if all of it succeeds. Gives the skills as they then are.
async fn change(
    records: &Records,
    change: impl FnOnce(&mut StoredSkills) -> Result<(), String>,
) -> Result<Vec<SkillInfo>, CommandError> {
    let mut outcome = Ok(());
    let edit = |store: &mut StoredSkills| {
        let mut changed = store.clone();
        outcome = change(&mut changed).map(|()| *store = changed);
    };
    let store = records.edit(KEY, edit).await?;
    outcome.map(|()| store.list()).map_err(command_error)
}

pub async fn list(records: &Records) -> Result<Vec<SkillInfo>, CommandError> {
    Ok(records.read::<StoredSkills>(KEY).await?.list())
}

/// Adds a skill, or stores the edited text of the one that it `replaces`.
pub async fn save(records: &Records, source: &str, replaces: Option<&str>) -> Result<Vec<SkillInfo>, CommandError> {
    change(records, |store| store.put(source, replaces)).await
}

pub async fn set(records: &Records, id: &str, enabled: bool, server: &str) -> Result<Vec<SkillInfo>, CommandError> {
    change(records, |store| store.set(id, enabled, server)).await
}

/// A shipped skill that was edited goes back to its own text.
pub async fn delete(records: &Records, id: &str) -> Result<Vec<SkillInfo>, CommandError> {
    change(records, |store| {
        store.remove(id);
        Ok(())
    })
    .await
}

/// Those that are turned on, with their endpoints complete. The list of skills says why a file cannot be read.
pub(crate) async fn enabled(records: &Records) -> Result<Vec<Skill>, StoreError> {
    let store: StoredSkills = records.read(KEY).await?;
    let readable = store.sources().flat_map(|(_, source)| file::read(source));
    let mut skills: Vec<_> = readable.filter(|skill| store.is_on(skill)).collect();
    for skill in &mut skills {
        skill.is_own = store.files.contains_key(&skill.id);
        if let Some(server) = store.servers.get(&skill.id) {
            skill.tools.iter_mut().for_each(|tool| tool.set_server(server));
        }
    }
    Ok(skills)
}
