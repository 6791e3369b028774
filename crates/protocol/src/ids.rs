//! Identifiers, one type each so that they cannot be mixed up.

use serde::{Deserialize, Serialize};
use std::fmt;

macro_rules! ids {
    ($($(#[$attribute:meta])* $name:ident($inner:ty);)*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub $inner);

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
    )*};
}

ids! {
    ConversationId(String);
    /// An event's place in its conversation, from 1, with no gaps.
    #[derive(Copy)]
    Seq(u32);
    /// Pairs a tool call with its result. Unique within a conversation.
    CallId(String);
    /// A stored file or image.
    BlobId(String);
    /// One entry of the user's list of models.
    ModelId(String);
    /// The browser's id for a tab. It means nothing after a restart.
    #[derive(Copy)]
    TabId(i32);
    /// The browser's id for a frame within a tab. Firefox's exceed `u32`.
    #[derive(Copy)]
    FrameId(u64);
    /// A random token that the content script takes when it starts, and so one per loaded document.
    DocumentId(String);
    /// The content script's id for an element, unique within its document.
    #[derive(Copy)]
    NodeId(u32);
    /// The number by which the model knows a control. Never given to another within a conversation.
    #[derive(Copy)]
    ControlNumber(u32);
    /// Scheme, host and port, as the browser writes them: `https://example.org:8443`.
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    Origin(String);
}

/// Begins the id of a conversation or a draft in a private window.
pub const PRIVATE_PREFIX: &str = "private-";

/// Whether an id, or a record's key, is that of something from a private window, which never reaches the disk.
pub fn is_private(id: &str) -> bool {
    id.split('/').any(|part| part.starts_with(PRIVATE_PREFIX))
}

impl FrameId {
    pub const TOP: Self = Self(0);
}

impl Origin {
    /// A pseudo-origin for the user's profile, among the sources that a conversation has read.
    pub fn profile() -> Self {
        Self("profile".into())
    }

    /// A pseudo-origin for the memory's notes.
    pub fn memory() -> Self {
        Self("memory".into())
    }

    /// A pseudo-origin for the advice of skills that the user wrote, imported or edited.
    pub fn own_skills() -> Self {
        Self("skills".into())
    }

    /// A pseudo-origin for the attached files.
    pub fn files() -> Self {
        Self("files".into())
    }
}
