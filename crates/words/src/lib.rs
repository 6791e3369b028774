//! All that users read, from the Fluent files in `locales/`. What models read is not here: it stays in English.

mod format;
mod messages;
#[cfg(test)]
mod tests;
mod timing;

pub use fluent_bundle::FluentArgs;
pub use format::{decimal, duration, tier};
pub use messages::{language, lookup, set_language, translate};
pub use timing::{timing, weekday};
