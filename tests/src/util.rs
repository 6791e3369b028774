//! Helpers that the whole harness uses.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Whether endurance cases should run whole, as under `cargo xtask test --slow`.
pub fn slow() -> bool {
    std::env::var_os("OUTRIGGER_SLOW").is_some()
}

/// Ignores poisoning, so that a server's records can still be read after a handler has panicked.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
