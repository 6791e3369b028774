//! A conversation in the shape that every provider accepts: user and assistant turns alternate, the first and last are
//! the user's, and each tool call has its result in the next turn.

use crate::types::{Image, Message};
use fnv::FnvHasher;
use protocol::model::{ProviderFields, ToolCall};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::hash::Hasher;

pub type Fields = Map<String, Value>;

pub enum Turn<'a> {
    User(UserTurn<'a>),
    Assistant(AssistantTurn<'a>),
}

#[derive(Default)]
pub struct UserTurn<'a> {
    /// One for each call of the turn before, in the same order.
    pub results: Vec<CallResult<'a>>,
    pub text: String,
    pub images: Vec<&'a Image>,
}

pub struct CallResult<'a> {
    pub id: String,
    pub name: &'a str,
    pub text: String,
    pub images: Vec<&'a Image>,
    pub failed: bool,
    /// False while this is only the placeholder for a call whose result has not been seen.
    is_answered: bool,
}

pub struct AssistantTurn<'a> {
    pub text: String,
    pub calls: Vec<Call<'a>>,
    /// Empty unless this provider wrote the turn and attached something to it.
    pub stored_parts: Vec<StoredPart>,
}

pub struct Call<'a> {
    pub id: String,
    pub name: &'a str,
    /// Always an object: servers parse earlier calls, and refuse broken ones.
    pub arguments: Value,
}

/// A part of a reply, with the fields that its provider wants back. [`ProviderFields::fields`] is a list of these.
///
/// Calls are matched to their stored parts by order, as the agent may replace their ids.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredPart {
    Opaque(Fields),
    /// Signatures may cover the text as it was written, white space and all.
    Text(String, Fields),
    Call(Fields),
}

pub enum Part<'a> {
    Opaque(&'a Fields),
    Text(&'a str, Option<&'a Fields>),
    Call(&'a Call<'a>, Option<&'a Fields>),
}

impl AssistantTurn<'_> {
    /// The turn's parts, in the order that the provider sent them.
    pub fn parts(&self) -> Vec<Part<'_>> {
        let written: String = self
            .stored_parts
            .iter()
            .filter_map(|stored| if let StoredPart::Text(text, _) = stored { Some(text.as_str()) } else { None })
            .collect();
        let mut changed_text = (written.trim() != self.text.trim()).then_some(self.text.as_str());
        let is_changed = changed_text.is_some();
        let mut calls = self.calls.iter();
        let mut parts = Vec::new();
        for stored in &self.stored_parts {
            match stored {
                StoredPart::Opaque(fields) => parts.push(Part::Opaque(fields)),
                StoredPart::Text(_, fields) if is_changed => {
                    parts.push(Part::Text(changed_text.take().unwrap_or_default(), Some(fields)))
                }
                StoredPart::Text(text, fields) => parts.push(Part::Text(text, Some(fields))),
                StoredPart::Call(fields) => {
                    parts.extend(changed_text.take().map(|text| Part::Text(text, None)));
                    parts.extend(calls.next().map(|call| Part::Call(call, Some(fields))));
                }
            }
        }
        parts.extend(changed_text.map(|text| Part::Text(text, None)));
        parts.extend(calls.map(|call| Part::Call(call, None)));
        parts
    }
}

impl<'a> Turn<'a> {
    pub fn images(&self) -> impl Iterator<Item = &'a Image> {
        let user = if let Self::User(user) = self { Some(user) } else { None };
        user.into_iter().flat_map(UserTurn::all_images)
    }
}

impl<'a> UserTurn<'a> {
    pub fn all_images(&self) -> impl Iterator<Item = &'a Image> {
        self.results.iter().flat_map(|result| &result.images).chain(&self.images).copied()
    }
}

/// Builds turns, repairing what providers reject: calls without results, results without calls, empty turns and turns
/// out of order. Provider fields are kept only if they belong to `owner`.
pub fn from_messages<'a>(messages: &'a [Message], owner: &str) -> Vec<Turn<'a>> {
    let mut turns = Vec::new();
    let mut user = UserTurn::default();
    let mut open_calls: &[ToolCall] = &[];
    for message in messages {
        match message {
            Message::User { text, images } => {
                append(&mut user.text, text);
                user.images.extend(images);
            }
            Message::ToolResult { id, name, text, images, failed } => {
                let mut answers = open_calls.iter().zip(&mut user.results);
                if let Some((_, result)) = answers.find(|(call, result)| call.id == *id && !result.is_answered) {
                    result.text = if text.trim().is_empty() { "(empty)".into() } else { text.clone() };
                    (result.images, result.failed, result.is_answered) = (images.iter().collect(), *failed, true);
                } else {
                    append(&mut user.text, &result_as_text(name, text, *failed));
                    user.images.extend(images);
                }
            }
            Message::Assistant { text, calls, .. } if text.trim().is_empty() && calls.is_empty() => {}
            Message::Assistant { text, calls, private } => {
                let assistant = assistant_turn(text, calls, private.as_ref().filter(|private| private.owner == owner));
                let unanswered = |call: &Call<'a>| CallResult {
                    id: call.id.clone(),
                    name: call.name,
                    text: "This call has no result.".into(),
                    images: Vec::new(),
                    failed: true,
                    is_answered: false,
                };
                let next =
                    UserTurn { results: assistant.calls.iter().map(unanswered).collect(), ..UserTurn::default() };
                turns.push(finish_user_turn(std::mem::replace(&mut user, next)));
                turns.push(Turn::Assistant(assistant));
                open_calls = calls;
            }
        }
    }
    turns.push(finish_user_turn(user));
    turns
}

fn finish_user_turn(mut user: UserTurn<'_>) -> Turn<'_> {
    if user.results.is_empty() && user.text.is_empty() && user.images.is_empty() {
        user.text = "Continue.".into();
    }
    Turn::User(user)
}

fn assistant_turn<'a>(text: &str, calls: &'a [ToolCall], private: Option<&ProviderFields>) -> AssistantTurn<'a> {
    let call = |call: &'a ToolCall| Call {
        // A provider gets its own ids back as they were, since some keep state in them.
        id: if private.is_some() || is_portable_id(&call.id.0) { call.id.0.clone() } else { short_id(&call.id.0) },
        name: if is_plain(&call.name, 64) { &call.name } else { "unknown_tool" },
        arguments: if call.arguments.is_object() { call.arguments.clone() } else { json!({}) },
    };
    // Stored fields that this version cannot read are left out, and the turn is sent without them.
    let stored_parts = private.and_then(|private| Vec::deserialize(&private.fields).ok()).unwrap_or_default();
    AssistantTurn { text: text.to_owned(), calls: calls.iter().map(call).collect(), stored_parts }
}

/// Whether every provider but Mistral takes this call id.
pub fn is_portable_id(id: &str) -> bool {
    is_plain(id, 40)
}

fn is_plain(text: &str, max_bytes: usize) -> bool {
    (1..=max_bytes).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

/// A hash of `id` in nine letters or digits, which is the form that Mistral requires.
pub fn short_id(id: &str) -> String {
    if id.len() == 9 && id.chars().all(|c| c.is_ascii_alphanumeric()) {
        return id.to_owned();
    }
    let mut hasher = FnvHasher::default();
    hasher.write(id.as_bytes());
    let hash = hasher.finish();
    (0..9).filter_map(|place| char::from_digit((hash / 36_u64.pow(place) % 36) as u32, 36)).collect()
}

pub fn result_as_text(name: &str, text: &str, failed: bool) -> String {
    if failed { format!("{name} failed:\n{text}") } else { format!("Result of {name}:\n{text}") }
}

/// Adds a paragraph.
pub fn append(text: &mut String, more: &str) {
    if more.trim().is_empty() {
        return;
    }
    if !text.is_empty() {
        text.push_str("\n\n");
    }
    text.push_str(more);
}

pub fn drop_images(turns: &mut [Turn<'_>]) {
    for turn in turns {
        let Turn::User(user) = turn else { continue };
        let of_results = user.results.iter_mut().map(|result| (&mut result.text, &mut result.images));
        for (text, images) in of_results.chain([(&mut user.text, &mut user.images)]) {
            if !std::mem::take(images).is_empty() {
                append(text, "(An image was left out, as you cannot see images.)");
            }
        }
    }
}

pub fn keep_latest_image(turns: &mut [Turn<'_>]) {
    let mut excess = turns.iter().flat_map(Turn::images).count().saturating_sub(1);
    for turn in turns {
        let Turn::User(user) = turn else { continue };
        for images in user.results.iter_mut().map(|result| &mut result.images).chain([&mut user.images]) {
            excess -= images.drain(..excess.min(images.len())).count();
        }
    }
}

/// Puts the system prompt at the start of the first turn.
pub fn merge_system_prompt(turns: &mut [Turn<'_>], mut system: String) {
    if let Some(Turn::User(first)) = turns.first_mut() {
        append(&mut system, &first.text);
        first.text = system;
    }
}
