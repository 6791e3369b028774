//! Describes a form field: its kind, its value and its choices.

use super::dropdown::{self, floats};
use super::{editing, text};
use crate::capture::secrets;
use crate::{document, js, nodes, tree};
use protocol::act::{Choice, Field, FieldKind, InspectField};
use protocol::page::ContentError;
use wasm_bindgen::JsValue;
use web_sys::Element;

const FIELDS: &str = "input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false]),\
                      [role=combobox],[role=slider],[role=checkbox],[role=switch]";
const COMBO_BOXES: &str = "[role=combobox],[aria-haspopup=listbox],[aria-autocomplete=list],[aria-autocomplete=both]";
const SEARCH_FIELDS: &str = "textarea,[type=search],[role=searchbox],[name=q],[role=search] *,search *";
const OPTIONS: &str = "[role=option],[role=treeitem],[role^=menuitem]";
const MAX_CHOICES: usize = 5_000;
const MAX_LABEL_CHARS: usize = 200;

pub fn inspect(InspectField(node): InspectField) -> Result<Field, ContentError> {
    let element = field_of(tree::connected_element(node)?);
    let kind = match kind_of(&element) {
        FieldKind::Other if dropdown::is_drawn(&element) => FieldKind::DrawnDropdown,
        FieldKind::Text if tree::matches(&element, "input[readonly]") && dropdown::is_drawn(&element) => {
            FieldKind::DrawnDropdown
        }
        kind => kind,
    };
    let choices = match &kind {
        FieldKind::Select { .. } => tree::query_all(&element, "option").collect(),
        FieldKind::Radio => radio_group(&element),
        FieldKind::Group => tree::query_all_deep(&element, "[role=option],[role=radio],input[type=radio]"),
        FieldKind::Combo { .. } => listed_options(&element),
        _ => Vec::new(),
    };
    let (search_box, stand_in) = match kind {
        FieldKind::Combo { editable: false, .. } => {
            (dropdown::search_box(&element, named_lists(&element).last().or(choices.first())), None)
        }
        FieldKind::Select { .. } => (None, dropdown::stand_in(&element)),
        _ => (None, None),
    };
    let value = value_of(&element, &kind);
    Ok(Field {
        node: nodes::id(&element),
        is_secret: secrets::is_secret(&element) || secrets::mask(&value) != value,
        value,
        text_kind: text::kind_of(&element),
        language: tree::closest(&element, "[lang]").map(|it| tree::attribute(&it, "lang")).unwrap_or_default(),
        search_box: search_box.map(|it| nodes::id(&it)),
        stand_in: stand_in.map(|it| nodes::id(&it)),
        disabled: tree::is_disabled(&element),
        read_only: js::truthy(&element, "readOnly") || tree::matches(&element, "[aria-readonly=true]"),
        closed: tree::closest(&element, "[aria-expanded]")
            .is_some_and(|it| tree::matches(&it, COMBO_BOXES) && tree::matches(&it, "[aria-expanded=false]")),
        choices: choices.iter().take(MAX_CHOICES).map(choice).collect(),
        kind,
    })
}

/// The field that an element stands for: itself, the one it labels, or the only one it holds.
pub fn field_of(element: Element) -> Element {
    if let Some(editor) = text::code::editor_around(&element) {
        return editor;
    }
    // Some combo boxes show their choice in an element that only has the role of a text box.
    let shows_choice = tree::matches(&element, "[role=combobox] [role=textbox]") && !editing::takes_text(&element);
    let element = tree::closest(&element, "[role=combobox]").filter(|_| shows_choice).unwrap_or(element);
    let inner_fields = match kind_of(&element) {
        FieldKind::Other => FIELDS,
        FieldKind::Combo { editable: false, .. } | FieldKind::Stepper => "input:read-write",
        _ => return element,
    };
    if let Some(control) = js::non_null(js::get(&element, "control")) {
        return control;
    }
    let mut inner = tree::query_all_deep(&element, inner_fields).into_iter().filter(tree::is_rendered);
    match (inner.next(), inner.next()) {
        (Some(only), None) => text::code::editor_around(&only).unwrap_or(only),
        _ => element,
    }
}

fn kind_of(element: &Element) -> FieldKind {
    let is = |selector| tree::matches(element, selector);
    let editable = editing::takes_text(element);
    if text::code::is_editor(element) {
        FieldKind::Text
    } else if is("select") {
        FieldKind::Select { multiple: is("[multiple]") }
    } else if is("input[type=radio],[role=radio]") {
        FieldKind::Radio
    } else if is("input[type=checkbox],[role=checkbox],[role=switch],[aria-checked],[aria-pressed]") {
        FieldKind::Toggle
    } else if is(COMBO_BOXES)
        || is("[role=combobox] input")
        || (!editable && is("[aria-haspopup]:not([aria-haspopup=false])"))
    {
        let editable = editable && !js::truthy(element, "readOnly");
        FieldKind::Combo { editable, free: editable && (is(SEARCH_FIELDS) || !is("input")) }
    } else if editable {
        FieldKind::Text
    } else if is("input[type=file]") {
        FieldKind::File
    } else if is("input:not([type=button],[type=submit],[type=reset],[type=image])") {
        FieldKind::WholeValue(js::string(element, "type"))
    } else if is("[role=slider],[role=spinbutton]") {
        FieldKind::Stepper
    } else if is("[role=listbox],[role=radiogroup],fieldset:has(input[type=radio])") {
        FieldKind::Group
    } else {
        FieldKind::Other
    }
}

fn is_checked(element: &Element) -> bool {
    tree::matches(element, ":checked,[aria-checked=true],[aria-pressed=true],[aria-selected=true]")
}

fn value_of(element: &Element, kind: &FieldKind) -> String {
    match kind {
        FieldKind::Toggle if tree::matches(element, ":indeterminate,[aria-checked=mixed]") => "mixed".to_owned(),
        FieldKind::Toggle | FieldKind::Radio => is_checked(element).to_string(),
        FieldKind::Stepper => tree::attribute(element, "aria-valuenow"),
        // Many combo boxes show their choice beside the input, and leave the input itself empty.
        FieldKind::Combo { free: false, .. } if tree::matches(element, "input") && !js::truthy(element, "value") => {
            let around = tree::self_and_ancestors(element)
                .skip(1)
                .take(3)
                .take_while(|e| tree::query_all(e, "[role=option]").count() == 0);
            around.map(|outer| js::string(&outer, "innerText")).find(|text| !text.trim().is_empty()).unwrap_or_default()
        }
        _ if text::code::is_editor(element) => String::new(),
        _ if tree::matches(element, "input,textarea,select") => js::string(element, "value"),
        _ => js::string(element, "innerText"),
    }
}

pub fn radio_group(radio: &Element) -> Vec<Element> {
    if !tree::matches(radio, "input") {
        return tree::closest(radio, "[role=radiogroup]")
            .map_or_else(Vec::new, |g| tree::query_all_deep(&g, "[role=radio]"));
    }
    let is_peer = |other: &Element| ["name", "form"].iter().all(|key| js::get(other, key) == js::get(radio, key));
    tree::query_all(&radio.get_root_node(), "input[type=radio]").filter(is_peer).collect()
}

/// The lists that a combo box names in ARIA attributes.
fn named_lists(combo: &Element) -> Vec<Element> {
    let owner = tree::closest(combo, "[aria-controls],[aria-owns]")
        .filter(|owner| owner == combo || tree::matches(owner, COMBO_BOXES));
    let ids = owner.iter().flat_map(|owner| ["aria-controls", "aria-owns"].map(|name| tree::attribute(owner, name)));
    let roots: [JsValue; 2] = [combo.get_root_node().into(), document::get().into()];
    let by_id = |id: &str| {
        roots.iter().find_map(|root| js::non_null::<Element>(js::call(root, "getElementById", &[id.into()])))
    };
    ids.flat_map(|ids| ids.split_whitespace().filter_map(by_id).collect::<Vec<_>>()).collect()
}

/// The options of the lists that a combo box names, or else of any list that has popped up.
fn listed_options(combo: &Element) -> Vec<Element> {
    let (lists, mut options) = (named_lists(combo), Vec::new());
    let names_a_list = !lists.is_empty();
    for list in lists {
        let marked = tree::query_all_deep(&list, OPTIONS);
        options.extend(match () {
            () if is_clipped_away(&list) => options_drawn_beside(&list),
            () if marked.is_empty() => tree::query_all(&list, "li:not([role=alert],[role=status])").collect(),
            () => marked,
        });
    }
    if !names_a_list && !tree::matches(combo, "[aria-expanded=false]") {
        let near = tree::parent(combo);
        options = tree::query_all_deep(&document::get(), OPTIONS);
        options.retain(|option| {
            tree::self_and_ancestors(option).any(|outer| floats(&outer) || Some(&outer) == near.as_ref())
        });
    }
    options.retain(tree::is_rendered);
    options
}

fn is_clipped_away(list: &Element) -> bool {
    list.client_height() == 0 && tree::style(list, "overflowY") != "visible"
}

/// Some lists exist only for screen readers, in a popup whose visible options have no role. This finds those options.
fn options_drawn_beside(list: &Element) -> Vec<Element> {
    let has_pointer_cursor = |element: &Element| tree::style(element, "cursor") == "pointer";
    let popup = tree::self_and_ancestors(list)
        .skip(1)
        .take(3)
        .find(floats)
        .filter(|popup| tree::query_all(popup, FIELDS).count() == 0);
    let drawn = popup.into_iter().flat_map(|popup| tree::query_all(&popup, "*"));
    drawn
        .filter(|element| {
            has_pointer_cursor(element) && !tree::parent(element).is_some_and(|outer| has_pointer_cursor(&outer))
        })
        .collect()
}

fn choice(element: &Element) -> Choice {
    let label = match js::items::<Element>(js::get(element, "labels")).next() {
        Some(label) => tree::short_text(&label, MAX_LABEL_CHARS),
        None if tree::matches(element, "option") => js::string(element, "label"),
        None => tree::short_text(element, MAX_LABEL_CHARS),
    };
    let value = js::get(element, "value").as_string().unwrap_or_else(|| tree::attribute(element, "data-value"));
    Choice {
        node: nodes::id(element),
        label,
        value,
        selected: is_checked(element),
        disabled: tree::is_disabled(element),
    }
}
