//! The banner with Stop, and the highlight on the control in use.
//!
//! Both live in a closed shadow root and are styled through the CSSOM, which no content security policy forbids.

use crate::js::{self, Listener, Phase};
use crate::{document, page_hide};
use protocol::act::STOP_MESSAGE;
use protocol::input::Point;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event};

pub const TAG_NAME: &str = "outrigger-overlay";
const HOST_STYLE: &str = "all:initial!important;position:fixed!important;top:0!important;left:0!important;\
    z-index:2147483647!important;pointer-events:none!important";
const BANNER_STYLE: &str = "position:fixed;left:50%;bottom:12px;translate:-50%;display:none;gap:12px;\
    align-items:center;padding:6px 6px 6px 14px;border-radius:20px;background:#12343b;color:#fff;white-space:nowrap;\
    font:13px/1 system-ui,sans-serif;box-shadow:0 0 0 1px #fff6,0 2px 10px #0006";
const STOP_STYLE: &str = "border:0;border-radius:14px;padding:7px 14px;background:#fff;color:#12343b;font:inherit;\
    font-weight:600;cursor:pointer;pointer-events:auto";
const HIGHLIGHT_STYLE: &str = "position:fixed;opacity:0;border-radius:4px;outline:2px solid #0d9488;outline-offset:2px;\
    box-shadow:0 0 0 6px #0d948840";
const HIGHLIGHT_MS: u32 = 900;

struct Overlay {
    host: Element,
    banner: Element,
    label: Element,
    stop: Element,
    highlight: Element,
    _listeners: [Listener; 2],
}

thread_local! {
    static OVERLAY: RefCell<Option<Rc<Overlay>>> = const { RefCell::new(None) };
}

fn set_style(element: &Element, property: &str, value: &str) {
    js::set(&js::get(element, "style"), property, &value.into());
}

pub fn create_element(tag: &str, style: &str, text: &str) -> Option<Element> {
    let element = document::get().create_element_ns(Some("http://www.w3.org/1999/xhtml"), tag).ok()?;
    set_style(&element, "cssText", style);
    element.set_text_content(Some(text));
    Some(element)
}

fn build() -> Option<Overlay> {
    let (host, highlight) = (create_element(TAG_NAME, HOST_STYLE, "")?, create_element("div", HIGHLIGHT_STYLE, "")?);
    let (banner, label, stop) = (
        create_element("div", BANNER_STYLE, "")?,
        create_element("span", "", "")?,
        create_element("button", STOP_STYLE, "")?,
    );
    // The agent must never reach this button by pressing Tab. Keyboard users have the Stop in the panel.
    js::set(&stop, "tabIndex", &(-1).into());
    js::call(&banner, "append", &[label.clone().into(), stop.clone().into()]);
    let root = js::call(&host, "attachShadow", &[js::object(&[("mode", "closed".into())])]);
    js::call(&root, "append", &[highlight.clone().into(), banner.clone().into()]);
    let _listeners = [Listener::on(&stop, "click", Phase::Bubble, on_stop), page_hide::listen()];
    Some(Overlay { host, banner, label, stop, highlight, _listeners })
}

fn on_stop(event: &Event) {
    if event.is_trusted() {
        webext::content::notify_background(STOP_MESSAGE);
        remove();
    }
}

fn existing() -> Option<Rc<Overlay>> {
    OVERLAY.with_borrow(Clone::clone)
}

fn ensure_attached() -> Option<Rc<Overlay>> {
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
    if let Some(overlay) = ensure_attached() {
        for (element, words) in [(&overlay.label, text), (&overlay.stop, stop)] {
            // Replacing the text under the pointer would cancel a click that the user has begun.
            if element.text_content().as_deref() != Some(words) {
                element.set_text_content(Some(words));
            }
        }
        set_style(&overlay.banner, "display", "flex");
    }
}

/// Outlines an element for a moment.
pub fn highlight(element: &Element) {
    let Some(overlay) = ensure_attached() else { return };
    let rect = element.get_bounding_client_rect();
    for (side, pixels) in [("left", rect.x()), ("top", rect.y()), ("width", rect.width()), ("height", rect.height())] {
        set_style(&overlay.highlight, side, &format!("{}px", pixels as i32));
    }
    set_style(&overlay.highlight, "display", "block");
    let opacity: js_sys::Array = [1, 1, 0].into_iter().map(JsValue::from).collect();
    js::call(&overlay.highlight, "animate", &[js::object(&[("opacity", opacity.into())]), HIGHLIGHT_MS.into()]);
}

/// Moves the banner to the opposite edge of the window if it covers this point.
pub fn move_banner_from(Point(x, y): Point) {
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
        set_style(&overlay.highlight, "display", "none");
    }
}

pub fn remove() {
    if let Some(overlay) = OVERLAY.take() {
        overlay.host.remove();
    }
}
