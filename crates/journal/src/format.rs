//! Reads stored JSON, checking its format version before anything else, and bringing an older one up to date.

use host::{SiteFilter, StoreError};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// One kind of stored data.
pub struct Format {
    /// The first turns version 1 into 2, and so on. A field that is merely added needs none, only a default.
    pub migrations: &'static [fn(&mut Value)],
}

pub const EVENT: Format = Format { migrations: &[] };
pub const SETTINGS: Format = Format { migrations: &[settings_to_2] };
pub const WORKFLOW: Format = Format { migrations: &[workflow_to_2] };
/// The record that holds the saved workflows.
pub const WORKFLOW_LIBRARY: Format = Format { migrations: &[library_to_2] };
pub const RECORD: Format = Format { migrations: &[] };

const _: () = assert!(WORKFLOW.version() == protocol::workflow::WORKFLOW_VERSION);
const _: () = assert!(EVENT.version() == protocol::journal::JOURNAL_VERSION);
const _: () = assert!(SETTINGS.version() == protocol::settings::SETTINGS_VERSION);

/// Version 1 stored "no cap" for everyone who had not chosen one, and kept the `www.` of a blocked site.
fn settings_to_2(settings: &mut Value) {
    let Some(settings) = settings.as_object_mut() else { return };
    settings.retain(|name, value| name != "spending_cap_usd" || !value.is_null());
    for site in settings.get_mut("blocked_sites").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(entry) = site.as_str().and_then(SiteFilter::blocking_entry) {
            *site = entry.into();
        }
    }
}

/// In version 1, a line break at the end of a typed text pressed Enter. That becomes a step of its own.
fn workflow_to_2(workflow: &mut Value) {
    let Some(steps) = workflow.get_mut("steps").and_then(Value::as_array_mut) else { return };
    for mut step in std::mem::take(steps) {
        let types = step["tool"] == "type_ax" || step["tool"] == "type_text";
        let text = step["arguments"]["text"].as_str().filter(|_| types).unwrap_or_default().to_owned();
        let typed = text.trim_end_matches(['\r', '\n']);
        let presses = text[typed.len()..].replace("\r\n", "\n").len();
        let enter = (presses > 0).then(|| {
            let mut enter = step.clone();
            (enter["tool"], enter["arguments"]) =
                ("press_keys".into(), json!({ "keys": vec!["Enter"; presses].join(" ") }));
            enter
                .get_mut("effects")
                .and_then(Value::as_array_mut)
                .into_iter()
                .for_each(|it| it.retain(|it| it != "secret"));
            (step["arguments"]["text"], step["expect"]) = (typed.into(), json!({}));
            step.get_mut("effects")
                .and_then(Value::as_array_mut)
                .into_iter()
                .for_each(|it| it.retain(|it| it != "irreversible"));
            enter
        });
        steps.push(step);
        steps.extend(enter);
    }
    workflow["version"] = 2.into();
}

fn library_to_2(record: &mut Value) {
    for saved in record.get_mut("value").and_then(Value::as_array_mut).into_iter().flatten() {
        for name in ["workflow", "repaired"] {
            saved.get_mut(name).into_iter().for_each(workflow_to_2);
        }
    }
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

impl Format {
    pub const fn version(&self) -> u32 {
        self.migrations.len() as u32 + 1
    }

    /// `what` names the data in an error, with a capital. What is stored stays as it was written.
    pub fn read<T: DeserializeOwned>(&self, json: &str, what: &str) -> Result<T, StoreError> {
        let damaged =
            |error: serde_json::Error| StoreError::Damaged { what: what.to_owned(), reason: error.to_string() };
        let version = serde_json::from_str::<Header>(json).map_err(damaged)?.version;
        match self.migrations.get(version.saturating_sub(1) as usize..) {
            None => Err(StoreError::Newer(what.to_owned())),
            Some([]) => serde_json::from_str(json).map_err(damaged),
            Some(due) => {
                let mut value: Value = serde_json::from_str(json).map_err(damaged)?;
                due.iter().for_each(|migrate| migrate(&mut value));
                value["version"] = self.version().into();
                serde_json::from_value(value).map_err(damaged)
            }
        }
    }
}

pub fn write(value: &impl serde::Serialize) -> Result<String, StoreError> {
    serde_json::to_string(value).map_err(|error| StoreError::Unavailable(error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_of_version_1_gain_a_cap_unless_they_had_one_and_block_a_site_without_its_www() {
        let read = |stored: Value| SETTINGS.read::<protocol::settings::Settings>(&stored.to_string(), "It").unwrap();
        let cap = |version: u32, cap: Option<f64>| {
            read(json!({ "version": version, "spending_cap_usd": cap })).spending_cap_usd
        };
        assert_eq!([cap(1, None), cap(1, Some(40.0)), cap(2, None)], [Some(10.0), Some(40.0), None]);
        let blocked = read(json!({ "version": 1, "blocked_sites": ["www.news.test", "pay.shop.test"] })).blocked_sites;
        assert_eq!(blocked, ["news.test", "pay.shop.test"]);
    }

    #[test]
    fn the_enter_that_a_workflow_of_version_1_typed_becomes_a_step() {
        use protocol::workflow::{SavedWorkflow, Workflow};
        let workflow = |version: u32, steps: Value| json!({ "version": version, "name": "Ask", "start": "https://chat.test/", "steps": steps });
        let (target, expect) = (json!({ "role": "textbox", "name": "Message" }), json!({ "text": "Sent" }));
        let lines = json!({ "tool": "set_field", "arguments": { "value": "a\n" } });
        let old = workflow(
            1,
            json!([
                { "tool": "type_ax", "arguments": { "text": "{{secret:a}}\n" }, "target": target, "effects": ["secret", "irreversible"], "expect": expect },
                lines,
            ]),
        );
        let new = workflow(
            2,
            json!([
                { "tool": "type_ax", "arguments": { "text": "{{secret:a}}" }, "target": target, "effects": ["secret"] },
                { "tool": "press_keys", "arguments": { "keys": "Enter" }, "target": target, "effects": ["irreversible"], "expect": expect },
                lines,
            ]),
        );
        let new: Workflow = serde_json::from_value(new).unwrap();
        assert_eq!(WORKFLOW.read(&old.to_string(), "It"), Ok(new.clone()));

        let library = json!({ "version": 1, "value": [{ "workflow": old, "approved": true, "repaired": null }] });
        let mut read: Value = WORKFLOW_LIBRARY.read(&library.to_string(), "It").unwrap();
        let saved: Vec<SavedWorkflow> = serde_json::from_value(read["value"].take()).unwrap();
        assert_eq!(saved, [SavedWorkflow { workflow: new, approved: true, ..SavedWorkflow::default() }]);
    }

    #[test]
    fn older_data_goes_through_the_migrations_after_its_version() {
        let format = Format { migrations: &[|value| value["two"] = true.into(), |value| value["three"] = true.into()] };
        let read = |version: u32| format.read::<Value>(&json!({ "version": version }).to_string(), "It");
        assert_eq!(read(1), Ok(json!({ "version": 3, "two": true, "three": true })));
        assert_eq!(read(2), Ok(json!({ "version": 3, "three": true })));
        assert_eq!(read(3), Ok(json!({ "version": 3 })));
        assert_eq!(read(4), Err(StoreError::Newer("It".into())));
    }
}
