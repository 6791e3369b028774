//! Tells what a press or Enter would send, for the card that asks about it.

use super::{field, js, tree};
use crate::capture::secrets;
use protocol::act::{AtStake, Conceal, Stakes};
use protocol::capture::MASK;
use protocol::page::Refusal;
use web_sys::Element;

const FIELDS: &str = "input:not([type=hidden],[type=button],[type=submit],[type=reset],[type=image]),textarea,select,\
    [contenteditable]:not([contenteditable=false])";
use super::keyboard::SUBMITTERS;
const BUTTONS: &str = "button,[role=button],input:is([type=button],[type=submit])";
/// How far out a field and its button may have their common parent, where there is no form.
const LEVELS: usize = 5;
const MOST_FIELDS: usize = 100;
const MOST_BUTTONS: usize = 8;
const MOST_CHARS: usize = 20_000;

pub fn of(AtStake(node): AtStake) -> Result<Stakes, Refusal> {
    let element = tree::connected(node)?;
    let is_field = tree::is(&element, FIELDS);
    let form = js::some::<Element>(js::get(&element, "form")).or_else(|| tree::closest(&element, "form"));
    let shown = |root: &Element, selector| tree::select(root, selector).filter(tree::is_rendered);
    let partner = if is_field { BUTTONS } else { FIELDS };
    let around = tree::ancestry(&element).skip(1).take(LEVELS).take_while(|outer| !tree::is(outer, "body,ul,table"));
    let group = form.clone().or_else(|| around.into_iter().find(|outer| shown(outer, partner).next().is_some()));
    // A press on a mere wrapper lands on the button that fills it.
    let within: Vec<_> = shown(&element, BUTTONS).take(2).collect();
    let wrapped = within.iter().filter(|_| within.len() == 1).map(button_name).collect();
    let Some(group) = group else { return Ok(Stakes { buttons: wrapped, values: Vec::new() }) };

    // In a form Enter presses the first submit button. Elsewhere a script decides.
    let default = form.and_then(|form| tree::select(&form, SUBMITTERS).next());
    let buttons = default.map_or_else(|| shown(&group, BUTTONS).take(MOST_BUTTONS).collect(), |button| vec![button]);
    Ok(Stakes {
        buttons: if is_field { buttons.iter().map(button_name).collect() } else { wrapped },
        values: shown(&group, FIELDS).filter_map(|field| named_value(&field)).take(MOST_FIELDS).collect(),
    })
}

fn button_name(button: &Element) -> String {
    Some(tree::words(button, 80)).filter(|words| !words.is_empty()).unwrap_or_else(|| js::text(button, "value"))
}

fn named_value(field: &Element) -> Option<(String, String)> {
    let value = if tree::is(field, "[type=checkbox],[type=radio]") {
        js::flag(field, "checked").then(|| "✓".to_owned())?
    } else if tree::is(field, "select") {
        tree::select(field, "option:checked").map(|option| js::text(&option, "label")).collect::<Vec<_>>().join(", ")
    } else {
        js::text(field, if tree::is(field, "input,textarea") { "value" } else { "innerText" })
    };
    let value = Some(value).filter(|value| !value.trim().is_empty())?;
    let label =
        js::items::<Element>(js::get(field, "labels")).next().and_then(|label| js::some(js::get(&label, "firstChild")));
    let label = label.map(|first: web_sys::Node| js::text(&first, "textContent").trim().to_owned());
    let names = label.into_iter().chain(["aria-label", "placeholder", "name"].map(|name| tree::attribute(field, name)));
    let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
    let value = if secrets::is_secret(field) { MASK.into() } else { secrets::mask(&value) };
    Some((name.chars().take(80).collect(), value.chars().take(MOST_CHARS).collect()))
}

pub fn conceal(Conceal(node): Conceal) -> Result<(), Refusal> {
    secrets::conceal(&field::field_of(tree::connected(node)?));
    Ok(())
}
