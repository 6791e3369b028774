//! The extension's files that are written rather than compiled or copied.

use crate::files::Files;
use anyhow::{Context, Result};
use protocol::settings::Language;
use serde_json::{Value, json};
use std::path::Path;
use words::t;

/// In the workspace's root, and ignored by git.
pub const LOCAL_SETTINGS: &str = "outrigger.local.json";

/// The manifest's translated strings, for `_locales/`.
pub fn locales() -> Files {
    let mut files = Files::default();
    for language in Language::ALL {
        words::set_language(language);
        let messages = json!({ "description": { "message": t!("manifest-description") }, "open": { "message": t!("manifest-open") } });
        files.put(Path::new(&language.tag().replace('-', "_")).join("messages.json"), format!("{messages:#}"));
    }
    words::set_language(Language::English);
    files
}

/// A JavaScript module that exports the settings in `file` as JSON text, or null if there is no such file.
pub fn local_settings(file: Option<&Path>) -> Result<String> {
    let checked = |file: &Path| {
        let settings = crate::settings_file::read(file)?;
        for model in &settings.models {
            llm::normalize_settings(model).map_err(|refusal| anyhow::anyhow!(refusal.text))?;
        }
        anyhow::Ok(serde_json::to_string(&settings)?)
    };
    let json = match file.filter(|file| file.exists()) {
        Some(file) => Value::from(checked(file).with_context(|| format!("cannot use {}", file.display()))?),
        None => Value::Null,
    };
    Ok(format!("/** @type {{string | null}} */\nconst settings = {json};\nexport default settings;\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn local_settings_are_optional_and_checked() {
        let dir = tempfile::tempdir().unwrap();
        let file = dir.path().join(LOCAL_SETTINGS);
        assert!(local_settings(Some(&file)).unwrap().contains("= null;"));
        std::fs::write(&file, r#"{ "step_limit": 9 }"#).unwrap();
        assert!(local_settings(Some(&file)).unwrap().contains(r#"\"step_limit\":9"#));
        std::fs::write(&file, r#"{ "step_limits": 9 }"#).unwrap();
        assert!(format!("{:#}", local_settings(Some(&file)).unwrap_err()).contains("no setting `step_limits`"));
    }
}
