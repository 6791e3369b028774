//! Commands that store and start workflows.

use super::{files, snapshot};
use crate::App;
use crate::conversations::new_id;
use agent::workflows::{self, Order};
use protocol::ids::ConversationId;
use protocol::port::{PutWorkflow, RecordWorkflow, Refusal, RunWorkflow};
use protocol::workflow::Saved;

pub async fn record(app: &App, RecordWorkflow { task, name }: RecordWorkflow) -> Result<Saved, Refusal> {
    workflows::record(&app.host, &task, &name, new_id().0).await
}

pub async fn put(app: &App, PutWorkflow { id, file }: PutWorkflow) -> Result<Saved, Refusal> {
    let workflow = workflows::read(&files::decode(file)?.bytes)?;
    workflows::put(&app.host.records, id.unwrap_or_else(|| new_id().0), workflow).await
}

pub async fn run(
    app: &App,
    RunWorkflow { tab, which, values, rows, share }: RunWorkflow,
) -> Result<ConversationId, Refusal> {
    let home = app.conversations.home_of(tab);
    let conversation = app.conversations.ready_to_run(home).await?;
    app.panels.show(snapshot(tab, Some(&conversation)), None);
    app.conversations
        .begin(home, &conversation, conversation.replay(Order { which, values, rows, share }).await?)
        .await;
    Ok(conversation.id().clone())
}
