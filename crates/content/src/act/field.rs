//! Tells what kind of field an element is, what it holds, and what it offers.

use super::{editing, js, tree};
use crate::{document, nodes};
use protocol::act::{Choice, Field, FieldKind, Inspect};
use protocol::page::Refusal;
use wasm_bindgen::JsValue;
use web_sys::Element;

const FIELDS: &str = "input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false]),\
                      [role=combobox],[role=slider],[role=checkbox],[role=switch]";
const COMBOS: &str = "[role=combobox],[aria-haspopup=listbox],[aria-autocomplete=list],[aria-autocomplete=both]";
const SEARCHES: &str = "textarea,[type=search],[role=searchbox],[name=q],[role=search] *,search *";
const OPTIONS: &str = "[role=option],[role=treeitem],[role^=menuitem]";
const MOST_CHOICES: usize = 5_000;
const LABEL_CHARS: usize = 200;

pub fn inspect(Inspect(node): Inspect) -> Result<Field, Refusal> {
    let element = field_of(tree::connected(node)?);
    let kind = kind_of(&element);
    let choices = match &kind {
        FieldKind::Select { .. } => tree::select(&element, "option").collect(),
        FieldKind::Radio => radio_group(&element),
        FieldKind::Group => tree::select_deep(&element, "[role=option],[role=radio],input[type=radio]"),
        FieldKind::Combo { .. } => listed_options(&element),
        _ => Vec::new(),
    };
    Ok(Field {
        node: nodes::id(&element),
        value: value_of(&element, &kind),
        disabled: tree::is_disabled(&element),
        read_only: js::flag(&element, "readOnly") || tree::is(&element, "[aria-readonly=true]"),
        closed: tree::closest(&element, "[aria-expanded]")
            .is_some_and(|it| tree::is(&it, COMBOS) && tree::is(&it, "[aria-expanded=false]")),
        choices: choices.iter().take(MOST_CHOICES).map(choice).collect(),
        kind,
    })
}

/// The field that an element stands for: itself, the one it labels, or the only one it holds.
pub fn field_of(element: Element) -> Element {
    let stands_in = match kind_of(&element) {
        FieldKind::Other => FIELDS,
        FieldKind::Combo { editable: false, .. } | FieldKind::Stepper => "input:read-write",
        _ => return element,
    };
    if let Some(control) = js::some(js::get(&element, "control")) {
        return control;
    }
    let mut inner = tree::select_deep(&element, stands_in).into_iter().filter(tree::is_rendered);
    match (inner.next(), inner.next()) {
        (Some(only), None) => only,
        _ => element,
    }
}

fn kind_of(element: &Element) -> FieldKind {
    let is = |selector| tree::is(element, selector);
    let editable = editing::takes_text(element);
    if is("select") {
        FieldKind::Select { multiple: is("[multiple]") }
    } else if is("input[type=radio],[role=radio]") {
        FieldKind::Radio
    } else if is("input[type=checkbox],[role=checkbox],[role=switch],[aria-checked],[aria-pressed]") {
        FieldKind::Toggle
    } else if is(COMBOS)
        || is("[role=combobox] input")
        || (!editable && is("[aria-haspopup]:not([aria-haspopup=false])"))
    {
        let editable = editable && !js::flag(element, "readOnly");
        FieldKind::Combo { editable, free: editable && (is(SEARCHES) || !is("input")) }
    } else if editable {
        [("input", FieldKind::Line), ("textarea", FieldKind::Lines)]
            .into_iter()
            .find_map(|(selector, kind)| is(selector).then_some(kind))
            .unwrap_or(FieldKind::Editor)
    } else if is("input[type=file]") {
        FieldKind::File
    } else if is("input:not([type=button],[type=submit],[type=reset],[type=image])") {
        FieldKind::Whole(js::text(element, "type"))
    } else if is("[role=slider],[role=spinbutton]") {
        FieldKind::Stepper
    } else if is("[role=listbox],[role=radiogroup],fieldset:has(input[type=radio])") {
        FieldKind::Group
    } else {
        FieldKind::Other
    }
}

fn is_on(element: &Element) -> bool {
    tree::is(element, ":checked,[aria-checked=true],[aria-pressed=true],[aria-selected=true]")
}

fn value_of(element: &Element, kind: &FieldKind) -> String {
    match kind {
        FieldKind::Toggle if tree::is(element, ":indeterminate,[aria-checked=mixed]") => "mixed".to_owned(),
        FieldKind::Toggle | FieldKind::Radio => is_on(element).to_string(),
        FieldKind::Stepper => tree::attribute(element, "aria-valuenow"),
        // Many a list shows its choice beside the field that is typed in, and leaves that empty.
        FieldKind::Combo { free: false, .. } if tree::is(element, "input") && !js::flag(element, "value") => {
            let around =
                tree::ancestry(element).skip(1).take(3).take_while(|e| tree::select(e, "[role=option]").count() == 0);
            around.map(|outer| js::text(&outer, "innerText")).find(|text| !text.trim().is_empty()).unwrap_or_default()
        }
        _ if tree::is(element, "input,textarea,select") => js::text(element, "value"),
        _ => js::text(element, "innerText"),
    }
}

pub fn radio_group(radio: &Element) -> Vec<Element> {
    if !tree::is(radio, "input") {
        return tree::closest(radio, "[role=radiogroup]")
            .map_or_else(Vec::new, |g| tree::select_deep(&g, "[role=radio]"));
    }
    let is_peer = |other: &Element| ["name", "form"].iter().all(|key| js::get(other, key) == js::get(radio, key));
    tree::select(&radio.get_root_node(), "input[type=radio]").filter(is_peer).collect()
}

/// The options of the list that a control names, or else of any list that has popped up.
fn listed_options(combo: &Element) -> Vec<Element> {
    let owner =
        tree::closest(combo, "[aria-controls],[aria-owns]").filter(|owner| owner == combo || tree::is(owner, COMBOS));
    let ids = owner.iter().flat_map(|owner| ["aria-controls", "aria-owns"].map(|name| tree::attribute(owner, name)));
    let roots: [JsValue; 2] = [combo.get_root_node().into(), document::get().into()];
    let by_id =
        |id: &str| roots.iter().find_map(|root| js::some::<Element>(js::call(root, "getElementById", &[id.into()])));
    let mut options = Vec::new();
    let mut names_a_list = false;
    for list in ids.flat_map(|ids| ids.split_whitespace().filter_map(by_id).collect::<Vec<_>>()) {
        names_a_list = true;
        let marked = tree::select_deep(&list, OPTIONS);
        options.extend(match () {
            () if is_clipped_away(&list) => drawn_beside(&list),
            () if marked.is_empty() => tree::select(&list, "li").collect(),
            () => marked,
        });
    }
    if !names_a_list && !tree::is(combo, "[aria-expanded=false]") {
        let floats = |e: &Element| matches!(tree::style(e, "position").as_str(), "absolute" | "fixed");
        let near = tree::parent(combo);
        options = tree::select_deep(&document::get(), OPTIONS);
        options.retain(|option| tree::ancestry(option).any(|outer| floats(&outer) || Some(&outer) == near.as_ref()));
    }
    options.retain(tree::is_rendered);
    options
}

fn is_clipped_away(list: &Element) -> bool {
    list.client_height() == 0 && tree::style(list, "overflowY") != "visible"
}

/// Some lists are stand-ins for screen readers, in a popup whose real options have no role.
fn drawn_beside(list: &Element) -> Vec<Element> {
    let floats = |outer: &Element| matches!(tree::style(outer, "position").as_str(), "absolute" | "fixed");
    let points = |element: &Element| tree::style(element, "cursor") == "pointer";
    let popup =
        tree::ancestry(list).skip(1).take(3).find(floats).filter(|popup| tree::select(popup, FIELDS).count() == 0);
    let drawn = popup.into_iter().flat_map(|popup| tree::select(&popup, "*"));
    drawn.filter(|element| points(element) && !tree::parent(element).is_some_and(|outer| points(&outer))).collect()
}

fn choice(element: &Element) -> Choice {
    let label = match js::items::<Element>(js::get(element, "labels")).next() {
        Some(label) => tree::words(&label, LABEL_CHARS),
        None if tree::is(element, "option") => js::text(element, "label"),
        None => tree::words(element, LABEL_CHARS),
    };
    let value = js::get(element, "value").as_string().unwrap_or_else(|| tree::attribute(element, "data-value"));
    Choice { node: nodes::id(element), label, value, selected: is_on(element), disabled: tree::is_disabled(element) }
}
