//! Applications that others wrote. Each file named after one starts it on loopback, with new data.

pub mod adminer;
mod install;
pub mod mediawiki;
pub mod roundcube;
mod server;
mod store;
pub mod wagtail;
pub mod wordpress;

pub use install::output;
pub use server::{PASSWORD, Server, SignIn, free_address, listen, php};
pub use store::{Sqlite, Store};

pub type Start = fn() -> futures::future::LocalBoxFuture<'static, anyhow::Result<Server>>;
