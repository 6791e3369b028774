//! Commands that list and undo Dev mode's patches in a tab. They need no run, and inject nothing into the page.

use crate::time::timeout;
use futures::future::join_all;
use host::command_error;
use protocol::dev::{ListPatches, Patch, RemovalOutcome, RemovePatch};
use protocol::ids::TabId;
use protocol::page::{ContentRequest, Envelope, WireFormat, decode_result};
use protocol::port::CommandError;
use words::t;

/// A frame that is blocked or hung must not keep the others' patches from the panel.
const FRAME_TIMEOUT_MS: u32 = 3_000;

/// The answers of the frames that have a content script. Only those can have patches.
async fn ask_all<R: ContentRequest>(tab: TabId, request: R) -> Result<Vec<R::Reply>, CommandError> {
    let envelope: Envelope = (None, request.into());
    let text = envelope.encode().map_err(|error| command_error(host::PageError::from(error)))?;
    // Browser pages and closed tabs have no frames to list.
    let mut frames = webext::frames::all(tab).await.unwrap_or_default();
    frames.sort_by_key(|frame| frame.frame_id);
    let asked = frames.iter().map(|frame| timeout(FRAME_TIMEOUT_MS, webext::tabs::send(tab, frame.frame_id, &text)));
    let sealed = join_all(asked).await.into_iter().filter_map(|answer| answer?.ok()?);
    Ok(sealed.filter_map(|sealed| decode_result(sealed).and_then(R::Reply::decode).ok()).collect())
}

pub async fn list(tab: TabId) -> Result<Vec<Patch>, CommandError> {
    Ok(ask_all(tab, ListPatches).await?.concat())
}

pub async fn undo(tab: TabId, id: String) -> Result<(), CommandError> {
    match ask_all(tab, RemovePatch(id)).await?.into_iter().find(|outcome| *outcome != RemovalOutcome::NoSuchPatch) {
        Some(RemovalOutcome::Removed | RemovalOutcome::UndidPageChanges(_)) => Ok(()),
        Some(RemovalOutcome::BlockedBy(_)) => Err(command_error(t!("patch-beneath"))),
        Some(RemovalOutcome::NoSuchPatch) | None => Err(command_error(t!("patch-gone"))),
    }
}
