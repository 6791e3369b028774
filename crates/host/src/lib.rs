//! What the core needs from whoever runs it: traits for the browser, the models, the store, the clock and the user.
//! Beside them are the types that they exchange, and the reading of addresses and texts that come from outside.

pub mod address;
mod browser;
mod cookie_banner;
mod download;
mod error;
mod inspector;
mod link_local;
mod operator;
mod request_gate;
mod request_log;
mod sent_log;
mod services;
mod site_filter;
mod tabs;
mod text;
mod transfers;

pub use address::{origin_of, site_of};
pub use browser::*;
pub use cookie_banner::*;
pub use download::*;
pub use error::*;
pub use inspector::*;
pub use link_local::*;
pub use operator::*;
pub use request_gate::*;
pub use request_log::*;
pub use sent_log::*;
pub use services::*;
pub use site_filter::*;
pub use tabs::*;
pub use text::*;
pub use transfers::*;
