//! Talks to language models: one request type in, one reply type out, whatever the provider.
//!
//! On the way out, `prompt` fits a request to what the model supports, and `codec` writes it in the provider's format.
//! On the way back, `framing` cuts the bytes into JSON events, `codec` decodes those, and `text` extracts reasoning and
//! tool calls that the model wrote as text. `reader` chains those three without I/O; `client` adds HTTP and retries.

mod catalogue;
mod client;
mod codec;
mod endpoint;
mod error;
mod failure;
mod framing;
mod http;
mod json;
mod measure;
mod privacy;
mod probe;
mod prompt;
mod reader;
mod retry;
mod settings;
mod sign_in;
mod text;
mod text_protocol;
mod timer;
mod transcription;
mod turns;
mod types;

pub use catalogue::models::binds_reasoning_to_history;
pub use catalogue::{default_local_urls, providers};
pub use client::Client;
pub use error::{Error, describe_quirk};
pub use http::Transport;
pub use measure::{cost_usd, estimate_tokens};
pub use privacy::{is_local, origin_rewrites, preview_request, server_url};
pub use settings::normalize_settings;
pub use sign_in::SignIn;
pub use timer::Timer;
pub use transcription::normalize_transcriber;
pub use types::{Image, Message, Reply, Request};
