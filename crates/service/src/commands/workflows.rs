//! Commands that store and start workflows.

use super::files;
use crate::app::App;
use protocol::ids::ConversationId;
use protocol::port::{CommandError, PutWorkflow, RecordWorkflow, RunWorkflow};
use protocol::workflow::SavedWorkflow;
use workflows::ReplayRequest;

pub async fn record(app: &App, RecordWorkflow { task, name }: RecordWorkflow) -> Result<SavedWorkflow, CommandError> {
    workflows::record(&app.services, &task, &name, app.platform.new_id()).await
}

pub async fn put(app: &App, PutWorkflow { id, file }: PutWorkflow) -> Result<SavedWorkflow, CommandError> {
    let workflow = workflows::read(&files::decode(file)?.bytes)?;
    workflows::put(&app.services.records, id.unwrap_or_else(|| app.platform.new_id()), workflow).await
}

pub async fn run(
    app: &App,
    RunWorkflow { tab, which, values, rows, share }: RunWorkflow,
) -> Result<ConversationId, CommandError> {
    let home = app.conversations.home_tab(tab);
    let conversation = app.conversations.prepare_run(home).await?;
    app.panels.show(tab, Some(&conversation), None);
    app.conversations
        .drive_and_confirm(
            home,
            &conversation,
            conversation.replay(ReplayRequest { source: which, values, rows, share }).await?,
        )
        .await;
    Ok(conversation.id().clone())
}
