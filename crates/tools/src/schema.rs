//! Tools' argument schemas: made as short as they can be, and used to make sense of loosely typed arguments.

use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value};

/// The schema that `derived` generates, in the one shape that every provider takes.
pub fn parameters(derived: fn(&mut SchemaGenerator) -> Schema) -> Value {
    let mut generator = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
    let mut parameters = derived(&mut generator).to_value();
    slim(&mut parameters);
    if let Some(object) = parameters.as_object_mut() {
        object.shift_remove("description");
        object.entry("properties").or_insert_with(|| Map::new().into());
    }
    parameters
}

/// Drops what tells a model nothing or what some providers refuse. An optional field is simply not required.
fn slim(schema: &mut Value) {
    let Some(object) = schema.as_object_mut() else { return };
    if let Some(Value::Array(choices)) = object.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
        if let [Value::Object(only)] = choices.as_slice() {
            let only = only.clone();
            object.shift_remove("anyOf");
            for (key, value) in only {
                object.entry(key).or_insert(value);
            }
        }
    }
    for noise in ["title", "format", "default", "minimum", "maximum"] {
        object.shift_remove(noise);
    }
    if let Some(Value::Array(values)) = object.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(kind) = object.get("type").and_then(Value::as_array).and_then(|kinds| kinds.first().cloned()) {
        object.insert("type".to_owned(), kind);
    }
    for (key, value) in object {
        match (key.as_str(), value) {
            ("properties", Value::Object(properties)) => properties.values_mut().for_each(slim),
            ("anyOf", Value::Array(choices)) => choices.iter_mut().for_each(slim),
            ("items" | "additionalProperties", inner) => slim(inner),
            _ => {}
        }
    }
}

/// Gives a value its schema's type where its meaning is plain. Anything else is left for the parser to refuse.
pub fn coerce(value: Value, schema: &Value) -> Value {
    let parsed = |text: &str| serde_json::from_str::<Value>(text).ok();
    match (schema["type"].as_str().unwrap_or_default(), value) {
        ("object", Value::Object(fields)) => {
            let field = |(key, value): (String, Value)| {
                let value = coerce(value, schema["properties"].get(&key).unwrap_or(&schema["additionalProperties"]));
                (key, value)
            };
            fields.into_iter().filter(|(_, value)| !value.is_null()).map(field).collect()
        }
        ("object", Value::String(text)) => match parsed(&text) {
            Some(object @ Value::Object(_)) => coerce(object, schema),
            _ => text.into(),
        },
        ("array", Value::Array(items)) => items.into_iter().map(|item| coerce(item, &schema["items"])).collect(),
        ("array", single) => {
            let list = single.as_str().and_then(parsed).filter(Value::is_array);
            coerce(list.unwrap_or_else(|| vec![single].into()), schema)
        }
        ("string", scalar @ (Value::Number(_) | Value::Bool(_))) => scalar.to_string().into(),
        ("string", Value::String(text)) => {
            let choices = schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let choice = choices.into_iter().find(|choice| choice.eq_ignore_ascii_case(text.trim()));
            choice.map_or_else(|| text.clone(), str::to_owned).into()
        }
        ("integer" | "number" | "boolean", Value::String(text)) => match parsed(&text.to_ascii_lowercase()) {
            Some(scalar @ (Value::Number(_) | Value::Bool(_))) => coerce(scalar, schema),
            _ => text.into(),
        },
        ("integer", Value::Number(number)) => match number.as_f64() {
            Some(whole) if number.is_f64() && whole.fract() == 0.0 => (whole as i64).into(),
            _ => number.into(),
        },
        (_, other) => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn arguments_take_their_schemas_types() {
        let schema = json!({ "type": "object", "properties": {
            "ref": { "type": "string" }, "page": { "type": "integer" }, "submit": { "type": "boolean" },
            "scope": { "type": "string", "enum": ["page"] }, "options": { "type": "array", "items": { "type": "string" } },
        }});
        let check = |given, expected| assert_eq!(coerce(given, &schema), expected);
        check(json!({ "ref": 12, "page": "2", "submit": "True" }), json!({ "ref": "12", "page": 2, "submit": true }));
        check(json!({ "page": 2.0, "scope": " Page", "ref": null }), json!({ "page": 2, "scope": "page" }));
        check(json!({ "options": "[1, \"b\"]" }), json!({ "options": ["1", "b"] }));
        check(json!({ "options": "only" }), json!({ "options": ["only"] }));
        check(json!("{\"ref\": 3}"), json!({ "ref": "3" }));
        check(json!({ "page": "two", "ref": " 007" }), json!({ "page": "two", "ref": " 007" }));
    }
}
