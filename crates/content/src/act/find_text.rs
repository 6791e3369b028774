//! Looks for rendered text.

use crate::{document, js, tree};
use js_sys::{JsString, RegExp};
use wasm_bindgen::JsValue;
use web_sys::Element;

/// A regular expression's source that matches this text, whatever its spacing.
fn pattern_of(text: &str) -> String {
    let escaped = JsString::from(text.trim()).replace_by_pattern(&RegExp::new(r"[\\^$.*+?()[\]{}|]", "g"), r"\$&");
    escaped.replace_by_pattern(&RegExp::new(r"\s+", "g"), r"\s+").into()
}

/// The range of these words in an element's text. Whole words are preferred, and then the same case.
pub fn range_of(element: &Element, words: &str) -> Option<JsValue> {
    const SHOW_TEXT: u8 = 4;
    let (part, text) = (pattern_of(words), js::get(element, "textContent"));
    let whole = [r"(?<![\p{L}\p{N}])", &part, r"(?![\p{L}\p{N}])"].concat();
    let found = [(&whole, "u"), (&whole, "iu"), (&part, "i")].into_iter().find_map(|(pattern, flags)| {
        js::non_null::<JsValue>(js::call(&RegExp::new(pattern, flags), "exec", std::slice::from_ref(&text)))
    })?;
    let mut start = js::number(&found, "index");
    let mut end = start + f64::from(JsString::from(js::string(&found, "0")).length());
    let range = js::call(&document::get(), "createRange", &[]);
    let texts = js::call(&document::get(), "createTreeWalker", &[element.into(), SHOW_TEXT.into()]);
    loop {
        let node: JsValue = js::non_null(js::call(&texts, "nextNode", &[]))?;
        let length = js::number(&node, "length");
        if (0.0..length).contains(&start) {
            js::call(&range, "setStart", &[node.clone(), start.into()]);
        }
        if end <= length {
            js::call(&range, "setEnd", &[node, end.into()]);
            return Some(range);
        }
        (start, end) = (start - length, end - length);
    }
}

/// The innermost element below `root` that shows this text, whatever the case and spacing.
pub fn innermost_element(root: &Element, text: &str) -> Option<Element> {
    let pattern = RegExp::new(&pattern_of(text), "i");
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
