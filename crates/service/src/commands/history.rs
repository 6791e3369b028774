//! Commands that branch and delete conversations, and start new ones.

use crate::app::App;
use agent::Conversation;
use host::command_error;
use protocol::ids::{ConversationId, Seq, TabId};
use protocol::port::{Branch, CommandError};
use words::t;

pub async fn branch(app: &App, Branch { tab, conversation, before }: Branch) -> Result<(), CommandError> {
    if app.conversations.by_id(&conversation).await?.1.is_running() {
        return Err(command_error(t!("conversation-busy")));
    }
    if before == Seq(1) {
        return clear_tab(app, tab).await;
    }
    let copy = app.conversations.new_id(tab).await;
    journal::history::branch(&app.services, &conversation, before, &copy).await?;
    app.conversations.reopen(tab, copy).await
}

/// Deletes one conversation, or all of them.
pub async fn delete(app: &App, only: Option<ConversationId>) -> Result<(), CommandError> {
    let listed = app.services.records.conversations().await?.into_iter().map(|summary| summary.id);
    for id in listed.filter(|id| only.as_ref().is_none_or(|only| only == id)) {
        if let Some(tab) = app.conversations.bound_tab(&id).await? {
            clear_tab(app, tab).await?;
        }
        journal::history::delete(&app.services, &id).await?;
    }
    Ok(())
}

/// Gives the tab an empty conversation. A tab that a run opened shows that run's conversation, so that one is closed
/// too.
pub async fn start_new(app: &App, tab: TabId) -> Result<(), CommandError> {
    let home = app.conversations.home_tab(tab);
    if home != tab {
        clear_tab(app, home).await?;
    }
    clear_tab(app, tab).await
}

/// Stops the tab's run, if any, and gives the tab an empty conversation.
async fn clear_tab(app: &App, tab: TabId) -> Result<(), CommandError> {
    app.conversations.unbind(tab, Conversation::stop).await?;
    app.panels.show(tab, None, None);
    Ok(())
}
