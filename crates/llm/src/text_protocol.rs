//! The text protocol, for models whose server has no tool calls: tools in the prompt, calls as JSON in the reply.
//!
//! Such models have small context windows, so these instructions are kept as short as possible.

use crate::json::{items, string};
use crate::turns::{Turn, append, result_as_text};
use protocol::model::ToolSchema;
use serde_json::{Value, json};

/// The list of tools and the instruction that are appended to the system prompt.
pub fn instructions(tools: &[ToolSchema]) -> String {
    let mut text = String::from("Tools:\n");
    for tool in tools {
        text += &format!("{}({}) {}\n", tool.name, signature(&tool.parameters), first_clause(&tool.description));
    }
    text + r#"Reply with one call, as JSON: {"name":"tool","arguments":{...}}"#
}

/// A JSON schema that matches exactly one call of one of `tools`.
pub fn schema(tools: &[ToolSchema]) -> Value {
    let call = |tool: &ToolSchema| {
        json!({
            "type": "object",
            "properties": { "name": { "type": "string", "enum": [tool.name] }, "arguments": strict_schema(&tool.parameters) },
            "required": ["name", "arguments"],
            "additionalProperties": false,
        })
    };
    json!({ "anyOf": tools.iter().map(call).collect::<Value>() })
}

/// The arguments' schema for constrained sampling: without descriptions, and allowing no other arguments.
fn strict_schema(parameters: &Value) -> Value {
    let mut properties = json!({});
    let mut required = Vec::new();
    for argument in arguments(parameters) {
        let mut schema = argument.schema.clone();
        if let Some(fields) = schema.as_object_mut() {
            fields.shift_remove("description");
        }
        properties[argument.name] = schema;
        required.extend(argument.is_required.then_some(argument.name));
    }
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

/// The conversation with its calls and results written as text.
pub fn calls_as_text(mut turns: Vec<Turn<'_>>) -> Vec<Turn<'_>> {
    for turn in &mut turns {
        match turn {
            Turn::User(user) => {
                user.images = user.all_images().collect();
                let mut text = String::new();
                for result in std::mem::take(&mut user.results) {
                    append(&mut text, &result_as_text(result.name, &result.text, result.failed));
                }
                append(&mut text, &user.text);
                user.text = text;
            }
            Turn::Assistant(assistant) => {
                for call in std::mem::take(&mut assistant.calls) {
                    append(&mut assistant.text, &json!({ "name": call.name, "arguments": call.arguments }).to_string());
                }
            }
        }
    }
    turns
}

pub struct Argument<'a> {
    pub name: &'a str,
    schema: &'a Value,
    is_required: bool,
}

/// An object's fields, the required ones first.
pub fn arguments(schema: &Value) -> Vec<Argument<'_>> {
    let is_required = |name: &str| items(&schema["required"]).iter().any(|required| required == name);
    let properties = schema["properties"].as_object().into_iter().flatten();
    let mut all: Vec<_> =
        properties.map(|(name, schema)| Argument { name, schema, is_required: is_required(name) }).collect();
    all.sort_by_key(|argument| !argument.is_required);
    all
}

/// A compact list of a tool's arguments, such as `ref,direction?:up|down,items:[{id}]`.
fn signature(schema: &Value) -> String {
    let describe = |argument: &Argument<'_>| {
        let choices: Vec<_> =
            items(&argument.schema["enum"]).iter().map(string).filter(|choice| !choice.is_empty()).collect();
        let shape = match &argument.schema["items"] {
            _ if !choices.is_empty() => format!(":{}", choices.join("|")),
            Value::Null => String::new(),
            item if item["properties"].is_object() => format!(":[{{{}}}]", signature(item)),
            _ => ":[]".into(),
        };
        format!("{}{}{shape}", argument.name, if argument.is_required { "" } else { "?" })
    };
    arguments(schema).iter().map(describe).collect::<Vec<_>>().join(",")
}

fn first_clause(description: &str) -> &str {
    let end = [". ", "; ", ": ", " (", "\n"].iter().filter_map(|stop| description.find(stop)).min();
    description[..end.unwrap_or(description.len())].trim_end_matches('.')
}
