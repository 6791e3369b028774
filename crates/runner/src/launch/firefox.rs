//! Firefox's preferences, and its way of loading an extension.

use super::{Setup, control_url};
use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use std::fs;
use thirtyfour::WebDriver;
use thirtyfour::extensions::addons::firefox::FirefoxTools;

/// Firefox would otherwise pick the extension's origin at random.
const UUID: &str = "0f0c5a1e-7b1d-4c62-9d3a-5e8f2b6a4c10";

pub(super) fn origin() -> String {
    format!("moz-extension://{UUID}")
}

pub(super) fn prefs(extension: &std::path::Path) -> Result<Map<String, Value>> {
    let path = extension.join("manifest.json");
    let manifest: Value =
        serde_json::from_slice(&fs::read(&path)?).with_context(|| format!("{} is not JSON", path.display()))?;
    let id = manifest.pointer("/browser_specific_settings/gecko/id").and_then(Value::as_str);
    let id = id.with_context(|| format!("{} has no add-on id. Is it the manifest for Chrome?", path.display()))?;

    let mut prefs: Map<String, Value> = serde_json::from_str(include_str!("firefox-prefs.json"))?;
    prefs.insert("extensions.webextensions.uuids".into(), json!(json!({ id: UUID }).to_string()));
    Ok(prefs)
}

pub(super) fn capabilities(setup: &Setup) -> Result<Map<String, Value>> {
    let mut prefs = prefs(&setup.extensions[0])?;
    let mut args = vec![json!("-profile"), json!(setup.profile)];
    if !setup.launch.headed {
        args.extend(setup.launch.display.is_none().then(|| json!("-headless")));
        prefs.insert("browser.download.folderList".into(), json!(2));
        prefs.insert("browser.download.dir".into(), json!(setup.downloads));
    }
    if let Some(factor) = setup.launch.scale_factor {
        prefs.insert("layout.css.devPixelsPerPx".into(), json!(factor.to_string()));
    }
    prefs.extend(setup.launch.firefox_prefs.clone());
    let options = json!({
        "binary": setup.program,
        "args": args,
        "prefs": prefs,
        // Without the first, a release build ignores `services.settings.server` and calls Mozilla's.
        "env": { "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1", "MOZ_HEADLESS_WIDTH": "1920", "MOZ_HEADLESS_HEIGHT": "1200" },
    });
    Ok(Map::from_iter([("browserName".into(), json!("firefox")), ("moz:firefoxOptions".into(), options)]))
}

/// Opens the control page, and returns the extension's origin.
pub(super) async fn install(driver: &WebDriver, setup: &Setup<'_>) -> Result<String> {
    for dir in &setup.extensions {
        let tools = FirefoxTools::new(driver.handle().clone());
        let installed = tools.install_addon(&dir.to_string_lossy(), Some(true)).await;
        installed.with_context(|| format!("Firefox refused the extension in {}", dir.display()))?;
    }
    let origin = origin();
    driver.goto(control_url(&origin)).await?;
    Ok(origin)
}
