//! Cuts lines into pages that fit a budget of tokens.

use crate::draft::{Draft, NUMBER_PLACEHOLDER, PLACEHOLDER_START};
use crate::text;
use protocol::tokens::{estimate, truncate};
use std::fmt;

/// Tokens reserved for the `[more: page=N]` line.
const MORE_LINE_TOKENS: u32 = 16;
/// A page gets at least this much content, however small the budget is.
const MIN_BODY_TOKENS: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("There is no page {asked}: the last is page {last}.")]
pub struct NoSuchPage {
    asked: usize,
    last: usize,
}

/// One page of a longer text. It is displayed as its body and, unless it is the last page, a `[more: page=N]` line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RenderedPage {
    /// The text without the `[more: page=N]` line.
    pub body: String,
    /// The page to ask for next, or `None` on the last page.
    pub next_page: Option<u32>,
}

impl From<String> for RenderedPage {
    fn from(body: String) -> Self {
        Self { body, next_page: None }
    }
}

impl fmt::Display for RenderedPage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.body)?;
        self.next_page.map_or(Ok(()), |page| write!(formatter, "\n[more: page={page}]"))
    }
}

/// A text of any length, cut into pages that each begin with the same heading.
pub struct Pages {
    heading: String,
    drafts: Vec<Draft>,
    /// For each page, the index of its first draft.
    starts: Vec<usize>,
}

impl Pages {
    pub(crate) fn new(heading: &str, drafts: impl Iterator<Item = Draft>, budget_tokens: u32) -> Self {
        let heading = truncate(heading, budget_tokens / 2).to_owned();
        let room = budget_tokens.saturating_sub(estimate(&heading) + MORE_LINE_TOKENS).max(MIN_BODY_TOKENS);
        let (mut pages, mut used) = (Self { heading, drafts: Vec::new(), starts: vec![0] }, 0);
        let mut add = |draft, tokens: u32| {
            if used > 0 && tokens >= room.saturating_sub(used) {
                pages.starts.push(pages.drafts.len());
                used = 0;
            }
            used += tokens + 1;
            pages.drafts.push(draft);
        };
        for draft in drafts {
            match estimate(&draft.text) {
                tokens if tokens < room => add(draft, tokens),
                // Smaller parts fill pages better.
                _ => split(&draft, (room / 3).max(MIN_BODY_TOKENS - 2))
                    .into_iter()
                    .for_each(|(part, tokens)| add(part, tokens)),
            }
        }
        pages
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// Renders `page`, counted from 1. `number` turns a control's index into its number.
    pub(crate) fn render(
        &self,
        page: u32,
        mut number: impl FnMut(usize) -> String,
    ) -> Result<RenderedPage, NoSuchPage> {
        let page = page.max(1) as usize;
        let start = *self.starts.get(page - 1).ok_or(NoSuchPage { asked: page, last: self.count() })?;
        let end = self.starts.get(page).copied();
        let mut out = if self.heading.is_empty() { String::new() } else { format!("{}\n", self.heading) };
        for draft in self.drafts.get(start..end.unwrap_or(self.drafts.len())).unwrap_or_default() {
            let mut controls = draft.controls.iter().copied();
            for (at, run) in draft.text.split(PLACEHOLDER_START).enumerate() {
                out.push_str(if at == 0 { run } else { run.get(NUMBER_PLACEHOLDER.len() - 1..).unwrap_or_default() });
                out.extend(controls.next().map(&mut number));
            }
            out.push('\n');
        }
        out.pop();
        Ok(RenderedPage { body: out, next_page: end.map(|_| page as u32 + 1) })
    }
}

/// Splits a draft into parts of at most `max_tokens`, each with its token count.
fn split(draft: &Draft, max_tokens: u32) -> Vec<(Draft, u32)> {
    let (mut parts, mut rest, mut controls) = (Vec::new(), draft.text.as_str(), draft.controls.iter().copied());
    while !rest.is_empty() {
        let (text, after) = rest.split_at(break_before(rest, truncate(rest, max_tokens).len()));
        let controls = controls.by_ref().take(text.matches(PLACEHOLDER_START).count()).collect();
        // A `#` that now starts a line would be read as a heading.
        let escape = if !parts.is_empty() && text.starts_with('#') { "\\" } else { "" };
        let text = [escape, text.trim_end()].concat();
        let tokens = estimate(&text);
        parts.push((Draft { text, controls, is_lone_control: false }, tokens));
        rest = after.trim_start();
    }
    parts
}

/// Where to break `text`, at or before `limit`: before a control, or else between words.
fn break_before(text: &str, limit: usize) -> usize {
    if limit == text.len() {
        return limit;
    }
    let fitting = &text[..limit];
    let before_control = fitting.rfind(PLACEHOLDER_START).map(|at| fitting[..at].trim_end_matches('[').len());
    let between_words = fitting.rfind(' ').filter(|&at| at > limit / 2);
    before_control.filter(|&at| at > 0).or(between_words).unwrap_or(limit).max(text.ceil_char_boundary(1))
}

/// One page of untrusted text, escaped so that it cannot imitate a control or a note.
pub fn paged_text(whole: &str, number: u32, budget_tokens: u32) -> Result<String, NoSuchPage> {
    let lines = whole.lines().map(|line| {
        let mut cleaned = String::new();
        text::append_verbatim(&mut cleaned, line);
        Draft::from(text::escape_syntax(&cleaned).into_owned())
    });
    Pages::new("", lines, budget_tokens).render(number, |_| String::new()).map(|page| page.to_string())
}

/// As [`paged_text`], for a field's text. A model may write that back, so only clear imitations are changed, and a page
/// that has one says so.
pub fn paged_value(whole: &str, number: u32, budget_tokens: u32) -> Result<String, NoSuchPage> {
    const NOTE: &str = "\n(Some square brackets are shown round here. edit_text keeps them, and set_field would not.)";
    let mut changed = Vec::new();
    let lines = whole.lines().map(|line| {
        let mut cleaned = String::new();
        text::append_verbatim(&mut cleaned, line);
        let escaped = text::escape_clear_syntax(&cleaned).into_owned();
        changed.extend((escaped != cleaned).then(|| escaped.clone()));
        Draft::from(escaped)
    });
    let mut page = Pages::new("", lines, budget_tokens).render(number, |_| String::new())?;
    // A line that is longer than a page comes in parts.
    if changed.iter().any(|line| page.body.contains(line) || line.len() > page.body.len() / 2) {
        page.body += NOTE;
    }
    Ok(page.to_string())
}
