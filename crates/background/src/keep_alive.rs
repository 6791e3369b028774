//! Keeps Chrome's worker alive while there is work, and has it woken should it die all the same.
//!
//! Chrome ends a worker after 30 idle seconds, and a request in flight does not count as activity. Firefox's
//! background page lives on, and takes no harm from this.

use gloo_timers::callback::Interval;
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use wasm_bindgen_futures::spawn_local;

const ALARM: &str = "runs";
const PULSE_MS: u32 = 15_000;

thread_local! {
    static CURRENT: RefCell<Weak<KeepAlive>> = const { RefCell::new(Weak::new()) };
}

/// The worker lives for as long as anyone holds this.
pub struct KeepAlive {
    _pulse: Interval,
}

pub fn hold() -> Rc<KeepAlive> {
    CURRENT.with_borrow_mut(|current| {
        current.upgrade().unwrap_or_else(|| {
            spawn(webext::alarms::repeat(ALARM, 0.5));
            let held = Rc::new(KeepAlive { _pulse: Interval::new(PULSE_MS, || spawn(webext::runtime::stay_awake())) });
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
            crate::report("could not keep its worker alive", error);
        }
    });
}
