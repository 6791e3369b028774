//! Gathers hints at what an element means where no text or attribute says it: an icon's names, and a switch's knob.

use super::dom::{Node, Window};
use super::reader;
use protocol::capture::Rect;
use wasm_bindgen::JsValue;

const MAX_ELEMENTS: u32 = 5;

thread_local! {
    static ATTRIBUTES: JsValue = "href xlink:href src class id name icon data-icon data-testid data-action data-tooltip \
        data-title data-original-title data-bs-title".into();
    static PARTS: JsValue = "svg, use, img, i, span, [class]".into();
}

/// Class names, ids, and the names of files and symbols: the element's own and its first descendants'.
pub fn gather(element: &Node) -> String {
    ATTRIBUTES.with(|names| PARTS.with(|parts| reader::hints(element, names, parts, MAX_ELEMENTS)))
}

/// `start` or `end`, if the element is a rounded track with a knob at one end.
pub fn knob(window: &Window, track: &Node, rect: Rect) -> Option<&'static str> {
    let (width, height) = (rect.width(), rect.height());
    if !(12..=44).contains(&height) || !(height * 3 / 2..=height * 3).contains(&width) {
        return None;
    }
    let style = window.style(track);
    if pixels(&style.property("border-top-left-radius")) < height / 3 {
        return None;
    }
    let is_knob =
        |across: i32, down: i32| across * 2 >= height && across * 3 <= width * 2 && (across - down).abs() <= 2;
    let child = track.first_element().filter(|child| child.next_element().is_none() && !child.matches("svg, img, i"));
    let child = child.map(|child| child.rect()).filter(|knob| is_knob(knob.width(), knob.height()));
    let pseudo = |name: &str| {
        let knob = window.pseudo_style(track, &name.into());
        let length = |property| pixels(&knob.property(property));
        // A matrix's fifth number is how far it moves to the right.
        let moved = knob.property("transform").split(", ").nth(4).map_or(0, pixels) + length("translate");
        let is_drawn = knob.content() == "\"\"" && is_knob(length("width"), length("height"));
        is_drawn.then(|| length("left") + length("margin-left") + moved + length("width") / 2)
    };
    let middle = child.map(|knob| knob.left - rect.left + knob.width() / 2);
    let off_centre = middle.or_else(|| pseudo("::after")).or_else(|| pseudo("::before"))? - width / 2;
    let is_at_end = (off_centre > 0) != (style.property("direction") == "rtl");
    (off_centre.abs() * 8 >= width).then_some(if is_at_end { "end" } else { "start" })
}

/// The whole part of a length such as `-12.5px`, or 0.
fn pixels(length: &str) -> i32 {
    let whole = length.split(|character: char| character != '-' && !character.is_ascii_digit()).next();
    whole.and_then(|whole| whole.parse::<i16>().ok()).unwrap_or(0).into()
}
