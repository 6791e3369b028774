//! Skills in a run: adding the adapters of the pages that it reaches, and offering the tools of what it has loaded.

use super::calls::Failure;
use super::{Flow, Run};
use crate::gate;
use crate::tools::{Declared, SKILL_TOOL};
use protocol::journal::{Body, Notice, ToolStatus};
use url::Url;
use words::t;

impl Run<'_> {
    /// Comes before a request, and opens an epoch if there are new tools.
    pub(super) async fn take_up_skills(&mut self) -> Flow {
        self.add_adapters().await?;
        let is_due = {
            let state = self.journal.state();
            let shown = state.epoch.as_ref().map_or(&[][..], |(_, epoch)| &epoch.tools);
            let offered = self.team.kit.offered_tools(self.team.offer, &state);
            offered.iter().any(|tool| shown.iter().all(|shown| shown.name != tool.name))
        };
        if is_due { self.open_epoch() } else { Ok(()) }
    }

    async fn add_adapters(&mut self) -> Flow {
        // A tab that is gone is reported by whatever looks at it next.
        let Ok(tab) = self.conversation.browser.tab(self.context.page.tab()).await else { return Ok(()) };
        let (Some(origin), Ok(url)) = (tab.origin, Url::parse(&tab.url)) else { return Ok(()) };
        let kit = self.team.kit.clone();
        let due: Vec<_> = kit.adapters_for(&url).filter(|it| !self.journal.state().skills.contains(&it.id)).collect();
        if due.is_empty() {
            return Ok(());
        }
        self.share_permissions().await?;
        for skill in due.into_iter().filter(|_| self.context.page.is_readable(&origin)) {
            skill.load(self.journal);
            let text = t!("skill-adapter-added", name = skill.id.as_str());
            self.journal.add(Body::Notice(Notice::new("adapter_added", text)));
        }
        Ok(())
    }

    /// `None` unless a loaded skill has a tool of this name.
    pub(super) fn skill_tool(&self, name: &str) -> Option<Result<&'static Declared, Failure>> {
        let (state, kit, offer) = (self.journal.state(), &self.team.kit, self.team.offer);
        let tool = kit.loaded_tools(&state).into_iter().find(|tool| tool.name == name)?;
        let refusal = match kit.offered_tools(offer, &state).iter().any(|tool| tool.name == name) {
            true => return Some(Ok(&SKILL_TOOL)),
            false if tool.is_for(offer.mode) => format!("Refused: {name} needs the Mid tier."),
            false => gate::ASK_MODE_REFUSAL.to_owned(),
        };
        Some(Err(Failure::Result(ToolStatus::Denied, refusal)))
    }
}
