//! What pressing an element, or Enter in it, would submit.

use super::Document;
use super::fields::{self, FIELDS};
use super::forms::SUBMIT_BUTTONS;
use super::tree::{self, attribute, input_type, select};
use dom_query::NodeRef;
use protocol::capture::MASK;
use protocol::submission::*;

const BUTTONS: &str = "button, [role=button], input:is([type=button], [type=submit])";

pub fn preview_submission(document: &Document, element: NodeRef) -> SubmissionPreview {
    let (is_field, form) = (element.is(FIELDS), tree::form_of(element));
    let around = || tree::ancestry(element).skip(1).take_while(|outer| !outer.is("html, ul, ol, table, tbody"));
    let has_counterpart =
        |outer: &NodeRef| !outer.is("body") && shown(*outer, if is_field { BUTTONS } else { FIELDS }).next().is_some();
    let is_link = element.is("a[href]:not([href=''], [href='#'])");
    let group = form.or_else(|| around().find(has_counterpart)).filter(|_| !is_link);
    let default = form.filter(|_| is_field).and_then(|form| select(form, SUBMIT_BUTTONS).into_iter().next());
    let buttons: Vec<_> = match group.filter(|_| is_field) {
        Some(group) => default.map_or_else(|| shown(group, BUTTONS).collect(), |button| vec![button]),
        None => shown(element, BUTTONS).collect(),
    };
    let button = default.unwrap_or(element);
    let is_submitter = form.is_some() && button.is(SUBMIT_BUTTONS);
    let attributes = |node: NodeRef, names: &[&str]| {
        names.iter().filter_map(|name| Some(node.attr(name)?.to_string())).collect::<Vec<_>>().join(" ")
    };
    let (trigger, method, address) = match form.filter(|_| is_field || is_submitter) {
        _ if is_link => (Trigger::Link, attributes(element, &METHOD_ATTRIBUTES), attribute(element, "href")),
        Some(form) => {
            let setting = |name| button.attr(&format!("form{name}")).map_or(attribute(form, name), |it| it.to_string());
            let of_field = if element.has_name("input") { Trigger::FormField } else { Trigger::TextArea };
            (if is_field { of_field } else { Trigger::SubmitButton }, setting("method"), setting("action"))
        }
        None => Default::default(),
    };
    let fields = group.into_iter().flat_map(|group| select(group, &format!("{FIELDS}, input[type=hidden]")));
    let fields = is_submitter.then_some(button).into_iter().chain(fields);
    let dialog = tree::closest(element, DIALOGS);
    let names_a_token =
        |node: NodeRef| TOKEN_NAMES.split('|').any(|name| attribute(node, "name").to_lowercase().contains(name));
    let name = |it| first_filled([attribute(it, "aria-label"), tree::inner_text(it), attribute(it, "value")]);
    SubmissionPreview {
        trigger,
        method,
        address: document.resolve(&address).map(String::from).unwrap_or_default(),
        buttons: buttons.into_iter().map(name).collect(),
        fields: fields.filter_map(|field| describe_field(document, field, element)).collect(),
        identifiers: attributes(button, &IDENTIFYING_ATTRIBUTES),
        confirmation: attributes(button, &CONFIRMING_ATTRIBUTES),
        surroundings: dialog.or(around().last()).map(text_without_controls).unwrap_or_default(),
        is_in_dialog: dialog.is_some(),
        opens_popup: !is_field && button.is(POPUP_OPENERS),
        page_has_token: is_link && select(document.root(), "input[type=hidden], meta").into_iter().any(names_a_token),
    }
}

fn shown<'a>(root: NodeRef<'a>, selector: &str) -> impl Iterator<Item = NodeRef<'a>> + use<'a> {
    select(root, selector).into_iter().filter(|node| tree::is_rendered(*node))
}

fn text_without_controls(root: NodeRef) -> String {
    let is_free = |text: &NodeRef| tree::is_rendered(*text) && tree::closest(*text, "button, select").is_none();
    let texts = root.descendants().into_iter().filter(|inner| inner.is_text() && is_free(inner));
    texts
        .map(|text| text.text().to_string())
        .collect::<Vec<_>>()
        .join(" ")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

fn describe_field(document: &Document, field: NodeRef, target: NodeRef) -> Option<FormField> {
    let (is_toggle, is_secret) = (fields::is_toggle(field), fields::is_secret(document, field));
    let is_on = !is_toggle || fields::is_checked(document, field);
    let value = fields::value(document, field);
    let (kind, shown, is_edited) = match tree::tag(field).as_str() {
        "select" => {
            let chosen = fields::selected_options(document, field);
            let is_default = |it: &NodeRef| it.has_attr("selected") || it.prev_element_sibling().is_none();
            let labels: Vec<_> = chosen.iter().map(|option| fields::option_label(*option)).collect();
            ("select-one".into(), labels.join(", "), !chosen.iter().all(is_default))
        }
        "textarea" => ("textarea".into(), value.clone(), value != *field.text()),
        "button" => ("submit".into(), value.clone(), false),
        _ if is_toggle => (input_type(field), if is_on { "✓" } else { "✗" }.into(), is_on != field.has_attr("checked")),
        _ => (input_type(field), value.clone(), value != attribute(field, "value")),
    };
    let masked = |text: String| if is_secret && !text.is_empty() { MASK.to_owned() } else { text };
    let label = tree::label_of(field).map(text_without_controls);
    ((is_on || is_edited) && !tree::is_disabled(field)).then(|| FormField {
        name: attribute(field, "name"),
        label: first_filled(label.into_iter().chain(["aria-label", "placeholder"].map(|it| attribute(field, it)))),
        kind: if is_secret { "password".into() } else { kind },
        value: is_on.then(|| masked(value)),
        shown: tree::is_rendered(field).then(|| masked(shown)),
        is_edited,
        is_target: field.id == target.id,
    })
}

fn first_filled(texts: impl IntoIterator<Item = String>) -> String {
    texts.into_iter().find(|text| !text.is_empty()).unwrap_or_default()
}
