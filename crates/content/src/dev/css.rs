//! The `CSS` namespace, and adopted style sheets.

use crate::{document, js};
use wasm_bindgen::JsValue;

/// Calls a function of the `CSS` namespace.
pub fn call(function: &str, arguments: &[JsValue]) -> JsValue {
    js::call(&js::get(&document::window(), "CSS"), function, arguments)
}

/// The adopted sheets of a document or shadow root. Firefox shows them only on the page's own view of it.
pub fn adopted_sheets(root: &JsValue) -> JsValue {
    js::get(&page_view(root), "adoptedStyleSheets")
}

/// The page's own view of an object. Firefox gives a content script a filtered one, called an Xray.
pub fn page_view(object: &JsValue) -> JsValue {
    js::non_null(js::get(object, "wrappedJSObject")).filter(|_| js::is_firefox()).unwrap_or_else(|| object.clone())
}
