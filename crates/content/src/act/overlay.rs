//! The banner with Stop, and the mark on the control in use.
//!
//! Both live in a closed shadow root and are styled through the CSSOM, which no content security policy forbids.

use super::js::{self, Listener, Phase};
use crate::document;
use protocol::act::STOP_MESSAGE;
use protocol::input::Point;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event};

pub const TAG: &str = "outrigger-overlay";
const HOST: &str = "all:initial!important;position:fixed!important;top:0!important;left:0!important;\
                    z-index:2147483647!important;pointer-events:none!important";
const BANNER: &str = "position:fixed;left:50%;bottom:12px;translate:-50%;display:none;gap:12px;align-items:center;\
                      padding:6px 6px 6px 14px;border-radius:20px;background:#12343b;color:#fff;white-space:nowrap;\
                      font:13px/1 system-ui,sans-serif;box-shadow:0 0 0 1px #fff6,0 2px 10px #0006";
const STOP: &str = "border:0;border-radius:14px;padding:7px 14px;background:#fff;color:#12343b;font:inherit;\
                    font-weight:600;cursor:pointer;pointer-events:auto";
const MARK: &str = "position:fixed;opacity:0;border-radius:4px;outline:2px solid #0d9488;outline-offset:2px;\
                    box-shadow:0 0 0 6px #0d948840";
const MARK_MS: u32 = 900;

struct Overlay {
    host: Element,
    banner: Element,
    label: Element,
    stop: Element,
    mark: Element,
    _listeners: [Listener; 2],
}

thread_local! {
    static OVERLAY: RefCell<Option<Rc<Overlay>>> = const { RefCell::new(None) };
}

fn set_style(element: &Element, property: &str, value: &str) {
    js::set(&js::get(element, "style"), property, &value.into());
}

pub fn make(tag: &str, style: &str, text: &str) -> Option<Element> {
    let element = document::get().create_element_ns(Some("http://www.w3.org/1999/xhtml"), tag).ok()?;
    set_style(&element, "cssText", style);
    element.set_text_content(Some(text));
    Some(element)
}

fn build() -> Option<Overlay> {
    let (host, mark) = (make(TAG, HOST, "")?, make("div", MARK, "")?);
    let (banner, label, stop) = (make("div", BANNER, "")?, make("span", "", "")?, make("button", STOP, "")?);
    // Tab, pressed by the agent, must never reach it. The panel has a Stop for the keyboard.
    js::set(&stop, "tabIndex", &(-1).into());
    js::call(&banner, "append", &[label.clone().into(), stop.clone().into()]);
    let root = js::call(&host, "attachShadow", &[js::object(&[("mode", "closed".into())])]);
    js::call(&root, "append", &[mark.clone().into(), banner.clone().into()]);
    // A page kept for Back would otherwise show the banner of a run long over.
    let on_hide = Listener::on_window("pagehide", Phase::Capture, |_| super::leave());
    let _listeners = [Listener::on(&stop, "click", Phase::Bubble, on_stop), on_hide];
    Some(Overlay { host, banner, label, stop, mark, _listeners })
}

fn on_stop(event: &Event) {
    if event.is_trusted() {
        webext::content::tell(STOP_MESSAGE);
        remove();
    }
}

fn existing() -> Option<Rc<Overlay>> {
    OVERLAY.with_borrow(Clone::clone)
}

fn attached() -> Option<Rc<Overlay>> {
    let overlay = existing().or_else(|| build().map(Rc::new))?;
    OVERLAY.set(Some(overlay.clone()));
    if !overlay.host.is_connected() {
        document::get().document_element()?.append_child(&overlay.host).ok()?;
    }
    Some(overlay)
}

pub fn is_ours(element: &Element) -> bool {
    OVERLAY.with_borrow(|overlay| overlay.as_ref().is_some_and(|overlay| overlay.host == *element))
}

pub fn show_banner(text: &str, stop: &str) {
    if let Some(overlay) = attached() {
        for (element, words) in [(&overlay.label, text), (&overlay.stop, stop)] {
            // New text under the pointer would cost the user a click that they have begun.
            if element.text_content().as_deref() != Some(words) {
                element.set_text_content(Some(words));
            }
        }
        set_style(&overlay.banner, "display", "flex");
    }
}

/// Outlines an element for a moment.
pub fn mark(element: &Element) {
    let Some(overlay) = attached() else { return };
    let rect = element.get_bounding_client_rect();
    for (side, pixels) in [("left", rect.x()), ("top", rect.y()), ("width", rect.width()), ("height", rect.height())] {
        set_style(&overlay.mark, side, &format!("{}px", pixels as i32));
    }
    set_style(&overlay.mark, "display", "block");
    let opacity: js_sys::Array = [1, 1, 0].into_iter().map(JsValue::from).collect();
    js::call(&overlay.mark, "animate", &[js::object(&[("opacity", opacity.into())]), MARK_MS.into()]);
}

/// Moves the banner to the other edge if it is at this point.
pub fn dodge(Point(x, y): Point) {
    let Some(overlay) = existing() else { return };
    let rect = overlay.banner.get_bounding_client_rect();
    if (rect.left()..rect.right()).contains(&x.into()) && (rect.top()..rect.bottom()).contains(&y.into()) {
        let inset = if rect.top() > 12.5 { "12px auto auto 50%" } else { "auto auto 12px 50%" };
        set_style(&overlay.banner, "inset", inset);
    }
}

pub fn hide() {
    if let Some(overlay) = existing() {
        set_style(&overlay.banner, "display", "none");
        set_style(&overlay.mark, "display", "none");
    }
}

pub fn remove() {
    if let Some(overlay) = OVERLAY.take() {
        overlay.host.remove();
    }
}
