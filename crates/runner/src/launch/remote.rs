//! Starts a browser at a remote WebDriver endpoint. It may be on another machine, so the extension is sent
//! as bytes and nothing names a path or a port of ours.

use super::{Launch, Started, checked_extension_dir, connect, control_url, firefox};
use crate::{Browser, wait};
use anyhow::{Context, Result};
use base64::prelude::*;
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};
use thirtyfour::common::command::FormatRequestData;
use thirtyfour::{RequestData, SessionId, WebDriver};

fn zipped(dir: &Path) -> Result<String> {
    let (mut files, mut folders) = (Vec::new(), vec![dir.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(folder)? {
            let path = entry?.path();
            if path.is_dir() {
                folders.push(path);
                continue;
            }
            files.push((path.strip_prefix(dir)?.to_owned(), std::fs::read(&path)?));
        }
    }
    Ok(BASE64_STANDARD.encode(crate::archive::zip(files, 1)?))
}

pub(super) async fn start(browser: Browser, launch: &Launch, endpoint: &str) -> Result<Started> {
    let dir = checked_extension_dir(&launch.extension.clone().unwrap_or_else(|| browser.extension_dir()))?;
    let bytes = zipped(&dir)?;
    let (name, key, options) = match browser {
        Browser::Chrome => ("chrome", "goog:chromeOptions", super::chrome::remote_options(&bytes)),
        Browser::Firefox => {
            ("firefox", "moz:firefoxOptions", json!({ "args": ["-headless"], "prefs": firefox::prefs(&dir)? }))
        }
    };
    let capabilities = Map::from_iter([("browserName".into(), json!(name)), (key.into(), options)]);
    let driver = connect(endpoint, capabilities).await.with_context(|| format!("{endpoint} started no {browser}"))?;
    match install(browser, &driver, bytes).await {
        Ok(origin) => Ok(Started { driver, process: None, origin, downloads: PathBuf::new() }),
        Err(error) => {
            // If this fails too, the first error is the one to report.
            driver.quit().await.ok();
            Err(error)
        }
    }
}

/// Opens the control page, and returns the extension's origin.
async fn install(browser: Browser, driver: &WebDriver, bytes: String) -> Result<String> {
    let origin = match browser {
        Browser::Firefox => driver.cmd(InstallAddon(bytes)).await.map(|_| firefox::origin())?,
        Browser::Chrome => {
            let worker = async || {
                let targets = driver.cdp().send_raw("Target.getTargets", json!({})).await?;
                let mut urls =
                    targets["targetInfos"].as_array().into_iter().flatten().filter_map(|it| it["url"].as_str());
                Ok(urls.find_map(|url| {
                    url.strip_suffix("/background.js").filter(|it| it.matches('/').count() == 2).map(str::to_owned)
                }))
            };
            wait::until(
                "the extension to start. Google's own Chrome takes none: use Chromium or Chrome for Testing",
                worker,
            )
            .await?
        }
    };
    driver.goto(control_url(&origin)).await?;
    Ok(origin)
}

#[derive(Debug)]
struct InstallAddon(String);

impl FormatRequestData for InstallAddon {
    fn format_request(&self, session: &SessionId) -> RequestData {
        let body: Value = json!({ "addon": self.0, "temporary": true });
        RequestData::new(reqwest::Method::POST, format!("session/{session}/moz/addon/install")).add_body(body)
    }
}
