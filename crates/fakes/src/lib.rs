//! In-memory doubles of all that the agent needs from its host, so that tests can run it with no browser and no socket.
//!
//! They run on tokio's clock, inside a `LocalSet`. With that clock paused, waiting takes no real time.
//! `docs/testing.md` lists what [`FakeBrowser`] does not imitate.

mod browser;
mod clock;
mod dom;
mod extension;
mod page;
mod store;

pub use browser::{FakeBrowser, RunBrowser};
pub use clock::FakeClock;
pub use extension::{FakeExtension, Notification};
pub use store::MemoryStore;
