//! What an element's tag means to a capture. It is worked out once for each name.

use super::dom::Node;

#[derive(Clone, Copy, Default)]
pub struct Tag {
    pub name: &'static str,
    pub is_never_content: bool,
    /// Within an `svg`, it is not drawn where it stands.
    pub is_svg_definition: bool,
    /// The browser draws it itself, rather than its child nodes.
    pub is_replaced: bool,
    pub is_phrasing: bool,
    pub is_native_control: bool,
    /// A cursor that is set on it is meant for what it holds.
    pub passes_cursor_on: bool,
    pub can_host_shadow_root: bool,
    /// The capture reads properties that only an HTML element of this name has.
    has_properties: bool,
}

impl Tag {
    pub fn named(name: &'static str) -> Self {
        let is_in = |names: &str| names.split(' ').any(|listed| listed == name);
        Self {
            name,
            // `outrigger-overlay` holds what we ourselves draw on the page.
            is_never_content: is_in(
                "head script style template noscript link meta source datalist wbr col colgroup annotation \
                 annotation-xml outrigger-overlay",
            ),
            is_svg_definition: is_in("defs symbol desc metadata mask clipPath pattern marker"),
            is_replaced: is_in(
                "input select textarea img br hr progress meter area iframe frame embed video audio canvas",
            ),
            is_phrasing: is_in("span b i em strong small abbr code bdi time sup sub font"),
            is_native_control: is_in("button input select textarea summary area video audio iframe frame canvas"),
            passes_cursor_on: is_in("html body ul ol table thead tbody"),
            can_host_shadow_root: name.contains('-')
                || is_in("div span p section article aside blockquote body footer header main nav h1 h2 h3 h4 h5 h6"),
            has_properties: is_in("input textarea select option slot"),
        }
    }

    /// An `input` within an unclosed `svg` has none of an input's properties, so it is called `unknown`.
    pub fn of(self, element: &Node) -> Self {
        if self.has_properties && !element.is_html() { Self::named("unknown") } else { self }
    }
}
