//! The browser's clock and timers.

use futures::future::{Either, LocalBoxFuture, select};
use gloo_timers::future::TimeoutFuture;
use host::Clock;
use std::pin::pin;
use std::time::Duration;

/// Milliseconds since the Unix epoch.
pub fn now_ms() -> u64 {
    js_sys::Date::now() as u64
}

/// Awaits `work` for at most `ms`. Returns `None`, and drops the work, if the time runs out first.
pub async fn timeout<T>(ms: u32, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(work), TimeoutFuture::new(ms)).await {
        Either::Left((result, _)) => Some(result),
        Either::Right(_) => None,
    }
}

pub struct WebClock;

impl Clock for WebClock {
    fn now_ms(&self) -> u64 {
        now_ms()
    }

    fn today(&self) -> String {
        js_sys::Date::new_0().to_date_string().into()
    }

    fn offset_minutes(&self, at_ms: u64) -> i32 {
        -js_sys::Date::new(&(at_ms as f64).into()).get_timezone_offset() as i32
    }
}

impl llm::Timer for WebClock {
    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        Box::pin(gloo_timers::future::sleep(duration.min(Duration::from_millis(i32::MAX as u64))))
    }

    fn now_ms(&self) -> u64 {
        now_ms()
    }
}
