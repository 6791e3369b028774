//! The list of recordings. Every change to it is stored and sent to the panels.

use super::storage::Storage;
use crate::log;
use crate::store::Database;
use host::command_error;
use journal::Records;
use protocol::model::ModelSettings;
use protocol::port::{CommandError, Update};
use protocol::recording::{Recording, Stage};
use service::{ModelClient, Panels};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use words::t;

pub struct Recordings {
    records: Rc<Records>,
    database: Rc<Database>,
    models: Rc<ModelClient>,
    panels: Rc<Panels>,
    /// The same as the stored list, unless the disk is full. The panels must still learn of each change then.
    all: RefCell<Vec<Recording>>,
    is_loaded: Cell<bool>,
}

impl Recordings {
    pub fn new(records: Rc<Records>, database: Rc<Database>, models: Rc<ModelClient>, panels: Rc<Panels>) -> Self {
        Self { records, database, models, panels, all: RefCell::default(), is_loaded: Cell::new(false) }
    }

    pub fn list(&self) -> Vec<Recording> {
        self.all.borrow().clone()
    }

    /// Stops the active recording, if there is one.
    pub async fn stop(&self) {
        if let Some(Recording { id, .. }) = self.active() {
            self.storage(&id).signal_stop();
            self.update(&id, |recording| recording.stage = Stage::Saving).await;
        }
    }

    /// Reads the stored list. Returns `true` only for the first call that succeeds, which is the one that adopts it.
    pub(super) async fn load(&self) -> Result<bool, CommandError> {
        let stored = self.records.recordings().await?;
        let is_first = !self.is_loaded.replace(true);
        if is_first {
            self.all.replace(stored);
        }
        Ok(is_first)
    }

    pub(super) fn find(&self, id: &str) -> Result<Recording, CommandError> {
        self.list().into_iter().find(|recording| recording.id == id).ok_or_else(|| command_error(t!("recording-gone")))
    }

    /// The recording that is starting or capturing.
    pub(super) fn active(&self) -> Option<Recording> {
        self.list().into_iter().find(|recording| recording.stage.can_stop())
    }

    pub(super) fn storage(&self, id: &str) -> Storage<'_> {
        Storage::new(&self.database, id)
    }

    /// Changes the list in memory at once, and then stores it.
    pub(super) async fn edit_all(&self, edit: impl FnOnce(&mut Vec<Recording>)) -> Result<(), CommandError> {
        edit(&mut self.all.borrow_mut());
        self.panels.broadcast(&Update::Recordings { recordings: self.list() });
        Ok(self.records.edit_recordings(|stored| *stored = self.list()).await?)
    }

    /// Changes one recording. A full disk must not keep it from being stopped or saved, so a failure is only logged.
    pub(super) async fn update(&self, id: &str, change: impl FnOnce(&mut Recording)) {
        let edit = |all: &mut Vec<Recording>| _ = all.iter_mut().find(|recording| recording.id == id).map(change);
        if let Err(error) = self.edit_all(edit).await {
            log::error("could not store a recording's progress", error.text);
        }
    }

    /// Adds a remark for the user to a recording, unless it has that one already.
    pub(super) async fn add_note(&self, id: &str, text: String) {
        self.update(id, |recording| recording.notes.extend((!recording.notes.contains(&text)).then_some(text))).await;
    }

    /// The model that the user chose for transcribing, if the current settings allow it.
    pub(super) async fn transcriber(&self) -> Result<(ModelSettings, &llm::Client), CommandError> {
        let chosen =
            self.records.settings().await?.transcriber.ok_or_else(|| command_error(t!("recording-no-endpoint")))?;
        self.models.checked_client(&self.records, &chosen).await
    }
}
