//! Parses one tool call written as text, in any of the syntaxes that models are trained on.

use super::loose_json::{self, Cursor};
use super::markers::{ARGUMENTS, ELEMENTS, NAMED};
use super::tool_name;
use protocol::model::ToolSchema;
use serde_json::{Map, Value};

const NAME_KEYS: [&str; 4] = ["name", "tool", "function", "action"];
const ARGUMENT_KEYS: [&str; 5] = ["arguments", "parameters", "args", "input", "action_input"];

/// The calls that were parsed at one position in a reply, and the text after them.
pub struct Found<'a> {
    /// Names and arguments. Empty for JSON that is not a call, so that the scan skips everything nested in it.
    pub calls: Vec<(String, Value)>,
    pub rest: &'a str,
    /// It has no tags, so it could be ordinary text.
    pub is_bare: bool,
}

pub fn read<'a>(text: &'a str, tools: &[ToolSchema]) -> Option<Found<'a>> {
    if text.starts_with('{') {
        return json(text, tools);
    }
    let mut cursor = Cursor(text);
    let (name, arguments) = element(&mut cursor, tools).or_else(|| named(&mut cursor))?;
    Some(found(name, arguments, text, cursor, false))
}

/// `name(key="value")` or `name {"key": "value"}`.
pub fn read_function<'a>(text: &'a str, tools: &[ToolSchema]) -> Option<Found<'a>> {
    let mut cursor = Cursor(text);
    let name = cursor.word();
    let tool = tools.iter().find(|tool| tool.name == name)?;
    let arguments = if cursor.0.trim_start_matches(' ').starts_with('{') {
        cursor.value()
    } else {
        cursor.0 = cursor.0.strip_prefix('(')?;
        parenthesised(&mut cursor, tool)
    };
    // Prose may mention a signature, as in "scroll(direction) moves the page".
    let is_prose = arguments.is_none() && text.lines().next().is_some_and(|line| line.contains(") "));
    (!is_prose).then(|| found(name, arguments, text, cursor, true))
}

/// If the arguments cannot be parsed, their end is unknown, so the rest of the text becomes the call's broken
/// arguments.
fn found<'a>(name: &str, arguments: Option<Value>, text: &'a str, cursor: Cursor<'a>, is_bare: bool) -> Found<'a> {
    let (arguments, rest) = arguments.map_or_else(|| (text.into(), ""), |arguments| (arguments, cursor.0));
    Found { calls: vec![(tool_name(name).into(), arguments)], rest, is_bare }
}

fn json<'a>(text: &'a str, tools: &[ToolSchema]) -> Option<Found<'a>> {
    let mut cursor = Cursor(text);
    let Some(object) = cursor.value() else {
        return Some(found(&name_of_broken(text)?, None, text, cursor, true));
    };
    let calls = match object["tool_calls"].as_array() {
        Some(calls) => calls.iter().filter_map(|call| json_call(call, tools)).collect(),
        None => json_call(&object, tools).into_iter().collect(),
    };
    Some(Found { calls, rest: cursor.0, is_bare: true })
}

fn json_call(object: &Value, tools: &[ToolSchema]) -> Option<(String, Value)> {
    let mut fields = object["function"].as_object().or(object.as_object())?.clone();
    let name_key = NAME_KEYS.into_iter().find(|key| fields.get(*key).is_some_and(Value::is_string))?;
    let name = tool_name(fields.shift_remove(name_key)?.as_str()?).to_owned();
    let arguments = match ARGUMENT_KEYS.into_iter().find_map(|key| fields.get(key)) {
        // The model repeated a tool's declaration, which is not a call.
        Some(schema) if schema["type"] == "object" && schema["properties"].is_object() => return None,
        Some(Value::String(text)) => loose_json::arguments(text),
        Some(value) => loose_json::arguments(&value.to_string()),
        // Arguments beside the name must be the tool's own, or this is data that happens to have a name.
        None => {
            let tool = tools.iter().find(|tool| tool.name == name)?;
            fields.keys().all(|key| tool.parameters["properties"].get(key).is_some()).then_some(fields)?.into()
        }
    };
    Some((name, arguments))
}

/// The name in an object that starts like a call and then breaks off or goes wrong.
fn name_of_broken(text: &str) -> Option<String> {
    let mut cursor = Cursor(text.strip_prefix('{')?);
    loop {
        let key = cursor.key()?;
        // Chat Completions' own layout, which some models imitate.
        if key == "tool_calls" && cursor.eat("[") && cursor.eat("{") || key == "function" && cursor.eat("{") {
            continue;
        }
        let value = cursor.value();
        if NAME_KEYS.contains(&key.as_str()) {
            return Some(value.as_ref().and_then(Value::as_str).unwrap_or_default().to_owned());
        }
        value.filter(|_| cursor.eat(","))?;
    }
}

/// A call in XML-like tags.
fn element<'a>(cursor: &mut Cursor<'a>, tools: &[ToolSchema]) -> Option<(&'a str, Option<Value>)> {
    let mut ahead = *cursor;
    let (name, closer) = if let Some((_, closer)) = ELEMENTS.iter().find(|(opener, _)| ahead.eat(opener)) {
        (attribute(ahead.until(">")?), *closer)
    } else {
        ahead.0 = ahead.0.strip_prefix("<tool_call>")?;
        let name = ahead.word();
        let is_element = !name.is_empty() && !ahead.0.trim_start().starts_with(['(', '{']);
        (is_element.then_some(name)?, "</tool_call>")
    };
    *cursor = ahead;
    let schema = tools.iter().find(|tool| tool.name == name).map_or(&Value::Null, |tool| &tool.parameters);
    Some((name, element_arguments(cursor, closer, schema)))
}

fn element_arguments(cursor: &mut Cursor<'_>, closer: &str, schema: &Value) -> Option<Value> {
    if cursor.0.trim_start().starts_with('{') {
        return cursor.value().inspect(|_| _ = cursor.eat(closer));
    }
    let mut fields = Map::new();
    while !cursor.eat(closer) {
        let (_, before_value, after_value) = ARGUMENTS.iter().find(|(opener, ..)| cursor.eat(opener))?;
        let key = attribute(cursor.until(before_value)?);
        fields.insert(key.into(), typed(cursor.until(after_value)?, &schema["properties"][key]));
    }
    Some(fields.into())
}

/// The name that starts the inside of a tag.
fn attribute(inside: &str) -> &str {
    Cursor(inside.trim_start_matches(['"', '\''])).word()
}

/// Values between tags are all text, so the schema says which are meant as something else.
fn typed(written: &str, schema: &Value) -> Value {
    let text = written.strip_prefix('\n').unwrap_or(written);
    let text = text.strip_suffix('\n').unwrap_or(text);
    let text = text.strip_prefix("<![CDATA[").and_then(|inner| inner.strip_suffix("]]>")).unwrap_or(text);
    let may_be_text = schema["type"].to_string().contains("string");
    loose_json::whole(text).filter(|_| !may_be_text).unwrap_or_else(|| text.into())
}

/// A marker, the name, another marker, and the arguments in braces.
fn named<'a>(cursor: &mut Cursor<'a>) -> Option<(&'a str, Option<Value>)> {
    let (_, separator) = NAMED.iter().find(|(opener, _)| cursor.eat(opener))?;
    let name = Some(cursor.word()).filter(|name| !name.is_empty())?;
    if !cursor.0.trim_start().starts_with('{') && cursor.until(separator).is_none() {
        return Some((name, None));
    }
    Some((name, cursor.value().filter(Value::is_object)))
}

/// Python's arguments. Those without a name are taken in the schema's order.
fn parenthesised(cursor: &mut Cursor<'_>, tool: &ToolSchema) -> Option<Value> {
    let mut order = crate::text_protocol::arguments(&tool.parameters).into_iter();
    let mut fields = Map::new();
    cursor.list(")", |cursor| {
        let mut ahead = *cursor;
        let key = ahead.word();
        if !key.is_empty() && (ahead.eat("=") || ahead.eat(":")) {
            *cursor = ahead;
            fields.insert(key.into(), cursor.value()?);
        } else {
            match cursor.value()? {
                Value::Object(all) if fields.is_empty() => fields = all,
                value => _ = fields.insert(order.next()?.name.into(), value),
            }
        }
        Some(())
    })?;
    Some(fields.into())
}
