//! Remembers which rows a workflow has sent, across conversations.

use super::keyless::KeylessRun;
use host::StoreError;
use journal::Records;
use protocol::ids::ConversationId;
use protocol::journal::ItemStatus;
use std::collections::BTreeMap;

/// A note rewrites one of these records, so it costs little however many rows are remembered.
const SHARDS: usize = 64;
/// A full record forgets its oldest row. Keys spread evenly, so that begins at about 47,000 rows, and no more than
/// 51,200 are kept.
const MAX_SHARD_ROWS: usize = 800;
/// Each run takes over what those before it have read, so only the latest few are ever needed.
const MAX_CONVERSATIONS: usize = 8;
const CONVERSATIONS: &str = "conversations";

/// Keys with their statuses, the latest last.
type Shard = Vec<(String, ItemStatus)>;

fn shard_of(key: &str) -> usize {
    key.bytes().fold(0, |shard, byte| (shard * 31 + usize::from(byte)) % SHARDS)
}

/// All that is known of the rows that a workflow has sent.
#[derive(Clone, Default)]
pub struct SentBefore {
    /// From [`SentRows::all`].
    pub by_key: BTreeMap<String, ItemStatus>,
    pub keyless: Vec<KeylessRun>,
}

pub struct SentRows<'a> {
    records: &'a Records,
    scope: String,
}

impl<'a> SentRows<'a> {
    /// `scope` is the workflow's id. In a private window it is the conversation's, which keeps the records off the disk.
    pub fn new(records: &'a Records, scope: &str) -> Self {
        Self { records, scope: scope.into() }
    }

    pub async fn all(&self) -> Result<BTreeMap<String, ItemStatus>, StoreError> {
        let mut all = BTreeMap::new();
        for shard in 0..SHARDS {
            all.extend(self.records.read::<Shard>(&self.record_key(shard)).await?);
        }
        Ok(all)
    }

    pub async fn get(&self, key: &str) -> Result<Option<ItemStatus>, StoreError> {
        let rows: Shard = self.records.read(&self.record_key(shard_of(key))).await?;
        Ok(rows.into_iter().find(|(known, _)| known == key).map(|(_, status)| status))
    }

    /// With `None`, the row is forgotten.
    pub async fn note(&self, key: &str, status: Option<ItemStatus>) -> Result<(), StoreError> {
        let edit = |rows: &mut Shard| {
            rows.retain(|(known, _)| known != key);
            rows.extend(status.map(|status| (key.to_owned(), status)));
            rows.drain(..rows.len().saturating_sub(MAX_SHARD_ROWS));
        };
        self.records.revise(&self.record_key(shard_of(key)), edit).await.map(drop)
    }

    /// Those that have read values for its rows, the latest first. The values stay there, and are deleted with them.
    pub async fn conversations(&self) -> Result<Vec<ConversationId>, StoreError> {
        self.records.read(&self.record_key(CONVERSATIONS)).await
    }

    pub async fn note_conversation(&self, id: &ConversationId) -> Result<(), StoreError> {
        let edit = |all: &mut Vec<ConversationId>| {
            all.retain(|known| known != id);
            all.insert(0, id.clone());
            all.truncate(MAX_CONVERSATIONS);
        };
        self.records.revise(&self.record_key(CONVERSATIONS), edit).await.map(drop)
    }

    pub async fn forget_all(&self) -> Result<(), StoreError> {
        self.records.delete(&self.record_key(CONVERSATIONS)).await?;
        for shard in 0..SHARDS {
            self.records.delete(&self.record_key(shard)).await?;
        }
        Ok(())
    }

    fn record_key(&self, part: impl std::fmt::Display) -> String {
        format!("sent-rows/{}/{part}", self.scope)
    }
}
