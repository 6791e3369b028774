//! What the agent needs from whoever runs it.

mod browser;
mod inspector;
mod operator;
mod services;
mod transfers;

pub use browser::*;
pub use inspector::*;
pub use operator::*;
pub use services::*;
pub use transfers::*;
