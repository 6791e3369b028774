//! What the WASM module exports.

use wasm_bindgen::prelude::wasm_bindgen;

/// Answers a `Request` with a `Reply`, both as JSON. If it throws, a parser broke: discard this instance.
#[wasm_bindgen]
pub fn handle(request: &str, bytes: &[u8]) -> String {
    crate::handle_json(request, bytes)
}
