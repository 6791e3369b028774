//! Commands that move stored conversations to tabs, and away.

use super::snapshot;
use crate::App;
use crate::conversations::new_id;
use agent::{Conversation, refusal};
use protocol::ids::{ConversationId, Seq, TabId};
use protocol::port::{Branch, Refusal};
use words::t;

pub async fn reopen(app: &App, tab: TabId, id: ConversationId) -> Result<(), Refusal> {
    let former = app.conversations.tab_of(&id).filter(|former| *former != tab);
    let reopened = app.conversations.reopen(tab, id).await?;
    former.into_iter().for_each(|former| app.panels.show(snapshot(former, None), None));
    app.panels.show(snapshot(tab, Some(&reopened)), None);
    Ok(())
}

pub async fn branch(app: &App, Branch { tab, conversation, before }: Branch) -> Result<(), Refusal> {
    if app.conversations.by_id(&conversation).await?.1.is_running() {
        return Err(refusal(t!("conversation-busy")));
    }
    if before == Seq(1) {
        return leave(app, tab).await;
    }
    let copy = new_id();
    agent::history::branch(&app.host, &conversation, before, &copy).await?;
    reopen(app, tab, copy).await
}

pub async fn delete(app: &App, one: Option<ConversationId>) -> Result<(), Refusal> {
    let listed = app.host.records.conversations().await?.into_iter().map(|summary| summary.id);
    for id in listed.filter(|id| one.as_ref().is_none_or(|one| one == id)) {
        if let Some(tab) = app.conversations.bound_to(&id).await? {
            leave(app, tab).await?;
        }
        agent::history::delete(&app.host, &id).await?;
    }
    Ok(())
}

/// A tab that a run has opened shows that run's conversation, which is then the one to leave.
pub async fn start_anew(app: &App, tab: TabId) -> Result<(), Refusal> {
    let home = app.conversations.home_of(tab);
    if home != tab {
        leave(app, home).await?;
    }
    leave(app, tab).await
}

/// Stops the tab's run, if any, and gives the tab an empty conversation.
pub async fn leave(app: &App, tab: TabId) -> Result<(), Refusal> {
    app.conversations.unbind(tab, Conversation::stop).await?;
    app.panels.show(snapshot(tab, None), None);
    Ok(())
}
