//! Finds what covers the viewport, and what lies on top of that, by asking the browser what a click would hit.
//!
//! Many modals declare nothing, and many a banner that declares itself modal covers nothing.

use super::dom::{Node, Window};
use protocol::capture::Rect;

/// Hit tests are slow on large pages.
const MAX_HIT_TESTS: u32 = 400;

pub struct Cover {
    document: Node,
    viewport: Rect,
    /// The covering element, then its ancestors.
    path: Vec<Node>,
    tests_left: u32,
}

impl Cover {
    pub fn find(window: &Window, document: &Node, viewport: Rect) -> Option<Self> {
        let covers = |element: &Node| {
            let style = window.style(element);
            let fills = || {
                let shared = element.rect().within(viewport);
                shared.width() >= viewport.width() / 10 * 9 && shared.height() >= viewport.height() / 10 * 9
            };
            match style.position().as_str() {
                "fixed" => fills() || element.matches(":modal"),
                // Page layouts are often absolute too, but they are not translucent.
                "absolute" => {
                    (fills() && is_translucent(&style.property("background-color"))) || element.matches(":modal")
                }
                _ => false,
            }
        };
        // A drawer may take up one side, and a scroll bar the edge.
        let sides = [viewport.width() / 30, viewport.width() / 30 * 28];
        let cover =
            sides.into_iter().find_map(|x| hit(document, x, viewport.height() / 2)?.and_ancestors().find(covers))?;
        Some(Self {
            document: document.clone(),
            viewport,
            path: cover.and_ancestors().collect(),
            tests_left: MAX_HIT_TESTS,
        })
    }

    /// Whether a positioned element is the cover or lies on top of it.
    pub fn is_in_front(&mut self, element: &Node, rect: Rect) -> bool {
        if let Some(depth) = self.path.iter().position(|on_path| on_path == element) {
            return depth == 0;
        }
        let shown = rect.within(self.viewport);
        if shown.is_empty() || self.tests_left == 0 {
            return false;
        }
        self.tests_left -= 1;
        let hit = hit(&self.document, shown.left + shown.width() / 2, shown.top + shown.height() / 2);
        hit.is_some_and(|hit| hit.and_ancestors().any(|around| around == *element))
    }
}

fn hit(document: &Node, x: i32, y: i32) -> Option<Node> {
    document.innermost(|root| root.element_at(x, y))
}

fn is_translucent(colour: &str) -> bool {
    colour.contains(", 0.") || colour.contains("/ 0.")
}
