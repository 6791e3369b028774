//! A form's page makes way for the form's file in Firefox, and is then gone back to. If its server forbids
//! storing it, it is loaded anew, and its fields are filled in again.

use crate::capture::secrets;
use crate::{document, js, tree};
use protocol::page::ContentError;
use protocol::resources::{FieldState, RestoreFields, StepAside};
use std::cell::Cell;
use std::collections::BTreeMap;
use wasm_bindgen::JsValue;
use web_sys::{Document, Element};

const FIELDS: &str =
    "select[name] option,textarea[name],input[name]:not([type=hidden],[type=file],[type=submit],[type=button])";

thread_local! {
    /// The form that a button sent in the latest action, once the page had loaded. That adds an entry to the history.
    pub static SENT_FORM: Cell<Option<Element>> = const { Cell::new(None) };
}

/// Each field with its key, and the property that says whether it is chosen if it is one to choose.
fn fields() -> impl Iterator<Item = (Element, String, Option<&'static str>)> {
    tree::query_all(&document::get(), FIELDS).filter(|field| !secrets::is_secret(field)).map(|field| {
        let list = tree::closest(&field, "select");
        let is_box = tree::matches(&field, "[type=checkbox],[type=radio]");
        let chosen = list.is_some().then_some("selected").or(is_box.then_some("checked"));
        let named = list.as_ref().unwrap_or(&field);
        let choice = chosen.map(|_| js::string(&field, "value")).unwrap_or_default();
        let key = [js::string(named, "type"), js::string(named, "name"), choice].join("\n");
        (field, key, chosen)
    })
}

/// Whether a document or one of its own site's frames has a long text that was typed, other than in this form.
fn has_unsent_text(document: &Document, form: &JsValue) -> bool {
    let is_unsent = |field: Element| match js::string(&field, "localName").as_str() {
        "iframe" => js::non_null(js::get(&field, "contentDocument")).is_some_and(|inner| has_unsent_text(&inner, form)),
        "textarea" => js::get(&field, "form") != *form && js::get(&field, "value") != js::get(&field, "defaultValue"),
        _ => !js::string(&field, "textContent").trim().is_empty(),
    };
    tree::query_all_deep(document, "iframe,textarea,:is(body,[contenteditable]):read-write").into_iter().any(is_unsent)
}

pub fn step_aside(_: StepAside) -> Result<Option<Vec<FieldState>>, ContentError> {
    let Some(form) = SENT_FORM.take() else { return Ok(None) };
    if has_unsent_text(&document::get(), &form) {
        return Ok(None);
    }
    let state = |(field, key, chosen): (Element, String, Option<&str>)| {
        let value = match chosen {
            Some(chosen) => if js::truthy(&field, chosen) { chosen } else { "" }.to_owned(),
            None => js::string(&field, "value"),
        };
        FieldState { key, value }
    };
    Ok(Some(fields().map(state).collect()))
}

/// As when the browser restores a form, the page gets no events.
pub fn restore_fields(RestoreFields(states): RestoreFields) -> Result<bool, ContentError> {
    if js::string(&document::get(), "readyState") != "complete" {
        return Ok(false);
    }
    let mut by_key: BTreeMap<String, Vec<String>> = BTreeMap::new();
    states.into_iter().rev().for_each(|state| by_key.entry(state.key).or_default().push(state.value));
    for (field, key, chosen) in fields() {
        match (by_key.get_mut(&key).and_then(Vec::pop), chosen) {
            (Some(value), Some(chosen)) => js::set(&field, chosen, &(!value.is_empty()).into()),
            (Some(value), None) => js::set(&field, "value", &value.into()),
            (None, _) => {}
        }
    }
    Ok(true)
}
