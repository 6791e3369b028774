//! Finds or starts a model for `cargo xtask run`.

use crate::models::ollama::Ollama;
use crate::models::{self, smollm};
use anyhow::Result;
use protocol::model::ModelSettings;

/// Calls tools, reads images, and fits in 8 GB of memory.
pub const DEFAULT: &str = "qwen3.5:4b";
const DEFAULT_SIZE: &str = "about 3.3 GB";

pub struct Model {
    pub settings: ModelSettings,
    /// Keeps our own server running.
    _ollama: Option<Ollama>,
}

/// Without a model the browser is still worth opening, as one can be set up in the panel.
pub async fn find_or_start(pull: &str) -> Option<Model> {
    match provide(pull).await {
        Ok(model) => {
            eprintln!("Using {} at {}", model.settings.model, model.settings.base_url);
            Some(model)
        }
        Err(error) => {
            eprintln!("No local model: {error:#}\nThen run this again, or add any model in the panel's settings.");
            None
        }
    }
}

async fn provide(pull: &str) -> Result<Model> {
    let running = models::running().await;
    if let Some(settings) = running.iter().find_map(models::first_chat_model) {
        return Ok(Model { settings, _ollama: None });
    }
    let ollama = match running.iter().find(|server| server.provider == "ollama") {
        Some(without_models) => Ollama::at(&without_models.base_url),
        None => Ollama::start().await?,
    };
    let mut name = pull;
    if !ollama.has(pull).await? {
        let size = if pull == DEFAULT { format!(" ({DEFAULT_SIZE})") } else { String::new() };
        eprintln!("Downloading {pull}{size}. To use a model of your own instead, press Ctrl-C and add --no-model.");
        if let Err(error) = ollama.pull(pull).await {
            anyhow::ensure!(pull == DEFAULT, "cannot get {pull}: {error:#}. Check the name.");
            eprintln!("Cannot get {pull}: {error:#}\nFalling back to SmolLM2-1.7B, which manages only simple tasks.");
            smollm::ensure(&ollama).await?;
            name = smollm::NAME;
        }
    }
    Ok(Model { settings: ollama.settings(name), _ollama: Some(ollama) })
}
