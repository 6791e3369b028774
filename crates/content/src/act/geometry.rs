//! Tells what is where: the element at a point, and the areas of elements and frames.

use super::locate::is_draggable;
use super::{editing, js, tree};
use crate::{document, nodes};
use protocol::act::{Outline, Outlines, Probe, Probed};
use protocol::input::{Area, Point};
use protocol::page::Refusal;
use web_sys::Element;

/// Where a frame's viewport lies in this one, and how much it is scaled.
pub fn placement(frame: &Element) -> (f64, f64, f64) {
    let rect = frame.get_bounding_client_rect();
    let scale = Some(rect.width() / js::number(frame, "offsetWidth")).filter(|s| s.is_normal()).unwrap_or(1.0);
    let inset = |border: i32, padding| (f64::from(border) + js_sys::parse_float(&tree::style(frame, padding))) * scale;
    let (left, top) = (inset(frame.client_left(), "paddingLeft"), inset(frame.client_top(), "paddingTop"));
    (rect.left() + left, rect.top() + top, scale)
}

pub fn probe(Probe(at): Probe) -> Result<Probed, Refusal> {
    let outside = || Refusal::Failed("That point is outside the page. Take a screenshot, and use its pixels.".into());
    let element = match at {
        Some(at) => tree::at(at).ok_or_else(outside)?,
        None => tree::focused().ok_or(Refusal::Stale)?,
    };
    let within = tree::is_frame(&element).then(|| {
        let (Point(x, y), (left, top, scale)) = (at.unwrap_or_default(), placement(&element));
        Point(((f64::from(x) - left) / scale) as i32, ((f64::from(y) - top) / scale) as i32)
    });
    Ok(Probed {
        document: document::id(),
        node: nodes::id(&element),
        within,
        editable: editing::takes_text(&element),
        draggable: is_draggable(&element),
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

pub fn outline(Outline(wanted): Outline) -> Result<Outlines, Refusal> {
    let frame = |element: &Element| {
        let ((left, top, scale), outer) = (placement(element), area(element));
        let (x, y) = (left as i32, top as i32);
        let (width, height) = (outer.width - 2 * (x - outer.x), outer.height - 2 * (y - outer.y));
        (nodes::id(element), Area { x, y, width, height }, (f64::from(width) / scale) as i32)
    };
    let frames = tree::select_deep(&document::get(), "iframe,frame,object,embed,fencedframe");
    Ok(Outlines {
        document: document::id(),
        areas: wanted.into_iter().map(|node| nodes::element(node).as_ref().map(area).unwrap_or_default()).collect(),
        frames: frames.iter().filter(|frame| tree::is_rendered(frame)).map(frame).collect(),
    })
}
