//! The models, the store, the clock and the user.

use crate::error::StoreError;
use async_trait::async_trait;
use protocol::ids::{BlobId, ConversationId, Seq};
use protocol::journal::Event;
use protocol::model::{ModelInfo, ModelSettings, Quirks};
use protocol::port::{Delta, Overview};
use std::ops::Range;

pub const ALL_EVENTS: Range<Seq> = Seq(0)..Seq(u32::MAX);

#[async_trait(?Send)]
pub trait Models {
    async fn info(&self, model: &ModelSettings) -> ModelInfo;

    /// Dropping the future aborts the request.
    async fn chat(
        &self,
        model: &ModelSettings,
        quirks: &Quirks,
        request: &llm::Request,
        on_delta: &mut dyn FnMut(Delta),
    ) -> Result<llm::Reply, llm::Error>;
}

/// Keeps JSON and bytes without looking into them. The `journal` crate owns the formats and their versions.
#[async_trait(?Send)]
pub trait Store {
    /// In order.
    async fn events(&self, conversation: &ConversationId, seqs: Range<Seq>) -> Result<Vec<String>, StoreError>;
    /// The last `count` of them.
    async fn latest_events(&self, conversation: &ConversationId, count: u32) -> Result<Vec<String>, StoreError> {
        let mut all = self.events(conversation, ALL_EVENTS).await?;
        Ok(all.split_off(all.len().saturating_sub(count as usize)))
    }
    /// Stores all of them or, on an error, none. Writing the same event twice is harmless.
    async fn put_events(&self, conversation: &ConversationId, events: &[(Seq, String)]) -> Result<(), StoreError>;
    async fn record(&self, key: &str) -> Result<Option<String>, StoreError>;
    async fn put_record(&self, key: &str, json: &str) -> Result<(), StoreError>;
    /// A missing one is [`StoreError::Damaged`].
    async fn blob(&self, id: &BlobId) -> Result<Blob, StoreError>;
    async fn put_blob(&self, id: &BlobId, blob: &Blob) -> Result<(), StoreError>;
    async fn delete_events(&self, conversation: &ConversationId) -> Result<(), StoreError>;
    async fn delete_record(&self, key: &str) -> Result<(), StoreError>;
    /// Deletes every blob whose id begins with `prefix`.
    async fn delete_blobs(&self, prefix: &str) -> Result<(), StoreError>;
}

/// A file of any kind.
pub type Blob = llm::Image;

pub trait Clock {
    /// Since the Unix epoch.
    fn now_ms(&self) -> u64;
    /// The user's date, for the model: `Fri Dec 25 2026`.
    fn today(&self) -> String;
    /// How far the user's clock is ahead of UTC at that instant.
    fn offset_minutes(&self, at_ms: u64) -> i32;
}

/// Is told what happens. The user's answers come back as commands to the conversation.
pub trait User {
    fn event(&self, conversation: &ConversationId, event: &Event, overview: &Overview);
    fn delta(&self, conversation: &ConversationId, delta: Delta);
}
