//! Reads stored JSON, checking its format version before anything else, and bringing an older one up to date.

use host::{SiteFilter, StoreError};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// One kind of stored data.
pub struct Format {
    /// The first turns version 1 into 2, and so on. A field that is merely added needs none, only a default.
    pub migrations: &'static [fn(&mut Value)],
}

pub const EVENT: Format = Format { migrations: &[] };
pub const SETTINGS: Format = Format { migrations: &[settings_to_2] };
pub const WORKFLOW: Format = Format { migrations: &[] };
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
    use serde_json::json;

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
    fn older_data_goes_through_the_migrations_after_its_version() {
        let format = Format { migrations: &[|value| value["two"] = true.into(), |value| value["three"] = true.into()] };
        let read = |version: u32| format.read::<Value>(&json!({ "version": version }).to_string(), "It");
        assert_eq!(read(1), Ok(json!({ "version": 3, "two": true, "three": true })));
        assert_eq!(read(2), Ok(json!({ "version": 3, "three": true })));
        assert_eq!(read(3), Ok(json!({ "version": 3 })));
        assert_eq!(read(4), Err(StoreError::Newer("It".into())));
    }
}
