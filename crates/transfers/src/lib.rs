//! Requests that a run sends itself, past the pages; the documents that it reads; and the conversation's files.
//!
//! A [`FetchPlan`] is an address with the terms on which it may be fetched. A tool makes plans while it resolves its
//! target, the gate judges them, and [`fetch`] holds each redirect to the same terms.

mod document;
mod download;
mod error;
mod fetched_file;
mod fetcher;
pub mod files;
pub mod held_rows;
pub mod hls;
mod parts;
mod plan;
pub mod reader;
pub mod renditions;
mod request;
pub mod search;
mod typed_text;

pub use document::OpenDocument;
pub use download::download;
pub use error::{ParseError, TransferError, transfers};
pub use fetched_file::{FetchedFile, stated_name};
pub use fetcher::Fetcher;
pub use parts::{Part, split};
pub use plan::{CookiePolicy, FetchPlan, UrlAuthor};
pub use request::{RequestParts, fetch};
pub use typed_text::{ArgumentUse, TypedText};
