//! A request taken apart: its method, the words of its address, and its parameters in whatever format they came.

use super::identifiers::{List, Words};
use super::step::Step;
use host::{OutgoingRequest, RequestBody, RequestKind, site_of};
use protocol::capture::MASK;
use protocol::cards::RequestDetails;
use protocol::dev::is_sensitive;
use serde_json::Value;
use url::{Position, Url, form_urlencoded};

/// A request with more parameters than this is never taken for harmless by them.
const MAX_FIELDS: usize = 5_000;
const MAX_NAME_CHARS: usize = 100;
const MAX_SHOWN_FIELDS: usize = 100;
const MAX_SHOWN_CHARS: usize = 2_000;

/// Parameters whose value names what the server is to do.
const COMMAND_NAMES: List = "action act op operation cmd command method intent verb function do";
/// These may name it too, or may be part of what is stored.
const KIND_NAMES: List = "task mode type";
const OPERATION_QUALIFIERS: List = "bulk batch mass form sub name selected with";
/// In an address, their value is a path: `index.php?route=account/delete`.
const ROUTE_NAMES: List = "route r title page view module controller path rest";
const TOKEN_NAMES: List = "token nonce wpnonce csrf xsrf sesskey csrfmiddlewaretoken csrftoken";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// In capitals. If a header or a parameter overrides the request's own method, it is that one.
    pub method: String,
    /// The method that the browser uses.
    pub sent_method: String,
    pub url: Url,
    /// Those of the query, then those of the body. Of a value in JSON, the name is the innermost key.
    pub fields: Vec<(String, String)>,
    pub kind: RequestKind,
    /// It leaves the site of the page that makes it. A site's subdomains count as that site.
    pub is_to_another_site: bool,
    /// Some of the body was not read.
    pub is_partial: bool,
}

impl Request {
    pub fn get(url: Url) -> Self {
        Self::new("GET", url, &[], &RequestBody::Fields(Vec::new()))
    }

    pub fn new(method: &str, url: Url, headers: &[(String, String)], body: &RequestBody) -> Self {
        let mut fields: Vec<_> = url.query_pairs().into_owned().collect();
        match body {
            RequestBody::Fields(given) => fields.extend(given.iter().cloned()),
            RequestBody::Bytes(bytes) | RequestBody::Partial(bytes) => {
                read_body(&String::from_utf8_lossy(bytes), &mut fields)
            }
        }
        let is_partial = matches!(body, RequestBody::Partial(_)) || fields.len() > MAX_FIELDS;
        fields.truncate(MAX_FIELDS);
        let in_header = headers.iter().find(|(name, _)| name.to_ascii_lowercase().contains("-method"));
        let overriding = in_header.or(fields.iter().find(|(name, _)| name == "_method")).map(|(_, it)| it.as_str());
        // Most servers ignore an override that would turn a write into a read.
        let overriding = overriding.filter(|it| ["POST", "PUT", "PATCH", "DELETE"].contains(&&*it.to_uppercase()));
        let sent_method = method.to_uppercase();
        let method = overriding.filter(|_| sent_method != "OPTIONS").unwrap_or(method).to_uppercase();
        Self { method, sent_method, url, fields, kind: RequestKind::Document, is_to_another_site: false, is_partial }
    }

    pub fn is_read(&self) -> bool {
        matches!(self.method.as_str(), "GET" | "HEAD" | "OPTIONS")
    }

    /// The segments of its path as they are written, then those of any route in its query.
    pub(super) fn segments(&self) -> Vec<String> {
        let routes = self.url.query_pairs().filter(|(name, _)| Words::of(name).are_all(ROUTE_NAMES));
        let decoded = percent_encoding::percent_decode_str(self.url.path()).decode_utf8_lossy();
        let paths = std::iter::once(decoded).chain(routes.map(|(_, route)| route));
        paths
            .flat_map(|path| path.split('/').filter(|it| !it.is_empty()).map(str::to_owned).collect::<Vec<_>>())
            .collect()
    }

    /// The words of each segment that is no id and no mere script's name.
    pub(super) fn path(&self) -> Vec<Words> {
        let named = self.segments().into_iter().filter(|segment| !is_id(segment));
        let words = named.map(|segment| Words::of(&segment).without("php json html aspx asp jsp cgi index api ajax v"));
        words.filter(|words| !words.0.is_empty()).collect()
    }

    /// The values of the parameters that name an operation.
    pub(super) fn commands(&self) -> impl Iterator<Item = Words> {
        self.values_named(COMMAND_NAMES)
    }

    /// The values of the parameters that may name one.
    pub(super) fn operations(&self) -> impl Iterator<Item = Words> {
        let names_the_form = |name: &str| Words::of(name).has("form") && Words::of(name).has("id identifier");
        let forms = self.fields.iter().filter(move |(name, _)| names_the_form(name)).map(|(_, value)| Words::of(value));
        self.commands().chain(self.values_named(KIND_NAMES)).chain(forms)
    }

    fn values_named(&self, names: List) -> impl Iterator<Item = Words> {
        let is_operation = move |name: &str| Words::of(name).without(OPERATION_QUALIFIERS).are_all(names);
        // A sentence is some field's text, whatever the field is called.
        let named = self.fields.iter().filter(move |(name, value)| is_operation(name) && value.split(' ').count() <= 4);
        named.map(|(_, value)| Words::of(value)).filter(|words| !words.0.is_empty())
    }

    /// The names of the parameters that are switched on and consist of one word, as `drop=Drop` and `btnDelete=1` do.
    pub(super) fn flags(&self) -> impl Iterator<Item = Words> {
        const FILLERS: List = "btn button submit action do wp all selected form bulk ctl cmd confirm permanently";
        let set = self.fields.iter().filter(|(_, value)| is_on(value) && value.chars().count() <= 40);
        set.map(|(name, _)| Words::of(name).without(FILLERS)).filter(|words| words.0.len() == 1)
    }

    /// The name of the step's button, if that submitted the request and the server is told so.
    pub(super) fn submitter(&self, step: Option<&Step>) -> Option<Words> {
        let button = step?.page.fields.iter().find(|field| field.is_button())?;
        self.fields.iter().any(|(name, _)| *name == button.name).then(|| Words::of(&button.name))
    }

    /// All the names under which it asks for something, apart from its path.
    pub(super) fn names(&self, step: Option<&Step>) -> Vec<Words> {
        self.operations().chain(self.flags()).chain(self.submitter(step)).collect()
    }

    pub(super) fn has_token(&self) -> bool {
        self.fields.iter().any(|(name, value)| is_token(name) && !value.is_empty())
    }

    /// What its retries have in common, whatever ids, times and tokens their parameters hold.
    pub fn signature(&self) -> String {
        let operations = self.operations().chain(self.flags().filter(Words::writes)).map(|words| words.0.join("_"));
        let mut parts: Vec<_> = operations.chain(super::graphql::mutation_names(self)).collect();
        parts.sort();
        format!("{} {} {}", self.method, &self.url[..Position::AfterPath], parts.join(" "))
    }

    /// The last part of its path, if that is a name that could tell the user what a `DELETE` is for.
    pub fn deleted_name(&self) -> Option<String> {
        self.segments().pop().filter(|last| self.method == "DELETE" && !is_id(last))
    }

    pub fn details(&self) -> RequestDetails {
        let shown = |(name, value): &(String, String)| {
            // XML, or JSON within a field, has names of its own.
            let is_structured = name.is_empty() || value.starts_with(['{', '[', '<']);
            let names_a_secret = || value.split(|it: char| !it.is_alphanumeric() && it != '_').any(is_secret_name);
            let is_secret = is_secret_name(name) || (is_structured && names_a_secret());
            let cut = value.char_indices().nth(MAX_SHOWN_CHARS).map(|(at, _)| format!("{}…", &value[..at]));
            let value =
                if is_secret && !value.is_empty() { MASK.to_owned() } else { cut.unwrap_or_else(|| value.clone()) };
            (name.chars().take(MAX_NAME_CHARS).collect(), value)
        };
        RequestDetails {
            method: self.method.clone(),
            address: self.url.origin().ascii_serialization() + self.url.path(),
            fields: self.fields.iter().take(MAX_SHOWN_FIELDS).map(shown).collect(),
            is_held: false,
        }
    }
}

impl From<&OutgoingRequest> for Request {
    fn from(request: &OutgoingRequest) -> Self {
        let own_site = request.page.as_ref().and_then(|page| site_of(&Url::parse(&page.0).ok()?));
        let is_to_another_site = own_site.is_some() && own_site != site_of(&request.url);
        Self {
            kind: request.kind,
            is_to_another_site,
            ..Self::new(&request.method, request.url.clone(), &request.headers, &request.body)
        }
    }
}

fn is_secret_name(name: &str) -> bool {
    is_token(name) || is_sensitive(name) || super::account::is_password(&Words::of(name))
}

pub fn is_token(name: &str) -> bool {
    let words = Words::of(name);
    // A token for the next page of a list protects nothing.
    words.has(TOKEN_NAMES) && !words.has("page next continuation")
}

pub fn is_on(value: &str) -> bool {
    !matches!(value.to_ascii_lowercase().as_str(), "" | "0" | "-1" | "false" | "no" | "off" | "null")
}

/// A number, a UUID or a hash.
pub fn is_id(text: &str) -> bool {
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    digits > 0 && (digits == text.len() || (text.len() >= 8 && digits >= 3 && !text.contains([' ', '_', '.'])))
}

/// The format is told from the text, as pages often declare JSON to be plain text.
fn read_body(text: &str, fields: &mut Vec<(String, String)>) {
    if let Ok(json @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(text) {
        read_json("", &json, fields);
    } else if let Some((boundary, parts)) = text.split_once("\r\n").filter(|(first, _)| first.starts_with("--")) {
        fields.extend(parts.split(boundary).filter_map(read_part));
    } else if text.contains('=') && !text.contains(char::is_whitespace) {
        fields.extend(form_urlencoded::parse(text.as_bytes()).into_owned());
    } else if !text.is_empty() && !text.contains('\0') {
        fields.push((String::new(), text.to_owned()));
    }
}

fn read_json(name: &str, value: &Value, fields: &mut Vec<(String, String)>) {
    if fields.len() > MAX_FIELDS {
        return;
    }
    match value {
        Value::Object(members) => {
            // What stands under `card` or `password` is secret too, so its name keeps that word.
            let outer = if is_secret_name(name) || name == "card" { format!("{name}.") } else { String::new() };
            for (key, member) in members {
                read_json(&outer.chars().chain(key.chars()).take(MAX_NAME_CHARS).collect::<String>(), member, fields);
            }
        }
        Value::Array(items) => items.iter().for_each(|item| read_json(name, item, fields)),
        Value::String(text) => fields.push((name.to_owned(), text.clone())),
        Value::Null | Value::Bool(_) | Value::Number(_) => fields.push((name.to_owned(), value.to_string())),
    }
}

/// One part of a multipart body. A file stands for its name.
fn read_part(part: &str) -> Option<(String, String)> {
    let (headers, content) = part.split_once("\r\n\r\n")?;
    let quoted = |key: &str| Some(headers.split_once(key)?.1.split('"').next()?.to_owned());
    let value = quoted("filename=\"").unwrap_or_else(|| content.strip_suffix("\r\n").unwrap_or(content).to_owned());
    Some((quoted(" name=\"")?, value))
}
