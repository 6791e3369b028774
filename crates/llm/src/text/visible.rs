//! Decides how much of a reply's text can be shown while it arrives: all of it, up to what may be a written call.

use super::last_line;
use super::markers::{FENCE, openers};
use protocol::model::ToolSchema;

/// Text is shown without the white space at its ends, as the finished reply is.
#[derive(Default)]
pub struct VisibleText {
    /// In bytes: how far the text has been shown, and how far it is known to hold no call.
    shown: usize,
    cleared: usize,
}

impl VisibleText {
    pub fn is_blank(&self) -> bool {
        self.shown == 0
    }

    /// What can newly be shown of `text`, which has grown since the last call.
    pub fn advance<'t>(&mut self, text: &'t str, tools: &[ToolSchema]) -> &'t str {
        let unread = text.get(self.cleared..).unwrap_or_default();
        let mut places = unread.char_indices().map(|(offset, _)| self.cleared + offset);
        let held = if tools.is_empty() {
            None
        } else {
            places.find(|&place| may_open_call(&text[..place], &text[place..], tools))
        };
        self.cleared = held.unwrap_or(text.len());

        let new = text.get(self.shown..self.cleared).unwrap_or_default().trim_end();
        let is_first = self.is_blank();
        self.shown += new.len();
        if is_first { new.trim_start() } else { new }
    }

    /// What remains to be shown of `finished`, which is `text` without its calls.
    pub fn rest<'t>(&self, text: &str, finished: &'t str) -> Option<&'t str> {
        finished.strip_prefix(text.get(..self.shown)?.trim_start()).filter(|rest| !rest.is_empty())
    }
}

/// Whether `rest` begins like a call, or is too short to tell.
fn may_open_call(before: &str, rest: &str, tools: &[ToolSchema]) -> bool {
    let inner = if let Some(fenced) = rest.strip_prefix(FENCE) {
        fenced.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').trim_start()
    } else if FENCE.starts_with(rest) {
        return true;
    } else {
        rest.strip_prefix('`').unwrap_or(rest)
    };
    if openers().any(|opener| may_match(inner, opener)) {
        return true;
    }
    let inner = inner.strip_prefix('[').map_or(inner, str::trim_start);
    if let Some(fields) = inner.strip_prefix('{') {
        return fields.trim_start().chars().next().is_none_or(|c| c == '"' || c == '\'');
    }
    let is_fenced = rest.starts_with(FENCE);
    let names_tool = |tool: &ToolSchema| match inner.strip_prefix(tool.name.as_str()) {
        Some(after) => may_match(after, "(") || may_match(after.trim_start_matches(' '), "{"),
        None => tool.name.starts_with(inner),
    };
    inner.is_empty() || tools.iter().any(names_tool) && (is_fenced || last_line(before).trim().is_empty())
}

/// Whether `text` begins with `marker`, or could once more of it arrives.
fn may_match(text: &str, marker: &str) -> bool {
    text.starts_with(marker) || marker.starts_with(text)
}
