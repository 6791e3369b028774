//! Keeps passwords and card numbers out of what is captured.
//!
//! A field that was ever seen to be secret stays so, and its value is masked wherever else the page shows it: "show
//! password" may change the field's type, swap the field for another, or print the value beside it.

use super::dom::{self, Node};
use protocol::capture::MASK;
use protocol::ids::NodeId;
use std::borrow::Cow;
use std::cell::RefCell;
use wasm_bindgen::JsCast;

/// A shorter secret is masked only where it is the whole text, or pieces of ordinary words would be masked too.
const MIN_SUBSTRING_MASK_BYTES: usize = 6;
const MAX_REMEMBERED: usize = 64;

/// `new-password` alone does not count, as pages put it on any field to keep autofill away.
const DECLARED_SECRET: &str = "input[type=password i], input[autocomplete$=current-password i], \
    input[autocomplete$=new-password i]:is([name*=pass i], [id*=pass i], [name*=pw i]), \
    input[autocomplete$=cc-number i], input[autocomplete$=cc-csc i]";
/// For a field whose password was already shown when it was first seen.
const NAMED_AS_PASSWORD: &str = "input:is(:not([type]), [type=text i]):is([name$=password i], [id$=password i], \
    [name*=passwd i], [name=pwd i], [name=pass i], [name^=password_conf i], [placeholder=password i], \
    [aria-label=password i])";

#[derive(Default)]
struct KnownSecrets {
    fields: Vec<NodeId>,
    /// Each field's latest value, longest first so that a secret within another does not split it.
    values: Vec<(NodeId, String)>,
    new_values: Vec<String>,
}

thread_local! {
    static KNOWN: RefCell<KnownSecrets> = RefCell::default();
}

/// Whether this field's value must not leave the page.
pub fn is_secret(field: &web_sys::Element) -> bool {
    let field: &Node = field.unchecked_ref();
    field.matches("input, textarea") && check_field(field)
}

/// As [`is_secret`], for an `input` or `textarea`, whose value it then remembers.
pub(super) fn check_field(field: &Node) -> bool {
    let id = field.id();
    let secret = KNOWN.with_borrow(|known| known.fields.binary_search(&id).is_ok())
        || field.matches(DECLARED_SECRET)
        || field.matches(NAMED_AS_PASSWORD)
        || !matches!(dom::window().style(field).property("-webkit-text-security").as_str(), "none" | "");
    if secret && field.is_html() {
        let value = field.value();
        KNOWN.with_borrow_mut(|known| known.remember(id, value));
    }
    secret
}

/// Treats a field as secret from now on.
pub fn mark_secret(field: &web_sys::Element) {
    let id = crate::nodes::id(field);
    if field.matches("input, textarea").unwrap_or(false) {
        KNOWN.with_borrow_mut(|known| known.remember(id, String::new()));
    }
}

/// The secrets that are long enough to be masked wherever they occur.
pub(super) fn values() -> Vec<String> {
    let long =
        |(_, value): &(NodeId, String)| Some(value.clone()).filter(|value| value.len() >= MIN_SUBSTRING_MASK_BYTES);
    KNOWN.with_borrow(|known| known.values.iter().filter_map(long).collect())
}

pub fn all_values() -> Vec<String> {
    KNOWN.with_borrow(|known| known.values.iter().map(|(_, value)| value.clone()).collect())
}

/// Notes the secret fields of a document, those that are not rendered too.
pub(super) fn learn_from(document: &Node) {
    for field in document.all(DECLARED_SECRET).iter() {
        check_field(&field);
    }
}

/// Whether matching this selector could reveal a secret. Some pages copy a field's value into its attribute, where
/// selectors could test it letter by letter.
pub fn could_leak_through(selector: &str) -> bool {
    let tests_a_value =
        selector.contains('[') && (selector.to_ascii_lowercase().contains("value") || selector.contains('\\'));
    tests_a_value && KNOWN.with_borrow(|known| !known.values.is_empty())
}

/// The secrets that were learnt since the last call.
pub(super) fn take_new() -> Vec<String> {
    KNOWN.with_borrow_mut(|known| std::mem::take(&mut known.new_values))
}

pub fn mask(text: &str) -> Cow<'_, str> {
    KNOWN.with_borrow(|known| {
        known.values.iter().fold(Cow::Borrowed(text), |text, (_, value)| {
            let shown = match value.len() {
                MIN_SUBSTRING_MASK_BYTES.. => text.contains(value),
                3.. => text.trim() == value,
                _ => false,
            };
            if shown { Cow::Owned(text.replace(value, MASK)) } else { text }
        })
    })
}

impl KnownSecrets {
    fn remember(&mut self, field: NodeId, value: String) {
        if let Err(place) = self.fields.binary_search(&field) {
            self.fields.insert(place, field);
        }
        if value.trim().is_empty() || self.values.iter().any(|(_, known)| *known == value) {
            return;
        }
        self.values.retain(|(owner, _)| *owner != field);
        self.values.truncate(MAX_REMEMBERED - 1);
        let place = self.values.partition_point(|(_, known)| known.len() > value.len());
        self.values.insert(place, (field, value.clone()));
        if self.new_values.len() < MAX_REMEMBERED {
            self.new_values.push(value);
        }
    }
}
