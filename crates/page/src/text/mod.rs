//! The text of a field: finding a passage in it, and its formatting as Markdown. Nothing here touches a page.

mod formatting;
mod markdown;
mod passage;
#[cfg(test)]
mod tests;

pub use formatting::{Format, HeldText, count_formats, missing_formats};
pub use markdown::{Formatted, looks_formatted, part_from_ends};
pub use passage::{Change, Miss, Passage, apply, fold};
