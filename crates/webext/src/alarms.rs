//! Timers that wake Chrome's worker.

use crate::api::{Error, call, call_raw};
use serde_json::json;

pub async fn repeat(name: &str, period_minutes: f64) -> Result<(), Error> {
    call("alarms.create", (name, json!({ "periodInMinutes": period_minutes }))).await
}

/// Fires at that time, and then hourly until it is set again or cleared.
pub async fn set(name: &str, at_ms: u64) -> Result<(), Error> {
    call("alarms.create", (name, json!({ "when": at_ms, "periodInMinutes": 60 }))).await
}

pub async fn clear(name: &str) -> Result<(), Error> {
    call_raw("alarms.clear", &[name.into()]).await.map(drop)
}
