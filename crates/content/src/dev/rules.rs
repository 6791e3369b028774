//! The style rules that match an element.

use super::css::{self, adopted_sheets};
use crate::{document, js, tree};
use wasm_bindgen::JsValue;
use web_sys::Element;

const MAX_RULES: usize = 50_000;
const MAX_MATCHES: usize = 60;

/// A sheet or a rule that is yet to be searched, with its context.
#[derive(Clone)]
struct PendingRule {
    item: JsValue,
    /// The sheet's address, then the preludes of the at-rules around it.
    location: String,
    /// The selector that `&` stands for.
    parent: Option<String>,
}

/// The lines of a report on the matching rules, in source order.
pub fn matching(element: &Element) -> Vec<String> {
    let root = element.get_root_node();
    let own = js::items(js::get(&root, "styleSheets")).map(|sheet| (sheet, "<style>"));
    let sheets = own.chain(js::items(adopted_sheets(&root)).map(|sheet| (sheet, "an adopted or injected sheet")));
    let mut pending: Vec<_> =
        sheets.map(|(item, location)| PendingRule { item, location: location.into(), parent: None }).collect();
    pending.reverse();

    let (mut matches, mut notes, mut budget) = (Vec::new(), Vec::new(), 0..MAX_RULES);
    while let Some(PendingRule { item, mut location, mut parent }) = pending.pop() {
        if budget.next().is_none() {
            notes.push(format!("Only the first {MAX_RULES} rules were tried."));
            break;
        }
        let (written, inner) = (js::string(&item, "selectorText"), js::get(&item, "cssRules"));
        if written.is_empty() && !applies(&item) {
            continue;
        }
        if !written.is_empty() {
            parent = Some(parent.map_or(written.clone(), |outer| written.replace('&', &format!(":is({outer})"))));
        } else if js::truthy(&item, "insertRule") && !js::truthy(&item, "cssText") {
            location = js::get(&item, "href").as_string().unwrap_or(location);
            notes.extend(inner.is_undefined().then(|| format!("The rules of {location} are closed to the page.")));
        } else if !inner.is_undefined() {
            location =
                format!("{location}, {}", js::string(&item, "cssText").split('{').next().unwrap_or_default().trim());
        }
        if let Some(selector) = parent.as_ref().filter(|selector| matches_element_or_pseudo(element, selector)) {
            let declarations = js::string(&js::get(&item, "style"), "cssText");
            matches
                .extend((!declarations.is_empty()).then(|| format!("{selector} {{ {declarations} }} in {location}")));
        }
        let children: Vec<JsValue> = js::items(inner).chain(js::non_null(js::get(&item, "styleSheet"))).collect();
        let within = |item| PendingRule { item, location: location.clone(), parent: parent.clone() };
        pending.extend(children.into_iter().rev().map(within));
    }
    let left_out = matches.len().saturating_sub(MAX_MATCHES);
    notes.extend((left_out > 0).then(|| format!("{left_out} earlier rules are left out.")));
    let heading = if matches.is_empty() { "No rule matches." } else { "Matching rules, in source order:" };
    [heading.to_owned()].into_iter().chain(matches.into_iter().skip(left_out)).chain(notes).collect()
}

fn matches_element_or_pseudo(element: &Element, selector: &str) -> bool {
    tree::matches(element, selector)
        || (selector.contains("::") && tree::matches(element, &selector.replace("::before", "").replace("::after", "")))
}

/// A container query cannot be tested, so its rules are listed with their condition.
fn applies(item: &JsValue) -> bool {
    let (media, condition) = (js::string(&js::get(item, "media"), "mediaText"), js::string(item, "conditionText"));
    if js::truthy(item, "disabled") {
        false
    } else if !media.is_empty() {
        js::truthy(&js::call(&document::window(), "matchMedia", &[media.into()]), "matches")
    } else if !condition.is_empty() && js::get(item, "containerName").is_undefined() {
        css::call("supports", &[condition.into()]).is_truthy()
    } else {
        true
    }
}
