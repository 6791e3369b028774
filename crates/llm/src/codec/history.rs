//! A conversation in the shape that every provider accepts: turns that alternate, from the user's to the user's, each
//! call answered in the turn after it.

use crate::types::{Image, Message};
use protocol::model::{Private, ToolCall};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub type Fields = Map<String, Value>;

pub enum Turn<'a> {
    User(Heard<'a>),
    Assistant(Said<'a>),
}

#[derive(Default)]
pub struct Heard<'a> {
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
}

pub struct Said<'a> {
    pub text: String,
    pub calls: Vec<Call<'a>>,
    /// Empty unless this provider wrote the turn and attached something to it.
    pub slots: Vec<Slot>,
}

pub struct Call<'a> {
    pub id: String,
    pub name: &'a str,
    /// Always an object: servers parse earlier calls, and refuse broken ones.
    pub arguments: Value,
}

/// A part of a reply, with the fields that its provider wants back. [`Private::fields`] is a list of these.
///
/// Calls are matched to their slots by order, as the agent may replace their ids.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slot {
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

impl Said<'_> {
    /// The turn's parts, in the order that the provider sent them.
    pub fn parts(&self) -> Vec<Part<'_>> {
        let written: String = self
            .slots
            .iter()
            .filter_map(|slot| if let Slot::Text(text, _) = slot { Some(text.as_str()) } else { None })
            .collect();
        let mut changed_text = (written.trim() != self.text.trim()).then_some(self.text.as_str());
        let is_changed = changed_text.is_some();
        let mut calls = self.calls.iter();
        let mut parts = Vec::new();
        for slot in &self.slots {
            match slot {
                Slot::Opaque(fields) => parts.push(Part::Opaque(fields)),
                Slot::Text(_, fields) if is_changed => {
                    parts.push(Part::Text(changed_text.take().unwrap_or_default(), Some(fields)))
                }
                Slot::Text(text, fields) => parts.push(Part::Text(text, Some(fields))),
                Slot::Call(fields) => {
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
        let heard = if let Self::User(heard) = self { Some(heard) } else { None };
        heard.into_iter().flat_map(Heard::all_images)
    }
}

impl<'a> Heard<'a> {
    pub fn all_images(&self) -> impl Iterator<Item = &'a Image> {
        self.results.iter().flat_map(|result| &result.images).chain(&self.images).copied()
    }
}

/// Mends what providers refuse: calls without results, results without calls, empty turns and turns out of order.
pub fn turns<'a>(messages: &'a [Message], owner: &str) -> Vec<Turn<'a>> {
    let mut turns = Vec::new();
    let mut heard = Heard::default();
    let mut open_calls: &[ToolCall] = &[];
    for message in messages {
        match message {
            Message::User { text, images } => {
                append(&mut heard.text, text);
                heard.images.extend(images);
            }
            Message::ToolResult { id, name, text, images, failed } => {
                let mut answers = open_calls.iter().zip(&mut heard.results);
                if let Some((_, result)) = answers.find(|(call, result)| call.id == *id && result.text == NO_RESULT) {
                    result.text = if text.trim().is_empty() { "(empty)".into() } else { text.clone() };
                    (result.images, result.failed) = (images.iter().collect(), *failed);
                } else {
                    append(&mut heard.text, &result_as_text(name, text, *failed));
                    heard.images.extend(images);
                }
            }
            Message::Assistant { text, calls, .. } if text.trim().is_empty() && calls.is_empty() => {}
            Message::Assistant { text, calls, private } => {
                let said = said(text, calls, private.as_ref().filter(|private| private.owner == owner));
                let unanswered = |call: &Call<'a>| CallResult {
                    id: call.id.clone(),
                    name: call.name,
                    text: NO_RESULT.into(),
                    images: Vec::new(),
                    failed: true,
                };
                let next = Heard { results: said.calls.iter().map(unanswered).collect(), ..Heard::default() };
                turns.push(user_turn(std::mem::replace(&mut heard, next)));
                turns.push(Turn::Assistant(said));
                open_calls = calls;
            }
        }
    }
    turns.push(user_turn(heard));
    turns
}

const NO_RESULT: &str = "This call has no result.";

fn user_turn(mut heard: Heard<'_>) -> Turn<'_> {
    if heard.results.is_empty() && heard.text.is_empty() && heard.images.is_empty() {
        heard.text = "Continue.".into();
    }
    Turn::User(heard)
}

fn said<'a>(text: &str, calls: &'a [ToolCall], private: Option<&Private>) -> Said<'a> {
    let call = |call: &'a ToolCall| Call {
        // A provider gets its own ids back as they were, since some keep state in them.
        id: if private.is_some() || is_portable_id(&call.id.0) { call.id.0.clone() } else { short_id(&call.id.0) },
        name: if is_plain(&call.name, 64) { &call.name } else { "unknown_tool" },
        arguments: if call.arguments.is_object() { call.arguments.clone() } else { json!({}) },
    };
    // Fields that this version cannot read are of no use to the provider either.
    let slots = private.and_then(|private| Vec::deserialize(&private.fields).ok()).unwrap_or_default();
    Said { text: text.to_owned(), calls: calls.iter().map(call).collect(), slots }
}

/// Whether every provider but Mistral takes this call id.
pub fn is_portable_id(id: &str) -> bool {
    is_plain(id, 40)
}

fn is_plain(text: &str, most_bytes: usize) -> bool {
    (1..=most_bytes).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

/// Nine letters or digits, always the same for the same `id`.
pub fn short_id(id: &str) -> String {
    if id.len() == 9 && id.chars().all(|c| c.is_ascii_alphanumeric()) {
        return id.to_owned();
    }
    let fnv1a =
        id.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    (0..9).filter_map(|place| char::from_digit((fnv1a / 36_u64.pow(place) % 36) as u32, 36)).collect()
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
        let Turn::User(heard) = turn else { continue };
        let of_results = heard.results.iter_mut().map(|result| (&mut result.text, &mut result.images));
        for (text, images) in of_results.chain([(&mut heard.text, &mut heard.images)]) {
            if !std::mem::take(images).is_empty() {
                append(text, "(An image was left out, as you cannot see images.)");
            }
        }
    }
}

pub fn keep_latest_image(turns: &mut [Turn<'_>]) {
    let mut excess = turns.iter().flat_map(Turn::images).count().saturating_sub(1);
    for turn in turns {
        let Turn::User(heard) = turn else { continue };
        for images in heard.results.iter_mut().map(|result| &mut result.images).chain([&mut heard.images]) {
            excess -= images.drain(..excess.min(images.len())).count();
        }
    }
}

/// Puts the system prompt at the start of the first turn.
pub fn fold_system(turns: &mut [Turn<'_>], mut system: String) {
    if let Some(Turn::User(first)) = turns.first_mut() {
        append(&mut system, &first.text);
        first.text = system;
    }
}
