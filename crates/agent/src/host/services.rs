//! The models, the store, the clock and the user.

use async_trait::async_trait;
use protocol::ids::{BlobId, ConversationId, Seq};
use protocol::journal::{Event, Notice};
use protocol::model::{Facts, ModelSettings, Quirks};
use protocol::port::{Delta, Overview};
use std::fmt;
use std::ops::Range;
use std::rc::Rc;
use words::t;

/// What all conversations share.
#[derive(Clone)]
pub struct Host {
    pub models: Rc<dyn Models>,
    pub records: Rc<crate::records::Records>,
    pub store: Rc<dyn Store>,
    pub clock: Rc<dyn Clock>,
    pub user: Rc<dyn User>,
}

#[async_trait(?Send)]
pub trait Models {
    async fn facts(&self, model: &ModelSettings) -> Facts;

    /// Dropping the future aborts the request.
    async fn chat(
        &self,
        model: &ModelSettings,
        quirks: &Quirks,
        request: &llm::Request,
        on_delta: &mut dyn FnMut(Delta),
    ) -> Result<llm::Reply, llm::Error>;
}

/// Keeps JSON and bytes without looking into them. The agent owns the formats and their versions.
#[async_trait(?Send)]
pub trait Store {
    /// In order.
    async fn events(&self, conversation: &ConversationId, seqs: Range<Seq>) -> Result<Vec<String>, StoreError>;
    /// The last `count` of them.
    async fn latest_events(&self, conversation: &ConversationId, count: u32) -> Result<Vec<String>, StoreError> {
        let mut all = self.events(conversation, crate::journal::ALL_EVENTS).await?;
        Ok(all.split_off(all.len().saturating_sub(count as usize)))
    }
    /// All or none. Writing the same event twice is harmless.
    async fn put_events(&self, conversation: &ConversationId, events: &[(Seq, String)]) -> Result<(), StoreError>;
    async fn record(&self, key: &str) -> Result<Option<String>, StoreError>;
    async fn put_record(&self, key: &str, json: &str) -> Result<(), StoreError>;
    async fn blob(&self, id: &BlobId) -> Result<Blob, StoreError>;
    async fn put_blob(&self, id: &BlobId, blob: &Blob) -> Result<(), StoreError>;
    async fn delete_events(&self, conversation: &ConversationId) -> Result<(), StoreError>;
    async fn delete_record(&self, key: &str) -> Result<(), StoreError>;
    /// All whose ids begin so.
    async fn delete_blobs(&self, prefix: &str) -> Result<(), StoreError>;
}

/// A file of any kind.
pub type Blob = llm::Image;

/// `what` names the data, in the user's language and with a capital.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StoreError {
    Unavailable(String),
    Newer(String),
    Damaged { what: String, reason: String },
}

impl std::error::Error for StoreError {}

impl fmt::Display for StoreError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Unavailable(reason) => t!("store-unavailable", reason = reason),
            Self::Newer(what) => t!("store-newer", what = what),
            Self::Damaged { what, reason } => t!("store-damaged", what = what, reason = reason),
        })
    }
}

impl From<StoreError> for Notice {
    fn from(error: StoreError) -> Self {
        Self::new("storage", error.to_string())
    }
}

pub trait Clock {
    /// Since the Unix epoch.
    fn now_ms(&self) -> u64;
    /// The user's date, for the model: `Fri Dec 25 2026`.
    fn today(&self) -> String;
    /// How far the user's clock is ahead of UTC at that instant.
    fn offset_minutes(&self, at_ms: u64) -> i32;
}

/// Hears what happens. The user's answers come back through [`crate::Conversation`].
pub trait User {
    fn event(&self, conversation: &ConversationId, event: &Event, overview: &Overview);
    fn delta(&self, conversation: &ConversationId, delta: Delta);
}
