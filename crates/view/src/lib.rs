//! Turns captured nodes into the text that a model reads.
//!
//! A [`Tree`] is the decoded capture of one frame. A [`Snapshot`] reduces all trees of a page to lines of text and the
//! controls on them. A [`View`] joins a snapshot with the conversation's [`ControlNumbers`], and renders every text
//! that the model gets, in pages that fit a token budget.

mod appeared;
mod build;
mod calendar;
mod candidates;
mod changes;
mod control;
mod cookie_banner;
mod counts;
mod details;
mod draft;
mod drawn;
mod extract;
mod find;
mod fingerprint;
mod hint;
pub mod listing;
mod locator;
mod lookup;
mod markdown;
mod name;
mod naming;
mod near;
mod neighbours;
mod numbers;
mod paging;
mod reaction;
mod role;
mod rows;
mod series;
mod signs;
mod snapshot;
mod structure;
mod surroundings;
mod text;
mod tree;
mod value_pattern;
mod values;
mod view;

pub use appeared::NewText;
pub use build::{FrameContent, FrameSource, join_cents};
pub use calendar::is_changing_word;
pub use changes::{Baseline, Changes};
pub use control::{Control, Frame};
pub use cookie_banner::{BannerSign, speaks_of_consent};
pub use extract::DataKind;
pub use locator::{matches_pattern, says_line};
pub use lookup::{Found, Hit, Wanted};
pub use numbers::{Binding, ControlNumbers, MatchState};
pub use paging::{NoSuchPage, Pages, RenderedPage, paged_text, paged_value};
pub use role::is_role;
pub use signs::{is_progress, speaks_of_signing_in};
pub use snapshot::Snapshot;
pub use text::{is_invisible, quote, shorten};
pub use tree::Tree;
pub use value_pattern::{ANY_VALUE, NUMBER_VALUE, plain_number};
pub use view::{Scope, View};
