//! Tables that are gathered call by call before they are saved as one file.

use crate::error::TransferError;
use crate::fetcher::Fetcher;
use host::{Blob, StoreError};
use journal::format;
use protocol::documents::Table;
use protocol::ids::{BlobId, Seq};
use protocol::journal::Body;
use protocol::tables::Gap;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// The tables gathered so far in the present task. They are stored, so that they outlast a restart of the background
/// and a new run.
pub struct HeldRows {
    id: BlobId,
    task: Task,
    parts: Vec<HeldTable>,
    /// How many rows an earlier task held and never saved. They go into no file.
    pub abandoned: usize,
}

/// The rows of one call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HeldTable {
    pub table: Table,
    /// The name that the call gave the file, without its extension.
    pub file: Option<String>,
    pub language: Option<String>,
    pub gaps: Vec<Gap>,
}

/// The message that set the task and, in a replay, the row of its input.
type Task = (Seq, Option<usize>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stored {
    task: Task,
    parts: Vec<HeldTable>,
    /// As they were stored before they had a task. They are the present task's if its own calls held them.
    tables: Vec<Table>,
}

impl HeldTable {
    /// Whether both are meant for one file: that of the same name or, unless both are named, one with like columns.
    fn goes_with(&self, other: &Self) -> bool {
        let (own, others) = (&self.table.header, &other.table.header);
        let width = |table: &Table| table.rows.first().map_or(0, Vec::len);
        match self.file.as_ref().zip(other.file.as_ref()) {
            Some((own, other)) => own == other,
            None if own.is_empty() || others.is_empty() => width(&self.table) == width(&other.table),
            None => own.iter().any(|name| !name.is_empty() && others.contains(name)),
        }
    }
}

impl HeldRows {
    pub async fn load(fetcher: &Fetcher) -> Result<Self, TransferError> {
        let journal = &fetcher.journal;
        let id = BlobId(format!("{}/rows/", journal.id));
        let mut stored = match journal.services.store.blob(&id).await {
            Ok(blob) => format::RECORD.read::<Stored>(&String::from_utf8_lossy(&blob.bytes), "The held rows")?,
            Err(StoreError::Damaged { .. }) => Stored::default(),
            Err(error) => return Err(error.into()),
        };
        let task = &journal.state().task;
        let task = (task.message, task.replay.as_ref().and_then(|replay| replay.latest.as_ref()).map(|step| step.row));
        if !stored.tables.is_empty() {
            stored.parts = stored.tables.into_iter().map(|table| HeldTable { table, ..HeldTable::default() }).collect();
            stored.task = if has_held_rows_since(fetcher, task.0) { task } else { Task::default() };
        }
        let (parts, abandoned) =
            if stored.task == task { (stored.parts, Vec::new()) } else { (Vec::new(), stored.parts) };
        Ok(Self { id, task, parts, abandoned: abandoned.iter().map(|part| part.table.rows.len()).sum() })
    }

    pub fn parts(&self) -> &[HeldTable] {
        &self.parts
    }

    /// Adds the table with its secrets masked, unless it is held already. Returns whether it was new.
    pub fn add(&mut self, fetcher: &mut Fetcher, mut part: HeldTable) -> bool {
        mask(fetcher, &mut part.table);
        let known = self.parts.iter().position(|held| held.table == part.table && held.goes_with(&part));
        match known {
            // It is moved to the end if it is the call's own, which is where `latest_file` looks.
            Some(at) if self.parts.last().is_some_and(|last| !last.goes_with(&part)) => self.parts[at..].rotate_left(1),
            Some(_) => {}
            None => self.parts.push(part),
        }
        known.is_none()
    }

    /// The tables that go into one file with the one that was last added.
    pub fn latest_file(&self) -> Vec<HeldTable> {
        let Some(last) = self.parts.last() else { return Vec::new() };
        self.parts.iter().filter(|part| part.goes_with(last) || *part == last).cloned().collect()
    }

    /// Forgets those tables, once they are saved.
    pub fn remove(&mut self, saved: &[HeldTable]) {
        self.parts.retain(|part| !saved.contains(part));
    }

    pub async fn store(&self, fetcher: &Fetcher) -> Result<(), TransferError> {
        let store = &fetcher.journal.services.store;
        if self.parts.is_empty() {
            return Ok(store.delete_blobs(&self.id.0).await?);
        }
        let record = json!({ "version": format::RECORD.version(), "task": self.task, "parts": self.parts });
        let blob = Blob { media_type: "application/json".into(), bytes: format::write(&record)?.into_bytes() };
        Ok(store.put_blob(&self.id, &blob).await?)
    }
}

/// Hides the secrets in a table. A short one is known by its column's name, so do it before any is renamed.
pub fn mask(fetcher: &mut Fetcher, table: &mut Table) {
    fetcher.journal.learn_secrets(&fetcher.page.take_secrets());
    let masks = fetcher.journal.masks();
    table.header.iter_mut().for_each(|cell| masks.hide(cell));
    for (column, cell) in table.rows.iter_mut().flat_map(|row| row.iter_mut().enumerate()) {
        masks.hide_under(table.header.get(column).map_or("", String::as_str), cell);
    }
}

/// Whether a call that has ended since this message asked for rows to be held.
fn has_held_rows_since(fetcher: &Fetcher, message: Seq) -> bool {
    let (events, state) = (fetcher.journal.events(), fetcher.journal.state());
    events.iter().filter(|event| event.seq > message).any(|event| {
        matches!(&event.body, Body::ToolCall(call)
            if call.arguments["more"] == true && state.open_calls.iter().all(|(open, _)| open.id != call.id))
    })
}
