//! Requests and replies, in no provider's format.

use protocol::ids::CallId;
use protocol::model::{ProviderFields, ToolCall, ToolSchema, Usage};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub system: String,
    /// Neighbouring user messages are merged where the provider needs that.
    pub messages: Vec<Message>,
    pub tools: Vec<ToolSchema>,
    /// Asks for a reply that is JSON of this schema, where the server can enforce it. Only without `tools`.
    pub response_schema: Option<serde_json::Value>,
    pub temperature: f64,
    /// The longest reply to ask for.
    pub max_output_tokens: u32,
    /// The window to ask for, from servers that let a request choose.
    pub context_tokens: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    User { text: String, images: Vec<Image> },
    Assistant { text: String, calls: Vec<ToolCall>, private: Option<ProviderFields> },
    ToolResult { id: CallId, name: String, text: String, images: Vec<Image>, failed: bool },
}

/// A picture for a model, as PNG or JPEG. The agent keeps any other file in this type too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub media_type: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    /// Without reasoning, and without the calls that were written in it.
    pub text: String,
    pub reasoning: String,
    pub calls: Vec<ToolCall>,
    pub private: Option<ProviderFields>,
    pub usage: Option<Usage>,
    /// The reply reached the output limit.
    pub cut_off: bool,
}
