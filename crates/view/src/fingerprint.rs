//! Hashes that identify a control without its DOM element, so that its number survives re-rendering.
//!
//! Two controls are *duplicates* if they have the same document, role and name, like the Delete button of every row.
//! Fingerprints are stored with a conversation, which is why some fields have other names in JSON.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    /// Hash of the document and the role.
    pub role: u64,
    /// Hash of the document, the role and the name. Duplicates share it.
    #[serde(rename = "kind")]
    pub name: u64,
    /// Like `name`, but ignoring digits, so that "Cart (2)" equals "Cart (3)".
    #[serde(rename = "shape")]
    pub name_without_digits: u64,
    /// Hash of `name` and all the text in the control's row.
    pub row: u64,
    /// Hash of `name` and the first words of its row and of its duplicates' rows. `None` if a duplicate's row starts
    /// with the same words.
    #[serde(rename = "lead")]
    pub row_start: Option<u64>,
    /// No duplicate has the same `row`.
    #[serde(rename = "unique")]
    pub has_unique_row: bool,
    #[serde(rename = "twinned")]
    pub has_duplicates: bool,
    /// The control is inside a list item, a table row or an article.
    pub in_item: bool,
}

impl Fingerprint {
    /// Whether the name alone identifies the control, whatever the text around it says.
    pub fn is_standalone(&self) -> bool {
        !self.has_duplicates && !self.in_item
    }
}
