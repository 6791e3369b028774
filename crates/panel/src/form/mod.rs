//! The settings as they stand on the screen: text that need not be valid yet.
//!
//! Only text that cannot be parsed into [`Settings`] is rejected here. The background validates the rest.

#[cfg(test)]
mod tests;

use protocol::ids::ModelId;
use protocol::model::{ModelSettings, Prices};
use protocol::port::{CommandError, FoundServer, ProviderInfo};
use protocol::settings::{Secret, Settings};
use serde_json::{Value, json};
use words::t;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Form {
    /// Holds the choices, which cannot be malformed, and whatever the form does not show.
    pub settings: Settings,
    pub models: Vec<ModelForm>,
    pub review_every: String,
    pub step_limit: String,
    pub spending_cap: String,
    pub blocked_sites: String,
    pub allowed_sites: String,
    /// All blank for none.
    pub transcriber: ModelSettings,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelForm {
    pub settings: ModelSettings,
    pub context_tokens: String,
    pub input_price: String,
    pub output_price: String,
    pub cache_read_price: String,
    pub cache_write_price: String,
}

impl Form {
    pub fn new(settings: &Settings) -> Self {
        Self {
            settings: settings.clone(),
            models: settings.models.iter().map(ModelForm::new).collect(),
            review_every: settings.review_every.to_string(),
            step_limit: settings.step_limit.to_string(),
            spending_cap: to_text(settings.spending_cap_usd),
            blocked_sites: settings.blocked_sites.join("\n"),
            allowed_sites: settings.allowed_sites.join("\n"),
            transcriber: settings.transcriber.clone().unwrap_or_default(),
        }
    }

    /// Adds a model that has no provider yet.
    pub fn add_model(&mut self) {
        let is_free = |id: &ModelId| self.models.iter().all(|model| model.settings.id != *id);
        let id = (1..).map(|number| ModelId(format!("model-{number}"))).find(is_free).unwrap_or_default();
        self.models.push(ModelForm::new(&ModelSettings { id, ..ModelSettings::default() }));
    }

    /// Makes a model that was found the navigator, in place of a blank one if there is any. Returns its index.
    pub fn add_found(&mut self, server: &FoundServer, name: &str) -> usize {
        let is_it = |model: &ModelForm| model.settings.base_url == server.base_url && model.settings.model == name;
        let is_blank = |model: &ModelForm| model.settings.provider.is_empty();
        let index = self.models.iter().position(is_it).or(self.models.iter().position(is_blank)).unwrap_or_else(|| {
            self.add_model();
            self.models.len() - 1
        });
        if let Some(ModelForm { settings, .. }) = self.models.get_mut(index) {
            settings.provider.clone_from(&server.provider);
            settings.base_url.clone_from(&server.base_url);
            name.clone_into(&mut settings.model);
            self.settings.navigator = Some(settings.id.clone());
        }
        index
    }

    pub fn remove_model(&mut self, id: &ModelId) {
        self.models.retain(|model| model.settings.id != *id);
        for role in [&mut self.settings.navigator, &mut self.settings.planner, &mut self.settings.describer] {
            role.take_if(|chosen| chosen == id);
        }
    }

    pub fn read(&self) -> Result<Settings, CommandError> {
        // The blank card of a first visit must not stand in the way of the other settings.
        let models = match &self.models[..] {
            [only] if only.settings.provider.is_empty() => &[],
            models => models,
        };
        let read_model = |(index, model): (usize, &ModelForm)| model.read().map_err(|error| at_model(index, error));
        Ok(Settings {
            models: models.iter().enumerate().map(read_model).collect::<Result<_, _>>()?,
            review_every: required("review_every", whole_number("review_every", &self.review_every)?)?,
            step_limit: required("step_limit", whole_number("step_limit", &self.step_limit)?)?,
            spending_cap_usd: dollars("spending_cap_usd", &self.spending_cap)?,
            blocked_sites: entries(&self.blocked_sites),
            allowed_sites: entries(&self.allowed_sites),
            secrets: self.secrets(),
            transcriber: Some(self.transcriber.clone())
                .filter(|it| [&it.base_url, &it.model, &it.api_key].iter().any(|text| !text.trim().is_empty())),
            ..self.settings.clone()
        })
    }

    /// Applies to `latest` only the fields that differ from `loaded`, so that changes made elsewhere meanwhile are
    /// kept.
    pub fn merge_into(&self, loaded: &Self, latest: &Settings) -> Result<Settings, CommandError> {
        let (edited, loaded, mut merged) = (json!(self.read()?), json!(loaded.read()?), json!(latest));
        let names = [&edited, &loaded].into_iter().filter_map(Value::as_object).flat_map(|fields| fields.keys());
        if let Some(merged) = merged.as_object_mut() {
            for name in names.filter(|name| edited.get(name) != loaded.get(name)) {
                merged.remove(name);
                merged.extend(edited.get(name).map(|value| (name.clone(), value.clone())));
            }
        }
        serde_json::from_value(merged).map_err(|error| CommandError { text: error.to_string(), field: None })
    }

    /// The secrets, without a last one that was added and left blank.
    fn secrets(&self) -> Vec<Secret> {
        let mut secrets = self.settings.secrets.clone();
        secrets.pop_if(|last| *last == Secret::default());
        secrets
    }
}

impl ModelForm {
    fn new(settings: &ModelSettings) -> Self {
        Self {
            settings: settings.clone(),
            context_tokens: to_text(settings.context_tokens),
            input_price: to_text(settings.prices.map(|prices| prices.input)),
            output_price: to_text(settings.prices.map(|prices| prices.output)),
            cache_read_price: to_text(settings.prices.and_then(|prices| prices.cache_read)),
            cache_write_price: to_text(settings.prices.and_then(|prices| prices.cache_write)),
        }
    }

    /// Starts again from the provider's defaults. Above all, one provider's key must not be sent to another.
    pub fn choose_provider(&mut self, provider: &ProviderInfo) {
        *self = Self::new(&ModelSettings {
            id: self.settings.id.clone(),
            provider: provider.id.clone(),
            base_url: provider.base_url.clone(),
            model: provider.default_model.clone(),
            ..ModelSettings::default()
        });
    }

    pub fn read(&self) -> Result<ModelSettings, CommandError> {
        if self.settings.provider.is_empty() {
            return Err(field_error("provider", t!("refusal-provider")));
        }
        Ok(ModelSettings {
            context_tokens: whole_number("context_tokens", &self.context_tokens)?,
            prices: self.prices()?,
            ..self.settings.clone()
        })
    }

    fn prices(&self) -> Result<Option<Prices>, CommandError> {
        let input = dollars("prices.input", &self.input_price)?;
        let output = dollars("prices.output", &self.output_price)?;
        let cache_read = dollars("prices.cache_read", &self.cache_read_price)?;
        let cache_write = dollars("prices.cache_write", &self.cache_write_price)?;
        match (input, output, cache_read.or(cache_write)) {
            (Some(input), Some(output), _) => Ok(Some(Prices { input, output, cache_read, cache_write })),
            (None, None, None) => Ok(None),
            (None, ..) => Err(field_error("prices.input", t!("refusal-both-prices"))),
            (_, None, _) => Err(field_error("prices.output", t!("refusal-both-prices"))),
        }
    }
}

/// The name of a field of the model at `index`, within the whole settings.
pub fn model_field(index: usize, field: &str) -> String {
    format!("models.{index}.{field}")
}

/// Prefixes an error's field with the place of its model in the settings.
pub fn at_model(index: usize, error: CommandError) -> CommandError {
    CommandError { field: error.field.map(|field| model_field(index, &field)), ..error }
}

/// Splits a list that has one entry per line, or commas between its entries.
fn entries(text: &str) -> Vec<String> {
    text.split(['\n', ',', ';', '，']).map(str::trim).filter(|entry| !entry.is_empty()).map(str::to_owned).collect()
}

fn to_text(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn field_error(field: &str, text: String) -> CommandError {
    CommandError { text, field: Some(field.to_owned()) }
}

fn required(field: &str, value: Option<u32>) -> Result<u32, CommandError> {
    value.ok_or_else(|| field_error(field, t!("refusal-whole-number")))
}

/// Drops spaces, and turns the full-width characters of an input method into plain ones.
fn normalize_number(text: &str) -> String {
    let narrow = |c: char| match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        '。' => '.',
        _ => c,
    };
    text.chars().filter(|c| !c.is_whitespace()).map(narrow).collect()
}

/// Takes `16384`, `16,384` and `16k`.
fn whole_number(field: &str, text: &str) -> Result<Option<u32>, CommandError> {
    let text = normalize_number(text).to_lowercase();
    if text.is_empty() {
        return Ok(None);
    }
    let (digits, unit) = text.strip_suffix('k').map_or((text.as_str(), 1), |digits| (digits, 1_000));
    let well_grouped = digits.split(',').skip(1).all(|group| group.len() == 3);
    let number = digits.replace(',', "").parse::<u32>().ok().filter(|_| well_grouped);
    required(field, number.and_then(|number| number.checked_mul(unit))).map(Some)
}

/// Takes `0.5`, `$0.50` and `0,5`, but not `1,000`, which is one dollar or a thousand depending on who wrote it.
fn dollars(field: &str, text: &str) -> Result<Option<f64>, CommandError> {
    let text = normalize_number(text);
    if text.is_empty() {
        return Ok(None);
    }
    let text = text.trim_matches('$');
    let ambiguous = text.split_once(',').is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3);
    let amount = text.replace(',', ".").parse::<f64>().ok();
    let amount = amount.filter(|amount| !ambiguous && amount.is_finite() && amount.is_sign_positive());
    amount.map(Some).ok_or_else(|| field_error(field, t!("refusal-dollars")))
}
