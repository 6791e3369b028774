//! Finds a backdrop that covers the viewport, and what lies on top of it, by asking the browser what a click would hit.
//!
//! Markup cannot be trusted for this: many modals are not declared as such, and many banners that are cover nothing.

use super::dom::{Node, Window};
use protocol::capture::Rect;

/// Hit tests are slow on large pages.
const MAX_HIT_TESTS: u32 = 400;

pub struct Backdrop {
    document: Node,
    viewport: Rect,
    /// The backdrop element, then its ancestors.
    path: Vec<Node>,
    tests_left: u32,
}

impl Backdrop {
    pub fn find(window: &Window, document: &Node, viewport: Rect) -> Option<Self> {
        let covers = |element: &Node| {
            let style = window.style(element);
            let fills = || {
                let shared = element.rect().within(viewport);
                shared.width() >= viewport.width() / 10 * 9 && shared.height() >= viewport.height() / 10 * 9
            };
            match style.property("position").as_str() {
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
        let backdrop = sides
            .into_iter()
            .find_map(|x| hit(document, x, viewport.height() / 2)?.self_and_ancestors().find(covers))?;
        Some(Self {
            document: document.clone(),
            viewport,
            path: backdrop.self_and_ancestors().collect(),
            tests_left: MAX_HIT_TESTS,
        })
    }

    /// Whether a positioned element is the backdrop or lies on top of it.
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
        hit.is_some_and(|hit| hit.self_and_ancestors().any(|around| around == *element))
    }
}

fn hit(document: &Node, x: i32, y: i32) -> Option<Node> {
    document.innermost(|root| root.element_at(x, y))
}

fn is_translucent(colour: &str) -> bool {
    colour.contains(", 0.") || colour.contains("/ 0.")
}
