//! The harness of the browser tests and benchmarks: sites and a scripted model on loopback, and a browser with the
//! built extension. `docs/testing.md` shows how to use it.

mod case;
pub mod club;
mod extension;
mod http;
mod model;
pub mod pip;
mod puppet;
mod run;
mod site;
mod test;
pub mod tokens;
pub mod video;

pub use case::{Needs, in_other_languages, run_case, runtime};
pub use extension::ExtensionCopy;
pub use http::{Gate, Request, Response};
pub use model::{Control, MockModel, ModelRequest, Reply, call, control, done, say};
pub use puppet::Puppet;
pub use run::{Outcome, Run};
pub use site::{STRICT_CSP, Site};
pub use test::Test;

/// What nearly every test needs.
pub mod prelude {
    pub use crate::{
        Gate, MockModel, ModelRequest, Needs, Outcome, Puppet, Reply, Response, Run, STRICT_CSP, Site, Test, call,
        control, done, in_both, in_chrome, in_firefox, say, translated,
    };
    pub use anyhow::{Context, Result};
    pub use protocol::journal::{Body, Card, Decision, EndStatus, Mode, ToolStatus};
    pub use runner::{Browser, Launch, Tab, wait};
    pub use serde_json::{Value, json};
}

/// Whether endurance cases should run whole, as under `cargo xtask test --slow`.
pub fn slow() -> bool {
    std::env::var_os("OUTRIGGER_SLOW").is_some()
}

/// A test that panics must not take the servers' records with it.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
