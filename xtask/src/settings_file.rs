//! Reads the extension's settings from a JSON file.

use anyhow::Result;
use protocol::settings::Settings;
use serde_json::Value;
use std::path::Path;

pub fn read(path: &Path) -> Result<Settings> {
    let written: Value = serde_json::from_str(std::fs::read_to_string(path)?.trim_start_matches('\u{feff}'))?;
    anyhow::ensure!(written.is_object(), "it must hold a JSON object");
    let settings = match written.get("version") {
        Some(_) => journal::format::SETTINGS.read(&written.to_string(), "The file")?,
        None => serde_json::from_value(written.clone())?,
    };
    match unknown_field(&written, &serde_json::to_value(&settings)?) {
        Some(name) => anyhow::bail!("there is no setting `{name}`"),
        None => Ok(settings),
    }
}

/// The first field that parsing ignored. Without this check, a misspelt spending cap would go unnoticed.
fn unknown_field<'a>(written: &'a Value, parsed: &Value) -> Option<&'a str> {
    match written {
        Value::Object(fields) => fields.iter().find_map(|(name, value)| match parsed.get(name) {
            Some(parsed) => unknown_field(value, parsed),
            None => Some(name.as_str()),
        }),
        Value::Array(items) => items.iter().enumerate().find_map(|(index, item)| unknown_field(item, &parsed[index])),
        _ => None,
    }
}
