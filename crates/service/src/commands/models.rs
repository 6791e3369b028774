//! Commands that call a model's server outside a run.

use super::files;
use crate::app::App;
use host::command_error;
use protocol::model::{ModelInfo, ModelSettings, Quirks};
use protocol::port::{CommandError, FileContents, FoundServer};
use words::t;

pub async fn list(app: &App, model: &ModelSettings) -> Result<Vec<String>, CommandError> {
    let (model, client) = app.models.checked_client(&app.services.records, model).await?;
    Ok(client.list_models(&model).await?)
}

pub async fn info(app: &App, model: &ModelSettings) -> Result<ModelInfo, CommandError> {
    let (model, client) = app.models.checked_client(&app.services.records, model).await?;
    Ok(client.model_info(&model).await)
}

/// Tests the connection with no quirks assumed, so that a model which has improved loses its stored ones.
pub async fn test(app: &App, model: &ModelSettings) -> Result<ModelInfo, CommandError> {
    let _alive = app.platform.keep_alive();
    let (model, client) = app.models.checked_client(&app.services.records, model).await?;
    let facts = client.test_connection(&model, &Quirks::new()).await?;
    app.services.records.edit_quirks(&model, |quirks| quirks.clone_from(&facts.quirks)).await?;
    Ok(facts)
}

pub async fn find(app: &App, base_urls: Vec<String>) -> Vec<FoundServer> {
    let base_urls = if base_urls.is_empty() { llm::default_local_urls() } else { base_urls };
    app.models.client_for(&[]).await.discover(&base_urls).await
}

pub async fn transcribe(app: &App, audio: FileContents) -> Result<String, CommandError> {
    let _alive = app.platform.keep_alive();
    let chosen =
        app.services.records.settings().await?.transcriber.ok_or_else(|| command_error(t!("transcriber-missing")))?;
    let ((model, client), audio) =
        (app.models.checked_client(&app.services.records, &chosen).await?, files::decode(audio)?);
    Ok(client.transcribe(&model, &audio.media_type, &audio.bytes).await?)
}
