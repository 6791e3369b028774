//! Browsers and their WebDriver servers.

use super::{Source, Tool, per_os};
use crate::process::{CommandExt, major_version};
use anyhow::{Context, Result};
use runner::{Browser, locate};
use std::fs;
use std::path::Path;
use std::process::Command;

/// The oldest Node.js that `@puppeteer/browsers` runs on.
const PUPPETEER_NODE: (u32, u32) = (22, 12);

pub fn ensure(browser: Browser) -> Result<()> {
    match browser {
        Browser::Chrome => ensure_chrome(),
        Browser::Firefox => ensure_firefox(),
    }
}

/// A snap cannot read the folders that hold profiles, and fails without saying why.
fn refuse_snap(browser: Browser, program: &Path) -> Result<()> {
    let is_launcher = program.metadata().is_ok_and(|file| file.len() < 16_384)
        && fs::read_to_string(program).is_ok_and(|script| script.contains("exec /snap/bin/"));
    anyhow::ensure!(
        !is_launcher && !program.starts_with("/snap"),
        "{} is a snap, which cannot be driven. Install the browser from its maker and set {} to its path",
        program.display(),
        browser.program_variable()
    );
    Ok(())
}

fn ensure_firefox() -> Result<()> {
    let firefox = Tool {
        name: "Firefox",
        prefix: "firefox",
        sources: &[Source::Apt(&["firefox-esr"])],
        instruction: per_os(
            "Run: sudo apt-get install firefox-esr (or set OUTRIGGER_FIREFOX to its path)",
            "Run: brew install --cask firefox",
            "Run: winget install Mozilla.Firefox",
        ),
    };
    refuse_snap(Browser::Firefox, &firefox.ensure(|| Browser::Firefox.program())?)?;
    let driver = Tool {
        name: "geckodriver",
        prefix: "geckodriver",
        sources: &[Source::Conda(&["geckodriver"]), Source::Cargo("geckodriver")],
        instruction: "Run: cargo install --locked geckodriver",
    };
    // Older ones cannot open the extension's pages.
    let is_recent = |driver: &Path| {
        Command::new(driver).arg("--help").read().is_ok_and(|help| help.contains("--allow-system-access"))
    };
    driver.ensure(|| Browser::Firefox.driver().filter(|driver| is_recent(driver))).map(drop)
}

fn ensure_chrome() -> Result<()> {
    let chrome = Tool {
        name: "Chrome or Chromium",
        prefix: "chrome",
        sources: &[Source::Apt(&["chromium", "chromium-driver"])],
        instruction: per_os(
            "Run: sudo apt-get install chromium chromium-driver (or set OUTRIGGER_CHROME to its path)",
            "Run: brew install --cask google-chrome",
            "Run: winget install Google.Chrome",
        ),
    };
    let program = chrome.ensure(|| Browser::Chrome.program())?;
    refuse_snap(Browser::Chrome, &program)?;
    let version =
        chrome_version(&program).with_context(|| format!("{} does not tell its version", program.display()))?;
    let (apt, npm) = (Source::Apt(&["chromium-driver"]), Source::Other("npm", &|| download_chromedriver(version)));
    let driver = Tool {
        name: &format!("chromedriver {version}"),
        prefix: "chromedriver",
        // Debian's driver goes with Debian's browser only.
        sources: &if program.ends_with("bin/chromium") { vec![apt, npm] } else { vec![npm] },
        instruction: "Download that version from https://googlechromelabs.github.io/chrome-for-testing/ and put it on PATH.",
    };
    // apt may bring the browser up to the driver's version.
    let matches = |driver: &Path| major_version(driver).is_some_and(|own| Some(own) == chrome_version(&program));
    if let Some(outdated) = locate::in_cache("chromedriver", "chromedriver").filter(|cached| !matches(cached)) {
        // An outdated driver in the cache would take precedence over the one on PATH.
        fs::remove_file(outdated)?;
    }
    driver.ensure(|| Browser::Chrome.driver().filter(|driver| matches(driver))).map(drop)
}

fn chrome_version(program: &Path) -> Option<u32> {
    if !cfg!(windows) {
        return major_version(program);
    }
    // On Windows `--version` opens a window. The program lies beside a folder that is named after its version.
    let entries = fs::read_dir(program.parent()?).ok()?.flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.split_once('.')?.0.parse().ok()).max()
}

/// Uses the installer that Chrome's makers publish.
fn download_chromedriver(version: u32) -> Result<()> {
    super::node_at_least(PUPPETEER_NODE)?;
    // It unpacks with `yauzl` where the system has no `unzip`.
    let modules = runner::npm::install("chromedriver", &["@puppeteer/browsers@3.3.3", "yauzl@3.4.0"])?;
    let dir = locate::cache().join("chromedriver");
    let mut install = runner::npm::command("node")?;
    install.arg(modules.join("@puppeteer/browsers/lib/main-cli.js"));
    install.args(["install", &format!("chromedriver@{version}"), "--format", "{{path}}", "--path"]).arg(&dir);
    let report = install.read()?;
    let downloaded = report.lines().last().context("it named no file")?;
    fs::create_dir_all(dir.join("bin"))?;
    fs::copy(downloaded.trim(), dir.join(format!("bin/chromedriver{}", std::env::consts::EXE_SUFFIX)))?;
    Ok(())
}
