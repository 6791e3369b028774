//! Keeps Chrome's service worker alive while there is work, and sets an alarm that restarts it if it dies anyway.
//!
//! Chrome ends a worker after 30 idle seconds, and a request in flight does not count as activity. Firefox's background
//! page is persistent, and this does no harm there.

use gloo_timers::callback::Interval;
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use wasm_bindgen_futures::spawn_local;

const ALARM: &str = "runs";
const PING_INTERVAL_MS: u32 = 15_000;

thread_local! {
    static CURRENT: RefCell<Weak<KeepAlive>> = const { RefCell::new(Weak::new()) };
}

/// The worker lives for as long as anyone holds this.
pub struct KeepAlive {
    _ping: Interval,
}

pub fn hold() -> Rc<KeepAlive> {
    CURRENT.with_borrow_mut(|current| {
        current.upgrade().unwrap_or_else(|| {
            spawn(webext::alarms::repeat(ALARM, 0.5));
            let held =
                Rc::new(KeepAlive { _ping: Interval::new(PING_INTERVAL_MS, || spawn(webext::runtime::stay_awake())) });
            *current = Rc::downgrade(&held);
            held
        })
    })
}

impl Drop for KeepAlive {
    fn drop(&mut self) {
        spawn(webext::alarms::clear(ALARM));
    }
}

fn spawn(call: impl Future<Output = Result<(), webext::Error>> + 'static) {
    spawn_local(async {
        if let Err(error) = call.await {
            crate::log::error("could not keep its worker alive", error);
        }
    });
}
