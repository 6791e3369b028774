//! Finds the secrets that Dev mode must not reveal: passwords, card numbers, and tokens in the markup.

use super::failed;
use crate::capture::secrets;
use crate::{document, js, tree};
use protocol::dev::{GetSensitiveValues, SensitiveValues, is_sensitive};
use protocol::page::ContentError;
use web_sys::Element;

const TOKEN_HOLDERS: &str = "meta,input[type=hidden i]";
const MIN_TOKEN_BYTES: usize = 8;
const MAX_TOKENS: usize = 64;

pub fn secret_values(_: GetSensitiveValues) -> Result<SensitiveValues, ContentError> {
    learn_secrets();
    let fields = secrets::all_values().into_iter().chain(tokens()).collect();
    Ok(SensitiveValues { fields, cookies: js::string(&document::get(), "cookie") })
}

/// The values of the hidden fields and `meta` elements that are named like a token, such as a CSRF token.
fn tokens() -> Vec<String> {
    let holders = tree::query_all_deep(&document::get(), TOKEN_HOLDERS).into_iter().filter(holds_a_token);
    let values = holders.flat_map(|holder| ["value", "content"].map(|name| tree::attribute(&holder, name)));
    // `csrf-param` names a field, and is no secret.
    let is_opaque = |value: &String| value.len() >= MIN_TOKEN_BYTES && !is_sensitive_name(value);
    values.filter(is_opaque).take(MAX_TOKENS).collect()
}

fn is_sensitive_name(value: &str) -> bool {
    is_sensitive(value) && !value.contains(|it: char| it.is_ascii_digit())
}

/// Whether a selector tests `value` or `content`, or has an escape or comment that could disguise either name.
fn may_test_a_token(selectors: &str) -> bool {
    selectors.to_ascii_lowercase().split('[').skip(1).any(|test| {
        let name = test.split(['=', ']']).next().unwrap_or_default();
        ["value", "content", "\\", "/*"].iter().any(|part| name.contains(part))
    })
}

/// The user may have typed a password since the last capture.
fn learn_secrets() {
    tree::query_all_deep(&document::get(), "input").iter().for_each(|field| _ = secrets::is_secret(field));
}

/// Refuses selectors that could reveal a secret in an attribute, letter by letter, by whether they match.
pub fn refuse_leaky_selectors(selectors: &str) -> Result<(), ContentError> {
    learn_secrets();
    if secrets::could_leak_through(selectors) || (may_test_a_token(selectors) && !tokens().is_empty()) {
        return failed("This page holds a password, card number or token, so a selector may not test a value.");
    }
    Ok(())
}

pub fn holds_a_token(element: &Element) -> bool {
    tree::matches(element, TOKEN_HOLDERS)
        && ["name", "id"].iter().any(|name| is_sensitive(&tree::attribute(element, name)))
}
