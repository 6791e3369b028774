//! Makes `:hover` rules apply under a simulated mouse, so that menus drawn by CSS alone open.
//!
//! Each rule that shows or hides something is widened to match an attribute too, which the hovered elements are given.

use crate::{document, js};
use std::cell::RefCell;
use wasm_bindgen::JsValue;
use web_sys::Element;

const ATTRIBUTE: &str = "data-outrigger-hover";
const WIDENED_SELECTOR: &str = ":is(:hover, [data-outrigger-hover])";
const REVEALING_PROPERTIES: [&str; 9] =
    ["display", "visibility", "opacity", "height", "maxHeight", "left", "top", "transform", "pointerEvents"];

#[derive(Default)]
struct Hover {
    marked: Vec<Element>,
    /// Each widened rule, with its selector as it was.
    widened: Vec<(JsValue, String)>,
    /// The sheets that have been searched, each with the number of rules that it had then.
    sheets: Vec<(JsValue, f64)>,
}

thread_local! {
    static HOVER: RefCell<Hover> = RefCell::default();
}

/// `chain` is the element under the pointer and its ancestors.
pub fn mark(chain: &[Element]) {
    let mut hover = HOVER.take();
    let root = chain.first().map_or_else(|| document::get().into(), |element| element.get_root_node());
    for owner in [&document::get(), root.as_ref()] as [&JsValue; 2] {
        for sheet in js::items(js::get(owner, "styleSheets")).chain(js::items(js::get(owner, "adoptedStyleSheets"))) {
            hover.widen(sheet);
        }
    }
    hover.unmark();
    if !hover.widened.is_empty() {
        chain.iter().for_each(|element| drop(element.set_attribute(ATTRIBUTE, "")));
        hover.marked = chain.to_vec();
    }
    HOVER.set(hover);
}

pub fn clear() {
    let mut hover = HOVER.take();
    hover.unmark();
    for (rule, selector) in hover.widened {
        js::set(&rule, "selectorText", &selector.into());
    }
}

impl Hover {
    fn widen(&mut self, sheet: JsValue) {
        // The rules of a sheet from another site may not be readable, and then there are none.
        let seen = (sheet.clone(), js::number(&js::get(&sheet, "cssRules"), "length"));
        if self.sheets.contains(&seen) {
            return;
        }
        self.sheets.push(seen);
        let mut rules = vec![sheet];
        while let Some(rule) = rules.pop() {
            rules.extend(
                js::items::<JsValue>(js::get(&rule, "cssRules")).chain(js::non_null(js::get(&rule, "styleSheet"))),
            );
            let selector = js::string(&rule, "selectorText");
            if selector.contains(":hover")
                && !selector.contains(ATTRIBUTE)
                && REVEALING_PROPERTIES.iter().any(|property| js::truthy(&js::get(&rule, "style"), property))
            {
                // In a class name such as `group\:hover` the colon is escaped.
                let widened = selector.replace("\\:hover", "\\3a hover").replace(":hover", WIDENED_SELECTOR);
                js::set(&rule, "selectorText", &widened.into());
                self.widened.push((rule, selector));
            }
        }
    }

    fn unmark(&mut self) {
        self.marked.drain(..).for_each(|element| drop(element.remove_attribute(ATTRIBUTE)));
    }
}
