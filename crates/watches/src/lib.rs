//! Watches: choosing what to watch on a page, reading it again, and telling what is news. No model takes part.

mod check;
mod choices;
mod memory;
mod news;
mod numbers;
mod reading;

pub use check::check;
pub use choices::choices;
pub use memory::{forget, mask_again, report};
pub use news::News;
