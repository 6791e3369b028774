//! Tables that are gathered page by page before they are saved as one file.

use crate::error::TransferError;
use crate::fetcher::Fetcher;
use host::{Blob, StoreError};
use journal::format;
use protocol::documents::Table;
use protocol::ids::BlobId;
use serde::Deserialize;
use serde_json::json;

/// The tables gathered so far. They are stored, so that they outlast a restart of the background and a new run.
pub struct HeldRows {
    id: BlobId,
    pub tables: Vec<Table>,
}

#[derive(Deserialize)]
struct Stored {
    tables: Vec<Table>,
}

impl HeldRows {
    pub async fn load(fetcher: &Fetcher) -> Result<Self, TransferError> {
        let journal = &fetcher.journal;
        let id = BlobId(format!("{}/rows/", journal.id));
        let tables = match journal.services.store.blob(&id).await {
            Ok(blob) => format::RECORD.read::<Stored>(&String::from_utf8_lossy(&blob.bytes), "The held rows")?.tables,
            Err(StoreError::Damaged { .. }) => Vec::new(),
            Err(error) => return Err(error.into()),
        };
        Ok(Self { id, tables })
    }

    /// Adds the table with its secrets masked, unless it is held already. Returns whether it was new.
    pub fn add(&mut self, fetcher: &mut Fetcher, mut table: Table) -> bool {
        fetcher.journal.learn_secrets(&fetcher.page.take_secrets());
        let masks = fetcher.journal.masks();
        table.header.iter_mut().for_each(|cell| masks.hide(cell));
        for (column, cell) in table.rows.iter_mut().flat_map(|row| row.iter_mut().enumerate()) {
            masks.hide_under(table.header.get(column).map_or("", String::as_str), cell);
        }
        let is_new = !self.tables.contains(&table);
        self.tables.extend(is_new.then_some(table));
        is_new
    }

    pub async fn store(&self, fetcher: &Fetcher) -> Result<(), TransferError> {
        let bytes = format::write(&json!({ "version": format::RECORD.version(), "tables": self.tables }))?.into_bytes();
        Ok(fetcher
            .journal
            .services
            .store
            .put_blob(&self.id, &Blob { media_type: "application/json".into(), bytes })
            .await?)
    }

    /// Forgets them, once they are saved.
    pub async fn delete(self, fetcher: &Fetcher) -> Result<(), TransferError> {
        Ok(fetcher.journal.services.store.delete_blobs(&self.id.0).await?)
    }
}
