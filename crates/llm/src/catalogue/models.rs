//! Hosted models whose servers do not say their window, vision or price.
//!
//! The figures are those of the model catalogue in npm's `@earendil-works/pi-ai` 1.10.0 (December 2026).

use Accepts::{Images, TextOnly};
use protocol::model::Prices;

pub struct KnownModel {
    provider: &'static str,
    name: &'static str,
    pub context_tokens: u32,
    pub vision: bool,
    prices: Option<Prices>,
}

impl KnownModel {
    /// The list price, if `provider` is the one that it is for. Others may charge differently for the same model.
    pub fn prices_at(&self, provider: &str) -> Option<Prices> {
        self.prices.filter(|_| self.provider == provider)
    }
}

/// The model called `name`, or of which `name` is a dated snapshot.
pub fn find(name: &str) -> Option<&'static KnownModel> {
    let is_date = |rest: &str| rest.starts_with("-20") && rest.chars().all(|c| c == '-' || c.is_ascii_digit());
    MODELS.iter().find(|model| name.strip_prefix(model.name).is_some_and(|rest| rest.is_empty() || is_date(rest)))
}

/// Whether the model is of a family that is known to refuse or ignore a temperature.
pub fn has_fixed_temperature(name: &str) -> bool {
    const FAMILIES: &[&str] = &[
        "gpt-5",
        "gpt-6",
        "claude-fable",
        "claude-haiku-5",
        "claude-opus-4-7",
        "claude-opus-4-8",
        "claude-opus-5",
        "claude-sonnet-5",
        "gemini-3",
        "gemini-4",
    ];
    FAMILIES.iter().any(|family| name.starts_with(family))
}

enum Accepts {
    Images,
    TextOnly,
}

const fn row(
    provider: &'static str,
    name: &'static str,
    window: u32,
    accepts: Accepts,
    prices: Option<Prices>,
) -> KnownModel {
    KnownModel { provider, name, context_tokens: window, vision: matches!(accepts, Images), prices }
}

const fn usd(input: f64, output: f64, cache_read: f64, cache_write: f64) -> Option<Prices> {
    Some(Prices { input, output, cache_read: Some(cache_read), cache_write: Some(cache_write) })
}

static MODELS: &[KnownModel] = &[
    row("openai", "gpt-4.1", 1_047_576, Images, usd(2.0, 8.0, 0.5, 2.0)),
    row("openai", "gpt-4.1-mini", 1_047_576, Images, usd(0.4, 1.6, 0.1, 0.4)),
    row("openai", "gpt-4o", 128_000, Images, usd(2.5, 10.0, 1.25, 2.5)),
    row("openai", "gpt-4o-mini", 128_000, Images, usd(0.15, 0.6, 0.075, 0.15)),
    row("openai", "gpt-5", 400_000, Images, usd(1.25, 10.0, 0.125, 1.25)),
    row("openai", "gpt-5-mini", 400_000, Images, usd(0.25, 2.0, 0.025, 0.25)),
    row("openai", "gpt-5-nano", 400_000, Images, usd(0.05, 0.4, 0.005, 0.05)),
    row("openai", "gpt-5.1", 400_000, Images, usd(1.25, 10.0, 0.125, 1.25)),
    row("openai", "gpt-5.2", 400_000, Images, usd(1.75, 14.0, 0.175, 1.75)),
    row("openai", "gpt-5.4", 272_000, Images, usd(2.5, 15.0, 0.25, 2.5)),
    row("openai", "gpt-5.4-mini", 400_000, Images, usd(0.75, 4.5, 0.075, 0.75)),
    row("openai", "gpt-5.4-nano", 400_000, Images, usd(0.2, 1.25, 0.02, 0.2)),
    row("openai", "gpt-5.5", 272_000, Images, usd(5.0, 30.0, 0.5, 5.0)),
    row("openai", "gpt-5.6-luna", 272_000, Images, usd(0.2, 1.2, 0.02, 0.25)),
    row("openai", "gpt-5.6-sol", 272_000, Images, usd(4.0, 20.0, 0.4, 5.0)),
    row("openai", "gpt-5.6-terra", 272_000, Images, usd(2.0, 12.0, 0.2, 2.5)),
    row("openai", "gpt-6-astra", 272_000, Images, usd(10.0, 50.0, 1.0, 12.5)),
    row("openai", "gpt-6-luna", 272_000, Images, usd(0.1, 0.5, 0.01, 0.125)),
    row("openai", "gpt-6-sol", 272_000, Images, usd(2.0, 10.0, 0.2, 2.5)),
    row("openai", "gpt-6.1-sol", 272_000, Images, usd(2.0, 10.0, 0.1, 2.5)),
    row("openai", "gpt-6.1-terra", 272_000, Images, usd(1.0, 5.0, 0.05, 1.25)),
    row("openai", "gpt-6.2-astra", 272_000, Images, usd(8.0, 40.0, 0.4, 10.0)),
    row("openai", "gpt-6.2-sol", 272_000, Images, usd(2.0, 10.0, 0.1, 2.5)),
    row("openai", "gpt-6.3-astra", 272_000, Images, usd(8.0, 40.0, 0.4, 10.0)),
    row("openai", "o3", 200_000, Images, usd(2.0, 8.0, 0.5, 2.0)),
    row("anthropic", "claude-fable-5", 1_000_000, Images, usd(10.0, 50.0, 1.0, 12.5)),
    row("anthropic", "claude-fable-5-1", 1_000_000, Images, usd(10.0, 50.0, 0.25, 12.5)),
    row("anthropic", "claude-fable-5-2", 1_000_000, Images, usd(8.0, 40.0, 0.2, 10.0)),
    row("anthropic", "claude-haiku-4-5", 200_000, Images, usd(1.0, 5.0, 0.1, 1.25)),
    row("anthropic", "claude-haiku-5-5", 1_000_000, Images, usd(0.1, 0.5, 0.01, 0.125)),
    row("anthropic", "claude-opus-4-5", 200_000, Images, usd(5.0, 25.0, 0.5, 6.25)),
    row("anthropic", "claude-opus-4-6", 1_000_000, Images, usd(5.0, 25.0, 0.5, 6.25)),
    row("anthropic", "claude-opus-4-7", 1_000_000, Images, usd(5.0, 25.0, 0.5, 6.25)),
    row("anthropic", "claude-opus-4-8", 1_000_000, Images, usd(5.0, 25.0, 0.5, 6.25)),
    row("anthropic", "claude-opus-5", 1_000_000, Images, usd(5.0, 25.0, 0.5, 6.25)),
    row("anthropic", "claude-opus-5-5", 1_000_000, Images, usd(4.0, 20.0, 0.2, 5.0)),
    row("anthropic", "claude-sonnet-4-6", 1_000_000, Images, usd(3.0, 15.0, 0.3, 3.75)),
    row("anthropic", "claude-sonnet-5", 1_000_000, Images, usd(2.0, 10.0, 0.2, 2.5)),
    row("anthropic", "claude-sonnet-5-5", 1_000_000, Images, usd(2.0, 10.0, 0.1, 2.5)),
    row("gemini", "gemini-2.5-flash", 1_048_576, Images, usd(0.3, 2.5, 0.03, 0.3)),
    row("gemini", "gemini-2.5-flash-lite", 1_048_576, Images, usd(0.1, 0.4, 0.01, 0.1)),
    row("gemini", "gemini-2.5-pro", 1_048_576, Images, usd(0.75, 3.75, 0.075, 0.75)),
    row("gemini", "gemini-3.1-flash-lite", 1_048_576, Images, usd(0.25, 1.5, 0.025, 0.25)),
    row("gemini", "gemini-3.1-pro-preview", 1_048_576, Images, usd(2.0, 12.0, 0.2, 2.0)),
    row("gemini", "gemini-3.5-flash", 1_048_576, Images, usd(1.5, 9.0, 0.15, 1.5)),
    row("gemini", "gemini-3.5-flash-lite", 1_048_576, Images, usd(0.3, 2.5, 0.03, 0.3)),
    row("gemini", "gemini-3.6-flash", 1_048_576, Images, usd(0.75, 3.75, 0.075, 0.75)),
    row("gemini", "gemini-3.7-flash", 1_048_576, Images, usd(0.75, 3.75, 0.075, 0.75)),
    row("gemini", "gemini-3.8-flash", 1_048_576, Images, usd(0.75, 3.75, 0.075, 0.75)),
    row("gemini", "gemini-4-argon", 1_048_576, Images, usd(4.0, 20.0, 0.2, 4.0)),
    row("gemini", "gemini-4-carbon", 1_048_576, Images, usd(4.0, 20.0, 0.2, 4.0)),
    row("gemini", "gemini-4-hydrogen", 1_048_576, Images, usd(1.5, 7.5, 0.075, 1.5)),
    row("gemini", "gemini-4-neon", 1_048_576, Images, usd(3.0, 15.0, 0.15, 3.0)),
    row("gemini", "gemini-flash-latest", 1_048_576, Images, usd(1.5, 9.0, 0.15, 1.5)),
    row("gemini", "gemini-flash-lite-latest", 1_048_576, Images, usd(0.25, 1.5, 0.025, 0.25)),
    row("gemini", "gemini-pro-latest", 1_048_576, Images, usd(2.0, 12.0, 0.2, 2.0)),
    row("cloudflare", "@cf/openai/gpt-oss-120b", 128_000, TextOnly, usd(0.35, 0.75, 0.35, 0.35)),
    row("cloudflare", "@cf/openai/gpt-oss-20b", 128_000, TextOnly, usd(0.2, 0.3, 0.2, 0.2)),
    row("cloudflare", "@cf/qwen/qwen3.8-27b", 262_144, Images, usd(0.45, 3.2, 0.05, 0.45)),
    row("cloudflare", "@cf/zai-org/glm-5.3", 1_048_576, TextOnly, usd(1.4, 4.4, 0.26, 1.4)),
    row("mistral", "mistral-large-latest", 1_048_576, Images, usd(0.7, 2.1, 0.07, 0.7)),
    row("mistral", "mistral-medium-latest", 262_144, Images, usd(1.5, 7.5, 0.15, 1.5)),
    row("mistral", "mistral-small-latest", 262_144, Images, usd(0.15, 0.6, 0.015, 0.15)),
    row("deepseek", "deepseek-flash", 1_000_000, Images, usd(0.3, 1.2, 0.006, 0.3)),
    row("deepseek", "deepseek-v4-pro", 1_000_000, TextOnly, usd(1.32, 3.96, 0.044, 1.32)),
    row("xai", "grok-4.3", 1_000_000, Images, usd(1.25, 2.5, 0.2, 1.25)),
    row("xai", "grok-4.5", 500_000, Images, usd(2.0, 6.0, 0.3, 2.0)),
    row("xai", "grok-4.6", 500_000, Images, usd(2.0, 6.0, 0.5, 2.0)),
    row("xai", "grok-4.7", 500_000, Images, usd(2.0, 6.0, 0.5, 2.0)),
    row("nvidia", "nvidia/nemotron-3.5-lightning-30b-a3b", 262_144, TextOnly, None),
    row("qwen", "qwen3.8-max", 1_000_000, Images, None),
    row("groq", "openai/gpt-oss-120b", 131_072, TextOnly, usd(0.33, 0.71, 0.17, 0.33)),
    row("groq", "openai/gpt-oss-20b", 131_072, TextOnly, usd(0.17, 0.36, 0.09, 0.17)),
    row("groq", "qwen/qwen3.8-27b", 131_072, Images, usd(0.8, 4.0, 0.8, 0.8)),
    row("minimax", "MiniMax-M2.7", 204_800, TextOnly, usd(0.3, 1.2, 0.06, 0.375)),
    row("minimax", "MiniMax-M3", 1_000_000, Images, usd(0.3, 1.2, 0.06, 0.3)),
    row("minimax", "MiniMax-M4", 1_000_000, Images, usd(0.8, 3.1, 0.05, 0.8)),
];

/// Whether the model's signed reasoning is refused once the prompt before it has changed, whoever serves it.
pub fn binds_reasoning_to_history(provider: &str, model: &str) -> bool {
    provider == "anthropic" || model.to_lowercase().contains("claude")
}
