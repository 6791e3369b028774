//! Drives a browser with the extension over WebDriver, for tests, benchmarks and `cargo xtask`.

pub mod archive;
mod bridge;
mod browser;
mod chat;
mod control;
mod launch;
pub mod locate;
pub mod npm;
mod panel;
mod port;
mod session;
mod supervised;
mod tab;
pub mod wait;

pub use browser::Browser;
pub use chat::Chat;
pub use launch::{Launch, chrome_without_driver};
pub use panel::Panel;
pub use port::{Connection, Connector, Port};
pub use session::Session;
pub use supervised::Supervised;
pub use tab::Tab;
pub use thirtyfour;
