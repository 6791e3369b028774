//! What the browser reports about a tab and its frames.

use protocol::ids::{FrameId, Origin, TabId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameInfo {
    pub id: FrameId,
    pub parent: Option<FrameId>,
    pub url: String,
    /// A frame whose content its parent supplies (`about:blank`, `srcdoc`, `data:`) counts as its parent's. `None` for
    /// browser pages, error pages and other extensions' frames.
    pub origin: Option<Origin>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TabInfo {
    pub id: TabId,
    pub url: String,
    pub title: String,
    /// `None` unless it shows an `http:` or `https:` page.
    pub origin: Option<Origin>,
}
