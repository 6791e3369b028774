//! Local models: finding a running server, and starting one.

pub mod llama_server;
pub mod ollama;
pub mod smollm;
pub mod whisper;

use anyhow::Result;
use futures::future::LocalBoxFuture;
use protocol::ids::ModelId;
use protocol::model::ModelSettings;
use protocol::port::FoundServer;
use std::rc::Rc;
use std::time::{Duration, UNIX_EPOCH};

/// The id of the model that `cargo xtask run` keeps up to date in the extension's settings.
pub const LOCAL_ID: &str = "local";

/// The servers that answer on their usual loopback ports, or at the addresses listed in `OUTRIGGER_SERVERS`.
pub async fn running() -> Vec<FoundServer> {
    let listed = std::env::var("OUTRIGGER_SERVERS").unwrap_or_default();
    let base_urls: Vec<String> =
        listed.split(',').map(str::trim).filter(|url| !url.is_empty()).map(Into::into).collect();
    let base_urls = if base_urls.is_empty() { llm::default_local_urls() } else { base_urls };
    llm::Client::new(Rc::new(TokioTimer)).discover(&base_urls).await
}

struct TokioTimer;

impl llm::Timer for TokioTimer {
    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        Box::pin(tokio::time::sleep(duration))
    }

    fn now_ms(&self) -> u64 {
        UNIX_EPOCH.elapsed().ok().and_then(|elapsed| elapsed.as_millis().try_into().ok()).unwrap_or_default()
    }
}

pub fn first_chat_model(server: &FoundServer) -> Option<ModelSettings> {
    let name = server.local_chat_models().next()?;
    Some(local(&server.provider, &server.base_url, name))
}

fn local(provider: &str, base_url: &str, model: &str) -> ModelSettings {
    let (provider, base_url, model) = (provider.into(), base_url.into(), model.into());
    ModelSettings { id: ModelId(LOCAL_ID.into()), provider, base_url, model, ..ModelSettings::default() }
}

/// A client for loopback, which gives up on a server that falls silent.
fn client() -> Result<reqwest::Client> {
    Ok(reqwest::Client::builder().no_proxy().read_timeout(Duration::from_mins(5)).build()?)
}

async fn responds_ok(url: String) -> Option<()> {
    client().ok()?.get(url).send().await.ok()?.status().is_success().then_some(())
}
