//! Describes what a click or Enter would submit, for the gate and for its card.

use super::field;
use super::keyboard::SUBMIT_BUTTONS;
use crate::capture::secrets;
use crate::{document, js, tree};
use protocol::act::MarkSecret;
use protocol::capture::MASK;
use protocol::page::ContentError;
use protocol::submission::*;
use web_sys::Element;

const SHOWN_FIELDS: &str = "input:not([type=hidden],[type=button],[type=submit],[type=reset],[type=image]),textarea,\
    select,[contenteditable]:not([contenteditable=false])";
const BUTTONS: &str = "button,[role=button],input:is([type=button],[type=submit])";
/// Without a form, how far up the common ancestor of a field and its button may be.
const MAX_ANCESTOR_LEVELS: usize = 5;
const MAX_FIELDS: usize = 300;
const MAX_BUTTONS: usize = 8;
const MAX_VALUE_CHARS: usize = 20_000;
const MAX_LABEL_CHARS: usize = 80;
const MAX_SURROUNDINGS_CHARS: usize = 2_000;

pub fn describe(PreviewSubmission(node): PreviewSubmission) -> Result<SubmissionPreview, ContentError> {
    let mut element = tree::connected_element(node)?;
    let is_field = tree::matches(&element, SHOWN_FIELDS);
    let shown = |root: &Element, selector| tree::query_all(root, selector).filter(tree::is_rendered);
    let mut preview = SubmissionPreview::default();
    // A press on a mere wrapper lands on the button that fills it, and one on a button's icon on the button.
    let mut within = shown(&element, BUTTONS);
    if let (Some(only), None, false) = (within.next(), within.next(), is_field) {
        preview.buttons.push(button_name(&only));
        element = only;
    }
    let element = tree::closest(&element, "a[href],button").filter(|_| !is_field).unwrap_or(element);
    let form = js::non_null::<Element>(js::get(&element, "form")).or_else(|| tree::closest(&element, "form"));
    let around = || {
        tree::self_and_ancestors(&element)
            .skip(1)
            .take(MAX_ANCESTOR_LEVELS)
            .take_while(|it| !tree::matches(it, "ul,table,html"))
    };
    let counterparts = if is_field { BUTTONS } else { SHOWN_FIELDS };
    let has_counterpart =
        |outer: &Element| !tree::matches(outer, "body") && shown(outer, counterparts).next().is_some();
    let mut group = form.clone().or_else(|| around().find(has_counterpart));

    // In a form Enter presses the first submit button. Elsewhere a script decides.
    let default = form.as_ref().filter(|_| is_field).and_then(|form| tree::query_all(form, SUBMIT_BUTTONS).next());
    if let Some(group) = group.as_ref().filter(|_| is_field) {
        let buttons = default.clone().map_or_else(|| shown(group, BUTTONS).take(MAX_BUTTONS).collect(), |it| vec![it]);
        preview.buttons = buttons.iter().map(button_name).collect();
    }
    let button = default.unwrap_or_else(|| element.clone());
    let is_submitter = form.is_some() && tree::matches(&button, SUBMIT_BUTTONS);
    if tree::matches(&element, "a[href]:not([href=''],[href='#'],[href^='javascript:' i])") {
        (preview.trigger, group) = (Trigger::Link, None);
        (preview.method, preview.address) = (attributes(&element, &METHOD_ATTRIBUTES), js::string(&element, "href"));
        preview.page_has_token = page_has_token();
    } else if let Some(form) = form.as_ref().filter(|_| is_field || is_submitter) {
        let setting = |own, of_form| button.get_attribute(own).unwrap_or_else(|| tree::attribute(form, of_form));
        let action = [setting("formaction", "action").into(), js::get(&element, "baseURI")];
        (preview.method, preview.address) =
            (setting("formmethod", "method"), js::string(&js::construct("URL", &action), "href"));
        preview.trigger = match () {
            () if preview.method == "dialog" => Trigger::Nothing,
            () if !is_field => Trigger::SubmitButton,
            () if tree::matches(&element, "input") => Trigger::FormField,
            () => Trigger::TextArea,
        };
    }
    if let Some(group) = &group {
        let fields = tree::query_all(group, &format!("{SHOWN_FIELDS},input[type=hidden]"));
        let fields = is_submitter.then(|| button.clone()).into_iter().chain(fields);
        preview.fields = fields.filter_map(|field| describe_field(&field, &element)).take(MAX_FIELDS).collect();
    }
    preview.identifiers = attributes(&button, &IDENTIFYING_ATTRIBUTES);
    for inner in tree::query_all(&button, "*").take(3).chain(tree::parent(&button)) {
        preview.identifiers.push(' ');
        preview.identifiers.push_str(&tree::attribute(&inner, "class"));
    }
    preview.confirmation = attributes(&button, &CONFIRMING_ATTRIBUTES);
    if let Some(form) = form.as_ref().filter(|_| is_submitter && preview.confirmation.is_empty()) {
        preview.confirmation = attributes(form, &CONFIRMING_ATTRIBUTES);
    }
    preview.opens_popup = !is_field && tree::matches(&button, POPUP_OPENERS);
    let dialog = tree::closest(&element, DIALOGS);
    preview.is_in_dialog = dialog.is_some();
    let is_short = |outer: &Element| js::number(outer, "offsetHeight") < 600.0;
    if let Some(outer) = dialog.or_else(|| around().take_while(is_short).last()) {
        preview.surroundings = text_without(&outer, BUTTONS, MAX_SURROUNDINGS_CHARS);
    }
    Ok(preview)
}

fn attributes(element: &Element, names: &[&str]) -> String {
    names.iter().filter_map(|name| element.get_attribute(name)).collect::<Vec<_>>().join(" ")
}

fn page_has_token() -> bool {
    let pattern = js::construct("RegExp", &[TOKEN_NAMES.join("|").into(), "i".into()]);
    tree::query_all(&document::get(), "input[type=hidden],meta[name],script:not([src])")
        .any(|it| ["name", "text"].iter().any(|key| js::call(&pattern, "test", &[js::get(&it, key)]).is_truthy()))
}

/// The element's text on one line, with that of the elements in it that match `selector` left out.
fn text_without(element: &Element, selector: &str, max_chars: usize) -> String {
    let mut text = js::get(element, "innerText");
    for inner in tree::query_all(element, selector).take(MAX_BUTTONS) {
        let (whole, part) = (js_sys::JsString::from(text), js::string(&inner, "innerText"));
        // The last place is taken, as a dialog's question often has its button's word.
        let at = whole.last_index_of(&part, whole.length() as i32);
        let after = whole.slice(at as u32 + part.encode_utf16().count() as u32, whole.length());
        text = if at < 0 { whole.into() } else { whole.slice(0, at as u32).concat(&after).into() };
    }
    tree::one_line(&text.as_string().unwrap_or_default(), max_chars)
}

fn button_name(button: &Element) -> String {
    Some(tree::short_text(button, 80)).filter(|words| !words.is_empty()).unwrap_or_else(|| js::string(button, "value"))
}

/// `None` for a field that is disabled, or a box that was left unticked.
fn describe_field(field: &Element, target: &Element) -> Option<FormField> {
    let is_toggle = tree::matches(field, "[type=checkbox],[type=radio]");
    let is_on = !is_toggle || js::truthy(field, "checked");
    let mut value = js::string(field, if tree::matches(field, "[contenteditable]") { "innerText" } else { "value" });
    let (mut shown, mut is_edited) = (value.clone(), value != js::string(field, "defaultValue"));
    if is_toggle {
        (shown, is_edited) = (if is_on { "✓" } else { "✗" }.into(), is_on != js::truthy(field, "defaultChecked"));
    } else if tree::matches(field, "select") {
        let chosen: Vec<_> = tree::query_all(field, "option:checked").collect();
        shown = chosen.iter().map(|option| js::string(option, "label")).collect::<Vec<_>>().join(", ");
        let is_default = |it: &Element| js::truthy(it, "defaultSelected") || !js::truthy(it, "index");
        is_edited = !chosen.iter().all(is_default);
    }
    if js::truthy(field, "disabled") || !(is_on || is_edited) {
        return None;
    }
    let mut kind = js::string(field, "type");
    for text in [&mut value, &mut shown].into_iter().filter(|text| !text.is_empty()) {
        *text = if secrets::is_secret(field) {
            MASK.into()
        } else {
            secrets::mask(text).chars().take(MAX_VALUE_CHARS).collect()
        };
    }
    if value == MASK {
        kind = "password".into();
    }
    let is_drawn = tree::is_rendered(field) || (is_toggle && is_edited);
    Some(FormField {
        name: tree::attribute(field, "name"),
        label: if is_drawn { label(field) } else { String::new() },
        is_edited: is_edited && kind != "submit",
        kind,
        value: is_on.then_some(value),
        shown: is_drawn.then_some(shown),
        is_target: field == target,
    })
}

/// What the user would call a field.
fn label(field: &Element) -> String {
    let by_id = || document::get().get_element_by_id(&tree::attribute(field, "aria-labelledby"));
    let text = |label: Option<Element>| label.map(|it| text_without(&it, "select,button", MAX_LABEL_CHARS));
    let own = js::items::<Element>(js::get(field, "labels")).next().or_else(by_id);
    let before = || field.previous_element_sibling().filter(|it| tree::matches(it, "label,span"));
    let in_row = || tree::query_all(&tree::closest(field, "tr")?.into(), "th").next();
    let attribute = |name| field.get_attribute(name);
    let filled = |text: Option<String>| text.filter(|text| !text.is_empty());
    let named = filled(text(own)).or_else(|| filled(attribute("aria-label"))).or_else(|| filled(text(before())));
    named
        .or_else(|| attribute("placeholder"))
        .or_else(|| text(in_row().or_else(|| tree::closest(field, "tr"))))
        .unwrap_or_default()
}

pub fn mark_secret(MarkSecret(node): MarkSecret) -> Result<(), ContentError> {
    secrets::mark_secret(&field::field_of(tree::connected_element(node)?));
    Ok(())
}
