//! How a model points at a control: by number, by name, or by copying the view's line.

use protocol::ids::ControlNumber;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use std::borrow::Cow;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ref {
    pub(super) number: Option<ControlNumber>,
    pub(super) role: Option<String>,
    pub(super) name: Option<String>,
    /// As written. A name may itself look like a role and a name: `link preview`.
    pub(super) written: String,
    /// The call enters a value, so a name means a field rather than a link or a button.
    pub(super) wants_field: bool,
}

impl Ref {
    /// The same reference, for a call that enters a value.
    pub fn to_field(&self) -> Self {
        Self { wants_field: true, ..self.clone() }
    }

    /// The words, unless it gives a number or a role and so means a control.
    pub fn as_text(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| self.number.is_none() && self.role.is_none())
    }
}

impl From<&str> for Ref {
    fn from(written: &str) -> Self {
        let written = written.trim();
        let (number, rest) = leading_number(written).map_or((None, written), |(number, rest)| (Some(number), rest));
        let (first_word, after) = rest.split_once([' ', ':']).unwrap_or((rest, ""));
        let role = Some(first_word.to_lowercase())
            .filter(|word| view::is_role(word) && (number.is_some() || !after.is_empty()));
        let named = if role.is_some() { after.trim_start_matches([' ', ':']) } else { rest };
        let name = Some(unquote(named)).filter(|name| !name.is_empty());
        Self { number, role, name, written: written.to_owned(), wants_field: false }
    }
}

/// `12`, `#12`, `ref_12`, `12 button "Save"`, or `[12]` before anything.
fn leading_number(text: &str) -> Option<(ControlNumber, &str)> {
    let is_bracketed = text.starts_with('[');
    let text = text.trim_start_matches(['[', '#', ' ']);
    let text = text.strip_prefix("ref").map_or(text, |rest| rest.trim_start_matches(['_', '=', ':', ' ']));
    let (digits, rest) = text.split_at(text.find(|character: char| !character.is_ascii_digit()).unwrap_or(text.len()));
    let rest = if is_bracketed { rest.trim_start().strip_prefix(']')? } else { rest.trim_start_matches(']') }.trim();
    let goes_on_as_a_line = rest.split_once(" \"").is_some_and(|(role, _)| view::is_role(role));
    (is_bracketed || rest.is_empty() || goes_on_as_a_line).then_some((ControlNumber(digits.parse().ok()?), rest))
}

/// A leading JSON string, whatever state follows it; or the text without its single quotes.
fn unquote(text: &str) -> String {
    let string = || serde_json::Deserializer::from_str(text).into_iter::<String>().next()?.ok();
    let bare = || text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(text).to_owned();
    text.starts_with('"').then(string).flatten().unwrap_or_else(bare)
}

impl fmt::Display for Ref {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.number, &self.name) {
            (Some(number), _) => number.fmt(formatter),
            (None, name) => {
                view::quote(&name.as_deref().unwrap_or_default().chars().take(60).collect::<String>()).fmt(formatter)
            }
        }
    }
}

impl<'de> Deserialize<'de> for Ref {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = match Value::deserialize(deserializer)? {
            // `[12]`, copied from the view, is also JSON.
            Value::Array(mut items) if items.len() == 1 => items.swap_remove(0),
            value => value,
        };
        match value {
            Value::String(text) if !text.trim().is_empty() => Ok(text.as_str().into()),
            Value::Number(number) => Ok(number.to_string().trim_end_matches(".0").into()),
            _ => Err(D::Error::custom("a ref is a control's number or its name")),
        }
    }
}

impl JsonSchema for Ref {
    fn schema_name() -> Cow<'static, str> {
        "Ref".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string"})
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn refs_are_read_as_models_write_them() {
        for (written, number, role, name) in [
            (json!(12), Some(12), None, None),
            (json!(12.0), Some(12), None, None),
            (json!([12]), Some(12), None, None),
            (json!(" [12] "), Some(12), None, None),
            (json!("ref_12"), Some(12), None, None),
            (json!("[12] button"), Some(12), Some("button"), None),
            (json!("[4] textbox \"Email\" value=\"a\" required"), Some(4), Some("textbox"), Some("Email")),
            (json!("4 textbox \"Email\""), Some(4), Some("textbox"), Some("Email")),
            (json!("Button 'Save'"), None, Some("button"), Some("Save")),
            (json!("\"12\""), None, None, Some("12")),
            (json!("12 new messages"), None, None, Some("12 new messages")),
            (json!("[edit]"), None, None, Some("[edit]")),
            (json!("Video"), None, None, Some("Video")),
            (json!("99999999999999999999"), None, None, Some("99999999999999999999")),
        ] {
            let read: Ref = serde_json::from_value(written.clone()).unwrap();
            let read = (read.number.map(|number| number.0), read.role.as_deref(), read.name.as_deref());
            assert_eq!(read, (number, role, name), "{written}");
        }
    }

    #[test]
    fn what_names_nothing_is_refused() {
        for written in [json!(""), json!(null), json!([1, 2]), json!({"ref": 1})] {
            assert!(serde_json::from_value::<Ref>(written).is_err());
        }
    }
}
