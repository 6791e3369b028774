//! The little of the extension API that a content script has. Firefox offers it under `chrome` too.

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

/// Answers each text that the background sends to this frame, for as long as its document lives.
pub fn serve(answer: fn(&str) -> String) {
    let listener = Closure::<dyn Fn(JsValue, JsValue, Function)>::new(move |message: JsValue, _, reply: Function| {
        if let Some(text) = message.as_string() {
            // This throws only when the background has stopped waiting, and then there is nobody to tell.
            drop(reply.call1(&JsValue::NULL, &answer(&text).into()));
        }
    });
    add_listener(&listener.into_js_value());
}

/// The frame that an `iframe` element shows. Only Firefox tells.
pub fn frame_id(element: &JsValue) -> Option<FrameId> {
    get_frame_id(element).ok().filter(|id| *id >= 0.0).map(|id| FrameId(id as u64))
}

/// An element's shadow root, open or closed. Only Chrome tells in this way.
#[inline]
pub fn shadow_root(element: &JsValue) -> Option<js_sys::Object> {
    // It throws for elements that are not HTML, which have no shadow root.
    open_or_closed_shadow_root(element).ok().flatten()
}

/// Sends text to the background and expects no answer.
pub fn tell(text: &str) {
    // Reading the error tells the browser not to log that nobody listened.
    let on_reply = Closure::once_into_js(|| drop(RUNTIME.with(|runtime| Reflect::get(runtime, &"lastError".into()))));
    // This throws only once the extension has been unloaded.
    drop(send_message(text, &on_reply));
}
