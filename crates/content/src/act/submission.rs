//! Describes what a click or Enter would submit, for the card that asks the user to approve it.

use super::field;
use super::keyboard::SUBMIT_BUTTONS;
use crate::capture::secrets;
use crate::{js, tree};
use protocol::act::{MarkSecret, PreviewSubmission, SubmissionPreview};
use protocol::capture::MASK;
use protocol::page::ContentError;
use web_sys::Element;

const FIELDS: &str = "input:not([type=hidden],[type=button],[type=submit],[type=reset],[type=image]),textarea,select,\
    [contenteditable]:not([contenteditable=false])";
const BUTTONS: &str = "button,[role=button],input:is([type=button],[type=submit])";
/// Without a form, how far up the common ancestor of a field and its button may be.
const MAX_ANCESTOR_LEVELS: usize = 5;
const MAX_FIELDS: usize = 100;
const MAX_BUTTONS: usize = 8;
const MAX_VALUE_CHARS: usize = 20_000;

pub fn describe(PreviewSubmission(node): PreviewSubmission) -> Result<SubmissionPreview, ContentError> {
    let element = tree::connected_element(node)?;
    let is_field = tree::matches(&element, FIELDS);
    let form = js::non_null::<Element>(js::get(&element, "form")).or_else(|| tree::closest(&element, "form"));
    let shown = |root: &Element, selector| tree::query_all(root, selector).filter(tree::is_rendered);
    let counterparts = if is_field { BUTTONS } else { FIELDS };
    let around = tree::self_and_ancestors(&element)
        .skip(1)
        .take(MAX_ANCESTOR_LEVELS)
        .take_while(|outer| !tree::matches(outer, "body,ul,table"));
    let group = form.clone().or_else(|| around.into_iter().find(|outer| shown(outer, counterparts).next().is_some()));
    // A press on a mere wrapper lands on the button that fills it.
    let within: Vec<_> = shown(&element, BUTTONS).take(2).collect();
    let wrapped = within.iter().filter(|_| within.len() == 1).map(button_name).collect();
    let Some(group) = group else { return Ok(SubmissionPreview { buttons: wrapped, values: Vec::new() }) };

    // In a form Enter presses the first submit button. Elsewhere a script decides.
    let default = form.and_then(|form| tree::query_all(&form, SUBMIT_BUTTONS).next());
    let buttons = default.map_or_else(|| shown(&group, BUTTONS).take(MAX_BUTTONS).collect(), |button| vec![button]);
    Ok(SubmissionPreview {
        buttons: if is_field { buttons.iter().map(button_name).collect() } else { wrapped },
        values: shown(&group, FIELDS).filter_map(|field| named_value(&field)).take(MAX_FIELDS).collect(),
    })
}

fn button_name(button: &Element) -> String {
    Some(tree::short_text(button, 80)).filter(|words| !words.is_empty()).unwrap_or_else(|| js::string(button, "value"))
}

fn named_value(field: &Element) -> Option<(String, String)> {
    let value = if tree::matches(field, "[type=checkbox],[type=radio]") {
        js::truthy(field, "checked").then(|| "✓".to_owned())?
    } else if tree::matches(field, "select") {
        tree::query_all(field, "option:checked")
            .map(|option| js::string(&option, "label"))
            .collect::<Vec<_>>()
            .join(", ")
    } else {
        js::string(field, if tree::matches(field, "input,textarea") { "value" } else { "innerText" })
    };
    let value = Some(value).filter(|value| !value.trim().is_empty())?;
    let label = js::items::<Element>(js::get(field, "labels"))
        .next()
        .and_then(|label| js::non_null(js::get(&label, "firstChild")));
    let label = label.map(|first: web_sys::Node| js::string(&first, "textContent").trim().to_owned());
    let names = label.into_iter().chain(["aria-label", "placeholder", "name"].map(|name| tree::attribute(field, name)));
    let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
    let value = if secrets::is_secret(field) { MASK.into() } else { secrets::mask(&value) };
    Some((name.chars().take(80).collect(), value.chars().take(MAX_VALUE_CHARS).collect()))
}

pub fn mark_secret(MarkSecret(node): MarkSecret) -> Result<(), ContentError> {
    secrets::mark_secret(&field::field_of(tree::connected_element(node)?));
    Ok(())
}
