//! The loop, its tools and the gate. It knows the world only through the traits in [`host`].

pub mod act;
mod amend;
mod context;
mod conversation;
pub mod dev;
pub mod files;
mod format;
mod gate;
pub mod history;
pub mod host;
mod journal;
mod loops;
pub mod memory;
pub mod page;
mod prompt;
mod reader;
pub mod records;
mod run;
pub mod schedules;
mod secrets;
mod sent;
pub mod settings;
pub mod settings_file;
pub mod skills;
mod state;
pub mod tools;
mod web;
pub mod workflows;

pub use conversation::{Conversation, Running, refusal};
pub use gate::{Fence, Readable};
