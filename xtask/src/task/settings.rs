//! Makes the extension's settings from a file and flags.

use crate::usage::BadUsage;
use crate::{models, settings_file};
use anyhow::{Context, Result};
use protocol::ids::ModelId;
use protocol::model::{ModelSettings, Tier};
use protocol::port::{ListModels, ListProviders, SaveSettings};
use protocol::settings::Settings;
use runner::Port;
use std::path::{Path, PathBuf};

const GENERIC_PROVIDER: &str = "openai-compatible";
const GENERIC_CONTEXT_TOKENS: u32 = 16_384;
/// The model name to send when a server lists no models. One that serves a single model takes any name.
const UNNAMED_MODEL: &str = "default";

#[derive(Default, clap::Args)]
pub struct Flags {
    /// A provider of the catalogue. With neither this nor --base-url, a local server is looked for
    #[arg(long, value_name = "ID")]
    provider: Option<String>,
    /// The model server. Without --provider, any that is OpenAI-compatible: Full tier, 16k
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// By default the provider's own, or the first that the server lists
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    #[arg(long, value_name = "compact|mid|full", value_parser = super::by_name::<Tier>)]
    tier: Option<Tier>,
    /// The model's window
    #[arg(long, value_name = "TOKENS", value_parser = clap::value_parser!(u32).range(1..))]
    context: Option<u32>,
    /// The extension's settings as JSON. The flags above change its navigator model
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
}

impl Flags {
    /// Whether a flag or the settings file names a model. If not, a task looks for a local server and a workflow goes without a model.
    pub fn has_model(&self, settings: &Settings) -> bool {
        self.model.is_some() || settings.models.iter().any(|model| !model.provider.is_empty())
    }

    pub fn settings(&self, api_key: Option<String>) -> Result<Settings> {
        let bad_file = |path: &Path, error| BadUsage(format!("cannot use {}: {error:#}", path.display()));
        let from_file =
            self.settings.as_deref().map(|path| settings_file::read(path).map_err(|error| bad_file(path, error)));
        let mut settings = from_file.transpose()?.unwrap_or_default();
        let model = navigator(&mut settings);
        if self.provider.as_ref().is_some_and(|provider| !model.provider.is_empty() && *provider != model.provider) {
            // The file's address, key and model name belong to another provider.
            *model = ModelSettings { id: model.id.clone(), ..ModelSettings::default() };
        }
        let api_key = api_key.filter(|key| !key.is_empty());
        let texts = [&mut model.provider, &mut model.base_url, &mut model.model, &mut model.api_key];
        for (field, flag) in texts.into_iter().zip([&self.provider, &self.base_url, &self.model, &api_key]) {
            if let Some(value) = flag {
                field.clone_from(value);
            }
        }
        model.tier = self.tier.or(model.tier);
        model.context_tokens = self.context.or(model.context_tokens);
        if model.provider.is_empty() && (self.base_url.is_some() || !model.base_url.is_empty()) {
            model.provider = GENERIC_PROVIDER.into();
            model.tier.get_or_insert(Tier::Full);
            model.context_tokens.get_or_insert(GENERIC_CONTEXT_TOKENS);
        }
        Ok(settings)
    }
}

fn navigator(settings: &mut Settings) -> &mut ModelSettings {
    if settings.models.is_empty() {
        settings.models.push(ModelSettings { id: ModelId("task".into()), ..ModelSettings::default() });
    }
    let index = settings.models.iter().position(|model| Some(&model.id) == settings.navigator.as_ref());
    &mut settings.models[index.unwrap_or(0)]
}

/// Fills in a missing provider or model name by asking the servers.
pub async fn complete(port: &mut Port, settings: &mut Settings) -> Result<()> {
    let model = navigator(settings);
    if model.provider.is_empty() {
        let found = models::running().await.iter().find_map(models::first_chat_model);
        let found = found.context("no local model server answers. Start one, or give --base-url or --provider")?;
        (model.provider, model.base_url) = (found.provider, found.base_url);
        if model.model.is_empty() {
            model.model = found.model;
        }
    }
    if model.model.is_empty() {
        model.model = default_model(port, model).await?;
    }
    Ok(())
}

pub async fn save(port: &mut Port, settings: Settings) -> Result<()> {
    let saved = port.try_request(SaveSettings { settings }).await?;
    saved.map(drop).map_err(|refusal| {
        let field = refusal.field.map(|field| format!(" ({field})")).unwrap_or_default();
        BadUsage(format!("the settings were refused{field}: {}", refusal.text)).into()
    })
}

async fn default_model(port: &mut Port, model: &ModelSettings) -> Result<String> {
    let providers = port.request(ListProviders {}).await?;
    if let Some(provider) = providers.into_iter().find(|it| it.id == model.provider && !it.default_model.is_empty()) {
        return Ok(provider.default_model);
    }
    // A server need not list its models. If it is down, the task's own request says so.
    let listed = port.try_request(ListModels { model: model.clone() }).await?.unwrap_or_default();
    Ok(listed
        .into_iter()
        .find(|name| protocol::model::can_chat(name) && !protocol::model::is_cloud(name))
        .unwrap_or_else(|| UNNAMED_MODEL.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_file(contents: &str, flags: Flags) -> Result<Settings> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, contents)?;
        Flags { settings: Some(file.path().into()), ..flags }.settings(None)
    }

    #[test]
    fn a_base_url_alone_means_the_generic_provider() {
        let settings =
            Flags { base_url: Some("http://a.test/v1".into()), ..Flags::default() }.settings(Some("key".into()));
        let expected = ModelSettings {
            id: ModelId("task".into()),
            provider: "openai-compatible".into(),
            base_url: "http://a.test/v1".into(),
            api_key: "key".into(),
            tier: Some(Tier::Full),
            context_tokens: Some(16_384),
            ..ModelSettings::default()
        };
        assert_eq!(settings.unwrap().models, [expected]);
    }

    #[test]
    fn flags_change_only_the_navigator_and_its_key_stays_with_its_provider() {
        let file =
            r#"{"navigator": "b", "models": [{"id": "a"}, {"id": "b", "provider": "groq", "api_key": "secret"}]}"#;
        let same = with_file(file, Flags { model: Some("m".into()), ..Flags::default() }).unwrap().models;
        assert_eq!([&same[0].model, &same[1].model, &same[1].api_key], ["", "m", "secret"]);
        let other = with_file(file, Flags { provider: Some("openai".into()), ..Flags::default() }).unwrap().models;
        assert_eq!([&other[1].provider, &other[1].api_key], ["openai", ""]);
    }

    #[test]
    fn a_faulty_file_is_bad_usage_that_names_the_fault() {
        let cases = [
            (r#"{"spending_cap": 1}"#, "`spending_cap`"),
            (r#"{"models": [{"modle": "x"}]}"#, "`modle`"),
            (r#"{"step_limit": "many"}"#, "many"),
            ("[]", "object"),
            ("{", "line 1"),
        ];
        for (contents, fault) in cases {
            let error = with_file(contents, Flags::default()).unwrap_err();
            assert!(error.is::<BadUsage>() && error.to_string().contains(fault), "{contents}: {error}");
        }
    }
}
