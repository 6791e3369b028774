//! Commands that speak to a model's server outside a run.

use super::files;
use crate::{App, keep_alive};
use agent::refusal;
use protocol::model::{Facts, ModelSettings, Quirks};
use protocol::port::{FoundServer, Payload, Refusal};
use std::slice;
use wasm_bindgen::prelude::*;
use webext::identity;
use words::t;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn randomise(bytes: &mut [u8]);
}

pub async fn usable<'a>(app: &'a App, model: &ModelSettings) -> Result<(ModelSettings, &'a llm::Client), Refusal> {
    let model = llm::tidy(model)?;
    // Settings that cannot be read have no switch on, and must not keep the user from making new ones.
    agent::settings::check_local(&app.host.records.settings().await.unwrap_or_default(), &model)?;
    let client = app.models.client_for(slice::from_ref(&model)).await;
    Ok((model, client))
}

pub async fn list(app: &App, model: &ModelSettings) -> Result<Vec<String>, Refusal> {
    let (model, client) = usable(app, model).await?;
    Ok(client.list_models(&model).await?)
}

pub async fn facts(app: &App, model: &ModelSettings) -> Result<Facts, Refusal> {
    let (model, client) = usable(app, model).await?;
    Ok(client.facts(&model).await)
}

/// Starts from no quirks, so that testing again is how a model that has improved sheds them.
pub async fn test(app: &App, model: &ModelSettings) -> Result<Facts, Refusal> {
    let _alive = keep_alive::hold();
    let (model, client) = usable(app, model).await?;
    let facts = client.test_connection(&model, &Quirks::new()).await?;
    app.host.records.edit_quirks(&model, |quirks| quirks.clone_from(&facts.quirks)).await?;
    Ok(facts)
}

pub async fn find(app: &App, base_urls: Vec<String>) -> Vec<FoundServer> {
    let base_urls = if base_urls.is_empty() { llm::usual_local_urls() } else { base_urls };
    app.models.client_for(&[]).await.discover(&base_urls).await
}

pub async fn sign_in(app: &App, model: &ModelSettings) -> Result<String, Refusal> {
    let _alive = keep_alive::hold();
    let (_, client) = usable(app, &ModelSettings { api_key: "none".into(), ..model.clone() }).await?;
    let mut random = [0; 32];
    randomise(&mut random);
    let attempt = llm::SignIn::new(model, random)?;
    let arrived = async { identity::sign_in(attempt.page(&identity::callback()?).as_str()).await }.await;
    attempt.finish(client, &arrived.map_err(|error| refusal(t!("sign-in-failed", reason = error.0)))?).await
}

pub async fn transcribe(app: &App, audio: Payload) -> Result<String, Refusal> {
    let _alive = keep_alive::hold();
    let chosen = app.host.records.settings().await?.transcriber.ok_or_else(|| refusal(t!("transcriber-missing")))?;
    let ((model, client), audio) = (usable(app, &chosen).await?, files::decode(audio)?);
    Ok(client.transcribe(&model, &audio.media_type, &audio.bytes).await?)
}
