//! Short notes that every conversation is told. Only the user writes one, or a call that they allowed on a card.

use crate::records::Records;
use host::{StoreError, command_error};
use protocol::port::CommandError;
use protocol::skills::MemoryNote;
use protocol::tokens::estimate;
use serde::{Deserialize, Serialize};
use words::t;

const KEY: &str = "memory";
const MAX_NOTE_CHARS: usize = 300;
const MAX_NOTES: usize = 30;
/// For all notes together, so that they leave room to work in the smallest window.
const MAX_TOKENS: u32 = 500;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Memory {
    last_id: u32,
    notes: Vec<MemoryNote>,
}

impl Memory {
    /// Replaces the note `id`, or adds one unless it is there already.
    fn put(&mut self, id: Option<u32>, text: &str) -> Result<MemoryNote, String> {
        if text.is_empty() || text.chars().count() > MAX_NOTE_CHARS {
            return Err(t!("memory-length", most = MAX_NOTE_CHARS));
        }
        let place = self.notes.iter().position(|note| id.map_or(note.text == text, |id| note.id == id));
        if let (None, Some(id)) = (place, id) {
            return Err(unknown(id));
        }
        let others = self.notes.iter().enumerate().filter(|(at, _)| Some(*at) != place).map(|(_, note)| &note.text);
        let tokens = others.clone().map(|text| estimate(text)).sum::<u32>() + estimate(text);
        if others.count() >= MAX_NOTES || tokens > MAX_TOKENS {
            return Err(t!("memory-full"));
        }
        if let Some(note) = place.and_then(|at| self.notes.get_mut(at)) {
            text.clone_into(&mut note.text);
            return Ok(note.clone());
        }
        self.last_id = self.last_id.saturating_add(1);
        let note = MemoryNote { id: self.last_id, text: text.to_owned() };
        self.notes.push(note.clone());
        Ok(note)
    }
}

fn unknown(id: u32) -> String {
    t!("memory-unknown", id = id.to_string())
}

/// On one line, without secrets, and without characters that a model reads but a card does not show.
async fn clean_note(records: &Records, text: &str) -> Result<String, StoreError> {
    let is_unseen = |it: char| {
        (it.is_control() && !it.is_whitespace())
            || matches!(it, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{e0000}'..='\u{e0fff}')
    };
    let mut text = text.replace(is_unseen, "");
    // `masks` knows the secrets only once the settings have been read.
    records.settings().await?;
    records.masks().hide(&mut text);
    Ok(text.split_whitespace().collect::<Vec<_>>().join(" "))
}

pub async fn notes(records: &Records) -> Result<Vec<MemoryNote>, StoreError> {
    Ok(records.read::<Memory>(KEY).await?.notes)
}

/// Masks today's secrets in the notes.
pub async fn mask_again(records: &Records) -> Result<(), StoreError> {
    let masks = records.masks();
    let edit = |memory: &mut Memory| memory.notes.iter_mut().for_each(|note| masks.hide(&mut note.text));
    records.revise(KEY, edit).await.map(drop)
}

/// The text as [`save`] would store it now.
pub async fn preview(records: &Records, text: &str) -> Result<String, CommandError> {
    let text = clean_note(records, text).await?;
    Ok(records.read::<Memory>(KEY).await?.put(None, &text).map_err(command_error)?.text)
}

/// Adds a note, or rewrites the note `id`.
pub async fn save(records: &Records, id: Option<u32>, text: &str) -> Result<MemoryNote, CommandError> {
    let (text, mut outcome) = (clean_note(records, text).await?, Err(String::new()));
    records.edit(KEY, |memory: &mut Memory| outcome = memory.put(id, &text)).await?;
    outcome.map_err(command_error)
}

/// Gives the note that was forgotten.
pub async fn forget(records: &Records, id: u32) -> Result<MemoryNote, CommandError> {
    let mut forgotten = None;
    let edit = |memory: &mut Memory| forgotten = memory.notes.extract_if(.., |note| note.id == id).next();
    records.edit(KEY, edit).await?;
    forgotten.ok_or_else(|| command_error(unknown(id)))
}
