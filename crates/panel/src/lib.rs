//! The side panel. What it shows is worked out by the public modules, which know no browser; `ui` draws it.

pub mod commands;
pub mod export;
pub mod form;
pub mod markdown;
pub mod passwords;
pub mod patches;
pub mod runs;
pub mod tools;
pub mod transcript;
pub mod wording;
pub mod workflow;

#[cfg(target_arch = "wasm32")]
mod ui;
