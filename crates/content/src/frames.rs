//! Tells which frame an `iframe` element shows.

use crate::{document, nodes};
use protocol::ids::{FrameId, NodeId};
use protocol::page::{CallFrames, HeardCall, Refusal};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlIFrameElement, MessageEvent, Window};

/// A call is a JSON string, as many pages parse every message that they receive.
const PREFIX: &str = "\"outrigger-frame ";

thread_local! {
    /// The parent's latest call, without its prefix.
    static HEARD: RefCell<String> = const { RefCell::new(String::new()) };
}

pub fn listen() {
    let listener = Closure::<dyn Fn(MessageEvent)>::new(|event: MessageEvent| {
        let Some(text) = event.data().as_string() else { return };
        let Some(call) = text.strip_prefix(PREFIX) else { return };
        if event.source().map(JsValue::from) == document::window().parent().ok().flatten().map(JsValue::from) {
            HEARD.set(call.to_owned());
            event.stop_immediate_propagation();
        }
    });
    // Adding a listener does not throw.
    drop(document::window().add_event_listener_with_callback_and_bool(
        "message",
        listener.into_js_value().unchecked_ref(),
        true,
    ));
}

pub fn call(request: CallFrames) -> Result<Vec<Option<FrameId>>, Refusal> {
    let post = |frame: &Window, node: NodeId| {
        frame.post_message(&format!("{PREFIX}{} {node}\"", request.token).into(), "*").ok()
    };
    let mut called = Vec::new();
    let identify = |node: &NodeId| {
        let element = nodes::element(*node)?;
        let id = webext::content::frame_id(&element);
        if id.is_none() {
            let frame = element.unchecked_ref::<HtmlIFrameElement>().content_window()?;
            post(&frame, *node)?;
            called.push(frame);
        }
        id
    };
    let ids = request.nodes.iter().map(identify).collect();
    // The other frames are told so, or they would be waited for.
    let window = document::window();
    for index in (0..window.length()).filter(|_| !called.is_empty()) {
        let frame = js_sys::Reflect::get_u32(&window, index).map(Window::unchecked_from_js);
        frame.ok().filter(|frame| !called.contains(frame)).and_then(|frame| post(&frame, HeardCall::NOT_MEANT));
    }
    Ok(ids)
}

pub fn heard(request: HeardCall) -> Result<Option<NodeId>, Refusal> {
    let node = |call: &String| call.strip_prefix(&request.token)?.strip_prefix(' ')?.strip_suffix('"')?.parse().ok();
    Ok(HEARD.with_borrow(node).map(NodeId))
}
