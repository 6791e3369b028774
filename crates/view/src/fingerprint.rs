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
    /// Hash of the first words of that item and of its siblings. `None` if a sibling starts with the same words.
    #[serde(skip)]
    pub item_start: Option<u64>,
    /// Hash of its name as shown, if nothing else says what it is for: a menu's link, or a column's header.
    #[serde(skip)]
    pub own_words: Option<u64>,
    /// It is a link with a long name, such as a message's subject, which another row is unlikely to share.
    #[serde(skip)]
    pub is_title: bool,
    #[serde(skip)]
    pub is_labelled_field: bool,
    /// It has the focus, and is a field that nothing names, outside any item, as a document's editor often is.
    #[serde(skip)]
    pub is_bare_field_in_use: bool,
    #[serde(skip)]
    pub place: Place,
}

/// The sections around a control, which tell duplicates apart whose rows read the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    /// Hashes of the heading and the row, with the titles of none, one and two blocks around those. Each is `None` if a
    /// duplicate has it too.
    pub keys: [Option<u64>; 3],
    /// Hash of its heading, if its duplicates are all under other headings.
    pub heading: Option<u64>,
    /// Hash of the first line of the card around its row, if that holds no duplicate.
    pub title: Option<u64>,
}

impl Place {
    /// Whether the two are in different cards or sections, however alike their rows are.
    pub fn contradicts(&self, other: &Self) -> bool {
        let differ = |own: Option<u64>, other: Option<u64>| own.zip(other).is_some_and(|(own, other)| own != other);
        differ(self.heading, other.heading) || differ(self.title, other.title)
    }
}

impl Fingerprint {
    /// Whether the name alone identifies the control, whatever the text around it says.
    pub fn is_standalone(&self) -> bool {
        !self.has_duplicates && !self.in_item
    }
}
