//! Keeps all that belongs to a private window off the disk, and passes everything else on to the database.
//!
//! What is private is in memory, and the service stays alive while there is any. In case Chrome ends its worker all the
//! same, each change is also noted in session storage, which is in the browser's memory, for as long as it has room.

use crate::platform::Platform;
use async_trait::async_trait;
use base64::prelude::*;
use futures::lock::{Mutex, MutexGuard};
use host::{Blob, Store, StoreError};
use protocol::ids::{BlobId, ConversationId, Seq, is_private};
use protocol::port::CommandError;
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use words::t;

/// Holds the number of notes. Each note is under this key and its index.
const SESSION_KEY: &str = "private";
/// Session storage has 10 MB in all, and the rest must stay free for the tabs' bindings and drafts.
const MAX_NOTED_BYTES: usize = 4 << 20;

pub struct PrivateStore {
    database: Rc<dyn Store>,
    platform: Rc<dyn Platform>,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    is_restored: bool,
    events: BTreeMap<ConversationId, BTreeMap<Seq, String>>,
    records: BTreeMap<String, String>,
    blobs: BTreeMap<BlobId, Blob>,
    notes: usize,
    noted_bytes: usize,
    /// The notes have outgrown their room, and are given up until something is deleted.
    is_too_large: bool,
    alive: Option<Rc<dyn Any>>,
}

/// One write, as session storage holds it.
#[derive(Serialize, Deserialize)]
enum Note {
    Events(ConversationId, Vec<(Seq, String)>),
    Record(String, String),
    Blob { id: BlobId, media_type: String, base64: String },
}

impl Note {
    fn of_blob(id: &BlobId, blob: &Blob) -> Self {
        Self::Blob { id: id.clone(), media_type: blob.media_type.clone(), base64: BASE64_STANDARD.encode(&blob.bytes) }
    }
}

impl Memory {
    fn count(&self) -> usize {
        self.events.len() + self.records.len() + self.blobs.len()
    }

    fn apply(&mut self, note: Note) -> Result<(), StoreError> {
        match note {
            Note::Events(id, events) => self.events.entry(id).or_default().extend(events),
            Note::Record(key, json) => drop(self.records.insert(key, json)),
            Note::Blob { id, media_type, base64 } => {
                self.blobs.insert(id, Blob { media_type, bytes: BASE64_STANDARD.decode(base64).map_err(unavailable)? });
            }
        }
        Ok(())
    }

    fn as_notes(&self) -> Vec<Note> {
        let events = self.events.iter().map(|(id, all)| Note::Events(id.clone(), all.clone().into_iter().collect()));
        let records = self.records.iter().map(|(key, json)| Note::Record(key.clone(), json.clone()));
        events.chain(records).chain(self.blobs.iter().map(|(id, blob)| Note::of_blob(id, blob))).collect()
    }
}

fn unavailable(error: impl ToString) -> StoreError {
    StoreError::Unavailable(error.to_string())
}

fn note_key(index: usize) -> String {
    format!("{SESSION_KEY}/{index}")
}

impl PrivateStore {
    pub fn new(database: Rc<dyn Store>, platform: Rc<dyn Platform>) -> Self {
        Self { database, platform, memory: Mutex::default() }
    }

    /// With what an earlier worker noted.
    async fn memory(&self) -> Result<MutexGuard<'_, Memory>, StoreError> {
        let mut memory = self.memory.lock().await;
        if !memory.is_restored {
            let read = async |key: &str| self.platform.session_value(key).await.map_err(|it| unavailable(it.text));
            let notes = read(SESSION_KEY).await?.and_then(|count| count.parse().ok()).unwrap_or_default();
            let mut restored = Memory { is_restored: true, notes, ..Memory::default() };
            for index in 0..notes {
                let json = read(&note_key(index)).await?.unwrap_or_default();
                restored.noted_bytes += json.len();
                restored.apply(serde_json::from_str(&json).map_err(unavailable)?)?;
            }
            restored.alive = (notes > 0).then(|| self.platform.keep_alive());
            *memory = restored;
        }
        Ok(memory)
    }

    async fn put(&self, note: Note) -> Result<(), StoreError> {
        let mut memory = self.memory().await?;
        memory.alive.get_or_insert_with(|| self.platform.keep_alive());
        let noted = self.add_note(&mut memory, &note).await;
        self.give_up_notes_unless(noted, &mut memory).await;
        memory.apply(note)
    }

    /// The notes are written anew, so that nothing of what was deleted stays in them.
    async fn delete(&self, remove: impl FnOnce(&mut Memory)) -> Result<(), StoreError> {
        let mut memory = self.memory().await?;
        let before = memory.count();
        remove(&mut memory);
        if memory.count() == before {
            return Ok(());
        }
        let renew = async {
            self.clear_notes(&mut memory).await?;
            memory.is_too_large = false;
            for note in memory.as_notes() {
                self.add_note(&mut memory, &note).await?;
            }
            Ok(())
        };
        let noted = renew.await;
        self.give_up_notes_unless(noted, &mut memory).await;
        if memory.count() == 0 {
            memory.alive = None;
        }
        Ok(())
    }

    async fn add_note(&self, memory: &mut Memory, note: &Note) -> Result<(), CommandError> {
        if memory.is_too_large {
            return Ok(());
        }
        let json = serde_json::to_string(note).map_err(host::command_error)?;
        if memory.noted_bytes + json.len() > MAX_NOTED_BYTES {
            memory.is_too_large = true;
            return self.clear_notes(memory).await;
        }
        self.platform.set_session_value(&note_key(memory.notes), &json).await?;
        (memory.notes, memory.noted_bytes) = (memory.notes + 1, memory.noted_bytes + json.len());
        self.platform.set_session_value(SESSION_KEY, &memory.notes.to_string()).await
    }

    async fn clear_notes(&self, memory: &mut Memory) -> Result<(), CommandError> {
        self.platform.set_session_value(SESSION_KEY, "0").await?;
        memory.noted_bytes = 0;
        for index in 0..std::mem::take(&mut memory.notes) {
            self.platform.set_session_value(&note_key(index), "").await?;
        }
        Ok(())
    }

    /// The memory is what counts, so a failure is only logged. Notes with a gap would restore a wrong conversation.
    async fn give_up_notes_unless(&self, noted: Result<(), CommandError>, memory: &mut Memory) {
        let Err(error) = noted else { return };
        memory.is_too_large = true;
        for error in [error].into_iter().chain(self.clear_notes(memory).await.err()) {
            self.platform.log_error("could not guard a private conversation against a restart", &error.text);
        }
    }
}

#[async_trait(?Send)]
impl Store for PrivateStore {
    async fn events(&self, id: &ConversationId, seqs: Range<Seq>) -> Result<Vec<String>, StoreError> {
        if !is_private(&id.0) {
            return self.database.events(id, seqs).await;
        }
        let memory = self.memory().await?;
        let wanted = memory.events.get(id).into_iter().flatten().filter(|(seq, _)| seqs.contains(*seq));
        Ok(wanted.map(|(_, json)| json.clone()).collect())
    }

    async fn latest_events(&self, id: &ConversationId, count: u32) -> Result<Vec<String>, StoreError> {
        if !is_private(&id.0) {
            return self.database.latest_events(id, count).await;
        }
        let mut all = self.events(id, host::ALL_EVENTS).await?;
        Ok(all.split_off(all.len().saturating_sub(count as usize)))
    }

    async fn put_events(&self, id: &ConversationId, events: &[(Seq, String)]) -> Result<(), StoreError> {
        match is_private(&id.0) {
            true => self.put(Note::Events(id.clone(), events.to_vec())).await,
            false => self.database.put_events(id, events).await,
        }
    }

    async fn record(&self, key: &str) -> Result<Option<String>, StoreError> {
        match is_private(key) {
            true => Ok(self.memory().await?.records.get(key).cloned()),
            false => self.database.record(key).await,
        }
    }

    async fn put_record(&self, key: &str, json: &str) -> Result<(), StoreError> {
        match is_private(key) {
            true => self.put(Note::Record(key.to_owned(), json.to_owned())).await,
            false => self.database.put_record(key, json).await,
        }
    }

    async fn blob(&self, id: &BlobId) -> Result<Blob, StoreError> {
        let missing = || StoreError::Damaged { what: t!("stored-file"), reason: t!("store-missing") };
        match is_private(&id.0) {
            true => self.memory().await?.blobs.get(id).cloned().ok_or_else(missing),
            false => self.database.blob(id).await,
        }
    }

    async fn put_blob(&self, id: &BlobId, blob: &Blob) -> Result<(), StoreError> {
        match is_private(&id.0) {
            true => self.put(Note::of_blob(id, blob)).await,
            false => self.database.put_blob(id, blob).await,
        }
    }

    async fn delete_events(&self, id: &ConversationId) -> Result<(), StoreError> {
        match is_private(&id.0) {
            true => self.delete(|memory| drop(memory.events.remove(id))).await,
            false => self.database.delete_events(id).await,
        }
    }

    async fn delete_record(&self, key: &str) -> Result<(), StoreError> {
        match is_private(key) {
            true => self.delete(|memory| drop(memory.records.remove(key))).await,
            false => self.database.delete_record(key).await,
        }
    }

    async fn delete_blobs(&self, prefix: &str) -> Result<(), StoreError> {
        match is_private(prefix) {
            true => self.delete(|memory| memory.blobs.retain(|id, _| !id.0.starts_with(prefix))).await,
            false => self.database.delete_blobs(prefix).await,
        }
    }
}
