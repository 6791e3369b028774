//! Skills and memory. Browsers are reused, so each test ends by deleting what it stored.

mod screens;
mod tools;

use protocol::port::{DeleteSkill, ForgetMemory, ListMemory, ListSkills, SetSkill};
use tests::prelude::*;
use tests::scenarios::skills::*;
use tests::scenarios::tides::tides;

async fn delete_skills_and_memory(t: &Test) -> Result<()> {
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
