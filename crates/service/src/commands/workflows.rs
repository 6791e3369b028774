//! Commands that store and start workflows.

use super::files;
use crate::app::App;
use protocol::ids::ConversationId;
use protocol::port::{CommandError, PlanRows, PutWorkflow, RecordWorkflow, RunWorkflow, Update};
use protocol::rows::RowsPlan;
use protocol::workflow::SavedWorkflow;
use workflows::ValueKind;

pub async fn record(app: &App, RecordWorkflow { task, name }: RecordWorkflow) -> Result<SavedWorkflow, CommandError> {
    workflows::record(&app.services, &task, &name, app.platform.new_id()).await
}

/// The jobs that run an edited workflow keep their values, under the names that its parameters have now.
pub async fn put(app: &App, PutWorkflow { id, file }: PutWorkflow) -> Result<SavedWorkflow, CommandError> {
    let (workflow, records) = (workflows::read(&files::decode(file)?.bytes)?, &app.services.records);
    let Some(id) = id else { return workflows::put(records, app.platform.new_id(), workflow).await };
    let old = records.workflows().await?.into_iter().find(|saved| saved.id == id).unwrap_or_default().workflow;
    let renamed = workflows::renamed_parameters(&old, &workflow);
    schedules::check_workflow_edit(&app.services, &id, (&old, &workflow), &renamed).await?;
    let saved = workflows::put(records, id, workflow).await?;
    follow(app, &saved, &renamed).await.map(|()| saved)
}

pub async fn change(app: &App, request: protocol::port::ChangeWorkflow) -> Result<(), CommandError> {
    let records = &app.services.records;
    workflows::change(records, &request.id, request.change).await?;
    match records.workflows().await?.iter().find(|saved| saved.id == request.id) {
        Some(saved) => follow(app, saved, &Default::default()).await,
        None => Ok(()),
    }
}

async fn follow(app: &App, saved: &SavedWorkflow, renamed: &schedules::Renamed) -> Result<(), CommandError> {
    if schedules::follow_workflow_edit(&app.services, saved, renamed).await? {
        app.panels.broadcast(&Update::Schedules);
    }
    Ok(())
}

pub async fn plan_rows(app: &App, PlanRows { tab, run }: PlanRows) -> Result<RowsPlan, CommandError> {
    app.conversations.of_tab_or_blank(tab).await?.plan_rows(&run).await
}

pub async fn run(app: &App, RunWorkflow { tab, run }: RunWorkflow) -> Result<ConversationId, CommandError> {
    let home = app.conversations.home_tab(tab);
    let conversation = app.conversations.prepare_run(home).await?;
    app.panels.show(tab, Some(&conversation), None);
    let running = conversation.replay(&run, ValueKind::Given).await?;
    app.conversations.drive_and_confirm(home, &conversation, running).await;
    Ok(conversation.id().clone())
}
