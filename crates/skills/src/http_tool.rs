//! A tool that a skill declares, and the request that a call to it becomes.

use crate::error::FileError;
use host::quote;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use protocol::model::ToolSchema;
use protocol::skills::{SkillEffect, SkillToolInfo};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use serde_saphyr::Spanned;
use tools::{Registry, coerce};
use transfers::RequestParts;
use url::Url;
use words::t;

/// The argument that pages through a long answer. It is never sent.
pub const PART: &str = "part";
const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
/// Of a tool's description and schema together, which every request pays for once it is loaded.
const MAX_BYTES: usize = 4_000;
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// A tool as the file has it, before it is checked.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawTool {
    name: Spanned<String>,
    description: String,
    method: Option<Spanned<String>>,
    endpoint: Spanned<String>,
    effect: Option<Spanned<SkillEffect>>,
    parameters: Option<Spanned<Value>>,
}

#[derive(Clone, Debug)]
pub struct HttpTool {
    pub name: String,
    pub effect: SkillEffect,
    /// Where its name stands in the file.
    pub(crate) line: u64,
    description: String,
    method: String,
    /// An address, or a path on the user's server, with `{argument}` for a value.
    endpoint: String,
    parameters: Value,
}

impl HttpTool {
    pub(crate) fn check(written: RawTool) -> Result<Self, FileError> {
        let RawTool { name, description, method, endpoint, effect, parameters } = written;
        let is_plain = name.value.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        if !is_plain || name.value.len() > 64 || !name.value.starts_with(|it: char| it.is_ascii_alphabetic()) {
            return Err(FileError::at(&name, t!("skill-tool-name-wrong")));
        }
        let method = match method {
            None => "GET".to_owned(),
            Some(method) if METHODS.contains(&method.value.to_uppercase().as_str()) => method.value.to_uppercase(),
            Some(method) => return Err(FileError::at(&method, t!("skill-method-wrong", methods = METHODS.join(", ")))),
        };
        let effect = match effect {
            None if method == "GET" => SkillEffect::Read,
            None => SkillEffect::Change,
            Some(effect) if effect.value == SkillEffect::Change || method == "GET" || method == "POST" => effect.value,
            Some(effect) => return Err(FileError::at(&effect, t!("skill-effect-wrong", method = method))),
        };
        let parameters = match parameters {
            None => json!({ "type": "object", "properties": {} }),
            Some(schema) => object_schema(&schema.value).map_err(|reason| FileError::at(&schema, reason))?,
        };
        if description.len() + parameters.to_string().len() > MAX_BYTES {
            return Err(FileError::at(&name, t!("skill-tool-long", most = MAX_BYTES)));
        }
        let (line, address) = (name.referenced.line(), endpoint.value.trim().to_owned());
        let tool = Self { name: name.value, effect, line, description, method, endpoint: address, parameters };
        if Registry::built_in().all().any(|built_in| built_in.declaration().name.eq_ignore_ascii_case(&tool.name)) {
            return Err(tool.name_taken());
        }
        tool.check_endpoint().map_err(|reason| FileError::at(&endpoint, reason))?;
        Ok(tool)
    }

    pub(crate) fn name_taken(&self) -> FileError {
        FileError { line: self.line, reason: t!("skill-tool-name-taken", name = self.name.as_str()) }
    }

    /// No argument may choose the server.
    fn check_endpoint(&self) -> Result<(), String> {
        if let Some(name) = self.placeholders().find(|name| !self.required().any(|required| required == *name)) {
            return Err(t!("skill-placeholder-wrong", name = name));
        }
        let is_fixed = |url: Url| is_server(&url) && !url.authority().contains(['{', '}']);
        let is_sound = self.needs_server() || Url::parse(&self.endpoint).is_ok_and(is_fixed);
        if is_sound { Ok(()) } else { Err(t!("skill-endpoint-wrong")) }
    }

    fn placeholders(&self) -> impl Iterator<Item = &str> {
        self.endpoint.split('{').skip(1).map(|rest| rest.split_once('}').map_or("", |(name, _)| name))
    }

    fn required(&self) -> impl Iterator<Item = &str> {
        self.parameters["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
    }

    pub(crate) fn needs_server(&self) -> bool {
        self.endpoint.starts_with('/')
    }

    pub(crate) fn set_server(&mut self, server: &str) {
        if self.needs_server() {
            self.endpoint.insert_str(0, server.trim_end_matches('/'));
        }
    }

    pub(crate) fn info(&self) -> SkillToolInfo {
        let Self { name, method, endpoint, effect, .. } = self.clone();
        SkillToolInfo { name, method, endpoint, effect }
    }

    pub fn tool_schema(&self) -> ToolSchema {
        let mut parameters = self.parameters.clone();
        if self.effect == SkillEffect::Read {
            parameters["properties"][PART] = json!({ "type": "integer" });
        }
        ToolSchema { name: self.name.clone(), description: self.description.clone(), parameters }
    }

    /// The arguments in their schema's types. The error is for the model.
    pub fn arguments(&self, given: &Value) -> Result<Map<String, Value>, String> {
        let schema = self.tool_schema().parameters;
        let wrong =
            |why: String| format!("The arguments do not fit {}: {why}. Correct them and call again.", self.name);
        let Value::Object(arguments) = coerce(given.clone(), &schema) else {
            return Err(wrong("they are no object".into()));
        };
        if let Some(missing) = self.required().find(|name| !arguments.contains_key(*name)) {
            return Err(wrong(format!("{missing} is missing")));
        }
        for (name, value) in &arguments {
            let property = schema["properties"].get(name).ok_or_else(|| wrong(format!("it has no {}", quote(name))))?;
            if !fits(value, property) {
                return Err(wrong(format!("{name} must be {property}")));
            }
        }
        Ok(arguments)
    }

    /// Arguments go where the endpoint names them. The rest go in the query of a GET or DELETE, or else in a JSON body.
    pub fn request(&self, mut arguments: Map<String, Value>) -> Result<(Url, RequestParts), String> {
        let mut address = self.endpoint.clone();
        for name in self.placeholders() {
            let Some(value) = arguments.shift_remove(name).as_ref().map(plain) else { continue };
            // In a path these would name another resource.
            if matches!(value.as_str(), "" | "." | "..") {
                return Err(format!("{name} cannot be {}.", quote(&value)));
            }
            address = address.replace(&format!("{{{name}}}"), &utf8_percent_encode(&value, RESERVED).to_string());
        }
        let mut url = Url::parse(&address).map_err(|error| format!("That makes no address ({error})."))?;
        let mut parts = RequestParts { method: self.method.clone(), ..RequestParts::get() };
        if matches!(self.method.as_str(), "GET" | "DELETE") {
            for (name, value) in &arguments {
                for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                    url.query_pairs_mut().append_pair(name, &plain(item));
                }
            }
        } else {
            parts.headers.push(("Content-Type".into(), "application/json".into()));
            parts.body = Some(Value::Object(arguments).to_string());
        }
        Ok((url, parts))
    }
}

/// Browsers send no request to an address with a password in it.
pub(crate) fn is_server(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none()
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Its type and choices only: the rest of a schema is advice to the model, and the server's to enforce.
fn fits(value: &Value, schema: &Value) -> bool {
    let has_type = match schema["type"].as_str() {
        Some("string") => value.is_string(),
        Some("integer") => value.is_i64() || value.is_u64(),
        Some("number") => value.is_number(),
        Some("boolean") => value.is_boolean(),
        Some("array") => value.as_array().is_some_and(|items| items.iter().all(|item| fits(item, &schema["items"]))),
        Some("object") => value.is_object(),
        _ => true,
    };
    has_type && schema["enum"].as_array().is_none_or(|choices| choices.contains(value))
}

/// In the one shape that every provider takes.
fn object_schema(written: &Value) -> Result<Value, String> {
    const TYPES: [&str; 6] = ["string", "integer", "number", "boolean", "array", "object"];
    let properties = match &written["properties"] {
        Value::Object(properties) if written.get("type").is_none_or(|kind| kind == "object") => properties.clone(),
        Value::Null if written["type"] == "object" => Map::new(),
        _ => return Err(t!("skill-schema-wrong")),
    };
    for (name, property) in &properties {
        if name == PART {
            return Err(t!("skill-parameter-reserved", name = PART));
        }
        if !property["type"].as_str().is_some_and(|kind| TYPES.contains(&kind)) {
            return Err(t!("skill-parameter-wrong", name = name.as_str(), types = TYPES.join(", ")));
        }
    }
    let is_known = |name: &Value| name.as_str().is_some_and(|name| properties.contains_key(name));
    match written.get("required") {
        None => Ok(json!({ "type": "object", "properties": properties })),
        Some(Value::Array(names)) if names.iter().all(is_known) => {
            Ok(json!({ "type": "object", "properties": properties, "required": names }))
        }
        Some(_) => Err(t!("skill-required-wrong")),
    }
}
