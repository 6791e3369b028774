//! Files from the user's disk, and to it.

use super::dom;
use base64::prelude::*;
use js_sys::{Array, Uint8Array};
use protocol::port::{FILE_LIMIT_MB, Payload};
use std::time::Duration;
use wasm_bindgen::prelude::*;
use words::t;

/// The browser reads a download's address only once the user has said where to save it.
const KEEP_ADDRESS: Duration = Duration::from_secs(10 * 60);

#[wasm_bindgen]
extern "C" {
    /// A `File` too.
    pub type Blob;
    #[wasm_bindgen(constructor)]
    pub fn new(parts: &Array, options: &JsValue) -> Blob;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Blob) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn size(this: &Blob) -> f64;
    #[wasm_bindgen(method, getter = type)]
    fn media_type(this: &Blob) -> String;
    #[wasm_bindgen(method, catch, js_name = arrayBuffer)]
    async fn array_buffer(this: &Blob) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_namespace = URL, js_name = createObjectURL)]
    fn address_of(blob: &Blob) -> String;
    #[wasm_bindgen(js_namespace = URL, js_name = revokeObjectURL)]
    fn revoke(address: &str);
}

/// The files in the list at `path`. They are taken at once, as an event's are gone after it.
pub fn at(object: &JsValue, path: &str) -> Vec<Blob> {
    let list = dom::member(object, path);
    if list.is_object() { Array::from(&list).iter().map(JsCast::unchecked_into).collect() } else { Vec::new() }
}

/// Empties the input, so that choosing the same file again is a change.
pub fn chosen(event: &web_sys::Event) -> Vec<Blob> {
    let files = at(event, "target.files");
    leptos::prelude::event_target::<web_sys::HtmlInputElement>(event).set_value("");
    files
}

pub async fn read(file: &Blob) -> Result<Payload, String> {
    let name = file.name().unwrap_or_default();
    if file.size() > (FILE_LIMIT_MB << 20) as f64 {
        return Err(t!("file-too-large", name = name, megabytes = FILE_LIMIT_MB));
    }
    let buffer = file.array_buffer().await.map_err(|_| t!("file-empty", name = name))?;
    Ok(Payload { media_type: file.media_type(), base64: BASE64_STANDARD.encode(Uint8Array::new(&buffer).to_vec()) })
}

/// Saves to the user's downloads, and says so.
pub async fn save(name: &str, media_type: &str, bytes: &[u8]) -> Result<String, String> {
    let blob =
        Blob::new(&Array::of1(&Uint8Array::from(bytes)), &dom::object(serde_json::json!({ "type": media_type })));
    let address = address_of(&blob);
    let saved = webext::downloads::save(&address, name).await;
    leptos::prelude::set_timeout(move || revoke(&address), KEEP_ADDRESS);
    saved.map(|_| t!("exported", name = name)).map_err(|error| t!("download-failed", reason = error.0))
}

pub fn bytes_of(data_url: &str) -> Result<Vec<u8>, String> {
    BASE64_STANDARD.decode(data_url.rsplit(',').next().unwrap_or_default()).map_err(|_| t!("file-garbled"))
}
