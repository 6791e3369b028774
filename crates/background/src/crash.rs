//! Tells the user of a panic. The loader notes it and reloads the extension, as the module cannot go on after one.

use protocol::port::Update;
use webext::port::Port;
use webext::{Error, alerts, runtime};
use words::t;

/// Set by `host.js` to the time of the crash.
const KEY: &str = "crashed";
const JUST_NOW_MS: f64 = 20_000.0;

/// Logs the place alone, as the message may quote a page.
pub fn log_panics() {
    std::panic::set_hook(Box::new(|panic| {
        crate::report("crashed", panic.location().map(ToString::to_string).unwrap_or_default());
    }));
}

/// The reload has closed every panel, so only a notification can say why.
pub async fn announce() -> Result<(), Error> {
    let at = runtime::local_value(KEY).await?.and_then(|at| at.parse::<f64>().ok());
    if at.is_some_and(|at| js_sys::Date::now() - at < JUST_NOW_MS) {
        alerts::notify(KEY, &t!("crashed"), &t!("crashed-text")).await?;
    }
    Ok(())
}

/// Tells the first panel that opens after it.
pub async fn tell(port: &Port) -> Result<(), Error> {
    if runtime::local_value(KEY).await?.is_some() {
        port.post(&crate::panels::encode(&Update::Crashed))?;
        runtime::remove_local_value(KEY).await?;
    }
    Ok(())
}
