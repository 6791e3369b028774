//! API keys as people paste them.

use super::unpadded;
use words::t;

/// The bare key. The refusal never repeats any of it.
pub fn tidy(pasted: &str) -> Result<String, String> {
    let mut key = unpadded(pasted);
    while let Some(rest) = without_label(&key) {
        key = unpadded(rest);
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

/// What follows the start of a header or of a line from a `.env` file.
fn without_label(text: &str) -> Option<&str> {
    let labelled = ["authorization:", "x-api-key:", "x-goog-api-key:", "api-key:", "bearer ", "export "]
        .into_iter()
        .find_map(|label| text.split_at_checked(label.len()).filter(|(head, _)| head.eq_ignore_ascii_case(label)));
    let is_variable = |name: &str| {
        (name.ends_with("_KEY") || name.ends_with("_TOKEN")) && name.chars().all(|c| c.is_ascii_uppercase() || c == '_')
    };
    labelled.or_else(|| text.split_once('=').filter(|(name, _)| is_variable(name.trim_end()))).map(|(_, rest)| rest)
}
