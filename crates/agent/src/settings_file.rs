//! The settings as a file that users keep or pass on.

use host::{StoreError, command_error, decode_text};
use journal::{Masks, format};
use protocol::model::ModelSettings;
use protocol::port::CommandError;
use protocol::settings::Settings;
use serde_json::Value;
use transfers::search;
use words::t;

pub fn write(mut settings: Settings, with_keys: bool) -> Result<String, CommandError> {
    if !with_keys {
        let masks = Masks::of(&settings);
        let texts = settings.favourites.iter_mut().map(|favourite| &mut favourite.text).chain([&mut settings.profile]);
        texts.for_each(|text| masks.hide(text));
        settings.secrets.clear();
        if search::may_hold_a_key(&settings.search_url) {
            settings.search_url.clear();
        }
        for model in settings.models.iter_mut().chain(&mut settings.transcriber) {
            // A gateway's token may stand in the query.
            (model.base_url, model.api_key) = (without_query(model).to_owned(), String::new());
        }
    }
    serde_json::to_string_pretty(&settings).map_err(command_error)
}

/// A stored key stays with the model that it was for, and a stored secret stays unless the file has one of its name.
pub fn read(bytes: &[u8], stored: &Settings) -> Result<Settings, CommandError> {
    let wrong = |reason: String| command_error(t!("import-wrong", reason = reason));
    let json = decode_text(bytes).ok_or_else(|| wrong(t!("import-not-text")))?;
    let mut value: Value = serde_json::from_str(&json).map_err(|error| wrong(error.to_string()))?;
    let fields = value.as_object_mut().filter(|fields| fields.contains_key("models"));
    // A file written by hand is in the first format.
    fields.ok_or_else(|| wrong(t!("import-no-models")))?.entry("version").or_insert(1.into());
    let mut settings: Settings = format::SETTINGS.read(&value.to_string(), "").map_err(|error| match error {
        StoreError::Newer(_) => command_error(t!("settings-newer")),
        StoreError::Damaged { reason, .. } | StoreError::Unavailable(reason) => wrong(reason),
    })?;
    restore_keys(&mut settings.models, &stored.models);
    restore_keys(settings.transcriber.as_mut_slice(), stored.transcriber.as_slice());
    if settings.search_url.is_empty() && search::may_hold_a_key(&stored.search_url) {
        settings.search_url.clone_from(&stored.search_url);
    }
    let kept = stored.secrets.iter().filter(|secret| settings.secrets.iter().all(|other| other.name != secret.name));
    settings.secrets.extend(kept.cloned().collect::<Vec<_>>());
    Ok(settings)
}

/// Gives each model that came without a key the key of the stored entry that it is. One server may have several
/// accounts, so the address alone does not tell, and where two entries fit neither is taken.
fn restore_keys(imported: &mut [ModelSettings], stored: &[ModelSettings]) {
    let is_alike = |a: &ModelSettings, b: &ModelSettings| {
        (&a.provider, without_query(a), &a.model) == (&b.provider, without_query(b), &b.model)
    };
    let in_file = imported.to_vec();
    for model in imported.iter_mut().filter(|model| model.api_key.is_empty() && !model.base_url.contains('?')) {
        let alike: Vec<_> = stored.iter().filter(|known| is_alike(known, model)).collect();
        let is_only_one = alike.len() == 1 && in_file.iter().filter(|other| is_alike(other, model)).count() == 1;
        if let Some(known) = alike.into_iter().find(|known| is_only_one || known.id == model.id) {
            (model.base_url, model.api_key) = (known.base_url.clone(), known.api_key.clone());
        }
    }
}

fn without_query(model: &ModelSettings) -> &str {
    model.base_url.split('?').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use protocol::settings::{Favourite, Secret};

    fn settings() -> Settings {
        let model = |base_url: &str, api_key: &str| ModelSettings {
            base_url: base_url.into(),
            api_key: api_key.into(),
            ..ModelSettings::default()
        };
        Settings {
            models: vec![model("https://a.test/v1?token=hidden-1", "sk-hidden-2")],
            transcriber: Some(model("https://b.test/v1", "sk-hidden-3")),
            secrets: vec![Secret { name: "pin".into(), value: "hidden-4".into(), ..Secret::default() }],
            step_limit: 9,
            search_url: "https://s.test/?key=hidden-5-0123456&q={query}".into(),
            ..Settings::default()
        }
    }

    #[test]
    fn keys_leave_only_on_request_and_return_to_their_own_address() {
        let favourites = vec![Favourite { text: "Type hidden-4".into(), ..Favourite::default() }];
        assert!(!write(Settings { favourites, ..settings() }, false).unwrap().contains("hidden"));
        let bare = write(settings(), false).unwrap();
        assert_eq!(read(bare.as_bytes(), &settings()), Ok(settings()));
        assert_eq!(read(bare.replace("a.test", "c.test").as_bytes(), &settings()).unwrap().models[0].api_key, "");
        let whole = format!("\u{feff}{}", write(settings(), true).unwrap().replace('\n', "\r\n"));
        assert_eq!(read(whole.as_bytes(), &Settings::default()), Ok(settings()));
    }

    #[test]
    fn a_key_returns_to_its_own_model_and_to_no_other_on_that_server() {
        let entry = |(id, name, key): (&str, &str, &str)| ModelSettings {
            id: protocol::ids::ModelId(id.into()),
            model: name.into(),
            api_key: key.into(),
            base_url: "https://a.test/v1".into(),
            ..ModelSettings::default()
        };
        let models = [("1", "big", "work"), ("2", "small", "home"), ("3", "big", "club"), ("4", "free", "")];
        let transcriber = Some(entry(("", "whisper", "speech")));
        let stored = Settings { models: models.map(entry).into(), transcriber, ..Settings::default() };
        assert_eq!(read(write(stored.clone(), false).unwrap().as_bytes(), &stored).as_ref(), Ok(&stored));

        let keys = |models: &[(&str, &str)]| {
            let models = models.iter().map(|(id, name)| entry((id, name, ""))).collect();
            let file = write(Settings { models, ..Settings::default() }, false).unwrap();
            read(file.as_bytes(), &stored).unwrap().models.into_iter().map(|it| it.api_key).collect::<Vec<_>>()
        };
        assert_eq!(keys(&[("1", "new"), ("7", "small"), ("8", "big"), ("9", "whisper")]), ["", "home", "", ""]);
        assert_eq!(keys(&[("7", "small"), ("2", "small")]), ["", "home"]);
    }

    #[test]
    fn another_kind_of_file_is_refused_with_the_reason() {
        for (file, reason) in [
            (&b"\x89PNG"[..], "not text"),
            (b"{\n \"models\": [,]}", "line 2"),
            (br#"{"version": 1}"#, "no list of models"),
            (br#"{"models": [], "step_limit": "many"}"#, "many"),
            (br#"{"models": [], "version": 99}"#, "newer"),
        ] {
            let refusal = read(file, &settings()).unwrap_err().text;
            assert!(refusal.contains(reason), "{refusal}");
        }
    }
}
