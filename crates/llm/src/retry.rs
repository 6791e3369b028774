//! Whether, and after how long, a failed request is sent again.

use crate::error::Error;
use std::time::{Duration, UNIX_EPOCH};
use words::t;

/// Beyond this, the user is better served by an error than by a run that seems stuck.
const MAX_WAIT_MS: u64 = 120_000;

/// The wait before the next try, after `retries` earlier ones, or `None` to give up. `asked_ms` is the wait that the
/// server asked for.
pub fn wait(error: &Error, retries: u32, asked_ms: Option<u64>) -> Option<Duration> {
    let (max_retries, first_ms) = match error {
        // A local server that is still reading its weights.
        Error::Server { detail } if detail.to_lowercase().contains("loading model") => (16, 1_000),
        Error::RateLimited { .. } => (5, 1_000),
        Error::Server { .. } => (4, 500),
        Error::CutShort => (2, 250),
        Error::Unreachable { .. } => (2, 250),
        _ => return None,
    };
    let wait_ms = asked_ms.unwrap_or(first_ms << retries.min(4));
    (retries < max_retries && wait_ms <= MAX_WAIT_MS).then(|| Duration::from_millis(wait_ms))
}

/// What the user reads during the wait.
pub fn notice(error: &Error, wait: Duration) -> String {
    let cause = match error {
        Error::RateLimited { .. } => t!("retry-rate-limited"),
        Error::CutShort => t!("retry-cut-short"),
        Error::Unreachable { .. } => t!("retry-unreachable"),
        _ => t!("retry-busy"),
    };
    t!("retry-in", cause = cause, seconds = wait.as_millis().div_ceil(1000))
}

/// The wait that a `Retry-After` header asks for: seconds, or a date such as `Sun, 06 Nov 1994 08:49:37 GMT`.
pub fn after_ms(header: &str, now_ms: u64) -> Option<u64> {
    match header.trim().parse::<f64>() {
        Ok(seconds) => Some((seconds * 1000.0) as u64),
        Err(_) => {
            let since_1970 = httpdate::parse_http_date(header).ok()?.duration_since(UNIX_EPOCH).ok()?;
            Some((since_1970.as_secs() * 1000).saturating_sub(now_ms))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        assert_eq!(after_ms("1.5", 0), Some(1_500));
        assert_eq!(after_ms("Sun, 06 Nov 1994 08:49:37 GMT", 784_111_770_000), Some(7_000));
        assert_eq!(after_ms("Tue, 29 Feb 2028 00:00:00 GMT", 0), Some(1_835_395_200_000));
        assert_eq!(after_ms("Sun, 06 Nov 1994 08:49:37 GMT", u64::MAX), Some(0));
        assert_eq!(after_ms("soon", 0), None);
    }
}
