//! Loads the site adapters of the pages that a run reaches, and offers the tools of the skills that it has loaded.

use super::models::RunModels;
use journal::RunResult;
use protocol::journal::{Body, Notice};
use tools::Dispatcher;
use url::Url;
use words::t;

/// Comes before a request, and opens an epoch if there are new tools.
pub async fn load_adapters_and_tools(models: &mut RunModels, dispatcher: &mut Dispatcher) -> RunResult {
    load_for_current_page(models, dispatcher).await?;
    models.register_skill_tools(dispatcher);
    let has_new_tool = {
        let state = models.shared.journal.state();
        let shown = state.epoch.as_ref().map_or(&[][..], |(_, epoch)| &epoch.tools);
        let mut offered = dispatcher.registry.offered(dispatcher.offer());
        offered.any(|tool| shown.iter().all(|shown| shown.name != tool.declaration().name))
    };
    if has_new_tool { models.open_epoch(dispatcher) } else { Ok(()) }
}

async fn load_for_current_page(models: &RunModels, dispatcher: &mut Dispatcher) -> RunResult {
    let journal = &models.shared.journal;
    // A tab that is gone is reported by whatever looks at it next.
    let Ok(tab) = models.shared.browser.tab(dispatcher.page().tab()).await else { return Ok(()) };
    let (Some(origin), Ok(url)) = (tab.origin, Url::parse(&tab.url)) else { return Ok(()) };
    let due: Vec<_> = models.skills.adapters_for(&url).filter(|it| !journal.state().skills.contains(&it.id)).collect();
    if due.is_empty() {
        return Ok(());
    }
    dispatcher.apply_permissions().await?;
    if !dispatcher.page().is_readable(&origin) {
        return Ok(());
    }
    for skill in due {
        skill.load(journal);
        journal.add(Body::Notice(Notice::new("adapter_added", t!("skill-adapter-added", name = skill.id.as_str()))));
    }
    Ok(())
}
