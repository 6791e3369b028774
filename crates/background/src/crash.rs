//! Tells the user about a panic. The module cannot continue after one, so `host.js` stores the time and reloads the
//! extension.

use crate::log;
use webext::{Error, notifications, runtime};
use words::t;

/// Set by `host.js` to the time of the crash.
const CRASH_TIME_KEY: &str = "crashed";
const RECENT_CRASH_MS: f64 = 20_000.0;

/// Logs only a panic's source location, as its message may quote a page.
pub fn log_panics() {
    std::panic::set_hook(Box::new(|panic| {
        log::error("crashed", panic.location().map(ToString::to_string).unwrap_or_default());
    }));
}

/// Shows a notification after a crash. The reload has closed every panel, so nothing else can say why.
pub async fn notify_if_recent() -> Result<(), Error> {
    let at = runtime::local_value(CRASH_TIME_KEY).await?.and_then(|at| at.parse::<f64>().ok());
    if at.is_some_and(|at| js_sys::Date::now() - at < RECENT_CRASH_MS) {
        notifications::show(CRASH_TIME_KEY, &t!("crashed"), &t!("crashed-text")).await?;
    }
    Ok(())
}

/// Whether there has been a crash that no panel has been told about.
pub async fn is_unreported() -> Result<bool, Error> {
    Ok(runtime::local_value(CRASH_TIME_KEY).await?.is_some())
}

pub async fn mark_reported() -> Result<(), Error> {
    runtime::remove_local_value(CRASH_TIME_KEY).await
}
