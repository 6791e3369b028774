//! Reads JSON as models write it: with Python's or JavaScript's spelling, trailing commas and raw line breaks.
//!
//! Nothing is ever completed. A value that stops early is an error, as acting on half an argument could do harm.

use serde_json::{Map, Value, json};

const MAX_DEPTH: u32 = 32;
/// Gemma's quotation mark. Nothing is escaped within it.
const RAW_QUOTE: &str = "<|\"|>";

/// The arguments of a call: an object, or else `written` itself as a string.
pub fn arguments(written: &str) -> Value {
    let bare = written.trim().trim_start_matches("```json").trim_matches('`').trim();
    match whole(bare) {
        _ if bare.is_empty() => json!({}),
        Some(Value::Null) => json!({}),
        Some(object @ Value::Object(_)) => object,
        // Encoded twice.
        Some(Value::String(inner)) => whole(&inner).filter(Value::is_object).unwrap_or_else(|| written.into()),
        _ => written.into(),
    }
}

/// The value that is all of `text`.
pub fn whole(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok().or_else(|| {
        let mut cursor = Cursor(text);
        cursor.value().filter(|_| cursor.0.trim().is_empty())
    })
}

/// The object that starts at the first brace of `text`, among prose or in a fence.
pub fn find_object(text: &str) -> Option<Value> {
    whole(text).filter(|json| !json.is_string()).or_else(|| Cursor(&text[text.find('{')?..]).value())
}

/// What is left to read.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a str);

impl<'a> Cursor<'a> {
    /// Skips white space, and then `token` if it is next.
    pub fn eat(&mut self, token: &str) -> bool {
        self.0 = self.0.trim_start();
        self.0.strip_prefix(token).map(|rest| self.0 = rest).is_some()
    }

    /// What comes before the next `token`, which is skipped too.
    pub fn until(&mut self, token: &str) -> Option<&'a str> {
        let (before, after) = self.0.split_once(token)?;
        self.0 = after;
        Some(before)
    }

    /// A name or a number, after white space. It may be empty.
    pub fn word(&mut self) -> &'a str {
        let text = self.0.trim_start();
        let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"_-+.".contains(c)).unwrap_or(text.len());
        self.0 = &text[end..];
        &text[..end]
    }

    pub fn value(&mut self) -> Option<Value> {
        self.nested(0)
    }

    /// Reads items with commas between them, up to and including `closer`.
    pub fn list(&mut self, closer: &str, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        while !self.eat(closer) {
            item(self)?;
            if !self.eat(",") {
                return self.eat(closer).then_some(());
            }
        }
        Some(())
    }

    fn nested(&mut self, depth: u32) -> Option<Value> {
        if depth > MAX_DEPTH {
            return None;
        }
        if self.eat("{") {
            let mut fields = Map::new();
            self.list("}", |cursor| {
                let name = cursor.key()?;
                fields.insert(name, cursor.nested(depth + 1)?);
                Some(())
            })?;
            return Some(fields.into());
        }
        if self.eat("[") {
            let mut items = Vec::new();
            self.list("]", |cursor| cursor.nested(depth + 1).map(|item| items.push(item)))?;
            return Some(items.into());
        }
        if self.is_at_string() {
            return self.string().map(Value::from);
        }
        match self.word() {
            "True" => Some(true.into()),
            "False" => Some(false.into()),
            "None" => Some(Value::Null),
            word => serde_json::from_str(word).ok(),
        }
    }

    /// A field's name and its colon.
    pub fn key(&mut self) -> Option<String> {
        let name = if self.is_at_string() { self.string()? } else { self.word().to_owned() };
        self.eat(":").then_some(name)
    }

    fn is_at_string(&self) -> bool {
        let text = self.0.trim_start();
        text.starts_with(['"', '\'']) || text.starts_with(RAW_QUOTE)
    }

    fn string(&mut self) -> Option<String> {
        if self.eat(RAW_QUOTE) {
            return self.until(RAW_QUOTE).map(str::to_owned);
        }
        // The string is respelt as strict JSON, whose parser knows the escapes.
        let mut characters = self.0.chars();
        let quote = characters.next()?;
        let mut strict = String::from('"');
        loop {
            match characters.next()? {
                c if c == quote => break,
                '\\' => match characters.next()? {
                    '\'' => strict.push('\''),
                    c if "\"\\/bfnrtu".contains(c) => strict.extend(['\\', c]),
                    c => strict.extend(['\\', '\\', c]),
                },
                c if c == '"' || c < ' ' => strict.push_str(&format!("\\u{:04x}", u32::from(c))),
                c => strict.push(c),
            }
        }
        self.0 = characters.as_str();
        serde_json::from_str(&(strict + "\"")).ok()
    }
}
