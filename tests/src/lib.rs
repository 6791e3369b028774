//! The harness of the tests and benchmarks: sites and a scripted model, a browser with the built extension, and the
//! scenarios that native and browser tests share. `docs/testing.md` shows how to use it.

pub mod apps;
pub mod carrying;
mod case;
pub mod club;
mod extension;
mod harness;
mod http;
pub mod long_tables;
mod manual_model;
mod model;
pub mod pip;
mod run_log;
pub mod scenarios;
mod site;
mod test;
pub mod tokens;
mod util;
pub mod video;

pub use case::{Needs, in_other_languages, run_case, runtime};
pub use extension::ExtensionCopy;
pub use harness::Harness;
pub use http::{Latch, MemoryNetwork, Request, Response};
pub use manual_model::ManualModel;
pub use model::{Control, MockModel, ModelRequest, Reply, call, control, done, one_control_a_line, say};
pub use run_log::{RunLog, ToolResult};
pub use site::{STRICT_CSP, Site};
pub use test::Test;
pub use util::slow;

/// What nearly every test needs, native or not.
pub mod common {
    pub use crate::{
        Harness, Latch, ManualModel, MockModel, ModelRequest, Reply, Response, RunLog, Site, ToolResult, call, control,
        done, say,
    };
    pub use anyhow::{Context, Result};
    pub use protocol::cards::{Card, Decision};
    pub use protocol::journal::{Body, EndStatus, Mode, ToolStatus};
    pub use runner::wait;
    pub use serde_json::{Value, json};
}

/// What nearly every browser test needs.
pub mod prelude {
    pub use crate::common::*;
    pub use crate::{Needs, STRICT_CSP, Test, alike_in_both, in_both, in_chrome, in_firefox, translated};
    pub use runner::{Browser, Launch, Tab};
}
