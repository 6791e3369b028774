//! Finds where the pointer can meet an element, or what keeps it from doing so.

use super::{editing, geometry, guard, js, overlay, tree, watch};
use protocol::act::{Lift, Locate, Obstacle, Purpose, Spot};
use protocol::input::Point;
use protocol::page::Refusal;
use std::cell::Cell;
use web_sys::{DomRect, Element};

/// An element that has kept its place for this long is still, though the page around it changes.
const STILL_MS: f64 = 25.0;

/// The points of a box that are tried, as fractions of its sides.
const SAMPLES: [(f64, f64); 9] =
    [(0.5, 0.5), (0.2, 0.5), (0.8, 0.5), (0.5, 0.2), (0.5, 0.8), (0.1, 0.1), (0.9, 0.1), (0.1, 0.9), (0.9, 0.9)];

/// What would take a click for itself, though it lies within the element.
const OWN_TARGETS: &str = "a[href],button,input,select,textarea,[role=button],[role=link],[role=checkbox]";

thread_local! {
    /// The point last found, and since when.
    static LAST: Cell<(Point, f64)> = Cell::default();
}

pub fn locate(Locate { node, purpose }: Locate) -> Result<Result<Spot, Obstacle>, Refusal> {
    let element = tree::connected(node)?;
    watch::observe(&element.get_root_node());
    if purpose == Purpose::Press {
        if tree::is_disabled(&element) {
            return Ok(Err(Obstacle::Disabled));
        }
        if tree::is(&element, "select:not([multiple],[size]),select:not([multiple],[size]) option") {
            return Ok(Err(Obstacle::NativeSelect));
        }
    }
    Ok(find_face(&element, purpose).map(|(face, at)| {
        overlay::mark(&face);
        let (last, since_ms) = LAST.get();
        let since_ms = if last == at { since_ms } else { js::now_ms() };
        LAST.set((at, since_ms));
        let restless = watch::quiet_ms() < STILL_MS && js::now_ms() - since_ms < STILL_MS;
        let moving = restless || tree::ancestry(&face).any(|ancestor| watch::is_animated(&ancestor));
        guard::begin(&face, purpose == Purpose::Press);
        Spot { at, moving, draggable: tree::at(at).is_some_and(|hit| is_draggable(&hit)) }
    }))
}

/// Of the element and its labels, the first that can be reached. Scrolls no more than it must.
fn find_face(element: &Element, purpose: Purpose) -> Result<(Element, Point), Obstacle> {
    let mut faces = vec![element.clone()];
    faces.extend(js::items::<Element>(js::get(element, "labels")));
    if tree::style(element, "pointerEvents") == "none"
        || element.client_width() < 5
        || tree::style(element, "clip").starts_with("rect")
    {
        // A field that is only there to take keys is drawn by what is around it.
        faces.extend(tree::parent(element).filter(|_| tree::is(element, "input,textarea")));
    }
    let drawn = tree::is_rendered(element) || faces.iter().any(|face| tree::is(face, "label"));
    faces.retain(|face| drawn && tree::is_rendered(face) && !boxes(face).is_empty());
    let first = faces.first().ok_or(Obstacle::Hidden)?;

    let mut obstacle = Obstacle::OutOfReach;
    for alignment in [None, Some("nearest"), Some("center"), Some("end"), Some("start")] {
        for face in &faces {
            if let Some(alignment) = alignment {
                reveal(face, alignment);
            }
            match reach(face, alignment.is_none()) {
                Ok(at) => return Ok((face.clone(), at)),
                Err(Some((_, at))) if purpose == Purpose::Drop && alignment.is_some() => {
                    return Ok((first.clone(), at));
                }
                Err(Some((cover, _))) if face == first => obstacle = Obstacle::Covered(describe(&cover, face)),
                Err(_) => {}
            }
        }
    }
    Err(obstacle)
}

pub fn reveal(element: &Element, alignment: &str) {
    let options = [("block", alignment.into()), ("inline", "nearest".into()), ("behavior", "instant".into())];
    js::call(element, "scrollIntoView", &[js::object(&options)]);
}

/// An element's boxes, or its children's where it has none of its own.
fn boxes(element: &Element) -> Vec<DomRect> {
    let own = |element: &Element| {
        js::items::<DomRect>(element.get_client_rects().into()).filter(|rect| rect.width() * rect.height() >= 1.0)
    };
    // The listener of a wrapper that holds one icon may be on the icon.
    let only_child = Some(element)
        .filter(|wrapper| tree::is(wrapper, "span,div") && js::text(wrapper, "innerText").trim().is_empty());
    let drawn: Vec<_> = only_child
        .into_iter()
        .flat_map(|wrapper| tree::select(wrapper, ":scope > *"))
        .take(4)
        .flat_map(|child| own(&child))
        .collect();
    let boxes: Vec<_> =
        Some(drawn).filter(|drawn| drawn.len() == 1).into_iter().flatten().chain(own(element)).take(8).collect();
    if boxes.is_empty() { tree::select(element, "*").take(50).flat_map(|e| own(&e)).take(8).collect() } else { boxes }
}

/// A point where the pointer meets the element; or else what it met, and where.
fn reach(element: &Element, middle_only: bool) -> Result<Point, Option<(Element, Point)>> {
    let Point(width, height) = super::scroll::viewport_size();
    let (mut cover, mut on_inner_control) = (None, None);
    for rect in boxes(element) {
        let (left, right) = (rect.left().max(0.0), rect.right().min(width.into()));
        let (top, bottom) = (rect.top().max(0.0), rect.bottom().min(height.into()));
        let mostly_shown = (right - left) * (bottom - top) * 2.0 > rect.width() * rect.height();
        if left >= right || top >= bottom || (middle_only && !mostly_shown) {
            continue;
        }
        for (across, down) in SAMPLES.into_iter().take(if middle_only { 1 } else { SAMPLES.len() }) {
            let at = Point((left + (right - left) * across) as i32, (top + (bottom - top) * down) as i32);
            let Some(hit) = tree::at(at) else { continue };
            // A frame may be another site's, and is only ever entered on purpose.
            let is_inner_frame = hit != *element && tree::is(&hit, "iframe,frame,object,embed,fencedframe");
            if is_inner_frame || !meets(&hit, element) {
                cover = cover.or(Some((hit, at)));
            } else if tree::ancestry(&hit).take_while(|e| e != element).any(|e| tree::is(&e, OWN_TARGETS)) {
                on_inner_control = on_inner_control.or(Some(at));
            } else {
                return Ok(at);
            }
        }
    }
    on_inner_control.filter(|_| !middle_only).ok_or(cover)
}

/// Whether a press on `hit` is a press on `element`.
pub fn meets(hit: &Element, element: &Element) -> bool {
    // Text in a slot is reported as its shadow host, though it is drawn within the element.
    let slots_its_text = || {
        js::get(&element.get_root_node(), "host") == wasm_bindgen::JsValue::from(hit)
            && tree::select(element, "slot").next().is_some()
            && js::items::<web_sys::Node>(hit.child_nodes().into()).any(|node| node.node_type() == 3)
    };
    // A placeholder or an icon is often laid over a text field, in a wrapper not much larger than the field.
    let dresses_it =
        |wrapper: Element| wrapper.client_height() < element.client_height() * 2 && tree::is_within(hit, &wrapper);
    tree::is_within(hit, element)
        || slots_its_text()
        || (editing::takes_text(element)
            && !tree::is(hit, OWN_TARGETS)
            && tree::parent(element).is_some_and(dresses_it))
}

/// Names a cover by the first thing around it that says something, short of what also holds the element.
fn describe(cover: &Element, covered: &Element) -> String {
    let apart = tree::ancestry(cover).take_while(|outer| !tree::is_within(covered, outer));
    let named = apart.take(6).map(|outer| (tree::words(&outer, 60), outer)).find(|(words, _)| !words.is_empty());
    let (words, cover) = named.unwrap_or_else(|| (String::new(), cover.clone()));
    let mut kind = cover.get_attribute("role").unwrap_or_else(|| cover.local_name());
    for (sign, name) in [('#', "id"), ('.', "class")] {
        if let Some(word) = tree::attribute(&cover, name).split_whitespace().next().filter(|_| words.is_empty()) {
            kind.push(sign);
            kind.push_str(word);
        }
    }
    if words.is_empty() { kind } else { format!("{kind}: {words}") }
}

pub fn is_draggable(element: &Element) -> bool {
    tree::ancestry(element).any(|ancestor| js::flag(&ancestor, "draggable"))
}

pub fn lift(Lift { node, at: Point(x, y) }: Lift) -> Result<Result<Point, Obstacle>, Refusal> {
    let frame = tree::connected(node)?;
    let lifted = || {
        let (left, top, scale) = geometry::placement(&frame);
        Point((left + f64::from(x) * scale + 0.5) as i32, (top + f64::from(y) * scale + 0.5) as i32)
    };
    let mut obstacle = Obstacle::OutOfReach;
    for alignment in [None, Some("nearest"), Some("center"), Some("start"), Some("end")] {
        if let Some(alignment) = alignment {
            reveal(&frame, alignment);
        }
        // No edge of a frame that is taller than the window need be near the point.
        let middle = super::scroll::viewport_size().1 / 2;
        if alignment == Some("center") && frame.client_height() > middle {
            super::scroll::by(&super::scroll::pane_of(&frame, false), 0.0, f64::from(lifted().1 - middle));
        }
        let at = lifted();
        match tree::at(at) {
            Some(hit) if hit == frame => return Ok(Ok(at)),
            Some(hit) => obstacle = Obstacle::Covered(describe(&hit, &frame)),
            None => {}
        }
    }
    Ok(Err(obstacle))
}
