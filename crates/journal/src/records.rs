//! What is stored outside the journals: settings, standing grants, models' quirks, the list of conversations and
//! the numbering of each.

use crate::format;
use crate::masks::Masks;
use futures::lock::Mutex;
use host::{Store, StoreError};
use protocol::cards::Grants;
use protocol::ids::{ConversationId, is_private};
use protocol::model::{ModelSettings, Quirks};
use protocol::port::ConversationSummary;
use protocol::recording::Recording;
use protocol::schedule::Job;
use protocol::settings::Settings;
use protocol::workflow::SavedWorkflow;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use words::t;

const WORKFLOWS: &str = "workflows";
pub const JOBS: &str = "schedules";

#[derive(Serialize, Deserialize)]
struct Record<T> {
    version: u32,
    value: T,
}

/// There must be only one for each store, as it caches what it has read.
pub struct Records {
    store: Rc<dyn Store>,
    /// The gate reads these two at every call.
    settings: RefCell<Option<Settings>>,
    grants: RefCell<Option<Grants>>,
    /// A run under a standing approval reads one of these at every call. Writing its record empties it.
    workflows: RefCell<Option<Rc<Vec<SavedWorkflow>>>>,
    jobs: RefCell<Option<Rc<Vec<Job>>>>,
    /// Those of the settings.
    masks: RefCell<Masks>,
    /// Held from reading a record to writing it back, as runs in several tabs may do at once.
    editing: Mutex<()>,
}

impl Records {
    pub fn new(store: Rc<dyn Store>) -> Self {
        let (settings, grants, workflows, jobs, masks) = Default::default();
        Self { store, settings, grants, workflows, jobs, masks, editing: Mutex::new(()) }
    }

    pub async fn settings(&self) -> Result<Settings, StoreError> {
        let known = self.settings.borrow().clone();
        if let Some(settings) = known {
            return Ok(settings);
        }
        let stored = self.store.record("settings").await?;
        let stored = stored.map(|json| format::SETTINGS.read(&json, &t!("stored-settings"))).transpose()?;
        let settings = self.settings.borrow_mut().get_or_insert(stored.unwrap_or_default()).clone();
        self.masks.replace(Masks::of(&settings));
        Ok(settings)
    }

    pub async fn has_settings(&self) -> Result<bool, StoreError> {
        Ok(self.store.record("settings").await?.is_some())
    }

    /// For the secrets and keys in the settings, once those have been read.
    pub fn masks(&self) -> Masks {
        self.masks.borrow().clone()
    }

    pub async fn save_settings(&self, settings: &Settings) -> Result<(), StoreError> {
        // Damaged settings may be replaced, or the user could never set any again.
        if let Err(newer @ StoreError::Newer(_)) = self.settings().await {
            return Err(newer);
        }
        self.store.put_record("settings", &format::write(settings)?).await?;
        self.settings.replace(Some(settings.clone()));
        self.masks.replace(Masks::of(settings));
        Ok(())
    }

    pub async fn grants(&self) -> Result<Grants, StoreError> {
        let known = self.grants.borrow().clone();
        if let Some(grants) = known {
            return Ok(grants);
        }
        let stored = self.read("grants").await?;
        Ok(self.grants.borrow_mut().get_or_insert(stored).clone())
    }

    pub async fn edit_grants(&self, edit: impl FnOnce(&mut Grants)) -> Result<Grants, StoreError> {
        let grants = self.edit("grants", edit).await?;
        self.grants.replace(Some(grants.clone()));
        Ok(grants)
    }

    /// What this model has refused before.
    pub async fn quirks(&self, model: &ModelSettings) -> Result<Quirks, StoreError> {
        let mut all: BTreeMap<String, Quirks> = self.read("quirks").await?;
        Ok(all.remove(&model_key(model)).unwrap_or_default())
    }

    pub async fn edit_quirks(&self, model: &ModelSettings, edit: impl FnOnce(&mut Quirks)) -> Result<(), StoreError> {
        let edit = |all: &mut BTreeMap<String, Quirks>| edit(all.entry(model_key(model)).or_default());
        self.edit("quirks", edit).await.map(drop)
    }

    /// Ordered by when they were last used, the latest last.
    pub async fn conversations(&self) -> Result<Vec<ConversationSummary>, StoreError> {
        self.read("conversations").await
    }

    /// One from a private window is never listed.
    pub async fn list_conversation(&self, mut summary: ConversationSummary) -> Result<(), StoreError> {
        if is_private(&summary.id.0) {
            return Ok(());
        }
        let edit = |all: &mut Vec<ConversationSummary>| {
            if let Some(named) = all.extract_if(.., |listed| listed.id == summary.id).next().filter(|it| it.renamed) {
                (summary.title, summary.renamed) = (named.title, true);
            }
            all.push(summary);
        };
        self.edit("conversations", edit).await.map(drop)
    }

    pub async fn rename_conversation(&self, id: &ConversationId, title: &str) -> Result<(), StoreError> {
        let edit = |all: &mut Vec<ConversationSummary>| {
            for listed in all.iter_mut().filter(|listed| listed.id == *id) {
                (listed.title, listed.renamed) = (title.to_owned(), true);
            }
        };
        self.edit("conversations", edit).await.map(drop)
    }

    pub async fn forget_conversation(&self, id: &ConversationId) -> Result<(), StoreError> {
        self.store.delete_record(&format!("numbering/{id}")).await?;
        self.revise("conversations", |all: &mut Vec<ConversationSummary>| all.retain(|listed| listed.id != *id))
            .await
            .map(drop)
    }

    pub async fn workflows(&self) -> Result<Vec<SavedWorkflow>, StoreError> {
        self.read(WORKFLOWS).await
    }

    pub(crate) async fn cached_workflows(&self) -> Result<Rc<Vec<SavedWorkflow>>, StoreError> {
        self.read_through(&self.workflows, WORKFLOWS).await
    }

    pub(crate) async fn cached_jobs(&self) -> Result<Rc<Vec<Job>>, StoreError> {
        self.read_through(&self.jobs, JOBS).await
    }

    async fn read_through<T>(&self, cache: &RefCell<Option<Rc<T>>>, key: &str) -> Result<Rc<T>, StoreError>
    where
        T: DeserializeOwned + Default,
    {
        let _editing = self.editing.lock().await;
        let known = cache.borrow().clone();
        if let Some(known) = known {
            return Ok(known);
        }
        let stored = Rc::new(self.read(key).await?);
        Ok(cache.borrow_mut().insert(stored).clone())
    }

    pub async fn edit_workflows(&self, edit: impl FnOnce(&mut Vec<SavedWorkflow>)) -> Result<(), StoreError> {
        self.edit(WORKFLOWS, edit).await.map(drop)
    }

    /// Masks today's secrets in the workflows and in the conversations' titles. A workflow types what it did before, so
    /// it stays approved.
    pub async fn mask_again(&self) -> Result<(), StoreError> {
        let masks = self.masks();
        let in_workflows = |all: &mut Vec<SavedWorkflow>| {
            let versions = all.iter_mut().flat_map(|saved| saved.repaired.iter_mut().chain([&mut saved.workflow]));
            versions.for_each(|workflow| masks.hide_in_workflow(workflow));
        };
        self.revise(WORKFLOWS, in_workflows).await?;
        let in_titles = |all: &mut Vec<ConversationSummary>| all.iter_mut().for_each(|it| masks.hide(&mut it.title));
        self.revise("conversations", in_titles).await.map(drop)
    }

    pub async fn recordings(&self) -> Result<Vec<Recording>, StoreError> {
        self.read("recordings").await
    }

    pub async fn edit_recordings(&self, edit: impl FnOnce(&mut Vec<Recording>)) -> Result<(), StoreError> {
        self.edit("recordings", edit).await.map(drop)
    }

    /// Which element has which number, as the page saved it.
    pub async fn numbering(&self, conversation: &ConversationId) -> Result<Option<String>, StoreError> {
        self.read(&format!("numbering/{conversation}")).await
    }

    pub async fn save_numbering(&self, conversation: &ConversationId, saved: String) -> Result<(), StoreError> {
        self.write(&format!("numbering/{conversation}"), &saved).await
    }

    /// The record under `key`, or the default if there is none. For the layers above, which own their records' types.
    pub async fn read<T: DeserializeOwned + Default>(&self, key: &str) -> Result<T, StoreError> {
        let Some(json) = self.store.record(key).await? else { return Ok(T::default()) };
        format_of(key).read::<Record<T>>(&json, &t!("stored-record", key = key)).map(|record| record.value)
    }

    /// Replaces a record, after any edit that is under way.
    pub(crate) async fn put(&self, key: &str, value: &impl Serialize) -> Result<(), StoreError> {
        let _editing = self.editing.lock().await;
        self.write(key, value).await
    }

    /// Removes a record of the layers above, after any edit that is under way.
    pub async fn delete(&self, key: &str) -> Result<(), StoreError> {
        let _editing = self.editing.lock().await;
        self.store.delete_record(key).await
    }

    async fn write(&self, key: &str, value: &impl Serialize) -> Result<(), StoreError> {
        self.workflows.borrow_mut().take_if(|_| key == WORKFLOWS);
        self.jobs.borrow_mut().take_if(|_| key == JOBS);
        self.store.put_record(key, &format::write(&Record { version: format_of(key).version(), value })?).await
    }

    /// As [`Self::edit`], but nothing is written unless the record changes. Returns whether it did.
    pub async fn revise<T>(&self, key: &str, edit: impl FnOnce(&mut T)) -> Result<bool, StoreError>
    where
        T: Serialize + DeserializeOwned + Default + Clone + PartialEq,
    {
        let _editing = self.editing.lock().await;
        let before: T = self.read(key).await?;
        let mut value = before.clone();
        edit(&mut value);
        if value != before {
            self.write(key, &value).await?;
        }
        Ok(value != before)
    }

    pub async fn edit<T>(&self, key: &str, edit: impl FnOnce(&mut T)) -> Result<T, StoreError>
    where
        T: Serialize + DeserializeOwned + Default,
    {
        let _editing = self.editing.lock().await;
        let mut value = self.read(key).await?;
        edit(&mut value);
        self.write(key, &value).await?;
        Ok(value)
    }
}

fn format_of(key: &str) -> format::Format {
    if key == WORKFLOWS { format::WORKFLOW_LIBRARY } else { format::RECORD }
}

/// Tells one served model from another, whatever its entry in the settings is called.
pub fn model_key(model: &ModelSettings) -> String {
    format!("{} {} {}", model.provider, model.base_url, model.model)
}
