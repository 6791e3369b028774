//! A reply as it arrives.

use super::history::{Fields, Slot, is_portable_id};
use protocol::model::Usage;
use serde_json::Value;

#[derive(Default)]
pub struct Draft {
    /// Text that has arrived and has not yet been passed on.
    pub pieces: Vec<Piece>,
    pub calls: Vec<DraftCall>,
    slots: Vec<Slot>,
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
        match self.slots.last_mut() {
            Some(Slot::Text(written, fields)) if fields.is_empty() => written.push_str(text),
            _ => self.slots.push(Slot::Text(text.into(), Fields::new())),
        }
    }

    /// Attaches `fields` to the text that just arrived, or else to an empty one.
    pub fn sign_text(&mut self, fields: Fields) {
        match self.slots.last_mut() {
            _ if fields.is_empty() => {}
            Some(Slot::Text(_, attached)) if attached.is_empty() => *attached = fields,
            _ => self.slots.push(Slot::Text(String::new(), fields)),
        }
    }

    pub fn reasoning(&mut self, text: &str) {
        if !text.is_empty() {
            self.pieces.push(Piece::Reasoning(text.into()));
        }
    }

    pub fn call(&mut self, call: DraftCall) {
        self.calls.push(call);
        self.slots.push(Slot::Call(Fields::new()));
    }

    /// The latest call that the stream numbers `index`.
    pub fn call_at(&mut self, index: Option<u64>) -> Option<&mut DraftCall> {
        self.calls.iter_mut().rev().find(|call| call.index == index)
    }

    /// Starts a part that goes back to the provider unchanged.
    pub fn opaque(&mut self, fields: Fields) {
        self.slots.push(Slot::Opaque(fields));
    }

    /// Adds `value` to a field of the latest such part. Strings and lists arrive in fragments, which are joined.
    pub fn grow_opaque(&mut self, name: &str, value: &Value) {
        let latest = self
            .slots
            .iter_mut()
            .rev()
            .find_map(|slot| if let Slot::Opaque(fields) = slot { Some(fields) } else { None });
        match latest {
            Some(fields) => join(fields.entry(name).or_insert(Value::Null), value),
            None => self.opaque(Fields::from_iter([(name.to_owned(), value.clone())])),
        }
    }

    /// The reply's layout, if the provider attached anything to it.
    pub fn private_slots(&self) -> Option<Vec<Slot>> {
        let mut calls = self.calls.iter();
        let filled = self.slots.iter().map(|slot| match slot {
            Slot::Call(_) => Slot::Call(calls.next().map(|call| call.fields.clone()).unwrap_or_default()),
            slot => slot.clone(),
        });
        let slots: Vec<_> = filled.collect();
        let has_fields = |slot: &Slot| {
            let (Slot::Opaque(fields) | Slot::Text(_, fields) | Slot::Call(fields)) = slot;
            !fields.is_empty()
        };
        let has_odd_id = self.calls.iter().any(|call| !call.id.is_empty() && !is_portable_id(&call.id));
        (has_odd_id || slots.iter().any(has_fields)).then_some(slots)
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

/// Neighbouring fragments of reasoning make one entry, which the signature on the last of them covers.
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
pub fn usage_within(input: u64, cache_read: u64, cache_write: u64, output: u64) -> Usage {
    Usage { fresh_input: input.saturating_sub(cache_read).saturating_sub(cache_write), cache_read, cache_write, output }
}
