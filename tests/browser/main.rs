//! Tests of the built extension in real Chromium and Firefox, one module for each area.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "all of this crate is tests")]

mod acting;
mod apps;
mod context_window;
mod cookie_banners;
mod dev;
mod files;
mod gate;
mod packaging;
mod panel;
mod planning;
mod providers;
mod reading;
#[cfg(target_os = "linux")]
mod recording;
mod runs;
mod schedules;
mod site;
mod skills;
mod task_command;
mod trust;
mod view_changes;
mod view_content;
mod view_frames;
mod view_large_pages;
mod view_reactions;
mod vision;
mod worker;
mod workflows;
