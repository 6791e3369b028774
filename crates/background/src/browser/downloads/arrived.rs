//! The body of an answer that was taken from Firefox. The user gets all of it, even if it is too large to copy.

use super::{ARRIVAL_TIMEOUT_MS, TOO_SLOW};
use crate::time::timeout;
use crate::transfers::WebTransfers;
use gloo_timers::callback::Timeout;
use host::{NotKept, Transfers};
use js_sys::{Array, Uint8Array};
use webext::answers::TakenBody;
use webext::{Error, downloads};

/// The browser reads a download's address only once the user has said where to save it.
const ADDRESS_LIFETIME_MS: u32 = 5 * 60_000;

pub enum Arrived {
    Whole(Vec<u8>),
    /// It is in blobs, outside the module's memory.
    TooLarge(Array, NotKept),
}

fn blob_of(parts: &Array) -> Result<web_sys::Blob, String> {
    web_sys::Blob::new_with_u8_array_sequence(parts).map_err(|thrown| Error::from(thrown).0)
}

impl Arrived {
    pub async fn from(mut body: TakenBody) -> Result<Self, NotKept> {
        let (mut bytes, blobs, mut excess) = (Vec::new(), Array::new(), None);
        let spill = |bytes: &[u8]| blob_of(&Array::of1(&Uint8Array::from(bytes))).map(|blob| blobs.push(&blob));
        loop {
            let piece = timeout(ARRIVAL_TIMEOUT_MS, body.next_piece()).await.ok_or(TOO_SLOW)?;
            let Some(piece) = piece.map_err(|error| format!("It did not arrive whole ({error})."))? else { break };
            if let Err(reason) = host::check_download_size((bytes.len() + piece.len()) as u64) {
                spill(&bytes)?;
                bytes.clear();
                excess = Some(reason);
            }
            bytes.extend(piece);
        }
        let Some(reason) = excess else { return Ok(Self::Whole(bytes)) };
        spill(&bytes)?;
        Ok(Self::TooLarge(blobs, reason))
    }

    pub async fn save(&self, name: &str) -> Result<(), String> {
        let blobs = match self {
            Self::Whole(bytes) => return WebTransfers.save(name, bytes).await.map(drop),
            Self::TooLarge(blobs, _) => blobs,
        };
        let address = web_sys::Url::create_object_url_with_blob(&blob_of(blobs)?).map_err(|it| Error::from(it).0)?;
        let saved = downloads::save(&address, name).await;
        Timeout::new(ADDRESS_LIFETIME_MS, move || drop(web_sys::Url::revoke_object_url(&address))).forget();
        saved.map(drop).map_err(|error| error.0)
    }

    pub fn into_copy(self) -> Result<Vec<u8>, NotKept> {
        match self {
            Self::Whole(bytes) => Ok(bytes),
            Self::TooLarge(_, reason) => Err(reason),
        }
    }
}
