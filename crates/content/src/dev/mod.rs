//! Dev mode's work in a page: inspecting elements, and patching them.

pub mod highlight;
pub mod hooks;
pub mod patches;
mod rules;
pub mod select;
pub mod source;
pub mod styles;

use crate::act::{js, tree};
use crate::capture::secrets;
use crate::document;
use protocol::dev::{AskConfidences, Confidences, is_sensitive};
use protocol::page::Refusal;
use wasm_bindgen::JsValue;

const SHORTEST_TOKEN: usize = 8;
const MOST_TOKENS: usize = 64;

pub fn confidences(_: AskConfidences) -> Result<Confidences, Refusal> {
    learn_secrets();
    let fields = secrets::all_values().into_iter().chain(tokens()).collect();
    Ok(Confidences { fields, cookies: js::text(&document::get(), "cookie") })
}

/// The values of the hidden fields and `meta` elements that are named like a token, such as one against forgery.
fn tokens() -> Vec<String> {
    let holders = tree::select_deep(&document::get(), source::TOKEN_HOLDERS).into_iter().filter(source::holds_a_token);
    let values = holders.flat_map(|holder| ["value", "content"].map(|name| tree::attribute(&holder, name)));
    // `csrf-param` names a field, and is no secret.
    let is_opaque = |value: &String| value.len() >= SHORTEST_TOKEN && !is_sensitive_name(value);
    values.filter(is_opaque).take(MOST_TOKENS).collect()
}

fn is_sensitive_name(value: &str) -> bool {
    is_sensitive(value) && !value.contains(|it: char| it.is_ascii_digit())
}

/// Escapes and comments could disguise the attribute's name.
fn tests_a_token(selectors: &str) -> bool {
    selectors.to_ascii_lowercase().split('[').skip(1).any(|test| {
        let name = test.split(['=', ']']).next().unwrap_or_default();
        ["value", "content", "\\", "/*"].iter().any(|part| name.contains(part))
    })
}

/// The user may have typed a password since the last capture.
fn learn_secrets() {
    tree::select_deep(&document::get(), "input").iter().for_each(|field| _ = secrets::is_secret(field));
}

/// What a selector matches can be seen, and would give away a value that the page copies into an attribute.
fn refuse_to_spell_secrets(selectors: &str) -> Result<(), Refusal> {
    learn_secrets();
    if secrets::could_be_spelt_by(selectors) || (tests_a_token(selectors) && !tokens().is_empty()) {
        return failed("This page holds a password, card number or token, so a selector may not test a value.");
    }
    Ok(())
}

fn failed<T>(reason: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal::Failed(reason.into()))
}

/// Calls a function of the `CSS` namespace.
fn css(function: &str, arguments: &[JsValue]) -> JsValue {
    js::call(&js::get(&document::window(), "CSS"), function, arguments)
}

/// Firefox shows a content script this list only on the page's own view of the document or shadow root.
fn adopted_sheets(root: &JsValue) -> JsValue {
    js::get(&as_the_page_sees(root), "adoptedStyleSheets")
}

fn as_the_page_sees(object: &JsValue) -> JsValue {
    js::some(js::get(object, "wrappedJSObject")).filter(|_| js::is_gecko()).unwrap_or_else(|| object.clone())
}
