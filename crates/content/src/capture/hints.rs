//! Gathers hints at the meaning of an element that has no text, such as an icon.

use super::dom::Node;

const MAX_ELEMENTS: usize = 5;
const MAX_HINT_BYTES: usize = 200;

/// Class names, ids, and the names of files and symbols: the element's own and its first descendants'.
pub fn gather(element: &Node) -> String {
    let mut hints = String::new();
    let descendants = element.all("svg, use, img, i, span, [class]");
    for element in std::iter::once(element.clone()).chain(descendants.iter()).take(MAX_ELEMENTS) {
        for name in element.attribute_names().split(',') {
            let is_address = matches!(name, "href" | "xlink:href" | "src");
            let is_name =
                matches!(name, "class" | "id" | "name" | "icon" | "data-icon" | "data-testid" | "data-action")
                    || matches!(name, "data-tooltip" | "data-title" | "data-original-title" | "data-bs-title");
            let value = (is_address || is_name).then(|| element.attribute(name)).flatten().unwrap_or_default();
            if !value.is_empty() && value.len() <= MAX_HINT_BYTES && !value.starts_with("data:") {
                hints.extend([name, "=", &value, "\n"]);
            }
        }
    }
    hints
}
