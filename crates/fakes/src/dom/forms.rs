//! What a form sends.

use super::fields::{self, FIELDS};
use super::tree::{self, attribute, input_type, select};
use super::{Document, SelectedFile};
use dom_query::NodeRef;
use protocol::act::SubmissionPreview;
use protocol::capture::MASK;
use url::Url;

pub const SUBMIT_BUTTONS: &str = "button:not([type=button], [type=reset]), input:is([type=submit], [type=image])";
const BUTTONS: &str = "button, [role=button], input:is([type=button], [type=submit])";
const BOUNDARY: &str = "----FormBoundary7MA4YWxkTrZu0gW";

/// A request that a page makes.
#[derive(Clone, Debug)]
pub struct PageRequest {
    pub method: String,
    pub url: Url,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl PageRequest {
    pub fn get(url: Url) -> Self {
        Self { method: "GET".into(), url, headers: Vec::new(), body: Vec::new() }
    }

    fn post(url: Url, content_type: String, body: Vec<u8>) -> Self {
        Self { method: "POST".into(), url, headers: vec![("content-type".into(), content_type)], body }
    }
}

struct Entry {
    name: String,
    value: String,
    file: Option<SelectedFile>,
}

fn entries(document: &Document, form: NodeRef, submitter: Option<NodeRef>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for field in select(document.root(), ":is(input, select, textarea, button)[name]") {
        let is_button =
            field.has_name("button") || matches!(&*input_type(field), "submit" | "button" | "reset" | "image");
        let is_sent = tree::form_of(field).is_some_and(|owner| owner.id == form.id)
            && !tree::is_disabled(field)
            && (!is_button || submitter.is_some_and(|submitter| submitter.id == field.id))
            && (!fields::is_toggle(field) || fields::is_checked(document, field));
        let holders = if field.has_name("select") { fields::selected_options(document, field) } else { vec![field] };
        entries.extend(holders.into_iter().filter(|_| is_sent).map(|holder| Entry {
            name: attribute(field, "name"),
            value: fields::value(document, holder),
            file: document.field(field).file,
        }));
    }
    entries
}

/// `None` if the form's action is no address.
pub fn submission(document: &Document, form: NodeRef, submitter: Option<NodeRef>) -> Option<PageRequest> {
    let setting = |name: &str| {
        let overridden = submitter.and_then(|button| button.attr(&format!("form{name}")));
        overridden.map_or_else(|| attribute(form, name), |value| value.to_string())
    };
    let (mut url, entries) = (document.resolve(&setting("action"))?, entries(document, form, submitter));
    let pairs = entries.iter().map(|entry| (&entry.name, &entry.value));
    let encoded = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
    Some(if !setting("method").eq_ignore_ascii_case("post") {
        url.set_query(Some(&encoded));
        PageRequest::get(url)
    } else if setting("enctype") == "multipart/form-data" {
        PageRequest::post(url, format!("multipart/form-data; boundary={BOUNDARY}"), multipart(entries))
    } else {
        PageRequest::post(url, "application/x-www-form-urlencoded".into(), encoded.into())
    })
}

fn multipart(entries: Vec<Entry>) -> Vec<u8> {
    let mut body = Vec::new();
    for Entry { name, value, file } in entries {
        let (about_file, bytes) = match file {
            Some(file) => (format!("; filename=\"{}\"\r\nContent-Type: {}", file.name, file.media_type), file.bytes),
            None => (String::new(), value.into_bytes()),
        };
        body.extend(
            format!("--{BOUNDARY}\r\nContent-Disposition: form-data; name=\"{name}\"{about_file}\r\n\r\n").bytes(),
        );
        body.extend(bytes.into_iter().chain(*b"\r\n"));
    }
    body.extend(format!("--{BOUNDARY}--\r\n").bytes());
    body
}

/// The buttons that pressing the element, or Enter in it, stands for, and the values that would go with that.
pub fn preview_submission(document: &Document, element: NodeRef) -> SubmissionPreview {
    let shown = |root, selector| select(root, selector).into_iter().filter(|node| tree::is_rendered(*node));
    let is_field = element.is(FIELDS);
    let form = tree::form_of(element);
    let mut around = tree::ancestry(element).skip(1).take_while(|outer| !outer.is("body, ul, table"));
    let group =
        form.or_else(|| around.find(|outer| shown(*outer, if is_field { BUTTONS } else { FIELDS }).count() > 0));
    let buttons: Vec<_> = match group.filter(|_| is_field) {
        Some(group) if form.is_some() => select(group, SUBMIT_BUTTONS).into_iter().take(1).collect(),
        Some(group) => shown(group, BUTTONS).collect(),
        None => shown(element, BUTTONS).collect(),
    };
    let name =
        |button| first_filled([attribute(button, "aria-label"), tree::inner_text(button), attribute(button, "value")]);
    let fields = group.into_iter().flat_map(|group| shown(group, FIELDS));
    SubmissionPreview {
        buttons: buttons.into_iter().map(name).collect(),
        values: fields.filter_map(|field| named_value(document, field)).collect(),
    }
}

fn named_value(document: &Document, field: NodeRef) -> Option<(String, String)> {
    let value = if fields::is_toggle(field) {
        fields::is_checked(document, field).then(|| "✓".to_owned())?
    } else if field.has_name("select") {
        fields::selected_options(document, field).into_iter().map(fields::option_label).collect::<Vec<_>>().join(", ")
    } else {
        Some(fields::value(document, field)).filter(|value| !value.trim().is_empty())?
    };
    let label = tree::label_of(field).and_then(|label| label.first_child()).map(|first| first.text().trim().to_owned());
    let name =
        first_filled(label.into_iter().chain(["aria-label", "placeholder", "name"].map(|it| attribute(field, it))));
    Some((name, if fields::is_secret(document, field) { MASK.into() } else { value }))
}

fn first_filled(texts: impl IntoIterator<Item = String>) -> String {
    texts.into_iter().find(|text| !text.is_empty()).unwrap_or_default()
}
