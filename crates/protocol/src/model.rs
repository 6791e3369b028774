//! What is stored about models and their replies.

use crate::defaults::is_default;
use crate::ids::{CallId, ModelId};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeSet;

/// One model as the user set it up. `None` means "detect it".
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ModelSettings {
    pub id: ModelId,
    /// A row of the provider catalogue.
    pub provider: String,
    pub base_url: String,
    pub api_key: String,
    /// Fills the account's place in the base URL, for providers that have one.
    pub account_id: String,
    pub model: String,
    pub tier: Option<Tier>,
    pub context_tokens: Option<u32>,
    pub vision: Option<bool>,
    pub prices: Option<Prices>,
    /// On the text protocol, whether the server is asked to hold replies to a schema. On by default.
    pub constrain_output: Option<bool>,
    /// Whether the model is told to refer to controls by name rather than by number.
    pub refs_by_name: Option<bool>,
    /// On the text protocol, whether worked examples come before the conversation. By default on the Compact tier.
    pub examples: Option<bool>,
}

/// How many tools a model is shown. Each tier includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    Compact,
    Mid,
    Full,
}

/// US dollars per million tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Prices {
    pub input: f64,
    pub output: f64,
    pub cache_read: Option<f64>,
    pub cache_write: Option<f64>,
}

/// A model's capabilities and prices: the user's settings, completed by asking its server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelInfo {
    pub context_tokens: u32,
    pub tier: Tier,
    pub vision: bool,
    pub prices: Option<Prices>,
    /// The features that the server reports the model as lacking, before any request has failed.
    pub quirks: Quirks,
}

/// Something that a model or its server refuses, so that requests go without it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quirk {
    /// Tools are described in the prompt, and calls are read from the text: the text protocol.
    NoTools,
    NoImages,
    /// The server limits the images in a request, so only the latest is sent.
    OneImage,
    NoResponseFormat,
    NoParameter(String),
    /// The model's template wants user and assistant to alternate, and has no system role.
    StrictTurns,
    /// The server lacks OpenAI's Responses API, so it is spoken to in Chat Completions.
    NoResponsesApi,
}

pub type Quirks = BTreeSet<Quirk>;

/// A tool as it is offered to a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolSchema {
    pub name: String,
    pub description: String,
    /// A JSON Schema for an object, with no references.
    pub parameters: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub id: CallId,
    pub name: String,
    /// An object; or, when the model's arguments were not complete JSON, a string that holds them as written.
    pub arguments: Value,
}

/// Fields of a reply, such as reasoning signatures, that go back unchanged to the provider that sent them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProviderFields {
    /// The API, server and model that sent them. They are never sent to any other.
    pub owner: String,
    pub fields: Value,
}

/// Tokens of one request or many. Each token is in exactly one field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    /// Input that was neither read from a cache nor written to one.
    pub fresh_input: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub cache_read: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub cache_write: u64,
    /// Reasoning included.
    pub output: u64,
}

impl Usage {
    pub fn input(&self) -> u64 {
        self.fresh_input.saturating_add(self.cache_read).saturating_add(self.cache_write)
    }
}

/// Whether this is one of Ollama's cloud models, which a local server lists but forwards to Ollama's own service.
pub fn is_cloud(name: &str) -> bool {
    name.ends_with("cloud")
}

/// Guesses from its name whether a model can chat, as servers list embedding and speech models without marking them.
pub fn can_chat(name: &str) -> bool {
    !["embed", "rerank", "minilm", "bge-", "whisper"].iter().any(|kind| name.to_lowercase().contains(kind))
}
