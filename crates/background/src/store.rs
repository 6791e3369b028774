//! The agent's store in IndexedDB, which belongs to the extension's origin and so is out of content scripts' reach.

use async_trait::async_trait;
use futures::lock::Mutex;
use host::{Store, StoreError};
use idb::{DatabaseEvent, Factory, KeyRange, ObjectStoreParams, TransactionMode, TransactionResult};
use js_sys::{Array, Uint8Array};
use protocol::ids::{BlobId, ConversationId, Seq};
use std::ops::Range;
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue};
use words::t;

const NAME: &str = "outrigger";
const VERSION: u32 = 1;
/// Journal events as JSON, keyed by `[conversation, seq]`.
const EVENTS: &str = "events";
/// Settings and other records as JSON, keyed by name.
const RECORDS: &str = "records";
/// Files as `[media type, bytes]`, keyed by id. Recordings are here too: see `recording/storage.rs`.
const BLOBS: &str = "blobs";

#[derive(Default)]
pub struct Database {
    connection: Mutex<Option<Rc<idb::Database>>>,
}

impl Database {
    async fn transaction(&self, store: &str, mode: TransactionMode) -> Result<idb::Transaction, idb::Error> {
        let mut connection = self.connection.lock().await;
        // The browser may close a connection, for instance when its data is cleared. Then a new one is made.
        if let Some(transaction) = connection.as_ref().and_then(|database| database.transaction(&[store], mode).ok()) {
            return Ok(transaction);
        }
        let mut request = Factory::new()?.open(NAME, Some(VERSION))?;
        request.on_upgrade_needed(|event| {
            let create = |name| event.database()?.create_object_store(name, ObjectStoreParams::new());
            if let Err(error) = [EVENTS, RECORDS, BLOBS].into_iter().try_for_each(|name| create(name).map(drop)) {
                crate::log::error("could not create its database", error);
            }
        });
        connection.insert(Rc::new(request.await?)).transaction(&[store], mode)
    }

    pub async fn get_raw_blob(&self, key: &str) -> Result<Option<JsValue>, StoreError> {
        self.get(BLOBS, key).await.map_err(store_error)
    }

    pub async fn put_raw_blob(&self, key: &str, value: JsValue) -> Result<(), StoreError> {
        self.put(BLOBS, &[(key.into(), value)]).await
    }

    async fn get(&self, store: &str, key: &str) -> Result<Option<JsValue>, idb::Error> {
        let transaction = self.transaction(store, TransactionMode::ReadOnly).await?;
        transaction.object_store(store)?.get(JsValue::from(key))?.await
    }

    async fn put(&self, store: &str, entries: &[(JsValue, JsValue)]) -> Result<(), StoreError> {
        self.write(store, |objects| entries.iter().try_for_each(|(key, value)| objects.put(value, Some(key)).map(drop)))
            .await
    }

    async fn delete(&self, store: &str, first: JsValue, last: JsValue) -> Result<(), StoreError> {
        self.write(store, |objects| objects.delete(KeyRange::bound(&first, &last, None, None)?).map(drop)).await
    }

    async fn write(
        &self,
        store: &str,
        change: impl FnOnce(&idb::ObjectStore) -> Result<(), idb::Error>,
    ) -> Result<(), StoreError> {
        let write = async {
            let transaction = self.transaction(store, TransactionMode::ReadWrite).await?;
            change(&transaction.object_store(store)?)?;
            transaction.commit()?.await
        };
        match write.await.map_err(store_error)? {
            TransactionResult::Committed => Ok(()),
            TransactionResult::Aborted => Err(StoreError::Unavailable(t!("store-refused"))),
        }
    }
}

#[async_trait(?Send)]
impl Store for Database {
    async fn events(&self, conversation: &ConversationId, seqs: Range<Seq>) -> Result<Vec<String>, StoreError> {
        let read = async {
            let all = KeyRange::bound(
                &event_key(conversation, seqs.start),
                &event_key(conversation, seqs.end),
                None,
                Some(true),
            )?;
            let transaction = self.transaction(EVENTS, TransactionMode::ReadOnly).await?;
            transaction.object_store(EVENTS)?.get_all(Some(all.into()), None)?.await
        };
        Ok(read.await.map_err(store_error)?.iter().map(as_string).collect())
    }

    async fn latest_events(&self, conversation: &ConversationId, count: u32) -> Result<Vec<String>, StoreError> {
        let read = async {
            let all =
                KeyRange::bound(&event_key(conversation, Seq(0)), &event_key(conversation, Seq(u32::MAX)), None, None)?;
            let transaction = self.transaction(EVENTS, TransactionMode::ReadOnly).await?;
            let cursor = transaction
                .object_store(EVENTS)?
                .open_cursor(Some(all.into()), Some(idb::CursorDirection::Prev))?
                .await?;
            cursor.map(|cursor| cursor.key()).transpose()
        };
        let last =
            read.await.map_err(store_error)?.and_then(|key| Array::from(&key).get(1).as_f64()).unwrap_or_default()
                as u32;
        self.events(conversation, Seq((last + 1).saturating_sub(count))..Seq(u32::MAX)).await
    }

    async fn put_events(&self, conversation: &ConversationId, events: &[(Seq, String)]) -> Result<(), StoreError> {
        let entries: Vec<_> = events.iter().map(|(seq, json)| (event_key(conversation, *seq), json.into())).collect();
        self.put(EVENTS, &entries).await
    }

    async fn record(&self, key: &str) -> Result<Option<String>, StoreError> {
        Ok(self.get(RECORDS, key).await.map_err(store_error)?.as_ref().map(as_string))
    }

    async fn put_record(&self, key: &str, json: &str) -> Result<(), StoreError> {
        self.put(RECORDS, &[(key.into(), json.into())]).await
    }

    async fn blob(&self, id: &BlobId) -> Result<llm::Image, StoreError> {
        let stored = self.get(BLOBS, &id.0).await.map_err(store_error)?.and_then(|pair| pair.dyn_into::<Array>().ok());
        let image = stored.and_then(|pair| {
            Some(llm::Image {
                media_type: pair.get(0).as_string()?,
                bytes: pair.get(1).dyn_ref::<Uint8Array>()?.to_vec(),
            })
        });
        image.ok_or_else(|| StoreError::Damaged { what: t!("stored-file"), reason: t!("store-missing") })
    }

    async fn put_blob(&self, id: &BlobId, image: &llm::Image) -> Result<(), StoreError> {
        let pair = Array::of2(&image.media_type.as_str().into(), &Uint8Array::from(image.bytes.as_slice()));
        self.put(BLOBS, &[(id.0.as_str().into(), pair.into())]).await
    }

    async fn delete_events(&self, conversation: &ConversationId) -> Result<(), StoreError> {
        self.delete(EVENTS, event_key(conversation, Seq(0)), event_key(conversation, Seq(u32::MAX))).await
    }

    async fn delete_record(&self, key: &str) -> Result<(), StoreError> {
        self.delete(RECORDS, key.into(), key.into()).await
    }

    async fn delete_blobs(&self, prefix: &str) -> Result<(), StoreError> {
        self.delete(BLOBS, prefix.into(), format!("{prefix}\u{ffff}").into()).await
    }
}

fn event_key(conversation: &ConversationId, seq: Seq) -> JsValue {
    Array::of2(&conversation.0.as_str().into(), &seq.0.into()).into()
}

/// Anything but a string becomes an empty one, which the agent reports as damaged.
fn as_string(value: &JsValue) -> String {
    value.as_string().unwrap_or_default()
}

fn store_error(error: idb::Error) -> StoreError {
    match error {
        idb::Error::DomException(exception) if exception.name() == "VersionError" => {
            StoreError::Newer(t!("stored-data"))
        }
        idb::Error::DomException(exception) => StoreError::Unavailable(exception.message()),
        other => StoreError::Unavailable(other.to_string()),
    }
}
