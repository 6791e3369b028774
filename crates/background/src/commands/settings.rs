//! Stores the settings, and puts them into effect.

use super::files;
use crate::App;
use agent::{refusal, settings_file};
use protocol::port::{Payload, Refusal, Update};
use protocol::settings::{Language, Settings};
use words::t;

pub async fn save(app: &App, settings: Settings) -> Result<Settings, Refusal> {
    let settings = agent::settings::tidy(settings)?;
    app.host.records.save_settings(&settings).await?;
    if language(&settings) != words::spoken() {
        speak(&settings).await;
    }
    app.panels.tell_all(&Update::Settings { settings: settings.clone() });
    Ok(settings)
}

pub async fn read(app: &App, file: Payload) -> Result<Settings, Refusal> {
    // Importing is one way to replace settings that are damaged.
    settings_file::read(&files::decode(file)?.bytes, &app.host.records.settings().await.unwrap_or_default())
}

/// Stores a development build's own settings, unless some are stored.
pub async fn start_from(app: &App, json: &str) -> Result<(), Refusal> {
    if !app.host.records.has_settings().await? {
        let settings = agent::settings::tidy(settings_file::read(json.as_bytes(), &Settings::default())?)?;
        app.host.records.save_settings(&settings).await.map_err(refusal)?;
    }
    Ok(())
}

pub async fn speak(settings: &Settings) {
    words::speak(language(settings));
    if let Err(error) = webext::menus::offer_for_selection(&t!("menu-ask")).await {
        crate::report("could not add to the context menu", error);
    }
}

fn language(settings: &Settings) -> Language {
    settings.language.unwrap_or_else(|| Language::nearest(&webext::runtime::language()))
}
