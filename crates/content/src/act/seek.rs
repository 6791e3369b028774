//! Looks for rendered text.

use super::{js, tree};
use js_sys::{JsString, RegExp};
use wasm_bindgen::JsValue;
use web_sys::Element;

/// The innermost element below `root` that shows this text, whatever the case and spacing.
pub fn holder_of(root: &Element, text: &str) -> Option<Element> {
    let escaped = JsString::from(text.trim()).replace_by_pattern(&RegExp::new(r"[\\^$.*+?()[\]{}|]", "g"), r"\$&");
    let pattern = RegExp::new(&String::from(escaped.replace_by_pattern(&RegExp::new(r"\s+", "g"), r"\s+")), "i");
    let shows = |element: &Element| {
        let text =
            js::some::<JsValue>(js::get(element, "innerText")).unwrap_or_else(|| js::get(element, "textContent"));
        js::call(&pattern, "test", &[text]).is_truthy() && tree::is_rendered(element)
    };
    // In a form, `children` may be a field of that name.
    let inner = |outer: &JsValue| match js::flag(outer, "host") && !js::flag(outer, "localName") {
        true => js::items::<Element>(js::get(outer, "children")).find(shows),
        false => tree::select(outer, ":scope > *").find(shows),
    };
    let outermost = Some(root.clone()).filter(shows).or_else(|| tree::roots(root).iter().skip(1).find_map(inner));
    std::iter::successors(outermost, |outer| inner(outer)).last()
}
