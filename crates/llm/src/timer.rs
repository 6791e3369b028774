//! The clock, which the host supplies so that tests need not wait.

use futures::future::LocalBoxFuture;
use std::time::Duration;

pub trait Timer {
    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()>;
    /// Milliseconds since 1970.
    fn now_ms(&self) -> u64;
}
