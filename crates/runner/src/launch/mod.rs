//! Starts a driver and a browser, with the extension installed.

mod chrome;
mod firefox;
mod remote;

pub use chrome::without_driver as chrome_without_driver;

use crate::wait::TIMEOUT;
use crate::{Browser, Supervised};
use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};
use std::process::Command;
use thirtyfour::WebDriver;

/// How to start a browser. The default is headless, in a fresh profile, with the checkout's built extension.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Launch {
    pub headed: bool,
    /// An X display, such as `:7`, for a browser that is otherwise like a headless one but needs a screen.
    pub display: Option<String>,
    /// A WebDriver endpoint that starts the browser. Of the other options, only `extension` then counts.
    pub webdriver: Option<String>,
    /// A profile folder that is kept.
    pub profile: Option<PathBuf>,
    pub extension: Option<PathBuf>,
    /// Where a headless browser saves files, instead of in its profile.
    pub downloads: Option<PathBuf>,
    /// Folders of further unpacked extensions.
    pub other_extensions: Vec<PathBuf>,
    /// Device pixels per CSS pixel.
    pub scale_factor: Option<f64>,
    pub chrome_args: Vec<String>,
    pub firefox_prefs: Map<String, Value>,
}

/// A running browser, which shows a page of the extension.
pub(crate) struct Started {
    pub driver: WebDriver,
    /// The driver's process, unless the browser is remote.
    pub process: Option<Supervised>,
    /// `chrome-extension://ID` or `moz-extension://UUID`.
    pub origin: String,
    pub downloads: PathBuf,
}

/// What the browser-specific parts need to know.
struct Setup<'a> {
    launch: &'a Launch,
    program: PathBuf,
    /// Outrigger's own folder first.
    extensions: Vec<PathBuf>,
    profile: PathBuf,
    downloads: PathBuf,
}

/// chromedriver picks a port that is free for IPv6, and gives up if IPv4 has it taken.
const PORT_TAKEN: &str = "port not available";

/// On a busy machine Chrome now and then accepts the extension and never serves its pages. That, and a taken
/// port, are retried twice.
pub(crate) async fn start(browser: Browser, launch: &Launch) -> Result<Started> {
    if let Some(endpoint) = &launch.webdriver {
        return remote::start(browser, launch, endpoint).await;
    }
    for _ in 0..2 {
        match start_once(browser, launch).await {
            Err(error) if [chrome::LOADING, PORT_TAKEN].iter().any(|it| error.to_string().contains(it)) => {
                eprintln!("{error}; starting it again")
            }
            outcome => return outcome,
        }
    }
    start_once(browser, launch).await
}

async fn start_once(browser: Browser, launch: &Launch) -> Result<Started> {
    let advice = || format!("`cargo xtask test` installs what it can; {} names a browser", browser.program_variable());
    let program = browser.program().with_context(|| format!("{browser} is not installed. {}", advice()))?;
    let driver_program =
        browser.driver().with_context(|| format!("{} is not installed. {}", browser.driver_name(), advice()))?;
    let own = launch.extension.clone().unwrap_or_else(|| browser.extension_dir());
    let extensions =
        [own].iter().chain(&launch.other_extensions).map(|dir| checked_extension_dir(dir)).collect::<Result<_>>()?;

    let mut command = Command::new(driver_program);
    command.arg("--port=0");
    if let Some(display) = &launch.display {
        command.env("DISPLAY", display).env_remove("WAYLAND_DISPLAY").env("XDG_SESSION_TYPE", "x11");
    }
    if browser == Browser::Firefox {
        command.arg("--allow-system-access");
    }
    let mut process = Supervised::spawn(&mut command)?;
    let port = process.ready(async |process| announced_port(&process.log())).await?;

    let profile = launch.profile.clone().unwrap_or_else(|| process.scratch("profile"));
    std::fs::create_dir_all(&profile).with_context(|| format!("cannot create {}", profile.display()))?;
    let downloads = std::path::absolute(launch.downloads.clone().unwrap_or_else(|| profile.join("downloads")))?;
    let setup = Setup { launch, program, extensions, downloads, profile };
    let capabilities = match browser {
        Browser::Chrome => chrome::capabilities(&setup),
        Browser::Firefox => firefox::capabilities(&setup)?,
    };
    let driver = connect(&format!("http://127.0.0.1:{port}"), capabilities).await.with_context(|| {
        format!("cannot start {}. Its driver said:\n{}\n", setup.program.display(), process.log_tail())
    })?;

    let origin = match browser {
        Browser::Chrome => chrome::install(&driver, &setup).await?,
        Browser::Firefox => firefox::install(&driver, &setup).await?,
    };
    Ok(Started { driver, process: Some(process), origin, downloads: setup.downloads })
}

async fn connect(endpoint: &str, mut capabilities: Map<String, Value>) -> Result<WebDriver> {
    // Dialogs are the extension's to answer.
    capabilities.insert("unhandledPromptBehavior".into(), json!("ignore"));
    let client = reqwest::Client::builder().no_proxy().timeout(TIMEOUT * 3).build()?;
    let driver = WebDriver::builder(endpoint, capabilities).client(client).connect().await?;
    // Ending the process, or `Session::quit`, ends the session. Left alone, thirtyfour would block in its destructor.
    driver.clone().leak()?;
    Ok(driver)
}

/// Any of the extension's files can be the control page. The manifest runs none of the extension's code.
fn control_url(origin: &str) -> String {
    format!("{origin}/manifest.json")
}

fn checked_extension_dir(dir: &Path) -> Result<PathBuf> {
    ensure!(dir.join("manifest.json").is_file(), "{} is not an extension: it has no manifest.json", dir.display());
    // On Windows a canonical path has a prefix that browsers do not take.
    Ok(if cfg!(windows) { std::path::absolute(dir)? } else { dir.canonicalize()? })
}

fn announced_port(log: &str) -> Option<u16> {
    let (_, rest) =
        ["successfully on port ", "Listening on 127.0.0.1:"].iter().find_map(|lead| log.split_once(lead))?;
    // Without a character after them, the digits may be only half written.
    rest.split_once(|character: char| !character.is_ascii_digit())?.0.parse().ok()
}
