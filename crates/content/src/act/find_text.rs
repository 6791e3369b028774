//! Looks for rendered text.

use crate::{js, tree};
use js_sys::{JsString, RegExp};
use wasm_bindgen::JsValue;
use web_sys::Element;

/// The innermost element below `root` that shows this text, whatever the case and spacing.
pub fn innermost_element(root: &Element, text: &str) -> Option<Element> {
    let escaped = JsString::from(text.trim()).replace_by_pattern(&RegExp::new(r"[\\^$.*+?()[\]{}|]", "g"), r"\$&");
    let pattern = RegExp::new(&String::from(escaped.replace_by_pattern(&RegExp::new(r"\s+", "g"), r"\s+")), "i");
    let shows = |element: &Element| {
        let text =
            js::non_null::<JsValue>(js::get(element, "innerText")).unwrap_or_else(|| js::get(element, "textContent"));
        js::call(&pattern, "test", &[text]).is_truthy() && tree::is_rendered(element)
    };
    // `children` is read only from a shadow root, as in a form it may be a field of that name.
    let inner = |outer: &JsValue| match js::truthy(outer, "host") && !js::truthy(outer, "localName") {
        true => js::items::<Element>(js::get(outer, "children")).find(shows),
        false => tree::query_all(outer, ":scope > *").find(shows),
    };
    let outermost = Some(root.clone()).filter(shows).or_else(|| tree::roots(root).iter().skip(1).find_map(inner));
    std::iter::successors(outermost, |outer| inner(outer)).last()
}
