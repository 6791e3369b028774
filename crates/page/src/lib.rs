//! The run's current tab: what the model has been shown of it, and the steps of which actions are made.

pub mod act;
mod error;
mod hints;
mod links;
mod page;
pub mod screenshot;
mod text;
mod windows;

pub use error::{ActionError, operator};
pub use links::SeenLinks;
pub use page::{BannerOutcome, BannerPolicy, Extent, FoundListing, Located, Page, Reading, Ref, Sighting, Target};
pub use windows::WantedWindow;
