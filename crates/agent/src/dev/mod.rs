//! What Dev mode's tools are made of. All of it is pure.

pub(crate) mod console;
pub(crate) mod listeners;
pub(crate) mod redact;
pub(crate) mod safety;
pub mod traffic;

/// The first `most` characters, with a mark if there were more. Mask first: half a secret is not recognised.
pub(crate) fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}… (cut)", &text[..end]),
        None => text.to_owned(),
    }
}
