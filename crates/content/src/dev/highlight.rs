//! Draws a box over an element. The box removes itself, so it may outlast the run that drew it.

use super::failed;
use super::selectors::unique_selector;
use crate::{document, js, overlay, tree};
use protocol::dev::Highlight;
use protocol::page::ContentError;
use wasm_bindgen::prelude::*;

const SHOWN_MS: u32 = 4_000;
const BOX_STYLE: &str = "all:initial;position:fixed;z-index:2147483646;pointer-events:none;background:#f59e0b40;\
                    outline:2px solid #d97706";

pub fn show(Highlight(node): Highlight) -> Result<String, ContentError> {
    let (element, window) = (tree::connected_element(node)?, document::window());
    if element.get_client_rects().length() == 0 {
        return failed("That element has no box to highlight. inspect_element_styles tells why.");
    }
    // Scroll only if it is off screen: scrolling would also undo clipping by an ancestor, which may be the fault to
    // show.
    let rect = element.get_bounding_client_rect();
    let (width, height) = (js::number(&window, "innerWidth"), js::number(&window, "innerHeight"));
    if rect.bottom() < 0.0 || rect.top() > height || rect.right() < 0.0 || rect.left() > width {
        let how = js::object(&[("block", "center".into()), ("behavior", "instant".into())]);
        js::call(&element, "scrollIntoView", &[how]);
    }
    let rect = element.get_bounding_client_rect();
    let [left, top, width, height] = [rect.x(), rect.y(), rect.width(), rect.height()].map(|pixels| pixels as i32);
    let style = format!("{BOX_STYLE};left:{left}px;top:{top}px;width:{width}px;height:{height}px");
    let drawn = overlay::create_element(overlay::TAG_NAME, &style, "").and_then(|mark| {
        document::get().document_element()?.append_child(&mark).ok()?;
        let remove = Closure::once_into_js(move || mark.remove());
        js::call(&window, "setTimeout", &[remove, SHOWN_MS.into()]).as_f64()
    });
    drawn.map_or_else(|| failed("This document cannot be drawn on."), |_| Ok(unique_selector(&element)))
}
