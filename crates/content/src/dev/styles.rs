//! Reports why an element looks as it does: its box, what clips it, its styles, and those of its ancestors.

use super::rules;
use super::selectors::{short_selector, unique_selector};
use crate::{document, js, tree};
use protocol::dev::GetStyles;
use protocol::page::ContentError;
use web_sys::Element;

const MAX_ANCESTORS: usize = 12;
const MAX_PROPERTIES: usize = 50;

const ANCESTOR_PROPERTIES: &str =
    "display position overflow max-width max-height transform z-index opacity clip-path contain";
const ELEMENT_PROPERTIES: &str = "box-sizing width height min-width min-height margin padding border-width inset \
    float flex gap grid-template-columns align-items justify-content white-space text-overflow visibility \
    pointer-events color background-color font-size line-height font-family";
/// Values that explain nothing, and are left out.
const DEFAULT_VALUES: [&str; 10] =
    ["", "none", "auto", "normal", "0px", "static", "visible", "clip", "0 1 auto", "rgba(0, 0, 0, 0)"];

pub fn report(GetStyles { node, properties }: GetStyles) -> Result<String, ContentError> {
    let element = tree::connected_element(node)?;
    let mut lines = vec![format!("{} {}", unique_selector(&element), box_summary(&element))];
    lines.extend(visibility_problems(&element));
    lines.push(format!("Computed: {}", notable_styles(&element, &[ANCESTOR_PROPERTIES, ELEMENT_PROPERTIES].join(" "))));
    lines.extend(properties.iter().take(MAX_PROPERTIES).map(|name| match computed(&element, name) {
        value if value.is_empty() => format!("{name} has no value."),
        value => format!("{name}: {value}"),
    }));
    lines.extend(element.get_attribute("style").map(|style| format!("Inline: {style}")));
    lines.extend(rules::matching(&element));
    lines.push("Ancestors, nearest first:".to_owned());
    let ancestors = tree::self_and_ancestors(&element).skip(1).take(MAX_ANCESTORS);
    lines.extend(ancestors.map(|it| {
        format!("{} {} {}", short_selector(&it), box_summary(&it), notable_styles(&it, ANCESTOR_PROPERTIES))
    }));
    Ok(lines.join("\n"))
}

fn computed(element: &Element, property: &str) -> String {
    let style = js::call(&document::window(), "getComputedStyle", &[element.into()]);
    js::call(&style, "getPropertyValue", &[property.into()]).as_string().unwrap_or_default()
}

fn notable_styles(element: &Element, properties: &str) -> String {
    let is_notable = |(name, value): &(&str, String)| match (*name, value.as_str()) {
        ("display", _) | ("overflow", "auto" | "clip") | ("pointer-events", "none") | ("width" | "height", "0px") => {
            true
        }
        ("opacity", "1") => false,
        (_, value) => !DEFAULT_VALUES.contains(&value),
    };
    let values = properties.split(' ').map(|name| (name, computed(element, name))).filter(is_notable);
    values.map(|(name, value)| format!("{name}: {value};")).collect::<Vec<_>>().join(" ")
}

fn box_summary(element: &Element) -> String {
    let rect = element.get_bounding_client_rect();
    let [width, height, x, y] = [rect.width(), rect.height(), rect.x(), rect.y()].map(|pixels| pixels.round() as i32);
    format!("({width}x{height} at {x},{y})")
}

/// What keeps the element, or its content, from being seen whole.
fn visibility_problems(element: &Element) -> Vec<String> {
    if let Some(hider) = tree::self_and_ancestors(element).find(|it| computed(it, "display") == "none") {
        return vec![format!("Not rendered: {} has display: none.", unique_selector(&hider))];
    }
    let mut lines = Vec::new();
    let (wider, taller) =
        (element.scroll_width() - element.client_width(), element.scroll_height() - element.client_height());
    if element.client_width() > 0 && (wider > 1 || taller > 1) {
        lines.push(format!("Its content overflows it by {wider}px across and {taller}px down."));
    }
    let mut position = computed(element, "position");
    // The overflow of the root and the body is usually the viewport's.
    for ancestor in tree::self_and_ancestors(element).skip(1).filter(|it| !tree::matches(it, ":root,body")) {
        let own = computed(&ancestor, "position");
        let is_transformed = computed(&ancestor, "transform") != "none";
        // A positioned box escapes the ancestors between it and its containing block.
        if !is_transformed && (position == "fixed" || (position == "absolute" && own == "static")) {
            continue;
        }
        position = own;
        lines.extend(clipping_by(element, &ancestor));
    }
    lines
}

fn clipping_by(element: &Element, ancestor: &Element) -> Option<String> {
    if matches!(computed(ancestor, "display").as_str(), "inline" | "contents") {
        return None;
    }
    let (inner, outer) = (element.get_bounding_client_rect(), ancestor.get_bounding_client_rect());
    let (left, top) =
        (outer.left() + f64::from(ancestor.client_left()), outer.top() + f64::from(ancestor.client_top()));
    let sides = [
        ("left", "overflow-x", left - inner.left()),
        ("right", "overflow-x", inner.right() - left - f64::from(ancestor.client_width())),
        ("top", "overflow-y", top - inner.top()),
        ("bottom", "overflow-y", inner.bottom() - top - f64::from(ancestor.client_height())),
    ];
    let cuts = sides.iter().filter(|(_, axis, pixels)| *pixels >= 1.0 && computed(ancestor, axis) != "visible");
    let cuts: Vec<_> = cuts.map(|(side, _, pixels)| format!("{}px at the {side}", pixels.round() as i32)).collect();
    let overflow = computed(ancestor, "overflow");
    (!cuts.is_empty())
        .then(|| format!("Cut off by {} (overflow: {overflow}): {}.", unique_selector(ancestor), cuts.join(", ")))
}
