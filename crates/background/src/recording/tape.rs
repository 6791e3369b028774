//! All that is shared with `recorder.js`. A recording's key names its lock and its channel, and begins the keys of its
//! `report`, its chunks, the pieces of its finished file and the words heard so far.

use crate::App;
use crate::store::Database;
use agent::host::Store;
use agent::refusal;
use js_sys::{Array, Function, Uint8Array};
use protocol::port::Refusal;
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

/// What the recorder says of itself. It is first stored once the recorder has the lock.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Report {
    pub capture: Option<Capture>,
    /// It stored all that it had.
    pub ended: bool,
    pub error: Option<String>,
    /// The error is that the user or the system allowed no capture.
    pub refused: bool,
}

pub struct Tape<'a> {
    store: &'a Database,
    pub key: String,
}

impl<'a> Tape<'a> {
    pub fn of(app: &'a App, id: &str) -> Self {
        Self { store: &app.store, key: format!("recording/{id}/") }
    }

    pub fn stop(&self) {
        let channel = BroadcastChannel::new(&self.key);
        channel.post("stop");
        channel.close();
    }

    /// Waits until the recorder has ended, or its page has died.
    pub async fn released(&self) -> Result<(), Refusal> {
        with_lock(&self.key, Closure::once_into_js(|| ()).unchecked_ref()).await.map(drop).map_err(thrown)
    }

    pub async fn report(&self) -> Result<Option<Report>, Refusal> {
        let json = self.store.raw_blob(&format!("{}report", self.key)).await?.and_then(|json| json.as_string());
        // A damaged one reads as a recording that was cut short, so that its chunks are still saved.
        Ok(json.map(|json| serde_json::from_str(&json).unwrap_or_default()))
    }

    pub fn chunks(&self) -> String {
        format!("{}chunk/", self.key)
    }

    pub fn pieces(&self) -> String {
        format!("{}piece/", self.key)
    }

    /// `None` past the last, and for a last one that cannot be read: a power cut can tear it.
    pub async fn chunk(&self, index: u32) -> Result<Option<Vec<u8>>, Refusal> {
        let stored = async |index: u32| self.store.raw_blob(&format!("{}{index:08}", self.chunks())).await;
        let Some(chunk) = stored(index).await? else { return Ok(None) };
        let read = async { JsFuture::from(chunk.dyn_into::<Blob>()?.array_buffer()).await };
        match read.await {
            Ok(bytes) => Ok(Some(Uint8Array::new(&bytes).to_vec())),
            Err(_) if index > 0 && stored(index + 1).await?.is_none() => Ok(None),
            Err(error) => Err(thrown(error)),
        }
    }

    /// What was heard in the part of the sound that takes these bytes of all that is sent.
    pub async fn words(&self, part: &Range<usize>) -> Result<Option<String>, Refusal> {
        Ok(self.store.raw_blob(&format!("{}words/{part:?}", self.key)).await?.and_then(|text| text.as_string()))
    }

    pub async fn put_words(&self, part: &Range<usize>, text: &str) -> Result<(), Refusal> {
        Ok(self.store.put_raw_blob(&format!("{}words/{part:?}", self.key), text.into()).await?)
    }

    /// As a `Blob`, which a page can join to the others without reading it.
    pub async fn put_piece(&self, index: u32, bytes: &[u8]) -> Result<(), Refusal> {
        let piece = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).map_err(thrown)?;
        Ok(self.store.put_raw_blob(&format!("{}{index:08}", self.pieces()), piece.into()).await?)
    }

    pub async fn erase_pieces(&self) -> Result<(), Refusal> {
        Ok(self.store.delete_blobs(&self.pieces()).await?)
    }

    pub async fn erase(&self) -> Result<(), Refusal> {
        Ok(self.store.delete_blobs(&self.key).await?)
    }
}

fn thrown(value: JsValue) -> Refusal {
    refusal(webext::Error::from(value))
}
