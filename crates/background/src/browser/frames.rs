//! A tab's frames and their origins.

use super::tab_info::{get_tab, origin_of};
use host::{FrameInfo, PageError};
use protocol::ids::{FrameId, Origin, TabId};
use webext::frames::Frame;

pub async fn list(tab: TabId) -> Result<Vec<FrameInfo>, PageError> {
    let frames = list_as_reported(tab).await?;
    Ok(crate::link_local::with_hosts(|hosts| frames.into_iter().map(|frame| hosts.withhold_frame(frame)).collect()))
}

async fn list_as_reported(tab: TabId) -> Result<Vec<FrameInfo>, PageError> {
    // A closed tab or a browser page has no frames to list. Looking up the tab tells which it is.
    let frames = webext::frames::all(tab).await.unwrap_or_default();
    if !frames.iter().any(|frame| frame.frame_id == FrameId::TOP) {
        let url = get_tab(tab).await?.url;
        return Ok(vec![FrameInfo { id: FrameId::TOP, parent: None, origin: origin_of(&url), url }]);
    }
    let describe = |frame: &Frame| FrameInfo {
        id: frame.frame_id,
        parent: frame.parent(),
        url: frame.url.clone(),
        origin: origin(frame, &frames),
    };
    let mut described: Vec<_> = frames.iter().map(describe).collect();
    described.sort_by_key(|frame| frame.id);
    Ok(described)
}

/// A frame whose content came from its parent, such as `about:blank`, counts as having the parent's origin.
fn origin(frame: &Frame, frames: &[Frame]) -> Option<Origin> {
    let inherits_origin = |frame: &&Frame| {
        frame.url.is_empty()
            || ["about:blank", "about:srcdoc", "data:", "javascript:"].iter().any(|start| frame.url.starts_with(start))
    };
    let parent = |child: &&Frame| frames.iter().find(|frame| Some(frame.frame_id) == child.parent());
    let source = std::iter::successors(Some(frame), parent).take(frames.len()).find(|frame| !inherits_origin(frame))?;
    origin_of(&source.url)
}

/// Explains why a script could not be injected.
pub async fn injection_error(tab: TabId, frame: FrameId, error: &webext::Error) -> PageError {
    let url = match get_tab(tab).await {
        Ok(tab) => tab.url,
        Err(closed) => return closed,
    };
    let frames = webext::frames::all(tab).await.unwrap_or_default();
    match frames.into_iter().find(|candidate| candidate.frame_id == frame) {
        Some(frame) if frame.error_occurred || error.is_error_page() => {
            PageError::Failed(format!("{} did not load. Check the address, or load it again.", frame.url))
        }
        _ if error.is_frame_removed() => PageError::Stale,
        _ if frame == FrameId::TOP => PageError::Unreadable { url },
        Some(frame) => PageError::Unreadable { url: frame.url },
        None => PageError::Stale,
    }
}
