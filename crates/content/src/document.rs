//! The document that this script runs in.

use protocol::ids::DocumentId;
use wasm_bindgen::prelude::*;
use web_sys::{Document, Window};

// In Firefox the script's global object is not the window, so `web_sys::window` finds nothing.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = document)]
    static DOCUMENT: Document;

    #[wasm_bindgen(thread_local_v2, js_name = window)]
    static WINDOW: Window;
}

thread_local! {
    static ID: DocumentId = DocumentId(((js_sys::Math::random() * 2f64.powi(53)) as u64).to_string());
}

pub fn get() -> Document {
    DOCUMENT.with(Document::clone)
}

pub fn window() -> Window {
    WINDOW.with(Window::clone)
}

pub fn id() -> DocumentId {
    ID.with(DocumentId::clone)
}
