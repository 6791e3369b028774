//! Typed bindings to the WebExtension APIs: the only crate that names `chrome` or `browser`.

pub mod active_tab;
pub mod alarms;
pub mod answers;
mod api;
pub mod badge;
pub mod content;
pub mod debugger;
pub mod downloads;
pub mod frames;
pub mod identity;
pub mod menus;
pub mod notifications;
pub mod origin_header;
pub mod outgoing;
pub mod port;
pub mod requests;
pub mod rules;
pub mod runtime;
pub mod scripts;
pub mod server_address;
pub mod tab_capture;
pub mod tabs;
pub mod traffic;

pub use api::{Error, Listener};
