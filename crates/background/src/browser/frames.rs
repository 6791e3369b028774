//! A tab's frames, their origins, and the elements that show them.

use super::{WebBrowser, now_ms, open_tab, origin_of, within};
use agent::host::{Browser, FrameInfo, PageError};
use futures::future::join_all;
use gloo_timers::future::TimeoutFuture;
use protocol::ids::{DocumentId, FrameId, NodeId, Origin, TabId};
use protocol::page::{CallFrames, HeardCall, Identify, NodeAddress};
use webext::frames::Frame;

/// A hung frame must not hold up the view of the rest.
const ENTER_MS: u32 = 3_000;
/// How long a message from a parent may take to reach its frame.
const HEAR_MS: u64 = 500;

pub async fn list(tab: TabId) -> Result<Vec<FrameInfo>, PageError> {
    // The reason for an empty list is found below.
    let frames = webext::frames::all(tab).await.unwrap_or_default();
    if !frames.iter().any(|frame| frame.frame_id == FrameId::TOP) {
        let url = open_tab(tab).await?.url;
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

fn origin(frame: &Frame, frames: &[Frame]) -> Option<Origin> {
    let supplied = |frame: &&Frame| {
        frame.url.is_empty()
            || ["about:blank", "about:srcdoc", "data:", "javascript:"].iter().any(|start| frame.url.starts_with(start))
    };
    let parent = |child: &&Frame| frames.iter().find(|frame| Some(frame.frame_id) == child.parent());
    let source = std::iter::successors(Some(frame), parent).take(frames.len()).find(|frame| !supplied(frame))?;
    origin_of(&source.url)
}

/// Explains why a script could not be injected.
pub async fn why_closed_to_us(tab: TabId, frame: FrameId, error: &webext::Error) -> PageError {
    let url = match open_tab(tab).await {
        Ok(tab) => tab.url,
        Err(closed) => return closed,
    };
    let frames = webext::frames::all(tab).await.unwrap_or_default();
    match frames.into_iter().find(|candidate| candidate.frame_id == frame) {
        Some(frame) if frame.error_occurred || error.0.contains("error page") => {
            PageError::Failed(format!("{} did not load. Check the address, or load it again.", frame.url))
        }
        _ if error.0.contains("was removed") => PageError::Stale,
        _ if frame == FrameId::TOP => PageError::Unreadable { url },
        Some(frame) => PageError::Unreadable { url: frame.url },
        None => PageError::Stale,
    }
}

pub async fn shown_by(
    browser: &WebBrowser,
    tab: TabId,
    parent: FrameId,
    document: &DocumentId,
    nodes: &[NodeId],
) -> Result<Vec<Option<FrameId>>, PageError> {
    let address = |node| NodeAddress { tab, frame: parent, document: document.clone(), node };
    let mut children = list(tab).await?;
    children.retain(|frame| frame.parent == Some(parent) && frame.origin.is_some());
    let owner = |frame| browser.run.state(|state| state.tab(tab).and_then(|tab| tab.owners.get(&frame).cloned()));
    let frame_of =
        |node: &NodeId| children.iter().map(|frame| frame.id).find(|id| owner(*id) == Some(Some(address(*node))));

    let wanted: Vec<NodeId> = nodes.iter().copied().filter(|node| frame_of(node).is_none()).collect();
    let unplaced: Vec<FrameId> = children.iter().map(|frame| frame.id).filter(|id| owner(*id).is_none()).collect();
    // Advertising leaves many frames that are blocked or hidden. Once the same call has paired none, it is not repeated.
    let asked = (document.clone(), wanted.clone(), unplaced.clone());
    let is_futile = browser.run.state(|state| state.tab(tab).is_some_and(|tab| tab.futile_calls.contains(&asked)));
    if let (Some(first), false) = (wanted.first(), unplaced.is_empty() || is_futile) {
        let (pairs, all_heard) = call(browser, &address(*first), &wanted, &unplaced).await?;
        if all_heard && pairs.is_empty() {
            browser.run.state(|state| state.tab(tab).map(|tab| tab.futile_calls.insert(asked)));
        }
        for (frame, node) in pairs {
            browser.run.state(|state| state.tab(tab).map(|tab| tab.owners.insert(frame, node.map(address))));
        }
    }
    Ok(nodes.iter().map(frame_of).collect())
}

/// Pairs frames with their elements, or with `None` if they cannot be entered. Also tells whether all answered.
async fn call(
    browser: &dyn Browser,
    parent: &NodeAddress,
    nodes: &[NodeId],
    frames: &[FrameId],
) -> Result<(Vec<(FrameId, Option<NodeId>)>, bool), PageError> {
    let token = format!("{}", js_sys::Math::random());
    let request = CallFrames { nodes: nodes.to_vec(), token: token.clone() };
    if !webext::debugger::exists() {
        let ids = browser.ask_at(parent, request).await?;
        return Ok((ids.into_iter().zip(nodes).filter_map(|(id, node)| Some((id?, Some(*node)))).collect(), false));
    }

    // Chrome does not tell, so each frame gets the script and then listens for its parent's call.
    let entered =
        join_all(frames.iter().map(|frame| within(ENTER_MS, browser.ask(parent.tab, *frame, Identify)))).await;
    let (mut listening, mut pairs) = (Vec::new(), Vec::new());
    for (frame, entry) in frames.iter().zip(entered) {
        match entry {
            Some(Ok(_)) => listening.push(*frame),
            _ => pairs.push((*frame, None)),
        }
    }
    browser.ask_at(parent, request).await?;
    let (deadline, closed) = (now_ms() + HEAR_MS, pairs.len());
    loop {
        let late = now_ms() > deadline;
        let ask =
            |frame: &FrameId| within(ENTER_MS, browser.ask(parent.tab, *frame, HeardCall { token: token.clone() }));
        let heard = join_all(listening.iter().map(ask)).await;
        for (frame, heard) in std::mem::take(&mut listening).into_iter().zip(heard) {
            match heard {
                Some(Ok(Some(HeardCall::NOT_MEANT))) => {}
                Some(Ok(Some(node))) => pairs.push((frame, Some(node))),
                _ => listening.push(frame),
            }
        }
        if late || listening.is_empty() || pairs.len() - closed >= nodes.len() {
            return Ok((pairs, listening.is_empty()));
        }
        TimeoutFuture::new(5).await;
    }
}
