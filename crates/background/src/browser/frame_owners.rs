//! Finds which frame each `iframe` element shows.

use super::frames;
use super::session::Session;
use crate::time::{now_ms, timeout};
use futures::future::join_all;
use gloo_timers::future::TimeoutFuture;
use host::{Browser, PageError};
use protocol::ids::{DocumentId, FrameId, NodeId, TabId};
use protocol::page::{GetDocumentId, GetFrameIds, GetFrameOwner, NodeAddress};

/// A hung frame must not hold up the view of the rest.
const FRAME_TIMEOUT_MS: u32 = 3_000;
/// Frames of one process start their scripts one after another, so many of them get longer.
const INJECTION_MS_FOR_A_FRAME: u32 = 150;
const MAX_INJECTION_MS: u32 = 15_000;
/// How long a `postMessage` from a parent may take to reach its frame.
const POST_MESSAGE_TIMEOUT_MS: u64 = 500;

/// The frame that each of `nodes` shows, where one is found.
pub async fn frames_of(
    browser: &dyn Browser,
    session: &Session,
    tab: TabId,
    parent: FrameId,
    document: &DocumentId,
    nodes: &[NodeId],
) -> Result<Vec<Option<FrameId>>, PageError> {
    let address = |node| NodeAddress { tab, frame: parent, document: document.clone(), node };
    let mut children = frames::list(tab).await?;
    children.retain(|frame| frame.parent == Some(parent) && frame.origin.is_some());
    let owner = |frame| session.state(|state| state.tab(tab).and_then(|tab| tab.frame_owners.get(&frame).cloned()));
    let frame_of =
        |node: &NodeId| children.iter().map(|frame| frame.id).find(|id| owner(*id) == Some(Some(address(*node))));

    let wanted: Vec<NodeId> = nodes.iter().copied().filter(|node| frame_of(node).is_none()).collect();
    let unpaired: Vec<FrameId> = children.iter().map(|frame| frame.id).filter(|id| owner(*id).is_none()).collect();
    // Adverts leave many frames that are blocked or hidden. An attempt that found no pair is not repeated.
    let attempt = (document.clone(), wanted.clone(), unpaired.clone());
    let failed_before = session.state(|state| state.tab(tab).is_some_and(|tab| tab.failed_pairings.contains(&attempt)));
    if let (Some(first), false) = (wanted.first(), unpaired.is_empty() || failed_before) {
        let (pairs, all_answered) = pair(browser, &address(*first), &wanted, &unpaired).await?;
        if all_answered && pairs.is_empty() {
            session.state(|state| state.tab(tab).map(|tab| tab.failed_pairings.insert(attempt)));
        }
        for (frame, node) in pairs {
            session.state(|state| state.tab(tab).map(|tab| tab.frame_owners.insert(frame, node.map(address))));
        }
    }
    Ok(nodes.iter().map(frame_of).collect())
}

/// Pairs frames with their elements, or with `None` where the content script cannot run. Also returns whether every
/// frame answered.
async fn pair(
    browser: &dyn Browser,
    parent: &NodeAddress,
    nodes: &[NodeId],
    frames: &[FrameId],
) -> Result<(Vec<(FrameId, Option<NodeId>)>, bool), PageError> {
    let token = format!("{}", js_sys::Math::random());
    let request = GetFrameIds { nodes: nodes.to_vec(), token: token.clone() };
    if !webext::debugger::exists() {
        let ids = browser.ask_at(parent, request).await?;
        return Ok((ids.into_iter().zip(nodes).filter_map(|(id, node)| Some((id?, Some(*node)))).collect(), false));
    }

    // Chrome has no `runtime.getFrameId`. So each frame gets the content script, and the parent posts it its element's
    // id.
    let patience = (FRAME_TIMEOUT_MS + INJECTION_MS_FOR_A_FRAME * frames.len() as u32).min(MAX_INJECTION_MS);
    let injected =
        join_all(frames.iter().map(|frame| timeout(patience, browser.ask(parent.tab, *frame, GetDocumentId)))).await;
    let (mut listening, mut pairs) = (Vec::new(), Vec::new());
    for (frame, outcome) in frames.iter().zip(injected) {
        match outcome {
            Some(Ok(_)) => listening.push(*frame),
            _ => pairs.push((*frame, None)),
        }
    }
    browser.ask_at(parent, request).await?;
    let (deadline, unreachable) = (now_ms() + POST_MESSAGE_TIMEOUT_MS, pairs.len());
    loop {
        let late = now_ms() > deadline;
        let ask = |frame: &FrameId| {
            timeout(FRAME_TIMEOUT_MS, browser.ask(parent.tab, *frame, GetFrameOwner { token: token.clone() }))
        };
        let received = join_all(listening.iter().map(ask)).await;
        for (frame, received) in std::mem::take(&mut listening).into_iter().zip(received) {
            match received {
                Some(Ok(Some(GetFrameOwner::NOT_REQUESTED))) => {}
                Some(Ok(Some(node))) => pairs.push((frame, Some(node))),
                _ => listening.push(frame),
            }
        }
        if late || listening.is_empty() || pairs.len() - unreachable >= nodes.len() {
            return Ok((pairs, listening.is_empty()));
        }
        TimeoutFuture::new(5).await;
    }
}
