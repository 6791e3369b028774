//! A file that belongs to a conversation.

use crate::defaults::is_default;
use crate::ids::{BlobId, Origin};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attachment {
    pub id: BlobId,
    pub name: String,
    pub media_type: String,
    pub size_bytes: u64,
    /// The site that a run took it from, or [`Origin::files`] if a run made it. `None` for the user's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: Option<Origin>,
    /// Set for a download that a page began, whose bytes may be missing: where it could be fetched, or else empty.
    #[serde(default, skip_serializing_if = "is_default")]
    pub address: Option<String>,
    /// What the user should know before relying on it, such as that a table is not whole.
    #[serde(default, skip_serializing_if = "is_default")]
    pub caveat: String,
}

impl Attachment {
    /// Whether it is an image of a type that browsers display and that cannot hold scripts, unlike SVG.
    pub fn is_image(&self) -> bool {
        matches!(self.media_type.strip_prefix("image/"), Some("png" | "jpeg" | "gif" | "webp" | "avif" | "bmp"))
    }
}
