//! What a form sends.

use super::fields;
use super::tree::{self, attribute, input_type, select};
use super::{Document, SelectedFile};
use dom_query::NodeRef;
use url::Url;

pub const SUBMIT_BUTTONS: &str = "button:not([type=button], [type=reset]), input:is([type=submit], [type=image])";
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
