//! The live values of form fields, and what the agent is told about them.

use super::Document;
use super::tree::{self, attribute, input_type, select, tag};
use dom_query::NodeRef;
use protocol::act::{Choice, Field, FieldKind};
use protocol::text::TextKind;

pub const FIELDS: &str =
    "input:not([type=hidden], [type=button], [type=submit], [type=reset], [type=image]), textarea, select";

pub fn value(document: &Document, field: NodeRef) -> String {
    let state = document.field(field);
    match tag(field).as_str() {
        "select" => {
            selected_options(document, field).first().map(|option| value(document, *option)).unwrap_or_default()
        }
        "option" if !field.has_attr("value") => option_label(field),
        "textarea" => state.value.unwrap_or_else(|| field.text().to_string()),
        _ if is_toggle(field) && !field.has_attr("value") => "on".into(),
        _ => state.file.map(|file| file.name).or(state.value).unwrap_or_else(|| attribute(field, "value")),
    }
}

pub fn set_value(document: &Document, field: NodeRef, new: &str) {
    for option in select(field, "option") {
        let is_chosen = value(document, option) == new;
        document.edit_field(option, |state| state.checked = Some(is_chosen));
    }
    document.edit_field(field, |state| (state.value, state.all_selected) = (Some(new.to_owned()), false));
}

pub fn is_toggle(field: NodeRef) -> bool {
    matches!(input_type(field).as_str(), "checkbox" | "radio")
}

pub fn is_checked(document: &Document, field: NodeRef) -> bool {
    document.field(field).checked.unwrap_or_else(|| field.has_attr("checked") || field.has_attr("selected"))
}

pub fn set_checked(document: &Document, field: NodeRef, checked: bool) {
    for other in radio_group(field).into_iter().filter(|_| checked) {
        document.edit_field(other, |state| state.checked = Some(false));
    }
    document.edit_field(field, |state| state.checked = Some(checked));
}

pub fn is_secret(document: &Document, field: NodeRef) -> bool {
    input_type(field) == "password" || document.field(field).concealed
}

/// Only `required` is checked.
pub fn validation_message(document: &Document, field: NodeRef) -> Option<&'static str> {
    let is_missing = || match input_type(field).as_str() {
        "checkbox" => !is_checked(document, field),
        "radio" => !radio_group(field).into_iter().any(|radio| is_checked(document, radio)),
        _ => value(document, field).is_empty(),
    };
    (field.has_attr("required") && !tree::is_disabled(field) && is_missing()).then_some("Please fill out this field.")
}

pub fn option_label(option: NodeRef) -> String {
    option.attr("label").unwrap_or_else(|| option.text()).trim().to_owned()
}

/// A select for one option shows its first until another is chosen.
pub fn selected_options<'a>(document: &Document, field: NodeRef<'a>) -> Vec<NodeRef<'a>> {
    let options = select(field, "option");
    let chosen: Vec<_> = options.iter().copied().filter(|option| is_checked(document, *option)).collect();
    if chosen.is_empty() && !field.has_attr("multiple") { options.into_iter().take(1).collect() } else { chosen }
}

/// Empty for anything but a radio button.
fn radio_group(radio: NodeRef<'_>) -> Vec<NodeRef<'_>> {
    if input_type(radio) != "radio" {
        return Vec::new();
    }
    let group = |radio: NodeRef| (attribute(radio, "name"), tree::form_of(radio).map(|form| form.id));
    select(radio.tree.root(), "input[type=radio]").into_iter().filter(|other| group(*other) == group(radio)).collect()
}

/// The field that an element stands for: itself, the one that it labels, or the only one that it holds.
pub fn field_of(element: NodeRef<'_>) -> NodeRef<'_> {
    match select(element, FIELDS)[..] {
        _ if element.has_name("label") => tree::labelled_field(element).unwrap_or(element),
        [only] => only,
        _ => element,
    }
}

pub fn inspect(document: &Document, element: NodeRef) -> Field {
    let field = field_of(element);
    let kind = match (tag(field).as_str(), input_type(field).as_str()) {
        ("select", _) => FieldKind::Select { multiple: field.has_attr("multiple") },
        ("textarea", _) => FieldKind::Text,
        (_, "radio") => FieldKind::Radio,
        (_, "checkbox") => FieldKind::Toggle,
        (_, "file") => FieldKind::File,
        (_, "" | "button" | "submit" | "reset" | "image") => FieldKind::Other,
        _ if tree::takes_text(field) => FieldKind::Text,
        (_, other) => FieldKind::WholeValue(other.to_owned()),
    };
    let chosen = selected_options(document, field);
    let choice = |node: NodeRef| Choice {
        node: document.id_of(node),
        label: tree::label_of(node).map_or_else(|| option_label(node), tree::inner_text),
        value: value(document, node),
        selected: is_checked(document, node) || chosen.iter().any(|option| option.id == node.id),
        disabled: tree::is_disabled(node),
    };
    Field {
        node: document.id_of(field),
        value: match kind {
            FieldKind::Toggle | FieldKind::Radio => is_checked(document, field).to_string(),
            FieldKind::Other => tree::inner_text(field),
            _ => value(document, field),
        },
        text_kind: (kind == FieldKind::Text)
            .then(|| if field.has_name("textarea") { TextKind::MultiLine } else { TextKind::SingleLine }),
        disabled: tree::is_disabled(field),
        read_only: field.has_attr("readonly"),
        is_secret: input_type(field) == "password",
        language: String::new(),
        closed: false,
        search_box: None,
        stand_in: None,
        choices: select(field, "option").into_iter().chain(radio_group(field)).map(choice).collect(),
        kind,
    }
}
