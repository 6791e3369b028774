//! A clock that follows tokio's, which a test can pause.

use futures::future::LocalBoxFuture;
use host::Clock;
use std::time::Duration;
use tokio::time::Instant;

/// Monday 5 January 2026, 12:00 UTC.
const START_MS: u64 = 1_767_614_400_000;

/// It always starts at the same instant, and its user lives in UTC.
#[derive(Clone, Copy)]
pub struct FakeClock {
    started: Instant,
}

impl Default for FakeClock {
    fn default() -> Self {
        Self { started: Instant::now() }
    }
}

impl Clock for FakeClock {
    fn now_ms(&self) -> u64 {
        START_MS + self.started.elapsed().as_millis() as u64
    }

    fn today(&self) -> String {
        let now = chrono::DateTime::from_timestamp_millis(Clock::now_ms(self) as i64).unwrap_or_default();
        now.format("%a %b %d %Y").to_string()
    }

    fn offset_minutes(&self, _: u64) -> i32 {
        0
    }
}

impl llm::Timer for FakeClock {
    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        Box::pin(tokio::time::sleep(duration))
    }

    fn now_ms(&self) -> u64 {
        Clock::now_ms(self)
    }
}
