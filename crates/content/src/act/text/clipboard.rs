//! Simulated `copy` and `paste` events. They carry their own data, and the user's clipboard is not touched.

use crate::js;
use wasm_bindgen::JsValue;
use web_sys::Element;

/// The event, and its data. Chrome takes a transfer that it is given, and Firefox makes its own.
fn event(kind: &str) -> (JsValue, JsValue) {
    let event = js::event("ClipboardEvent", kind, &[("clipboardData", js::construct("DataTransfer", &[]))]);
    // In Firefox a page cannot read data that an extension has set, so it is set from the page's side of the event.
    let data = js::get(&js::non_null(js::get(&event, "wrappedJSObject")).unwrap_or(event.clone()), "clipboardData");
    (event, data)
}

/// Returns whether the page took the paste.
pub fn paste(target: &Element, text: &str, html: Option<&str>) -> bool {
    let (event, data) = event("paste");
    js::call(&data, "setData", &["text/plain".into(), text.into()]);
    if let Some(html) = html {
        js::call(&data, "setData", &["text/html".into(), html.into()]);
    }
    !js::dispatch(target, event)
}

/// What the page gives for its selection, if it handles a copy itself.
pub fn copy(target: &Element) -> Option<String> {
    let (event, data) = event("copy");
    (!js::dispatch(target, event)).then(|| js::call(&data, "getData", &["text/plain".into()]).as_string())?
}
