//! Ids for conversations, workflows, recordings and files.

use crate::time::now_ms;

/// A unique id. Ids sort by the time at which they were made.
pub fn new_id() -> String {
    let random = (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
    format!("{:012x}-{random:08x}", now_ms())
}
