//! The style rules that match an element.

use super::{adopted_sheets, css};
use crate::act::{js, tree};
use crate::document;
use wasm_bindgen::JsValue;
use web_sys::Element;

const MOST_RULES: usize = 50_000;
const MOST_MATCHES: usize = 60;

/// A sheet or a rule, and what it stands within.
#[derive(Clone)]
struct Within {
    item: JsValue,
    /// The sheet's address, then the preludes of the at-rules around it.
    place: String,
    /// The selector that `&` stands for.
    parent: Option<String>,
}

/// Lines of a report, with the rules in the order of their sheets.
pub fn matching(element: &Element) -> Vec<String> {
    let root = element.get_root_node();
    let own = js::items(js::get(&root, "styleSheets")).map(|sheet| (sheet, "<style>"));
    let sheets = own.chain(js::items(adopted_sheets(&root)).map(|sheet| (sheet, "an adopted or injected sheet")));
    let mut pending: Vec<_> = sheets.map(|(item, place)| Within { item, place: place.into(), parent: None }).collect();
    pending.reverse();

    let (mut matches, mut notes, mut budget) = (Vec::new(), Vec::new(), 0..MOST_RULES);
    while let Some(Within { item, mut place, mut parent }) = pending.pop() {
        if budget.next().is_none() {
            notes.push(format!("Only the first {MOST_RULES} rules were tried."));
            break;
        }
        let (written, inner) = (js::text(&item, "selectorText"), js::get(&item, "cssRules"));
        if written.is_empty() && !applies(&item) {
            continue;
        }
        if !written.is_empty() {
            parent = Some(parent.map_or(written.clone(), |outer| written.replace('&', &format!(":is({outer})"))));
        } else if js::flag(&item, "insertRule") && !js::flag(&item, "cssText") {
            place = js::get(&item, "href").as_string().unwrap_or(place);
            notes.extend(inner.is_undefined().then(|| format!("The rules of {place} are closed to the page.")));
        } else if !inner.is_undefined() {
            place = format!("{place}, {}", js::text(&item, "cssText").split('{').next().unwrap_or_default().trim());
        }
        if let Some(selector) = parent.as_ref().filter(|selector| matches_it_or_its_content(element, selector)) {
            let declarations = js::text(&js::get(&item, "style"), "cssText");
            matches.extend((!declarations.is_empty()).then(|| format!("{selector} {{ {declarations} }} in {place}")));
        }
        let children: Vec<JsValue> = js::items(inner).chain(js::some(js::get(&item, "styleSheet"))).collect();
        let within = |item| Within { item, place: place.clone(), parent: parent.clone() };
        pending.extend(children.into_iter().rev().map(within));
    }
    let left_out = matches.len().saturating_sub(MOST_MATCHES);
    notes.extend((left_out > 0).then(|| format!("{left_out} earlier rules are left out.")));
    let heading = if matches.is_empty() { "No rule matches." } else { "Matching rules, in source order:" };
    [heading.to_owned()].into_iter().chain(matches.into_iter().skip(left_out)).chain(notes).collect()
}

fn matches_it_or_its_content(element: &Element, selector: &str) -> bool {
    tree::is(element, selector)
        || (selector.contains("::") && tree::is(element, &selector.replace("::before", "").replace("::after", "")))
}

/// A container query cannot be tested, so its rules are listed with their condition.
fn applies(item: &JsValue) -> bool {
    let (media, condition) = (js::text(&js::get(item, "media"), "mediaText"), js::text(item, "conditionText"));
    if js::flag(item, "disabled") {
        false
    } else if !media.is_empty() {
        js::flag(&js::call(&document::window(), "matchMedia", &[media.into()]), "matches")
    } else if !condition.is_empty() && js::get(item, "containerName").is_undefined() {
        css("supports", &[condition.into()]).is_truthy()
    } else {
        true
    }
}
