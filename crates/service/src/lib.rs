//! The agent as a service: it binds conversations to tabs, carries out the panels' commands and runs scheduled jobs.
//!
//! It names no browser API. The extension's background and the tests' fakes each run it on a [`Platform`] of their own.

mod app;
pub mod commands;
mod conversations;
mod job_tabs;
mod models;
mod panels;
mod platform;
mod private_store;
mod scheduler;
mod secrets;
mod user;
mod watching;

pub use app::App;
pub use models::ModelClient;
pub use panels::Panels;
pub use platform::{Platform, Port, RestoredBrowser, TabStatus};
