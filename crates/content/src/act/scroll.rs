//! Scrolls the page or one pane of it.

use super::{js, locate, seek, tree, watch};
use crate::{document, nodes};
use protocol::act::{Measure, Measures, Motion, Scroll, Scrolled};
use protocol::input::{Area, Point};
use protocol::page::Refusal;
use web_sys::Element;

fn page() -> Option<Element> {
    document::get().scrolling_element().or_else(|| document::get().document_element())
}

pub fn viewport_size() -> Point {
    let side = |name| js::number(&document::window(), name) as i32;
    Point(side("innerWidth"), side("innerHeight"))
}

/// A step leaves a little of what was shown in sight.
pub fn screenful(pixels: i32) -> f64 {
    f64::from(pixels) * 0.85
}

fn position(pane: &Element) -> Point {
    // Right-to-left and reversed panes count from the other end, downwards from zero.
    let offset = |name| (js::number(pane, name).abs() + 0.5) as i32;
    let is_reversed = tree::style(pane, "flexDirection") == "column-reverse" && page().as_ref() != Some(pane);
    Point(offset("scrollLeft"), if is_reversed { furthest(pane).1 - offset("scrollTop") } else { offset("scrollTop") })
}

fn furthest(pane: &Element) -> Point {
    Point((pane.scroll_width() - pane.client_width()).max(0), (pane.scroll_height() - pane.client_height()).max(0))
}

fn scrolls(element: &Element, across: bool) -> bool {
    let (room, overflow) = if across { (furthest(element).0, "overflowX") } else { (furthest(element).1, "overflowY") };
    // The body's overflow is the page's, unless the root has one of its own.
    let is_page = tree::is(element, "body")
        && element.parent_element().is_some_and(|root| tree::style(&root, overflow) == "visible");
    room > 1 && !is_page && matches!(tree::style(element, overflow).as_str(), "auto" | "scroll")
}

/// The pane that is or holds an element, or else the page.
pub fn pane_of(element: &Element, across: bool) -> Element {
    tree::ancestry(element).find(|outer| scrolls(outer, across)).or_else(page).unwrap_or_else(|| element.clone())
}

/// The page if it scrolls and no modal is in front of it, and otherwise the largest pane in sight.
fn main_pane(across: bool) -> Option<Element> {
    let (page, Point(width, height)) = (page()?, viewport_size());
    let modal = tree::select(&document::get(), "dialog:modal,[aria-modal=true]").filter(tree::is_rendered).last();
    let (room, side, overflow) =
        if across { (furthest(&page).0, width, "overflowX") } else { (furthest(&page).1, height, "overflowY") };
    let is_locked = tree::select(&document::get(), "html,body").any(|root| tree::style(&root, overflow) == "hidden");
    // A shell that is as tall as the window often overflows it by its margins.
    if modal.is_none() && !is_locked && room > side / 8 {
        return Some(page);
    }
    let grid = (1..6).flat_map(|column| (1..6).map(move |row| Point(width * column / 6, height * row / 6)));
    let panes = grid.filter_map(tree::at).map(|hit| pane_of(&hit, across)).filter(|pane| *pane != page);
    panes.max_by_key(|pane| pane.client_width().saturating_mul(pane.client_height())).or(Some(page))
}

fn shift(pane: &Element, across: f64, down: f64) {
    let options = [("left", across.into()), ("top", down.into()), ("behavior", "instant".into())];
    js::call(pane, "scrollBy", &[js::object(&options)]);
}

pub fn by(pane: &Element, across: f64, down: f64) {
    shift(pane, across, down);
    // Scroll events come with a drawn frame, and a hidden tab draws none.
    if document::get().hidden() {
        let is_page = page().as_ref() == Some(pane);
        let target: wasm_bindgen::JsValue = if is_page { document::get().into() } else { pane.into() };
        js::fire(&target, "Event", "scroll", &[("bubbles", is_page.into())]);
    }
}

pub fn scroll(Scroll { node, motion }: Scroll) -> Result<Scrolled, Refusal> {
    let across = matches!(motion, Motion::Step(_, 0) | Motion::PercentAcross(_));
    // A frame is named by its root, and scrolls as a page does.
    let element = node.map(tree::connected).transpose()?.filter(|element| !tree::is(element, ":root"));
    let pane =
        element.as_ref().map(|element| pane_of(element, across)).or_else(|| main_pane(across)).ok_or(Refusal::Stale)?;
    watch::observe(&pane.get_root_node());
    let (before, Point(room_across, room_down)) = (position(&pane), furthest(&pane));
    let is_page = page().as_ref() == Some(&pane);

    let share = |room: i32, percent: u8| f64::from(room) * f64::from(percent) / 100.0;
    let mut found = false;
    match motion {
        Motion::Step(x, y) => {
            by(&pane, screenful(pane.client_width()) * f64::from(x), screenful(pane.client_height()) * f64::from(y));
        }
        // Going to the start first works whichever end the pane counts from.
        Motion::PercentDown(percent) => {
            shift(&pane, 0.0, -f64::from(room_down));
            by(&pane, 0.0, share(room_down, percent));
        }
        Motion::PercentAcross(percent) => {
            shift(&pane, -f64::from(room_across), 0.0);
            by(&pane, share(room_across, percent), 0.0);
        }
        Motion::Text(text) => {
            if let Some(holder) = seek::holder_of(&pane, &text) {
                found = true;
                if is_page {
                    locate::reveal(&holder, "center")
                } else {
                    centre(&holder, &pane)
                }
                by(&pane, 0.0, 0.0);
            }
        }
        Motion::Stay => {}
        Motion::Reveal => {
            element.inspect(|element| locate::reveal(element, "center"));
            by(&pane, 0.0, 0.0);
        }
    }
    let at = position(&pane);
    Ok(Scrolled {
        pane: (!is_page).then(|| nodes::id(&pane)),
        moved: at != before,
        found,
        at,
        furthest: furthest(&pane),
    })
}

/// Moves the pane alone, where `scrollIntoView` would move the page too.
fn centre(element: &Element, pane: &Element) {
    let (inner, outer) = (element.get_bounding_client_rect(), pane.get_bounding_client_rect());
    let beside = inner.left() < outer.left() || inner.left() > outer.right();
    let down = inner.top() - outer.top() - (outer.height() - inner.height()).max(0.0) / 2.0;
    by(pane, if beside { inner.left() - outer.left() } else { 0.0 }, down);
}

pub fn measure(_: Measure) -> Result<Measures, Refusal> {
    let page = page().ok_or(Refusal::Stale)?;
    let (Point(x, y), Point(width, height)) = (position(&page), viewport_size());
    Ok(Measures { viewport: Area { x, y, width, height }, furthest: furthest(&page) })
}
