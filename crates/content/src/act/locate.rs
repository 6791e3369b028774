//! Finds a point at which the pointer hits an element, or what prevents that.

use super::hit_test::{self, CLICK_TARGETS};
use super::{changes, click_guard, find_text, geometry, scroll};
use crate::{js, overlay, tree};
use protocol::act::{LocateElement, MapFramePoint, Obstacle, PointerPurpose, PointerTarget};
use protocol::input::Point;
use protocol::page::ContentError;
use std::cell::Cell;
use web_sys::{DomRect, Element};

/// An element that has kept its position for this long is stable, even if the page around it is changing.
const STABLE_AFTER_MS: f64 = 25.0;

const FRAMES: &str = "iframe,frame,object,embed,fencedframe";

/// The points of a box that are tried, as fractions of its sides.
const SAMPLE_POINTS: [(f64, f64); 9] =
    [(0.5, 0.5), (0.2, 0.5), (0.8, 0.5), (0.5, 0.2), (0.5, 0.8), (0.1, 0.1), (0.9, 0.1), (0.1, 0.9), (0.9, 0.9)];

thread_local! {
    /// The point last found, and since when.
    static LAST_POINT: Cell<(Point, f64)> = Cell::default();
}

pub fn locate(
    LocateElement { node, purpose, words }: LocateElement,
) -> Result<Result<PointerTarget, Obstacle>, ContentError> {
    let element = tree::connected_element(node)?;
    changes::observe(&element.get_root_node());
    if purpose == PointerPurpose::Press {
        if tree::is_disabled(&element) {
            return Ok(Err(Obstacle::Disabled));
        }
        if tree::matches(&element, "select:not([multiple],[size]),select:not([multiple],[size]) option") {
            return Ok(Err(Obstacle::NativeSelect));
        }
    }
    let on_words = words.and_then(|words| point_on_words(&element, &words, purpose));
    Ok(on_words.map_or_else(|| find_click_target(&element, purpose), |at| Ok((element.clone(), at))).map(
        |(target, at)| {
            overlay::highlight(&target);
            let (last, since_ms) = LAST_POINT.get();
            let since_ms = if last == at { since_ms } else { js::now_ms() };
            LAST_POINT.set((at, since_ms));
            let unsettled = changes::quiet_ms() < STABLE_AFTER_MS && js::now_ms() - since_ms < STABLE_AFTER_MS;
            let moving = unsettled || tree::self_and_ancestors(&target).any(|ancestor| changes::is_animated(&ancestor));
            click_guard::begin(&target, purpose == PointerPurpose::Press);
            PointerTarget { at, moving, draggable: tree::element_at(at).is_some_and(|hit| tree::is_draggable(&hit)) }
        },
    ))
}

/// Where the pointer meets these words of an element's text, if they are drawn and nothing lies over them.
fn point_on_words(element: &Element, words: &str, purpose: PointerPurpose) -> Option<Point> {
    let range = find_text::range_of(element, words)?;
    let aim = || {
        let mut lines = js::items::<DomRect>(js::call(&range, "getClientRects", &[])).filter(|it| it.width() > 0.0);
        let line = if purpose == PointerPurpose::Drop { lines.last() } else { lines.next() }?;
        let x = match purpose {
            PointerPurpose::Press => line.left() + line.width() / 2.0,
            _ if (purpose == PointerPurpose::Drop) == (tree::style(element, "direction") == "rtl") => line.left() + 1.0,
            _ => line.right() - 1.0,
        };
        Some(Point(x as i32, (line.top() + line.height() / 2.0) as i32))
    };
    let is_on_it = |at: &Point| {
        tree::element_at(*at).is_some_and(|hit| {
            let mut inner = tree::self_and_ancestors(&hit).take_while(|inner| inner != element);
            tree::is_within(&hit, element)
                && !inner.any(|inner| tree::matches(&inner, CLICK_TARGETS) || tree::matches(&inner, FRAMES))
        })
    };
    if let Some(at) = Some(aim()?).filter(is_on_it) {
        return Some(at);
    }
    scroll::into_view(element, "center");
    aim().filter(is_on_it).or_else(|| {
        // The element may be taller than what shows of it.
        let pane = scroll::scroll_container(element, false);
        let top = pane.get_bounding_client_rect().top().max(0.0);
        scroll::by(&pane, 0.0, f64::from(aim()?.1 - pane.client_height() / 2) - top);
        aim().filter(is_on_it)
    })
}

/// The first of the element and its labels that the pointer can hit, and where. Scrolls no more than it must.
fn find_click_target(element: &Element, purpose: PointerPurpose) -> Result<(Element, Point), Obstacle> {
    let mut targets = vec![element.clone()];
    targets.extend(js::items::<Element>(js::get(element, "labels")));
    if tree::style(element, "pointerEvents") == "none"
        || element.client_width() < 5
        || tree::style(element, "clip").starts_with("rect")
    {
        // An input that is hidden and only takes keys is drawn by its parent.
        targets.extend(tree::parent(element).filter(|_| tree::matches(element, "input,textarea")));
    }
    let drawn = tree::is_rendered(element) || targets.iter().any(|target| tree::matches(target, "label"));
    targets.retain(|target| drawn && tree::is_rendered(target) && !boxes(target).is_empty());
    let first = targets.first().ok_or(Obstacle::Hidden)?;

    let mut obstacle = Obstacle::OutOfReach;
    for alignment in [None, Some("nearest"), Some("center"), Some("end"), Some("start")] {
        for target in &targets {
            if let Some(alignment) = alignment {
                scroll::into_view(target, alignment);
            }
            match clickable_point(target, alignment.is_none()) {
                Ok(at) => return Ok((target.clone(), at)),
                Err(Some((_, at))) if purpose == PointerPurpose::Drop && alignment.is_some() => {
                    return Ok((first.clone(), at));
                }
                Err(Some((cover, _))) if target == first => {
                    obstacle = Obstacle::Covered(describe_cover(&cover, target))
                }
                Err(_) => {}
            }
        }
    }
    scroll::announce_around(first);
    Err(obstacle)
}

/// An element's boxes, or its children's where it has none of its own.
fn boxes(element: &Element) -> Vec<DomRect> {
    let own = |element: &Element| {
        js::items::<DomRect>(element.get_client_rects().into()).filter(|rect| rect.width() * rect.height() >= 1.0)
    };
    // The listener of a wrapper that holds one icon may be on the icon.
    let only_child = Some(element)
        .filter(|wrapper| tree::matches(wrapper, "span,div") && js::string(wrapper, "innerText").trim().is_empty());
    let drawn: Vec<_> = only_child
        .into_iter()
        .flat_map(|wrapper| tree::query_all(wrapper, ":scope > *"))
        .take(4)
        .flat_map(|child| own(&child))
        .collect();
    let boxes: Vec<_> =
        Some(drawn).filter(|drawn| drawn.len() == 1).into_iter().flatten().chain(own(element)).take(8).collect();
    if boxes.is_empty() {
        tree::query_all(element, "*").take(50).flat_map(|e| own(&e)).take(8).collect()
    } else {
        boxes
    }
}

/// A point at which the pointer hits the element. Failing that, the element that covers it and where, if there is one.
fn clickable_point(element: &Element, middle_only: bool) -> Result<Point, Option<(Element, Point)>> {
    let Point(width, height) = scroll::viewport_size();
    let (mut cover, mut on_inner_control) = (None, None);
    for rect in boxes(element) {
        let (left, right) = (rect.left().max(0.0), rect.right().min(width.into()));
        let (top, bottom) = (rect.top().max(0.0), rect.bottom().min(height.into()));
        let mostly_shown = (right - left) * (bottom - top) * 2.0 > rect.width() * rect.height();
        if left >= right || top >= bottom || (middle_only && !mostly_shown) {
            continue;
        }
        for (across, down) in SAMPLE_POINTS.into_iter().take(if middle_only { 1 } else { SAMPLE_POINTS.len() }) {
            let at = Point((left + (right - left) * across) as i32, (top + (bottom - top) * down) as i32);
            let Some(hit) = tree::element_at(at) else { continue };
            // A frame within the element may be another site's, and must never be clicked by accident.
            let is_inner_frame = hit != *element && tree::matches(&hit, FRAMES);
            if is_inner_frame || !hit_test::hits(&hit, element) {
                cover = cover.or(Some((hit, at)));
            } else if tree::self_and_ancestors(&hit)
                .take_while(|e| e != element)
                .any(|e| tree::matches(&e, CLICK_TARGETS))
            {
                on_inner_control = on_inner_control.or(Some(at));
            } else {
                return Ok(at);
            }
        }
    }
    on_inner_control.filter(|_| !middle_only).ok_or(cover)
}

/// Names a covering element by the text of its nearest ancestor that has any and does not also contain `covered`.
fn describe_cover(cover: &Element, covered: &Element) -> String {
    let apart = tree::self_and_ancestors(cover).take_while(|outer| !tree::is_within(covered, outer));
    let named = apart.take(6).map(|outer| (tree::short_text(&outer, 60), outer)).find(|(words, _)| !words.is_empty());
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

/// Converts a point in a child frame to this frame's coordinates, and scrolls until it can be hit.
pub fn to_parent_frame(
    MapFramePoint { node, at: Point(x, y) }: MapFramePoint,
) -> Result<Result<Point, Obstacle>, ContentError> {
    let frame = tree::connected_element(node)?;
    let in_parent = || {
        let (left, top, scale) = geometry::frame_placement(&frame);
        Point((left + f64::from(x) * scale + 0.5) as i32, (top + f64::from(y) * scale + 0.5) as i32)
    };
    let mut obstacle = Obstacle::OutOfReach;
    for alignment in [None, Some("nearest"), Some("center"), Some("start"), Some("end")] {
        if let Some(alignment) = alignment {
            scroll::into_view(&frame, alignment);
        }
        // If the frame is taller than the window, aligning one of its edges may leave the point out of view.
        let middle = scroll::viewport_size().1 / 2;
        if alignment == Some("center") && frame.client_height() > middle {
            scroll::by(&scroll::scroll_container(&frame, false), 0.0, f64::from(in_parent().1 - middle));
        }
        let at = in_parent();
        match tree::element_at(at) {
            Some(hit) if hit == frame => return Ok(Ok(at)),
            Some(hit) => obstacle = Obstacle::Covered(describe_cover(&hit, &frame)),
            None => {}
        }
    }
    scroll::announce_around(&frame);
    Ok(Err(obstacle))
}
