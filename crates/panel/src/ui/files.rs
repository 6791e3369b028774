//! Files from the user's disk, and to it.

use super::dom;
use base64::prelude::*;
use js_sys::{Array, Uint8Array};
use protocol::port::{FileContents, MAX_FILE_MB};
use std::time::Duration;
use wasm_bindgen::prelude::*;
use words::t;

/// How long a download's object URL stays valid. The browser reads it only once the user has chosen where to save.
const OBJECT_URL_LIFETIME: Duration = Duration::from_secs(10 * 60);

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

/// The files in the `FileList` at `path`. They are copied out at once, as an event's list is emptied after the event.
pub fn at(object: &JsValue, path: &str) -> Vec<Blob> {
    let list = dom::property(object, path);
    if list.is_object() { Array::from(&list).iter().map(JsCast::unchecked_into).collect() } else { Vec::new() }
}

/// The files that were chosen in an input. It is then cleared, so that choosing the same file again fires `change`.
pub fn chosen(event: &web_sys::Event) -> Vec<Blob> {
    let files = at(event, "target.files");
    leptos::prelude::event_target::<web_sys::HtmlInputElement>(event).set_value("");
    files
}

pub async fn read(file: &Blob) -> Result<FileContents, String> {
    let name = file.name().unwrap_or_default();
    if file.size() > (MAX_FILE_MB << 20) as f64 {
        return Err(t!("file-too-large", name = name, megabytes = MAX_FILE_MB));
    }
    let buffer = file.array_buffer().await.map_err(|_| t!("file-empty", name = name))?;
    Ok(FileContents {
        media_type: file.media_type(),
        base64: BASE64_STANDARD.encode(Uint8Array::new(&buffer).to_vec()),
    })
}

/// Saves a file among the user's downloads. Returns the message to show, on success or failure.
pub async fn save(name: &str, media_type: &str, bytes: &[u8]) -> Result<String, String> {
    let blob =
        Blob::new(&Array::of1(&Uint8Array::from(bytes)), &dom::object(serde_json::json!({ "type": media_type })));
    let address = address_of(&blob);
    let saved = webext::downloads::save(&address, name).await;
    leptos::prelude::set_timeout(move || revoke(&address), OBJECT_URL_LIFETIME);
    saved.map(|_| t!("exported", name = name)).map_err(|error| t!("download-failed", reason = error.0))
}

pub fn decode_data_url(data_url: &str) -> Result<Vec<u8>, String> {
    BASE64_STANDARD.decode(data_url.rsplit(',').next().unwrap_or_default()).map_err(|_| t!("file-garbled"))
}
