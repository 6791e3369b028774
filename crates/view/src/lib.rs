//! Turns captured nodes into the text that a model reads.
//!
//! A [`Tree`] is one frame's capture, decoded. A [`Snapshot`] is a page's trees reduced to lines of text and the
//! controls on them. A [`View`] is a snapshot whose controls are tied to the conversation's [`Numbers`]; every text for
//! the model comes from one, and fits the budget that it was given.

mod build;
mod changes;
mod control;
mod draft;
mod extract;
mod find;
mod hint;
mod identity;
mod lookup;
mod markdown;
mod meaning;
mod name;
mod numbers;
mod paging;
mod role;
mod snapshot;
mod structure;
mod text;
mod tree;
mod view;

pub use build::{Embedded, FrameSource};
pub use changes::{Baseline, Changes};
pub use control::{Control, Frame};
pub use extract::DataKind;
pub use lookup::{Found, Hit};
pub use meaning::fits;
pub use numbers::{Binding, Numbers, Standing};
pub use paging::{NoSuchPage, Pages, paged_text};
pub use role::is_shown as is_role;
pub use snapshot::Snapshot;
pub use text::quote;
pub use tree::Tree;
pub use view::{Scope, View};
