//! Finds the element at a point, and the areas of elements and frames.

use super::text;
use crate::{document, js, nodes, tree};
use protocol::act::{ElementBounds, GetBounds, ProbeElement, ProbedElement};
use protocol::input::{Area, Point};
use protocol::page::ContentError;
use web_sys::Element;

/// The left and top of a child frame's viewport within this one, and its scale.
pub fn frame_placement(frame: &Element) -> (f64, f64, f64) {
    let rect = frame.get_bounding_client_rect();
    let scale = Some(rect.width() / js::number(frame, "offsetWidth")).filter(|s| s.is_normal()).unwrap_or(1.0);
    let inset = |border: i32, padding| (f64::from(border) + js_sys::parse_float(&tree::style(frame, padding))) * scale;
    let (left, top) = (inset(frame.client_left(), "paddingLeft"), inset(frame.client_top(), "paddingTop"));
    (rect.left() + left, rect.top() + top, scale)
}

pub fn probe(ProbeElement(at): ProbeElement) -> Result<ProbedElement, ContentError> {
    let outside =
        || ContentError::Failed("That point is outside the page. Take a screenshot, and use its pixels.".into());
    let element = match at {
        Some(at) => tree::element_at(at).ok_or_else(outside)?,
        None => tree::focused().ok_or(ContentError::Stale)?,
    };
    let element = text::code::editor_around(&element).unwrap_or(element);
    let within = tree::is_frame(&element).then(|| {
        let (Point(x, y), (left, top, scale)) = (at.unwrap_or_default(), frame_placement(&element));
        Point(((f64::from(x) - left) / scale) as i32, ((f64::from(y) - top) / scale) as i32)
    });
    Ok(ProbedElement {
        document: document::id(),
        node: nodes::id(&element),
        within,
        editable: text::kind_of(&element).is_some(),
        draggable: tree::is_draggable(&element),
    })
}

fn area(element: &Element) -> Area {
    let rect = element.get_bounding_client_rect();
    Area {
        x: rect.x() as i32,
        y: rect.y() as i32,
        width: rect.width().ceil() as i32,
        height: rect.height().ceil() as i32,
    }
}

pub fn outline(GetBounds(wanted): GetBounds) -> Result<ElementBounds, ContentError> {
    let frame = |element: &Element| {
        let ((left, top, scale), outer) = (frame_placement(element), area(element));
        let (x, y) = (left as i32, top as i32);
        let (width, height) = (outer.width - 2 * (x - outer.x), outer.height - 2 * (y - outer.y));
        (nodes::id(element), Area { x, y, width, height }, (f64::from(width) / scale) as i32)
    };
    let frames = tree::query_all_deep(&document::get(), "iframe,frame,object,embed,fencedframe");
    Ok(ElementBounds {
        document: document::id(),
        areas: wanted.into_iter().map(|node| nodes::element(node).as_ref().map(area).unwrap_or_default()).collect(),
        frames: frames.iter().filter(|frame| tree::is_rendered(frame)).map(frame).collect(),
    })
}
