//! The browsers that Outrigger runs in.

use crate::locate;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Browser {
    Chrome,
    Firefox,
}

impl Browser {
    pub const ALL: [Self; 2] = [Self::Chrome, Self::Firefox];

    /// The folder that the build fills and the browser loads.
    pub fn extension_dir(self) -> PathBuf {
        locate::workspace().join(format!("extension-{self}"))
    }

    /// The browser's executable.
    pub fn program(self) -> Option<PathBuf> {
        let (names, installed): (&[&str], &[&str]) = match self {
            Self::Chrome => (
                &["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"],
                &[
                    "Google Chrome.app/Contents/MacOS/Google Chrome",
                    "Chromium.app/Contents/MacOS/Chromium",
                    "Google/Chrome/Application/chrome.exe",
                    "Chromium/Application/chrome.exe",
                ],
            ),
            Self::Firefox => {
                (&["firefox", "firefox-esr"], &["Firefox.app/Contents/MacOS/firefox", "Mozilla Firefox/firefox.exe"])
            }
        };
        std::env::var_os(self.program_variable())
            .map(PathBuf::from)
            .or_else(|| names.iter().find_map(|name| locate::on_path(name)))
            .or_else(|| installed.iter().find_map(|path| locate::application(path)))
    }

    /// The environment variable that overrides [`Self::program`].
    pub fn program_variable(self) -> &'static str {
        match self {
            Self::Chrome => "OUTRIGGER_CHROME",
            Self::Firefox => "OUTRIGGER_FIREFOX",
        }
    }

    pub fn driver_name(self) -> &'static str {
        match self {
            Self::Chrome => "chromedriver",
            Self::Firefox => "geckodriver",
        }
    }

    /// The WebDriver server's executable. One in the cache was installed because the one on `PATH` would not do.
    pub fn driver(self) -> Option<PathBuf> {
        let name = self.driver_name();
        locate::in_cache(name, name).or_else(|| locate::on_path(name))
    }
}

impl fmt::Display for Browser {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Chrome => "chrome",
            Self::Firefox => "firefox",
        })
    }
}

impl FromStr for Browser {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|browser| browser.to_string() == name).ok_or("choose chrome or firefox")
    }
}
