//! Scrolls the page or one pane of it.

use super::{changes, find_text};
use crate::{document, js, nodes, tree};
use protocol::act::{GetViewport, Scroll, ScrollMotion, ScrollOutcome, ViewportMetrics};
use protocol::input::{Area, Point};
use protocol::page::ContentError;
use web_sys::Element;

/// Texts that are further apart than this may have rows between them that are not rendered yet.
const MAX_GAP_PX: f64 = 100.0;
/// A list that renders only a part has far fewer texts.
const MAX_MEASURED_TEXTS: usize = 3_000;

fn page() -> Option<Element> {
    document::get().scrolling_element().or_else(|| document::get().document_element())
}

pub fn viewport_size() -> Point {
    let side = |name| js::number(&document::window(), name) as i32;
    Point(side("innerWidth"), side("innerHeight"))
}

/// The distance of one page up or down, which leaves a little of what was shown in view.
pub fn page_step(pixels: i32) -> f64 {
    f64::from(pixels) * 0.85
}

fn position(pane: &Element) -> Point {
    // Right-to-left and reversed panes start at the other end, and their offsets are negative.
    let offset = |name| (js::number(pane, name).abs() + 0.5) as i32;
    let is_reversed = tree::style(pane, "flexDirection") == "column-reverse" && page().as_ref() != Some(pane);
    Point(
        offset("scrollLeft"),
        if is_reversed { max_scroll(pane).1 - offset("scrollTop") } else { offset("scrollTop") },
    )
}

fn max_scroll(pane: &Element) -> Point {
    Point((pane.scroll_width() - pane.client_width()).max(0), (pane.scroll_height() - pane.client_height()).max(0))
}

fn is_scrollable(element: &Element, horizontal: bool) -> bool {
    let (room, overflow) =
        if horizontal { (max_scroll(element).0, "overflowX") } else { (max_scroll(element).1, "overflowY") };
    // The body's overflow is the page's, unless the root has one of its own.
    let is_page = tree::matches(element, "body")
        && element.parent_element().is_some_and(|root| tree::style(&root, overflow) == "visible");
    room > 1 && !is_page && matches!(tree::style(element, overflow).as_str(), "auto" | "scroll")
}

/// The nearest scrollable pane that is or contains the element, or else the page.
pub fn scroll_container(element: &Element, horizontal: bool) -> Element {
    tree::self_and_ancestors(element)
        .find(|outer| is_scrollable(outer, horizontal))
        .or_else(page)
        .unwrap_or_else(|| element.clone())
}

/// The page if it scrolls and no modal is in front of it, and otherwise the largest pane in sight.
fn main_container(horizontal: bool) -> Option<Element> {
    let (page, Point(width, height)) = (page()?, viewport_size());
    let modal = tree::query_all(&document::get(), "dialog:modal,[aria-modal=true]").filter(tree::is_rendered).last();
    let (room, side, overflow) =
        if horizontal { (max_scroll(&page).0, width, "overflowX") } else { (max_scroll(&page).1, height, "overflowY") };
    let is_locked = tree::query_all(&document::get(), "html,body").any(|root| tree::style(&root, overflow) == "hidden");
    // An app's layout that is as tall as the window often overflows it by its margins, which does not count.
    if modal.is_none() && !is_locked && room > side / 8 {
        return Some(page);
    }
    let grid = (1..6).flat_map(|column| (1..6).map(move |row| Point(width * column / 6, height * row / 6)));
    let panes =
        grid.filter_map(tree::element_at).map(|hit| scroll_container(&hit, horizontal)).filter(|pane| *pane != page);
    panes.max_by_key(|pane| pane.client_width().saturating_mul(pane.client_height())).or(Some(page))
}

pub fn into_view(element: &Element, alignment: &str) {
    let offsets = |pane: &Element| ["scrollLeft", "scrollTop"].map(|name| js::number(pane, name));
    let panes = tree::self_and_ancestors(element).skip(1).filter(|_| document::get().hidden());
    let before: Vec<_> = panes.map(|pane| (offsets(&pane), pane)).collect();
    let options = [("block", alignment.into()), ("inline", "nearest".into()), ("behavior", "instant".into())];
    js::call(element, "scrollIntoView", &[js::object(&options)]);
    before.iter().filter(|(old, pane)| *old != offsets(pane)).for_each(|(_, pane)| announce(pane));
}

/// Has the page look again at where its panes around the element are. They also move when their contents shrink, or by
/// the page's own scripts, and a bar that was stuck to the top until then stays there.
pub fn announce_around(element: &Element) {
    let is_pane = |outer: &Element| matches!(tree::style(outer, "overflowY").as_str(), "auto" | "scroll");
    tree::self_and_ancestors(element).skip(1).filter(is_pane).chain(page()).for_each(|pane| announce(&pane));
}

/// Browsers fire `scroll` when they render, and they render a hidden tab seldom or never.
fn announce(pane: &Element) {
    if document::get().hidden() {
        let is_page = page().as_ref() == Some(pane);
        let target: wasm_bindgen::JsValue = if is_page { document::get().into() } else { pane.into() };
        js::fire(&target, "Event", "scroll", &[("bubbles", is_page.into())]);
    }
}

/// Unlike [`by`], fires no event in a hidden tab.
fn move_by(pane: &Element, dx: f64, dy: f64) {
    let options = [("left", dx.into()), ("top", dy.into()), ("behavior", "instant".into())];
    js::call(pane, "scrollBy", &[js::object(&options)]);
}

pub fn by(pane: &Element, dx: f64, dy: f64) {
    move_by(pane, dx, dy);
    announce(pane);
}

pub fn scroll(Scroll { node, motion }: Scroll) -> Result<ScrollOutcome, ContentError> {
    let horizontal =
        matches!(motion, ScrollMotion::Step(_, 0) | ScrollMotion::PercentAcross(_) | ScrollMotion::AcrossTo(_));
    let is_exact = matches!(motion, ScrollMotion::DownTo(_) | ScrollMotion::AcrossTo(_));
    // The root element stands for its frame, which scrolls as a page does.
    let element = node.map(tree::connected_element).transpose()?.filter(|element| !tree::matches(element, ":root"));
    let pane = element
        .as_ref()
        .map(|element| scroll_container(element, horizontal))
        .or_else(|| if is_exact { page() } else { main_container(horizontal) })
        .ok_or(ContentError::Stale)?;
    changes::observe(&pane.get_root_node());
    let (before, Point(room_across, room_down)) = (position(&pane), max_scroll(&pane));
    let is_page = page().as_ref() == Some(&pane);

    let share = |room: i32, percent: u8| f64::from(room) * f64::from(percent) / 100.0;
    let (mut found, mut is_filled) = (false, false);
    match motion {
        ScrollMotion::Step(x, y) => {
            by(&pane, page_step(pane.client_width()) * f64::from(x), page_step(pane.client_height()) * f64::from(y));
        }
        // Going to the start first works whichever end the pane counts from.
        ScrollMotion::PercentDown(percent) => {
            move_by(&pane, 0.0, -f64::from(room_down));
            by(&pane, 0.0, share(room_down, percent));
        }
        ScrollMotion::PercentAcross(percent) => {
            move_by(&pane, -f64::from(room_across), 0.0);
            by(&pane, share(room_across, percent), 0.0);
        }
        ScrollMotion::DownTo(y) => by(&pane, 0.0, f64::from(y.min(room_down + 1)) - f64::from(before.1)),
        ScrollMotion::AcrossTo(x) => {
            let onward = if tree::style(&pane, "direction") == "rtl" { -1.0 } else { 1.0 };
            by(&pane, onward * (f64::from(x) - f64::from(before.0)), 0.0);
        }
        ScrollMotion::Text(text) => {
            if let Some(holder) = find_text::innermost_element(&pane, &text) {
                found = true;
                if is_page {
                    into_view(&holder, "center")
                } else {
                    centre(&holder, &pane)
                }
                by(&pane, 0.0, 0.0);
            } else {
                let shown = f64::from(pane.client_height());
                is_filled = rendered_height(&pane, is_page) >= shown - MAX_GAP_PX;
            }
        }
        ScrollMotion::PastRendered => {
            by(&pane, 0.0, rendered_height(&pane, is_page).max(page_step(pane.client_height())));
        }
        ScrollMotion::Stay => {}
        ScrollMotion::Reveal => {
            element.inspect(|element| into_view(element, "center"));
            by(&pane, 0.0, 0.0);
        }
    }
    let at = position(&pane);
    Ok(ScrollOutcome {
        pane: (!is_page).then(|| nodes::id(&pane)),
        moved: at != before,
        is_filled,
        found,
        at,
        furthest: max_scroll(&pane),
    })
}

/// How far down from a pane's top edge its texts follow each other with no gap.
fn rendered_height(pane: &Element, is_page: bool) -> f64 {
    const SHOW_TEXT: u32 = 4;
    let texts = js::call(&document::get(), "createTreeWalker", &[pane.into(), SHOW_TEXT.into()]);
    let texts = std::iter::from_fn(|| js::non_null::<Element>(js::call(&texts, "nextNode", &[])));
    let holders = texts.take(MAX_MEASURED_TEXTS).filter_map(|text| text.parent_element());
    let edge = if is_page { 0.0 } else { pane.get_bounding_client_rect().top() };
    // For each band of the pane, whether a text lies in it. A tall holder does not tell where its text is.
    let (band_px, mut bands) = (MAX_GAP_PX / 4.0, [false; 400]);
    for rect in holders.map(|holder| holder.get_bounding_client_rect()).filter(|it| it.height() <= 3.0 * MAX_GAP_PX) {
        let band = |y: f64| ((y - edge) / band_px) as usize;
        bands.get_mut(band(rect.top())..band(rect.bottom())).unwrap_or_default().fill(true);
    }
    bands.windows(4).position(|gap| gap == [false; 4]).unwrap_or(bands.len()) as f64 * band_px
}

/// Moves the pane alone, where `scrollIntoView` would move the page too.
fn centre(element: &Element, pane: &Element) {
    let (inner, outer) = (element.get_bounding_client_rect(), pane.get_bounding_client_rect());
    let beside = inner.left() < outer.left() || inner.left() > outer.right();
    let down = inner.top() - outer.top() - (outer.height() - inner.height()).max(0.0) / 2.0;
    by(pane, if beside { inner.left() - outer.left() } else { 0.0 }, down);
}

pub fn measure(_: GetViewport) -> Result<ViewportMetrics, ContentError> {
    let page = page().ok_or(ContentError::Stale)?;
    let (Point(x, y), Point(width, height)) = (position(&page), viewport_size());
    Ok(ViewportMetrics { viewport: Area { x, y, width, height }, furthest: max_scroll(&page) })
}
