//! Requests to the content script for the text of a field or an editor. Offsets count UTF-16 units of that text.

use crate::ids::NodeId;
use serde::{Deserialize, Serialize};

/// How a field holds its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TextKind {
    SingleLine,
    MultiLine,
    /// A `contenteditable` element, whose text may be formatted.
    Rich,
    /// A code editor. It draws only a part of its text, and adds indents and brackets to what is typed.
    Code,
}

/// Asks for all the text of a field, drawn or not.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ReadText(pub NodeId);

/// Asks for the text of all the rich editors in a document, one after another. A block editor has one for each block.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ReadAllRichText;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FieldText {
    /// In rich text, each block is a line.
    pub text: String,
    /// The elements within rich text, in the order in which they begin.
    pub elements: Vec<TextElement>,
    /// It is or holds a password or a card's number.
    pub is_secret: bool,
    /// It is one block of a block editor.
    pub is_block: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextElement {
    /// Its tag, or that of the formatting which it stands for: `strong` for a bold `span`, `ol` for a numbered item.
    pub tag: String,
    pub start: u32,
    pub end: u32,
    /// A link's or a picture's address.
    pub address: String,
}

/// Works on the text of a field that has the focus. The reply says whether that could be done.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum EditText {
    Select(NodeId, u32, u32),
    /// Only asks whether that is still selected in a rich editor, which may have put its own selection back.
    IsSelected(NodeId, u32, u32),
    /// As the system's shortcut does, since an editor may keep a selection of its own.
    SelectAll(NodeId),
    /// Replaces a rich editor's selection as a spelling correction does, where typing would disturb the spaces around it.
    Correct(NodeId, String),
    /// Puts text in the place of an editor's selection as a paste does, without the clipboard.
    Paste {
        node: NodeId,
        text: String,
        html: Option<String>,
    },
}
