//! API keys as people paste them.

use super::trim_pasted;
use words::t;

/// The key without a label or padding. The error never quotes any of it.
pub fn normalize(pasted: &str) -> Result<String, String> {
    let mut key = trim_pasted(pasted);
    while let Some(rest) = without_label(&key) {
        key = trim_pasted(rest);
    }
    if key.contains(['•', '…']) || key.contains("***") || key.contains("...") {
        return Err(t!("key-shortened"));
    }
    match key.chars().zip(1_usize..).find(|(c, _)| !c.is_ascii_graphic()) {
        Some((c, place)) => {
            Err(if c.is_whitespace() { t!("key-space", place = place) } else { t!("key-character", place = place) })
        }
        None => Ok(key),
    }
}

/// The text after a leading label, such as `Authorization:`, `Bearer` or `OPENAI_API_KEY=`.
fn without_label(text: &str) -> Option<&str> {
    let labelled = ["authorization:", "x-api-key:", "x-goog-api-key:", "api-key:", "bearer ", "export "]
        .into_iter()
        .find_map(|label| text.split_at_checked(label.len()).filter(|(head, _)| head.eq_ignore_ascii_case(label)));
    let is_variable = |name: &str| {
        (name.ends_with("_KEY") || name.ends_with("_TOKEN")) && name.chars().all(|c| c.is_ascii_uppercase() || c == '_')
    };
    labelled.or_else(|| text.split_once('=').filter(|(name, _)| is_variable(name.trim_end()))).map(|(_, rest)| rest)
}
