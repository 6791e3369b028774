//! The providers, one row each.

pub mod models;

use protocol::port::ProviderInfo;

/// The id of the provider that stands for any server with a Chat Completions API.
pub const GENERIC: &str = ProviderInfo::GENERIC;
/// The place of the user's account id in a base URL.
pub const ACCOUNT_PLACEHOLDER: &str = "{account}";

#[derive(Debug)]
pub struct Provider {
    pub id: &'static str,
    pub name: &'static str,
    /// Other names for it, in lower-case letters and digits.
    pub aliases: &'static [&'static str],
    /// Empty where every user has their own.
    pub base_url: &'static str,
    pub default_model: &'static str,
    pub hosting: Hosting,
    pub api: ApiFormat,
    /// The header that holds the key. Only `authorization` puts `Bearer` before it.
    pub key_header: &'static str,
    /// The endpoints to ask for a model's context window and capabilities.
    pub probes: &'static [Probe],
    pub flags: &'static [ProviderFlag],
}

/// The API that a server speaks. The variants' names are stored, as part of [`protocol::model::ProviderFields::owner`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApiFormat {
    /// OpenAI's Chat Completions, which most servers imitate.
    Chat,
    Responses,
    Anthropic,
    Gemini,
    Ollama,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hosting {
    Local,
    Hosted,
    /// The generic provider, whose address may be either.
    Unknown,
}

/// A way to ask a server about a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    Listing,
    LlamaCpp,
    Ollama,
    /// The models that Ollama has loaded, for when it is reached through `/v1`, which cannot choose a window.
    OllamaLoaded,
    LmStudio,
    LocalAi,
}

/// A way in which a provider differs from others with the same API format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProviderFlag {
    /// Reports usage unasked, and refuses `stream_options`.
    NoStreamOptions,
    /// Gives a key to a user who signs in.
    SignsIn,
    /// Call ids are exactly nine letters or digits.
    NineCharacterIds,
    /// Every assistant message needs `reasoning_content`.
    AlwaysReasoningContent,
    /// Keeps reasoning out of the text when sent `reasoning_split`.
    ReasoningSplit,
    /// Passes `cache_control` on to Anthropic's models.
    RelaysCacheControl,
    /// Lists models at `../models/search`.
    ModelSearch,
}

const LOCAL: Provider = Provider {
    id: "",
    name: "",
    aliases: &[],
    base_url: "",
    default_model: "",
    hosting: Hosting::Local,
    api: ApiFormat::Chat,
    key_header: "authorization",
    probes: &[Probe::Listing],
    flags: &[],
};
const HOSTED: Provider = Provider { hosting: Hosting::Hosted, ..LOCAL };

#[rustfmt::skip]
static PROVIDERS: &[Provider] = &[
    Provider { id: "ollama", name: "Ollama", base_url: "http://localhost:11434", api: ApiFormat::Ollama, probes: &[Probe::Ollama], ..LOCAL },
    Provider { id: "llamacpp", name: "llama.cpp", aliases: &["llamaserver"], base_url: "http://localhost:9931/v1", probes: &[Probe::LlamaCpp], ..LOCAL },
    Provider { id: "lmstudio", name: "LM Studio", base_url: "http://localhost:1234/v1", probes: &[Probe::LmStudio], ..LOCAL },
    Provider { id: "jan", name: "Jan", base_url: "http://localhost:1337/v1", ..LOCAL },
    Provider { id: "vllm", name: "vLLM", base_url: "http://localhost:8000/v1", ..LOCAL },
    Provider { id: "sglang", name: "SGLang", base_url: "http://localhost:30000/v1", ..LOCAL },
    Provider { id: "localai", name: "LocalAI", base_url: "http://localhost:8080/v1", probes: &[Probe::LocalAi], ..LOCAL },
    Provider { id: "openai", name: "OpenAI", base_url: "https://api.openai.com/v1", default_model: "gpt-5.5", api: ApiFormat::Responses, ..HOSTED },
    Provider { id: "azure", name: "Azure OpenAI", api: ApiFormat::Responses, key_header: "api-key", probes: &[], ..HOSTED },
    Provider { id: "anthropic", name: "Anthropic", aliases: &["claude"], base_url: "https://api.anthropic.com/v1", default_model: "claude-sonnet-4-6", api: ApiFormat::Anthropic, key_header: "x-api-key", ..HOSTED },
    Provider { id: "gemini", name: "Google Gemini", aliases: &["google"], base_url: "https://generativelanguage.googleapis.com/v1beta", default_model: "gemini-3.8-flash", api: ApiFormat::Gemini, key_header: "x-goog-api-key", ..HOSTED },
    Provider { id: "cloudflare", name: "Cloudflare Workers AI", aliases: &["workersai"], base_url: "https://api.cloudflare.com/client/v4/accounts/{account}/ai/v1", default_model: "@cf/qwen/qwen3.8-27b", probes: &[], flags: &[ProviderFlag::ModelSearch], ..HOSTED },
    Provider { id: "mistral", name: "Mistral", aliases: &["mistralai"], base_url: "https://api.mistral.ai/v1", default_model: "mistral-large-latest", flags: &[ProviderFlag::NoStreamOptions, ProviderFlag::NineCharacterIds], ..HOSTED },
    Provider { id: "deepseek", name: "DeepSeek", base_url: "https://api.deepseek.com", default_model: "deepseek-flash", flags: &[ProviderFlag::AlwaysReasoningContent], ..HOSTED },
    Provider { id: "xai", name: "xAI", aliases: &["grok"], base_url: "https://api.x.ai/v1", default_model: "grok-4.3", api: ApiFormat::Responses, ..HOSTED },
    Provider { id: "nvidia", name: "Nvidia NIM", aliases: &["nim"], base_url: "https://integrate.api.nvidia.com/v1", default_model: "nvidia/nemotron-3.5-lightning-30b-a3b", ..HOSTED },
    Provider { id: "groq", name: "Groq", base_url: "https://api.groq.com/openai/v1", default_model: "openai/gpt-oss-120b", ..HOSTED },
    Provider { id: "minimax", name: "MiniMax", base_url: "https://api.minimax.io/v1", default_model: "MiniMax-M2.7", flags: &[ProviderFlag::ReasoningSplit], ..HOSTED },
    Provider { id: "qwen", name: "Qwen", aliases: &["alibaba", "dashscope"], base_url: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", default_model: "qwen3.8-max", ..HOSTED },
    Provider { id: "openrouter", name: "OpenRouter", base_url: "https://openrouter.ai/api/v1", default_model: "openrouter/free", flags: &[ProviderFlag::RelaysCacheControl, ProviderFlag::SignsIn], ..HOSTED },
    Provider { id: GENERIC, name: "OpenAI-compatible endpoint or gateway", aliases: &["", "compatible", "custom", "generic", "gateway", "openaicompat"], hosting: Hosting::Unknown, probes: &[Probe::LlamaCpp, Probe::OllamaLoaded, Probe::LmStudio, Probe::Listing], ..LOCAL },
];

/// The provider with this id, name or alias, ignoring case and punctuation.
pub fn find(name: &str) -> Option<&'static Provider> {
    let plain = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let name = plain(name);
    rows().find(|row| plain(row.id) == name || plain(row.name) == name || row.aliases.contains(&name.as_str()))
}

pub fn rows() -> impl Iterator<Item = &'static Provider> {
    PROVIDERS.iter()
}

/// The catalogue, for the settings form.
pub fn providers() -> Vec<ProviderInfo> {
    rows()
        .map(|row| ProviderInfo {
            id: row.id.into(),
            name: row.name.into(),
            base_url: row.base_url.into(),
            default_model: row.default_model.into(),
            local: row.hosting == Hosting::Local,
            needs_key: row.hosting == Hosting::Hosted,
            needs_account_id: row.base_url.contains(ACCOUNT_PLACEHOLDER),
            signs_in: row.flags.contains(&ProviderFlag::SignsIn),
        })
        .collect()
}

/// Where local servers listen unless told otherwise. LocalAI's port is also that of older llama.cpp.
pub fn default_local_urls() -> Vec<String> {
    rows().filter(|row| row.hosting == Hosting::Local).map(|row| row.base_url.into()).collect()
}
