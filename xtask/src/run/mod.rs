//! `cargo xtask run`: opens a browser in which the extension is ready to use.

mod model;
mod practice;

use crate::build::{self, Profile};
use crate::setup;
use anyhow::{Context, Result, ensure};
use protocol::model::ModelSettings;
use protocol::port::{GetSettings, SaveSettings};
use runner::{Browser, Launch, Session, locate};
use std::fs::{self, File};
use std::time::Duration;

const CLOSE_CHECK_INTERVAL: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Options {
    /// By default Chrome, or Firefox where only that is installed
    #[arg(long, value_name = "chrome|firefox")]
    browser: Option<Browser>,
    /// The Ollama model to download when no local server has one
    #[arg(long, value_name = "NAME", default_value = model::DEFAULT)]
    pull: String,
    /// Neither look for a model nor download one: set one up in the panel
    #[arg(long)]
    no_model: bool,
    #[command(flatten)]
    profile: Profile,
}

pub async fn run(options: Options) -> Result<()> {
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    ensure!(
        has_display || !cfg!(target_os = "linux"),
        "there is no display to open a browser on. Without one, use `cargo xtask task` or `xvfb-run cargo xtask run`"
    );
    let installed = || Browser::ALL.into_iter().find(|browser| browser.program().is_some());
    let browser = options.browser.or_else(installed).unwrap_or(Browser::Chrome);
    let profile = locate::cache().join(format!("profiles/{browser}"));
    fs::create_dir_all(&profile).with_context(|| format!("cannot create {}", profile.display()))?;
    let in_use = File::create(profile.with_extension("lock"))?;
    in_use.try_lock().with_context(|| format!("another `cargo xtask run` has {browser} open. Close that first"))?;

    setup::for_running(&[browser])?;
    build::build(options.profile)?;
    let model = if options.no_model { None } else { model::find_or_start(&options.pull).await };
    let practice = practice::serve().await?;

    let session =
        Session::start(browser, &Launch { headed: true, profile: Some(profile.clone()), ..Launch::default() }).await?;
    if let Some(model) = &model {
        configure(&session, &model.settings, options.pull != model::DEFAULT).await?;
    }
    session.open(&practice).await?;
    session.open_panel().await?;
    session.release_to_user().await?;
    eprintln!("Outrigger is open in {browser}, on {practice}. The profile is kept in {}.", profile.display());
    eprintln!("Close the browser or press Ctrl-C to end.");

    let closed = async {
        while session.is_open().await {
            tokio::time::sleep(CLOSE_CHECK_INTERVAL).await;
        }
    };
    tokio::select! {
        () = closed => {}
        signal = tokio::signal::ctrl_c() => signal?,
    }
    session.quit().await
}

async fn configure(session: &Session, model: &ModelSettings, replace: bool) -> Result<()> {
    let mut port = session.port().await?;
    let mut settings = port.request(GetSettings {}).await?;
    add_or_update_model(&mut settings.models, model, replace);
    port.request(SaveSettings { settings }).await.map(drop)
}

/// Adds the model, or updates its loopback address. An entry that the user has switched to another provider is left
/// alone. Their choice of model name is kept too, unless `replace` is set.
fn add_or_update_model(models: &mut Vec<ModelSettings>, model: &ModelSettings, replace: bool) {
    match models.iter_mut().find(|kept| kept.id == model.id) {
        Some(kept) if kept.provider != model.provider => {}
        Some(kept) if replace && kept.model != model.model => *kept = model.clone(),
        Some(kept) if kept.base_url.contains("//127.0.0.1:") || kept.base_url.contains("//localhost:") => {
            kept.base_url.clone_from(&model.base_url)
        }
        Some(_) => {}
        None => models.push(model.clone()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_user_made_of_the_model_is_kept() {
        let entry = |[provider, base_url, model]: [&str; 3]| ModelSettings {
            provider: provider.into(),
            base_url: base_url.into(),
            model: model.into(),
            ..ModelSettings::default()
        };
        let (hosted, remote) = (["anthropic", "https://a.test", "claude"], ["ollama", "http://nas.test:1", "big"]);
        let found = ["ollama", "http://127.0.0.1:2", "small"];
        for (kept, replace, expected) in [
            (hosted, true, hosted),
            (remote, false, remote),
            (["ollama", "http://127.0.0.1:1", "big"], false, ["ollama", "http://127.0.0.1:2", "big"]),
            (["ollama", "http://127.0.0.1:1", "big"], true, found),
        ] {
            let mut models = vec![entry(kept)];
            add_or_update_model(&mut models, &entry(found), replace);
            assert_eq!(models, [entry(expected)]);
        }
    }
}
