//! Conversations, and the loop in which a model works through the dispatcher.

mod context;
mod conversation;
mod prompt;
mod repetition;
mod run;
mod sent_request;
pub mod settings;
pub mod settings_file;

pub use conversation::{Conversation, Running};
