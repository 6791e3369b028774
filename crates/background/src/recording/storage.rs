//! One recording's data in IndexedDB, and the signals that it shares with `recorder.js`.
//!
//! The recording's key is the name of the recorder's Web Lock and BroadcastChannel. It is also the prefix of these
//! entries: `report` (the recorder's status), `chunk/` (the recorder's raw output), `piece/` (the parts of the finished
//! file) and `words/` (the text transcribed so far).

use crate::store::Database;
use host::{Store, command_error};
use js_sys::{Array, Function, Uint8Array};
use protocol::port::CommandError;
use protocol::recording::Capture;
use serde::Deserialize;
use std::ops::Range;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "locks"], js_name = request)]
    async fn with_lock(name: &str, holder: &Function) -> Result<JsValue, JsValue>;

    type BroadcastChannel;
    #[wasm_bindgen(constructor)]
    fn new(name: &str) -> BroadcastChannel;
    #[wasm_bindgen(method, js_name = postMessage)]
    fn post(this: &BroadcastChannel, message: &str);
    #[wasm_bindgen(method)]
    fn close(this: &BroadcastChannel);
}

/// The recorder's own account of its progress. It first stores this once it holds the lock.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RecorderStatus {
    pub capture: Option<Capture>,
    /// The recorder stored everything that it captured.
    pub ended: bool,
    pub error: Option<String>,
    /// `error` means that the user or the system denied the capture.
    pub refused: bool,
}

pub struct Storage<'a> {
    database: &'a Database,
    pub key: String,
}

impl<'a> Storage<'a> {
    pub fn new(database: &'a Database, id: &str) -> Self {
        Self { database, key: format!("recording/{id}/") }
    }

    pub fn signal_stop(&self) {
        let channel = BroadcastChannel::new(&self.key);
        channel.post("stop");
        channel.close();
    }

    /// Waits until the recorder has ended, or its page has died.
    pub async fn wait_for_recorder(&self) -> Result<(), CommandError> {
        with_lock(&self.key, Closure::once_into_js(|| ()).unchecked_ref()).await.map(drop).map_err(js_refusal)
    }

    pub async fn status(&self) -> Result<Option<RecorderStatus>, CommandError> {
        let json = self.database.get_raw_blob(&format!("{}report", self.key)).await?.and_then(|json| json.as_string());
        // A damaged status reads as that of a recording which was cut short, so that its chunks are still saved.
        Ok(json.map(|json| serde_json::from_str(&json).unwrap_or_default()))
    }

    pub fn chunks_prefix(&self) -> String {
        format!("{}chunk/", self.key)
    }

    pub fn pieces_prefix(&self) -> String {
        format!("{}piece/", self.key)
    }

    /// `None` past the last chunk, and for a last chunk that cannot be read: a power cut can leave it half written.
    pub async fn chunk(&self, index: u32) -> Result<Option<Vec<u8>>, CommandError> {
        let stored =
            async |index: u32| self.database.get_raw_blob(&format!("{}{index:08}", self.chunks_prefix())).await;
        let Some(chunk) = stored(index).await? else { return Ok(None) };
        let read = async { JsFuture::from(chunk.dyn_into::<Blob>()?.array_buffer()).await };
        match read.await {
            Ok(bytes) => Ok(Some(Uint8Array::new(&bytes).to_vec())),
            Err(_) if index > 0 && stored(index + 1).await?.is_none() => Ok(None),
            Err(error) => Err(js_refusal(error)),
        }
    }

    /// The stored transcript of one part of the audio. A part is named by its byte range among all the parts uploaded.
    pub async fn part_text(&self, part: &Range<usize>) -> Result<Option<String>, CommandError> {
        Ok(self.database.get_raw_blob(&format!("{}words/{part:?}", self.key)).await?.and_then(|text| text.as_string()))
    }

    pub async fn put_part_text(&self, part: &Range<usize>, text: &str) -> Result<(), CommandError> {
        Ok(self.database.put_raw_blob(&format!("{}words/{part:?}", self.key), text.into()).await?)
    }

    /// Stores a part of the finished file as a `Blob`, so that a page can join the parts without reading them.
    pub async fn put_piece(&self, index: u32, bytes: &[u8]) -> Result<(), CommandError> {
        let piece = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).map_err(js_refusal)?;
        Ok(self.database.put_raw_blob(&format!("{}{index:08}", self.pieces_prefix()), piece.into()).await?)
    }

    pub async fn delete_pieces(&self) -> Result<(), CommandError> {
        Ok(self.database.delete_blobs(&self.pieces_prefix()).await?)
    }

    pub async fn delete_all(&self) -> Result<(), CommandError> {
        Ok(self.database.delete_blobs(&self.key).await?)
    }
}

fn js_refusal(value: JsValue) -> CommandError {
    command_error(webext::Error::from(value))
}
