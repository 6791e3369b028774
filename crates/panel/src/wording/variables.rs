//! What a replay has read or been told, as one line.

use super::one_line;
use protocol::workflow::Variables;
use serde_json::Value;
use words::t;

const MAX_LISTED: usize = 6;

/// `None` if there is nothing to tell: a loop notes its turns' outcomes under names with a capital, and a list without a
/// source is the user's own.
pub fn describe_variables(Variables { values, sources, .. }: &Variables) -> Option<String> {
    let part = |(name, value): (&String, &Value)| match value {
        _ if name.starts_with(char::is_uppercase) => None,
        Value::Array(_) if sources.is_empty() => None,
        Value::Array(items) => Some(t!("variable-list", name = one_line(name), count = items.len())),
        Value::String(text) => Some(t!("variable-text", name = one_line(name), value = one_line(text))),
        other => Some(t!("variable-text", name = one_line(name), value = one_line(&other.to_string()))),
    };
    let mut parts = values.iter().filter_map(part);
    let mut listed: Vec<_> = parts.by_ref().take(MAX_LISTED).collect();
    listed.extend(parts.next().map(|_| "…".to_owned()));
    (!listed.is_empty()).then(|| listed.join(" · "))
}
