//! The panel's commands on the patches in a tab. They need no run, and put nothing into a page.

use crate::browser::within;
use agent::refusal;
use futures::future::join_all;
use protocol::dev::{ListPatches, Patch, Revert, Reverted};
use protocol::ids::TabId;
use protocol::page::{Ask, Envelope, Wire, unseal};
use protocol::port::Refusal;
use words::t;

/// A frame that is blocked or hung must not keep the others' patches from the panel.
const ANSWER_MS: u32 = 3_000;

/// The answers of the frames that have a content script. Only those can have patches.
async fn ask_all<R: Ask>(tab: TabId, request: R) -> Result<Vec<R::Reply>, Refusal> {
    let envelope: Envelope = (None, request.into());
    let text = envelope.encode().map_err(|error| refusal(agent::host::PageError::from(error)))?;
    // Browser pages and closed tabs have no frames to list.
    let mut frames = webext::frames::all(tab).await.unwrap_or_default();
    frames.sort_by_key(|frame| frame.frame_id);
    let asked = frames.iter().map(|frame| within(ANSWER_MS, webext::tabs::send(tab, frame.frame_id, &text)));
    let sealed = join_all(asked).await.into_iter().filter_map(|answer| answer?.ok()?);
    Ok(sealed.filter_map(|sealed| unseal(sealed).and_then(R::Reply::decode).ok()).collect())
}

pub async fn list(tab: TabId) -> Result<Vec<Patch>, Refusal> {
    Ok(ask_all(tab, ListPatches).await?.concat())
}

pub async fn undo(tab: TabId, id: String) -> Result<(), Refusal> {
    match ask_all(tab, Revert(id)).await?.into_iter().find(|outcome| *outcome != Reverted::NoSuchPatch) {
        Some(Reverted::Exactly | Reverted::Over(_)) => Ok(()),
        Some(Reverted::Beneath(_)) => Err(refusal(t!("patch-beneath"))),
        Some(Reverted::NoSuchPatch) | None => Err(refusal(t!("patch-gone"))),
    }
}
