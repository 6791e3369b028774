//! Asks servers about themselves: their models, each model's limits, and whether a tool call really works.

mod connection;
mod discover;
mod listing;
mod local;
mod model_info;

use protocol::model::Prices;
use serde_json::Value;
use std::time::Duration;

/// A run waits this long at most for a server to describe its model.
const PROBE_TIMEOUT: Duration = Duration::from_secs(5);

/// What one source (a probe or the catalogue) says about a model.
#[derive(Clone, Copy, Debug, Default)]
struct ModelHints {
    /// The window that the server enforces.
    window: Option<u32>,
    /// The most that the model can take, whatever window it is given.
    max_window: Option<u32>,
    /// The window to go by when neither the user nor `window` gives one.
    suggested_window: Option<u32>,
    vision: Option<bool>,
    tools: Option<bool>,
    prices: Option<Prices>,
    billions_of_parameters: Option<f64>,
}

impl ModelHints {
    fn or(self, other: Self) -> Self {
        Self {
            window: self.window.or(other.window),
            max_window: self.max_window.or(other.max_window),
            suggested_window: self.suggested_window.or(other.suggested_window),
            vision: self.vision.or(other.vision),
            tools: self.tools.or(other.tools),
            prices: self.prices.or(other.prices),
            billions_of_parameters: self.billions_of_parameters.or(other.billions_of_parameters),
        }
    }
}

/// The first of `paths` that holds a number of tokens. Servers say 0 when they do not know.
fn context_tokens_at(object: &Value, paths: &[&str]) -> Option<u32> {
    paths.iter().find_map(|path| u32::try_from(object.pointer(path)?.as_u64()?).ok().filter(|tokens| *tokens > 0))
}

/// Whether `list` holds `name`, if it is a list.
fn list_contains(list: &Value, name: &str) -> Option<bool> {
    Some(list.as_array()?.iter().any(|item| item == name))
}

/// The parameter count in a name such as `qwen3:4b`, `Llama-3.1-8B-Instruct` or `135M`, in billions.
fn billions_in_name(name: &str) -> Option<f64> {
    name.to_lowercase().split(|c: char| !c.is_ascii_alphanumeric() && c != '.').find_map(|word| {
        let word = word.trim_end_matches(".gguf").trim_start_matches('e');
        let figure = |suffix| word.strip_suffix(suffix)?.parse::<f64>().ok();
        // A lone "1m" is a context length.
        figure('b').or_else(|| figure('m').filter(|millions| *millions >= 50.0).map(|millions| millions / 1000.0))
    })
}
