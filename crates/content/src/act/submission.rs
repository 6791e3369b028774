//! Describes what a click or Enter would submit, for the gate and for its card.

use super::keyboard::SUBMIT_BUTTONS;
use super::{field, text};
use crate::capture::{code_editors, secrets};
use crate::{document, js, tree};
use js_sys::JsString;
use protocol::act::MarkSecret;
use protocol::capture::MASK;
use protocol::page::ContentError;
use protocol::submission::*;
use wasm_bindgen::JsCast;
use web_sys::Element;

const SHOWN_FIELDS: &str = "input:not([type=hidden],[type=button],[type=submit],[type=reset],[type=image]),textarea,\
    select,[contenteditable]:not([contenteditable=false]),.native-edit-context";
const BUTTONS: &str = "button,[role=button],input:is([type=button],[type=submit])";
/// Without a form, how far up the common ancestor of a field and its button may be.
const MAX_ANCESTOR_LEVELS: usize = 5;
const MAX_FIELDS: usize = 300;
const MAX_BUTTONS: usize = 8;
const MAX_VALUE_BYTES: usize = 60_000;
const MAX_LABEL_CHARS: usize = 80;
const MAX_SURROUNDINGS_CHARS: usize = 2_000;
/// The text of a taller part of the page is not all about one control.
const MAX_SURROUNDINGS_HEIGHT: f64 = 600.0;

pub fn describe(PreviewSubmission(node): PreviewSubmission) -> Result<SubmissionPreview, ContentError> {
    let mut element = text::code::input_of(&tree::connected_element(node)?);
    let is_field = tree::matches(&element, SHOWN_FIELDS);
    let mut preview = SubmissionPreview::default();
    // A press on a mere wrapper lands on the button that fills it, and one on a button's icon on the button.
    if let ([only], false) = (&shown(&element, BUTTONS, 2)[..], is_field) {
        preview.buttons.push(button_name(only));
        if js::get(only, "innerText") == js::get(&element, "innerText") {
            element = only.clone();
        }
    }
    let element = tree::closest(&element, "a[href],button").filter(|_| !is_field).unwrap_or(element);
    let form = js::non_null::<Element>(js::get(&element, "form")).or_else(|| tree::closest(&element, "form"));
    let (mut group, mut section, mut outer) = (form.clone(), None, tree::parent(&element));
    for _ in 0..MAX_ANCESTOR_LEVELS {
        let Some(it) = outer.filter(|it| !tree::matches(it, "ul,ol,table,tbody,html")) else { break };
        let counterparts = if is_field { BUTTONS } else { SHOWN_FIELDS };
        if group.is_none() && !tree::matches(&it, "body") && !shown(&it, counterparts, 1).is_empty() {
            group = Some(it.clone());
        }
        outer = tree::parent(&it);
        if js::number(&it, "offsetHeight") < MAX_SURROUNDINGS_HEIGHT {
            section = Some(it);
        }
    }

    // In a form Enter presses the first submit button. Elsewhere a script decides.
    let default = form.as_ref().filter(|_| is_field).and_then(|form| first(form, SUBMIT_BUTTONS));
    if let Some(group) = group.as_ref().filter(|_| is_field) {
        for button in default.clone().map_or_else(|| shown(group, BUTTONS, MAX_BUTTONS), |it| vec![it]) {
            preview.buttons.push(button_name(&button));
        }
    }
    let button = default.unwrap_or_else(|| element.clone());
    let is_submitter = form.is_some() && tree::matches(&button, SUBMIT_BUTTONS);
    if tree::matches(&element, "a[href]:not([href=''],[href='#'],[href^='javascript:' i])") {
        (preview.trigger, preview.address, group) = (Trigger::Link, js::string(&element, "href"), None);
        add_attributes(&mut preview.method, &element, &METHOD_ATTRIBUTES);
        preview.page_has_token = page_has_token();
    } else if let Some(form) = form.as_ref().filter(|_| is_field || is_submitter) {
        let setting = |own, of_form| button.get_attribute(own).unwrap_or_else(|| tree::attribute(form, of_form));
        let action = [setting("formaction", "action").into(), js::get(&element, "baseURI")];
        preview.address = js::string(&js::construct("URL", &action), "href");
        preview.method = setting("formmethod", "method");
        preview.trigger = match () {
            () if preview.method == "dialog" => Trigger::Nothing,
            () if !is_field => Trigger::SubmitButton,
            () if tree::matches(&element, "input") => Trigger::FormField,
            () => Trigger::TextArea,
        };
        add_attributes(&mut preview.confirmation, form, &CONFIRMING_ATTRIBUTES);
    }
    if let Some(group) = &group {
        if is_submitter {
            add_field(&mut preview.fields, &button, &element);
        }
        for selector in [SHOWN_FIELDS, "input[type=hidden]"] {
            for field in tree::query_all(group, selector) {
                add_field(&mut preview.fields, &field, &element);
            }
        }
    }
    add_attributes(&mut preview.identifiers, &button, &IDENTIFYING_ATTRIBUTES);
    for icon_or_holder in [first(&button, "[class]"), tree::parent(&button)].iter().flatten() {
        add_attributes(&mut preview.identifiers, icon_or_holder, &["class"]);
    }
    add_attributes(&mut preview.confirmation, &button, &CONFIRMING_ATTRIBUTES);
    preview.opens_popup = !is_field && tree::matches(&button, POPUP_OPENERS);
    let dialog = tree::closest(&element, DIALOGS);
    preview.is_in_dialog = dialog.is_some();
    preview.surroundings = text_without(dialog.or(section), BUTTONS, MAX_SURROUNDINGS_CHARS);
    Ok(preview)
}

fn first(root: &Element, selector: &str) -> Option<Element> {
    js::non_null(js::call(root, "querySelector", &[selector.into()]))
}

fn shown(root: &Element, selector: &str, most: usize) -> Vec<Element> {
    tree::query_all(root, selector).filter(tree::is_rendered).take(most).collect()
}

/// Appends the values, with a space between each two.
fn add_attributes(text: &mut String, element: &Element, names: &[&str]) {
    for value in names.iter().filter_map(|name| element.get_attribute(name)) {
        text.push_str(if text.is_empty() { "" } else { " " });
        text.push_str(&value);
    }
}

fn page_has_token() -> bool {
    let pattern = js::construct("RegExp", &[TOKEN_NAMES.into(), "i".into()]);
    let has_it = |holder: &Element, key| js::call(&pattern, "test", &[js::get(holder, key)]).is_truthy();
    tree::query_all(&document::get(), "input[type=hidden],meta[name],script:not([src])")
        .any(|holder| has_it(&holder, "name") || has_it(&holder, "text"))
}

/// The element's text on one line, with that of the elements in it that match `selector` left out.
fn text_without(element: Option<Element>, selector: &str, max_chars: usize) -> String {
    let Some(element) = element else { return String::new() };
    let mut text = js::get(&element, "innerText").unchecked_into::<JsString>();
    for inner in shown(&element, selector, MAX_BUTTONS).iter().filter(|_| js::truthy(&element, "innerText")) {
        let part = js::string(inner, "innerText");
        // The last place is taken, as a dialog's question often has its button's word.
        if let Ok(at) = u32::try_from(text.last_index_of(&part, i32::MAX)) {
            text = text.slice(0, at).concat(&text.slice(at, u32::MAX).replace(&part, ""));
        }
    }
    tree::one_line(&text.as_string().unwrap_or_default(), max_chars)
}

fn button_name(button: &Element) -> String {
    Some(tree::short_text(button, 80)).filter(|words| !words.is_empty()).unwrap_or_else(|| js::string(button, "value"))
}

/// Leaves out a field that is disabled, and a box that was left unticked.
fn add_field(fields: &mut Vec<FormField>, field: &Element, target: &Element) {
    let is_toggle = tree::matches(field, "[type=checkbox],[type=radio]");
    let is_on = !is_toggle || js::truthy(field, "checked");
    let value = match text::code::editor_around(field) {
        Some(editor) => code_editors::drawn_text(editor.unchecked_ref()),
        None => js::string(field, if tree::matches(field, "[contenteditable]") { "innerText" } else { "value" }),
    };
    let (mut shown, mut is_edited) = (value.clone(), value != js::string(field, "defaultValue"));
    if is_toggle {
        (shown, is_edited) = (if is_on { "✓" } else { "✗" }.into(), is_on != js::truthy(field, "defaultChecked"));
    } else if tree::matches(field, "select") {
        (shown, is_edited) = (String::new(), false);
        for option in tree::query_all(field, "option:checked") {
            shown.push_str(if shown.is_empty() { "" } else { ", " });
            shown.push_str(&js::string(&option, "label"));
            is_edited |= js::truthy(&option, "index") && !js::truthy(&option, "defaultSelected");
        }
        is_edited |= first(field, "option[selected]:not(:checked)").is_some();
    }
    if fields.len() == MAX_FIELDS || js::truthy(field, "disabled") || !(is_on || is_edited) {
        return;
    }
    let is_secret = !value.is_empty() && secrets::is_secret(field);
    let masked = |text: &str| {
        let mut text = if is_secret { MASK.into() } else { secrets::mask(text).into_owned() };
        text.truncate(text.floor_char_boundary(MAX_VALUE_BYTES));
        text
    };
    let kind = if is_secret { "password".into() } else { js::string(field, "type") };
    let is_drawn = tree::is_rendered(field) || (is_edited && (is_toggle || kind == "select-one"));
    fields.push(FormField {
        name: tree::attribute(field, "name"),
        label: if is_drawn { label(field) } else { String::new() },
        is_edited: is_edited && kind != "submit",
        kind,
        value: is_on.then(|| masked(&value)),
        shown: is_drawn.then(|| masked(&shown)),
        is_target: field == target,
    });
}

/// What the user would call a field.
fn label(field: &Element) -> String {
    let text = |label| text_without(label, "select,button", MAX_LABEL_CHARS);
    let row = tree::closest(field, "tr");
    let candidates = [
        text(js::items::<Element>(js::get(field, "labels")).next()),
        text(document::get().get_element_by_id(&tree::attribute(field, "aria-labelledby"))),
        tree::attribute(field, "aria-label"),
        text(field.previous_element_sibling().filter(|it| tree::matches(it, "label,span"))),
        tree::attribute(field, "placeholder"),
        text(row.as_ref().and_then(|row| first(row, "th"))),
        text(row),
    ];
    candidates.iter().find(|text| !text.is_empty()).cloned().unwrap_or_default()
}

pub fn mark_secret(MarkSecret(node): MarkSecret) -> Result<(), ContentError> {
    secrets::mark_secret(&field::field_of(tree::connected_element(node)?));
    Ok(())
}
