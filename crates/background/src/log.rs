//! The background's console log.

/// Logs a failure that has no command or run to be reported to. `what` continues a sentence that begins "Outrigger".
pub fn error(what: &str, error: impl std::fmt::Display) {
    web_sys::console::error_1(&format!("Outrigger {what}: {error}").into());
}
