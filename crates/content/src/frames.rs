//! Finds which frame an `iframe` element shows.
//!
//! Firefox has an API for that. In Chrome the parent posts each frame the id of its element, and the background then
//! asks each frame what it received.

use crate::{document, nodes};
use protocol::ids::{FrameId, NodeId};
use protocol::page::{ContentError, GetFrameIds, GetFrameOwner};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlIFrameElement, MessageEvent, Window};

/// The message is a valid JSON string, as many pages parse every message that they receive.
const PREFIX: &str = "\"outrigger-frame ";

thread_local! {
    /// The parent's latest message, without its prefix.
    static RECEIVED: RefCell<String> = const { RefCell::new(String::new()) };
}

pub fn listen() {
    let listener = Closure::<dyn Fn(MessageEvent)>::new(|event: MessageEvent| {
        let Some(text) = event.data().as_string() else { return };
        let Some(message) = text.strip_prefix(PREFIX) else { return };
        if event.source().map(JsValue::from) == document::window().parent().ok().flatten().map(JsValue::from) {
            RECEIVED.set(message.to_owned());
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

pub fn identify_children(request: GetFrameIds) -> Result<Vec<Option<FrameId>>, ContentError> {
    let post = |frame: &Window, node: NodeId| {
        frame.post_message(&format!("{PREFIX}{} {node}\"", request.token).into(), "*").ok()
    };
    let mut posted_to = Vec::new();
    let identify = |node: &NodeId| {
        let element = nodes::element(*node)?;
        let id = webext::content::frame_id(&element);
        if id.is_none() {
            let frame = element.unchecked_ref::<HtmlIFrameElement>().content_window()?;
            post(&frame, *node)?;
            posted_to.push(frame);
        }
        id
    };
    let ids = request.nodes.iter().map(identify).collect();
    // The other frames are told that they are not among these elements, or the background would wait for them.
    let window = document::window();
    for index in (0..window.length()).filter(|_| !posted_to.is_empty()) {
        let frame = js_sys::Reflect::get_u32(&window, index).map(Window::unchecked_from_js);
        frame
            .ok()
            .filter(|frame| !posted_to.contains(frame))
            .and_then(|frame| post(&frame, GetFrameOwner::NOT_REQUESTED));
    }
    Ok(ids)
}

pub fn received_node(request: GetFrameOwner) -> Result<Option<NodeId>, ContentError> {
    let node =
        |message: &String| message.strip_prefix(&request.token)?.strip_prefix(' ')?.strip_suffix('"')?.parse().ok();
    Ok(RECEIVED.with_borrow(node).map(NodeId))
}
