//! Makes `:hover` rules apply under a simulated mouse, so that menus drawn by CSS alone open.
//!
//! Each rule that may show or hide something is widened to match an attribute too, which the hovered elements are given.

use crate::js;
use js_sys::RegExp;
use std::cell::RefCell;
use wasm_bindgen::JsValue;
use web_sys::Element;

const ATTRIBUTE: &str = "data-outrigger-hover";
const WIDENED_SELECTOR: &str = ":is(:hover, [data-outrigger-hover])";
/// Finds a declaration or a nested rule that does more than colour or decorate.
const MORE_THAN_DECORATION: &str = r"\{.*\{|[{;]\s(?!color|background|border|outline|box-shadow|text-(dec|sh|und)|cursor|fill|stroke|filter|transition)[\w-]+:";

#[derive(Default)]
struct Hover {
    marked: Vec<Element>,
    /// Each widened rule, with its selector as it was.
    widened: Vec<(JsValue, String)>,
    /// The sheets that have been searched, each with the number of rules that it had then.
    sheets: Vec<(JsValue, f64)>,
    has_unread_sheet: bool,
}

thread_local! {
    static HOVER: RefCell<Hover> = RefCell::default();
}

/// `chain` is the element under the pointer and its ancestors.
pub fn mark(chain: &[Element]) {
    let mut hover = HOVER.take();
    let mut roots: Vec<JsValue> = chain.iter().map(|element| element.get_root_node().into()).collect();
    roots.dedup();
    for owner in &roots {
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

/// Whether the pointer has met a style sheet from another site, whose rules the browser withholds.
pub fn has_unread_sheet() -> bool {
    HOVER.with_borrow(|hover| hover.has_unread_sheet)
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
        self.has_unread_sheet |= !js::truthy(&sheet, "cssRules");
        let seen = (sheet.clone(), js::number(&js::get(&sheet, "cssRules"), "length"));
        if self.sheets.contains(&seen) {
            return;
        }
        self.sheets.push(seen);
        let (mut rules, matters) = (vec![sheet], RegExp::new(MORE_THAN_DECORATION, "s"));
        while let Some(rule) = rules.pop() {
            rules.extend(
                js::items::<JsValue>(js::get(&rule, "cssRules")).chain(js::non_null(js::get(&rule, "styleSheet"))),
            );
            let selector = js::string(&rule, "selectorText");
            if selector.contains(":hover")
                && !selector.contains(ATTRIBUTE)
                && js::call(&matters, "test", &[js::get(&rule, "cssText")]).is_truthy()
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
