//! Conversations, and the loop in which a model works through the dispatcher.

mod context;
mod conversation;
mod prompt;
mod repetition;
mod run;
mod sent_request;
pub mod settings;
pub mod settings_file;
pub mod settings_safety;

pub use conversation::{Conversation, Running};
