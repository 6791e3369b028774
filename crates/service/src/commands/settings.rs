//! Stores the settings, and puts them into effect.

use super::{approvals, files};
use crate::app::App;
use crate::secrets;
use agent::{settings_file, settings_safety};
use host::{SiteFilter, command_error};
use protocol::port::{CommandError, FileContents, ImportedSettings, Update};
use protocol::settings::{Language, Settings};

pub async fn save(app: &App, settings: Settings) -> Result<Settings, CommandError> {
    let mut settings = agent::settings::normalize(settings)?;
    secrets::hide_in_favourites(&mut settings);
    let earlier = app.services.records.settings().await.ok().map(|earlier| SiteFilter::of(&earlier));
    app.services.records.save_settings(&settings).await?;
    // Lifting a block must not bring back what was approved before it, so the earlier lists count too.
    let filter = SiteFilter::of(&settings);
    let revoked = match earlier {
        Some(earlier) if earlier == filter => Ok(()),
        _ => approvals::revoke_on(app, |site| earlier.iter().chain([&filter]).any(|it| it.forbids(&site.0))).await,
    };
    if language(app, &settings) != words::language() {
        apply_language(app, &settings).await;
    }
    app.panels.broadcast(&Update::Settings { settings: settings.clone() });
    secrets::mask_what_is_stored(&app.services, &app.panels, &*app.platform).await;
    app.conversations.mask_again();
    revoked.map(|()| settings)
}

pub async fn read(app: &App, file: FileContents) -> Result<ImportedSettings, CommandError> {
    // Importing is one way to replace settings that are damaged.
    let stored = app.services.records.settings().await.unwrap_or_default();
    Ok(settings_safety::keep_stricter(settings_file::read(&files::decode(file)?.bytes, &stored)?, &stored))
}

/// Stores a development build's own settings, unless some are stored.
pub async fn store_initial(app: &App, json: &str) -> Result<(), CommandError> {
    if !app.services.records.has_settings().await? {
        let settings = agent::settings::normalize(settings_file::read(json.as_bytes(), &Settings::default())?)?;
        app.services.records.save_settings(&settings).await.map_err(command_error)?;
    }
    Ok(())
}

/// Switches the service's and the platform's own texts to the language of the settings.
pub async fn apply_language(app: &App, settings: &Settings) {
    words::set_language(language(app, settings));
    app.platform.on_language_set().await;
}

fn language(app: &App, settings: &Settings) -> Language {
    settings.language.unwrap_or_else(|| app.platform.default_language())
}
