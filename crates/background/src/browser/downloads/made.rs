//! Reads a file that a page made itself, and gave a `blob:` or a `data:` address.

use super::super::content_script::ask_if_present;
use super::super::session::Session;
use crate::time::timeout;
use base64::prelude::*;
use futures::StreamExt;
use futures::future::ready;
use futures::stream::FuturesUnordered;
use gloo_timers::future::TimeoutFuture;
use host::{NotKept, PageError};
use protocol::ids::{FrameId, TabId};
use protocol::resources::{HasOffered, MAX_BLOB_BYTES, ReadBlob};

const GONE: &str = "The page that made it has gone, or is not one of the run's.";
/// As much of an address as the page hooks note.
const OFFERED_CHARS: usize = 200;
/// A page that is behind a dialog answers only once that is closed.
const PAGE_TIMEOUT_MS: u32 = 60_000;

pub async fn read(session: &Session, address: &str) -> Result<Vec<u8>, NotKept> {
    let read = async {
        let (tab, frame) = find_maker(session, address).await.ok_or(GONE)?;
        if let Ok(data) = data_url::DataUrl::process(address) {
            return Ok(data.decode_to_vec().map_err(|_| "Its address is garbled.")?.0);
        }
        loop {
            match ask_if_present(tab, frame, ReadBlob { address: address.into(), max_bytes: MAX_BLOB_BYTES }).await {
                Ok(Some(text)) => return BASE64_STANDARD.decode(text).map_err(|error| error.to_string()),
                Ok(None) => TimeoutFuture::new(5).await,
                Err(PageError::Failed(reason)) => return Err(reason),
                Err(_) => return Err(GONE.into()),
            }
        }
    };
    timeout(PAGE_TIMEOUT_MS, read).await.ok_or("The page did not give it up in time.")?
}

/// The user's own tab of the same site may have made it, and then it is not the run's to keep.
async fn find_maker(session: &Session, address: &str) -> Option<(TabId, FrameId)> {
    let frames: Vec<_> = session.state(|state| {
        let open = state.tabs.iter().filter(|tab| !tab.closed);
        open.flat_map(|tab| tab.frames_to_clean.iter().map(|frame| (tab.id, *frame))).collect()
    });
    let start: String = address.chars().take(OFFERED_CHARS).collect();
    let ask = |(tab, frame)| {
        let request = HasOffered(start.clone());
        async move { (ask_if_present(tab, frame, request).await == Ok(true)).then_some((tab, frame)) }
    };
    let answers: FuturesUnordered<_> = frames.into_iter().map(ask).collect();
    answers.filter_map(ready).next().await
}
