//! Tests of the agent on an in-memory browser, one module for each area.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "all of this crate is tests")]

mod context_window;
mod editing;
mod files;
mod gate;
mod harness;
mod planning;
mod providers;
mod reading;
mod runs;
mod schedules;
mod site;
mod skills;
mod spending;
mod trust;
mod view_changes;
mod vision;
mod workflows;
