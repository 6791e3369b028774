//! The memory of what was sent.

use async_trait::async_trait;
use futures::executor::block_on;
use host::{Blob, Store, StoreError};
use journal::Records;
use protocol::ids::{BlobId, ConversationId, Seq, is_private};
use protocol::journal::ItemStatus::{Processed, Unknown};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use workflows::rows::SentRows;

/// Holds records and nothing else.
#[derive(Default)]
struct RecordStore(RefCell<BTreeMap<String, String>>);

fn unavailable<T>() -> Result<T, StoreError> {
    Err(StoreError::Unavailable("only records are stored".into()))
}

#[async_trait(?Send)]
impl Store for RecordStore {
    async fn record(&self, key: &str) -> Result<Option<String>, StoreError> {
        Ok(self.0.borrow().get(key).cloned())
    }
    async fn put_record(&self, key: &str, json: &str) -> Result<(), StoreError> {
        self.0.borrow_mut().insert(key.into(), json.into());
        Ok(())
    }
    async fn delete_record(&self, key: &str) -> Result<(), StoreError> {
        self.0.borrow_mut().remove(key);
        Ok(())
    }
    async fn events(&self, _: &ConversationId, _: Range<Seq>) -> Result<Vec<String>, StoreError> {
        unavailable()
    }
    async fn put_events(&self, _: &ConversationId, _: &[(Seq, String)]) -> Result<(), StoreError> {
        unavailable()
    }
    async fn delete_events(&self, _: &ConversationId) -> Result<(), StoreError> {
        unavailable()
    }
    async fn blob(&self, _: &BlobId) -> Result<Blob, StoreError> {
        unavailable()
    }
    async fn put_blob(&self, _: &BlobId, _: &Blob) -> Result<(), StoreError> {
        unavailable()
    }
    async fn delete_blobs(&self, _: &str) -> Result<(), StoreError> {
        unavailable()
    }
}

#[test]
fn rows_are_remembered_for_one_scope_until_they_are_forgotten() -> Result<(), StoreError> {
    let store = Rc::new(RecordStore::default());
    let records = Records::new(store.clone());
    let (sent, private) = (SentRows::new(&records, "w1"), SentRows::new(&records, "private-c1"));
    block_on(async {
        for (key, status) in [("a", Some(Unknown)), ("b", Some(Unknown)), ("a", Some(Processed)), ("b", None)] {
            sent.note(key, status).await?;
        }
        private.note("c", Some(Unknown)).await?;
        assert_eq!(sent.all().await?, [("a".into(), Processed)].into());
        sent.forget_all().await?;
        assert_eq!(store.0.borrow().keys().map(|key| is_private(key)).collect::<Vec<_>>(), [true]);
        Ok(())
    })
}

#[test]
fn a_large_table_is_spread_over_small_records() -> Result<(), StoreError> {
    let store = Rc::new(RecordStore::default());
    let records = Records::new(store.clone());
    let sent = SentRows::new(&records, "w1");
    let keys = crate::Case::items().plan(format!("Item,Amount\n{}", "a,1\n".repeat(5_000))).rows.keys;
    keys.iter().try_for_each(|key| block_on(sent.note(key, Some(Processed))))?;
    assert_eq!(block_on(sent.all())?.len(), 5_000);
    assert!(store.0.borrow().values().all(|json| json.len() < 6_000));
    Ok(())
}

#[test]
fn a_full_record_forgets_its_oldest_row() -> Result<(), StoreError> {
    let records = Records::new(Rc::new(RecordStore::default()));
    let sent = SentRows::new(&records, "w1");
    // The codes of these two characters are 64 apart, so all the keys go to one record.
    let key = |number: u32| format!("{number:010b}").replace('1', "p");
    (0..801).try_for_each(|number| block_on(sent.note(&key(number), Some(Processed))))?;
    let all = block_on(sent.all())?;
    assert_eq!((all.len(), all.contains_key(&key(0))), (800, false));
    Ok(())
}
