//! Chromium's switches, and its way of loading an extension.

use super::{Setup, control_url};
use crate::{locate, wait};
use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use std::net::TcpStream;
use std::path::Path;
use std::path::PathBuf;
use std::process::Command;
use thirtyfour::WebDriver;

pub(super) const LOADING: &str = "Chrome to load the extension";

const QUIET_SWITCHES: [&str; 9] = [
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-quic",
    "--disable-search-engine-choice-screen",
    "--disable-sync",
    "--no-default-browser-check",
    "--no-first-run",
];

/// Switches that chromedriver adds, with which the browser would not behave as a user's does.
const EXCLUDED_SWITCHES: [&str; 5] = [
    "disable-background-timer-throttling",
    "disable-backgrounding-occluded-windows",
    "disable-popup-blocking",
    "disable-renderer-backgrounding",
    "enable-automation",
];

/// Headless Chromium with the extension and nothing attached, for what behaves differently under a driver.
pub fn without_driver(extension: &Path, profile: &Path) -> Result<Command> {
    let mut command = Command::new(crate::Browser::Chrome.program().context("Chromium is not installed")?);
    command.args(QUIET_SWITCHES).args(["--headless", "--disable-gpu", "--remote-debugging-port=0"]);
    command.arg(format!("--user-data-dir={}", profile.display()));
    command.arg(format!("--load-extension={}", extension.display()));
    command.args(locate::is_root().then_some("--no-sandbox"));
    Ok(command)
}

pub(super) fn capabilities(setup: &Setup) -> Map<String, Value> {
    let mut args = QUIET_SWITCHES.map(String::from).to_vec();
    args.push(format!("--user-data-dir={}", setup.profile.display()));
    args.push("--enable-unsafe-extension-debugging".into());

    let mut prefs = json!({});
    if !setup.launch.headed {
        args.push("--disable-gpu".into());
        if setup.launch.display.is_none() {
            args.extend(["--headless", "--screen-info={3840x2160}"].map(String::from));
        }
        prefs["download.default_directory"] = json!(setup.downloads);
    }
    if locate::is_root() {
        args.push("--no-sandbox".into());
    }
    args.extend(setup.launch.scale_factor.map(|factor| format!("--force-device-scale-factor={factor}")));
    args.extend(setup.launch.chrome_args.iter().cloned());
    let options = json!({
        "binary": setup.program,
        "args": args,
        "prefs": prefs,
        "excludeSwitches": EXCLUDED_SWITCHES,
        "enableExtensionTargets": true,
    });
    Map::from_iter([("browserName".into(), json!("chrome")), ("goog:chromeOptions".into(), options)])
}

/// For a remote machine, where the driver most often runs as root in a container.
pub(super) fn remote_options(extension: &str) -> Value {
    let args: Vec<_> = QUIET_SWITCHES.into_iter().chain(["--headless", "--disable-gpu", "--no-sandbox"]).collect();
    json!({ "args": args, "extensions": [extension], "excludeSwitches": EXCLUDED_SWITCHES, "enableExtensionTargets": true })
}

/// Opens the control page, and returns the extension's origin.
pub(super) async fn install(driver: &WebDriver, setup: &Setup<'_>) -> Result<String> {
    let address = driver.capabilities().get("goog:chromeOptions").and_then(|it| it["debuggerAddress"].as_str());
    let address = address.context("chromedriver gave no DevTools address")?.replace("localhost", "127.0.0.1");
    let client = reqwest::Client::builder().no_proxy().timeout(wait::TIMEOUT).build()?;
    let version: Value = client.get(format!("http://{address}/json/version")).send().await?.json().await?;
    let url = version["webSocketDebuggerUrl"].as_str().context("Chrome gave no DevTools socket")?.to_owned();
    let mut dirs = setup.extensions.clone();
    // A kept profile holds the worker's old script until the extension is loaded over itself.
    dirs.extend(setup.launch.profile.as_ref().and(dirs.first().cloned()));
    let ids = tokio::task::spawn_blocking(move || load_unpacked(&address, &url, &dirs)).await??;

    let origin = format!("chrome-extension://{}", ids[0]);
    wait::until_within(wait::TIMEOUT / 3, LOADING, async || {
        driver.goto(control_url(&origin)).await?;
        let loaded = driver.execute("return Boolean(globalThis.chrome?.runtime?.id)", []).await?;
        let loaded = loaded.convert::<bool>()?;
        if !loaded {
            // A page that was opened too early has no APIs, and loading it again may keep its process.
            driver.goto("about:blank").await?;
        }
        Ok(loaded.then_some(()))
    })
    .await?;
    Ok(origin)
}

/// Returns the extensions' ids. Google's builds ignore `--load-extension`, and the DevTools command that replaces it
/// is taken only on the browser's own socket, which chromedriver does not relay.
fn load_unpacked(address: &str, url: &str, dirs: &[PathBuf]) -> Result<Vec<String>> {
    let stream = TcpStream::connect(address)?;
    stream.set_read_timeout(Some(wait::TIMEOUT))?;
    let (mut socket, _) = tungstenite::client(url, stream)?;
    let load = |dir: &PathBuf| {
        let command = json!({ "id": 1, "method": "Extensions.loadUnpacked", "params": { "path": dir } });
        socket.send(command.to_string().into())?;
        let reply: Value = serde_json::from_str(socket.read()?.to_text()?)?;
        let refusal = || format!("Chrome refused the extension in {}: {}", dir.display(), reply["error"]["message"]);
        reply["result"]["id"].as_str().map(str::to_owned).with_context(refusal)
    };
    dirs.iter().map(load).collect()
}
