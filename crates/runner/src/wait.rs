//! Waiting for conditions, with a deadline.

use anyhow::{Context, Result};
use std::time::Duration;

/// Long enough for a loaded machine. Only a failure ever takes this long.
pub const TIMEOUT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Asks `probe` until it has a value. `what` completes "timed out waiting for".
pub async fn until<T>(what: &str, probe: impl AsyncFnMut() -> Result<Option<T>>) -> Result<T> {
    until_within(TIMEOUT, what, probe).await
}

pub async fn until_within<T>(
    limit: Duration,
    what: &str,
    mut probe: impl AsyncFnMut() -> Result<Option<T>>,
) -> Result<T> {
    within(limit, what, async {
        loop {
            if let Some(value) = probe().await? {
                return Ok(value);
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    })
    .await
}

pub async fn within<T>(limit: Duration, what: &str, work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(limit, work).await.ok().with_context(|| format!("timed out waiting for {what}"))?
}
