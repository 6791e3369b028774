//! A reply that is being assembled from a response's events.

use crate::turns::{Fields, StoredPart, is_portable_id};
use protocol::model::Usage;
use serde_json::Value;

#[derive(Default)]
pub struct Draft {
    /// Text that has arrived and has not yet been passed on.
    pub pieces: Vec<Piece>,
    pub calls: Vec<DraftCall>,
    stored_parts: Vec<StoredPart>,
    pub usage: Option<Usage>,
    pub cut_off: bool,
    /// The model has finished, though usage may follow.
    pub complete: bool,
    /// Nothing more will follow.
    pub closed: bool,
}

pub enum Piece {
    Text(String),
    Reasoning(String),
}

#[derive(Default)]
pub struct DraftCall {
    /// The number by which the stream refers to it.
    pub index: Option<u64>,
    pub id: String,
    pub name: String,
    pub arguments: String,
    pub fields: Fields,
}

impl Draft {
    pub fn text(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        self.pieces.push(Piece::Text(text.into()));
        match self.stored_parts.last_mut() {
            Some(StoredPart::Text(written, fields)) if fields.is_empty() => written.push_str(text),
            _ => self.stored_parts.push(StoredPart::Text(text.into(), Fields::new())),
        }
    }

    /// Attaches `fields` to the text that just arrived, or else to an empty one.
    pub fn sign_text(&mut self, fields: Fields) {
        match self.stored_parts.last_mut() {
            _ if fields.is_empty() => {}
            Some(StoredPart::Text(_, attached)) if attached.is_empty() => *attached = fields,
            _ => self.stored_parts.push(StoredPart::Text(String::new(), fields)),
        }
    }

    pub fn reasoning(&mut self, text: &str) {
        if !text.is_empty() {
            self.pieces.push(Piece::Reasoning(text.into()));
        }
    }

    pub fn call(&mut self, call: DraftCall) {
        self.calls.push(call);
        self.stored_parts.push(StoredPart::Call(Fields::new()));
    }

    /// The latest call that the stream numbers `index`.
    pub fn call_at(&mut self, index: Option<u64>) -> Option<&mut DraftCall> {
        self.calls.iter_mut().rev().find(|call| call.index == index)
    }

    /// Starts an opaque part: one that is not interpreted, and is sent back to the provider unchanged.
    pub fn opaque(&mut self, fields: Fields) {
        self.stored_parts.push(StoredPart::Opaque(fields));
    }

    /// Adds `value` to a field of the latest opaque part. Strings and lists arrive in fragments, which are joined.
    pub fn append_opaque(&mut self, name: &str, value: &Value) {
        let latest = self
            .stored_parts
            .iter_mut()
            .rev()
            .find_map(|stored| if let StoredPart::Opaque(fields) = stored { Some(fields) } else { None });
        match latest {
            Some(fields) => join(fields.entry(name).or_insert(Value::Null), value),
            None => self.opaque(Fields::from_iter([(name.to_owned(), value.clone())])),
        }
    }

    /// The reply's parts in order, if the provider needs any of their fields or call ids back in later requests.
    pub fn parts_to_store(&self) -> Option<Vec<StoredPart>> {
        let mut calls = self.calls.iter();
        let filled = self.stored_parts.iter().map(|stored| match stored {
            StoredPart::Call(_) => StoredPart::Call(calls.next().map(|call| call.fields.clone()).unwrap_or_default()),
            stored => stored.clone(),
        });
        let stored_parts: Vec<_> = filled.collect();
        let has_fields = |stored: &StoredPart| {
            let (StoredPart::Opaque(fields) | StoredPart::Text(_, fields) | StoredPart::Call(fields)) = stored;
            !fields.is_empty()
        };
        let has_odd_id = self.calls.iter().any(|call| !call.id.is_empty() && !is_portable_id(&call.id));
        (has_odd_id || stored_parts.iter().any(has_fields)).then_some(stored_parts)
    }
}

fn join(whole: &mut Value, fragment: &Value) {
    match (whole, fragment) {
        (Value::String(whole), Value::String(fragment)) => whole.push_str(fragment),
        (Value::Array(whole), Value::Array(fragments)) => {
            fragments.iter().for_each(|fragment| join_item(whole, fragment))
        }
        (_, Value::Null) => {}
        (whole, fragment) => *whole = fragment.clone(),
    }
}

/// Merges consecutive fragments of reasoning into one entry, because the signature on the last covers them all.
fn join_item(list: &mut Vec<Value>, fragment: &Value) {
    let is_prose = matches!(fragment["type"].as_str(), Some("reasoning.text" | "reasoning.summary" | "text"));
    let continues =
        |last: &&mut Value| is_prose && last["type"] == fragment["type"] && last["index"] == fragment["index"];
    let (Some(Value::Object(last)), Value::Object(fields)) = (list.last_mut().filter(continues), fragment) else {
        return list.push(fragment.clone());
    };
    for (name, value) in fields {
        let field = last.entry(name).or_insert(Value::Null);
        if name == "text" || name == "summary" || field.is_null() || *field == "" {
            join(field, value);
        }
    }
}

/// Arguments as text, whether the server sent text or JSON.
pub fn arguments_text(arguments: &Value) -> String {
    match arguments {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        json => json.to_string(),
    }
}

/// Usage from a provider whose `input` includes the cached tokens.
pub fn usage_from_total_input(input: u64, cache_read: u64, cache_write: u64, output: u64) -> Usage {
    Usage { fresh_input: input.saturating_sub(cache_read).saturating_sub(cache_write), cache_read, cache_write, output }
}
