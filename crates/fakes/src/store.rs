//! A store in memory.

use async_trait::async_trait;
use host::{Blob, Store, StoreError};
use protocol::ids::{BlobId, ConversationId, Seq};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use tokio::task::yield_now;

/// Like a real database, it lets other tasks run before a write takes effect.
#[derive(Default)]
pub struct MemoryStore {
    events: RefCell<BTreeMap<ConversationId, BTreeMap<Seq, String>>>,
    records: RefCell<BTreeMap<String, String>>,
    blobs: RefCell<BTreeMap<BlobId, Blob>>,
}

impl MemoryStore {
    /// All that a real database would have on the disk, as one text.
    pub fn contents(&self) -> String {
        let blobs = self.blobs.borrow();
        let blobs: Vec<_> = blobs.iter().map(|(id, blob)| (id, String::from_utf8_lossy(&blob.bytes))).collect();
        format!("{:?} {:?} {blobs:?}", self.events.borrow(), self.records.borrow())
    }
}

#[async_trait(?Send)]
impl Store for MemoryStore {
    async fn events(&self, conversation: &ConversationId, seqs: Range<Seq>) -> Result<Vec<String>, StoreError> {
        let all = self.events.borrow();
        let wanted = all.get(conversation).into_iter().flatten().filter(|(seq, _)| seqs.contains(*seq));
        Ok(wanted.map(|(_, json)| json.clone()).collect())
    }

    async fn put_events(&self, conversation: &ConversationId, events: &[(Seq, String)]) -> Result<(), StoreError> {
        yield_now().await;
        self.events.borrow_mut().entry(conversation.clone()).or_default().extend(events.iter().cloned());
        Ok(())
    }

    async fn record(&self, key: &str) -> Result<Option<String>, StoreError> {
        Ok(self.records.borrow().get(key).cloned())
    }

    async fn put_record(&self, key: &str, json: &str) -> Result<(), StoreError> {
        yield_now().await;
        self.records.borrow_mut().insert(key.into(), json.into());
        Ok(())
    }

    async fn blob(&self, id: &BlobId) -> Result<Blob, StoreError> {
        self.blobs
            .borrow()
            .get(id)
            .cloned()
            .ok_or_else(|| StoreError::Damaged { what: id.0.clone(), reason: "it is missing".into() })
    }

    async fn put_blob(&self, id: &BlobId, blob: &Blob) -> Result<(), StoreError> {
        yield_now().await;
        self.blobs.borrow_mut().insert(id.clone(), blob.clone());
        Ok(())
    }

    async fn delete_events(&self, conversation: &ConversationId) -> Result<(), StoreError> {
        yield_now().await;
        self.events.borrow_mut().remove(conversation);
        Ok(())
    }

    async fn delete_record(&self, key: &str) -> Result<(), StoreError> {
        yield_now().await;
        self.records.borrow_mut().remove(key);
        Ok(())
    }

    async fn delete_blobs(&self, prefix: &str) -> Result<(), StoreError> {
        yield_now().await;
        self.blobs.borrow_mut().retain(|id, _| !id.0.starts_with(prefix));
        Ok(())
    }
}
