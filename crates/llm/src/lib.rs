//! Talks to language models: one request type in, one reply type out, whatever the provider.
//!
//! A request is first fitted to what the model refuses (`adapt`), then written in the provider's format (`codec`).
//! The reply's bytes become JSON events (`framing`), then a draft (`codec`), then a reply without the reasoning and
//! calls that were written in its text (`text`). `reader` is that chain, free of I/O; `client` adds HTTP and retries.

mod adapt;
mod catalogue;
mod client;
mod codec;
mod endpoint;
mod error;
mod failure;
mod framing;
mod http;
mod measure;
mod privacy;
mod probe;
mod reader;
mod retry;
mod settings;
mod sign_in;
mod speech;
mod text;
mod types;

pub use catalogue::models::binds_reasoning_to_history;
pub use catalogue::{providers, usual_local_urls};
pub use client::{Client, Timer};
pub use error::{Error, refused};
pub use measure::{cost_usd, estimate_tokens};
pub use privacy::{as_sent, is_local, server};
pub use settings::{origin_rewrites, tidy};
pub use sign_in::SignIn;
pub use speech::tidy_transcriber;
pub use types::*;
