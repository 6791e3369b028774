//! The few extension APIs that a content script has. Firefox offers them under `chrome` too.

use js_sys::{Function, Reflect};
use protocol::ids::FrameId;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["chrome", "runtime", "onMessage"], js_name = addListener)]
    fn add_listener(listener: &JsValue);

    #[wasm_bindgen(catch, js_namespace = ["chrome", "runtime"], js_name = getFrameId)]
    fn get_frame_id(element: &JsValue) -> Result<f64, JsValue>;

    #[wasm_bindgen(catch, js_namespace = ["chrome", "runtime"], js_name = sendMessage)]
    fn send_message(text: &str, on_reply: &JsValue) -> Result<(), JsValue>;

    #[wasm_bindgen(catch, js_namespace = ["chrome", "dom"], js_name = openOrClosedShadowRoot)]
    fn open_or_closed_shadow_root(element: &JsValue) -> Result<Option<js_sys::Object>, JsValue>;

    #[wasm_bindgen(thread_local_v2, js_namespace = chrome, js_name = runtime)]
    static RUNTIME: JsValue;
}

/// Answers each message that the background sends to this frame, for as long as its document lives.
pub fn serve(handler: fn(&str) -> String) {
    let listener = Closure::<dyn Fn(JsValue, JsValue, Function)>::new(move |message: JsValue, _, reply: Function| {
        if let Some(text) = message.as_string() {
            // This throws only when the background has stopped waiting, and then there is nobody to tell.
            drop(reply.call1(&JsValue::NULL, &handler(&text).into()));
        }
    });
    add_listener(&listener.into_js_value());
}

/// The frame that an `iframe` element shows. Always `None` in Chrome, which lacks this API.
pub fn frame_id(element: &JsValue) -> Option<FrameId> {
    get_frame_id(element).ok().filter(|id| *id >= 0.0).map(|id| FrameId(id as u64))
}

/// An element's shadow root, open or closed. Chrome only: Firefox has a property on the element instead.
#[inline]
pub fn shadow_root(element: &JsValue) -> Option<js_sys::Object> {
    // It throws for elements that are not HTML, which have no shadow root.
    open_or_closed_shadow_root(element).ok().flatten()
}

/// Sends text to the background and the panels, and expects no answer.
pub fn notify_background(text: &str) {
    // Reading the error tells the browser not to log that nobody listened.
    let on_reply = Closure::once_into_js(|| drop(RUNTIME.with(|runtime| Reflect::get(runtime, &"lastError".into()))));
    // This throws only once the extension has been unloaded.
    drop(send_message(text, &on_reply));
}
