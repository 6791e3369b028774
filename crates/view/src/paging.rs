//! Cuts lines into pages that fit a budget of tokens.

use crate::draft::{BLANK, BLANK_START, Draft};
use crate::text;
use protocol::tokens::{cut, estimate};

/// What is kept back for the line that ends a page that was cut.
const MORE_TOKENS: u32 = 16;
/// However small the budget, a page holds something.
const MIN_ROOM_TOKENS: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("There is no page {asked}: the last is page {last}.")]
pub struct NoSuchPage {
    asked: usize,
    last: usize,
}

/// A text of any length, cut into pages that each begin with the same heading.
pub struct Pages {
    heading: String,
    drafts: Vec<Draft>,
    /// The first draft of each page.
    starts: Vec<usize>,
}

impl Pages {
    pub(crate) fn new(heading: &str, drafts: impl Iterator<Item = Draft>, budget_tokens: u32) -> Self {
        let heading = cut(heading, budget_tokens / 2).to_owned();
        let room = budget_tokens.saturating_sub(estimate(&heading) + MORE_TOKENS).max(MIN_ROOM_TOKENS);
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
                _ => split(&draft, (room / 3).max(MIN_ROOM_TOKENS - 2))
                    .into_iter()
                    .for_each(|(part, tokens)| add(part, tokens)),
            }
        }
        pages
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// Page `page`, from 1, with `number` giving each control's.
    pub(crate) fn write(&self, page: u32, mut number: impl FnMut(usize) -> String) -> Result<String, NoSuchPage> {
        let page = page.max(1) as usize;
        let start = *self.starts.get(page - 1).ok_or(NoSuchPage { asked: page, last: self.count() })?;
        let end = self.starts.get(page).copied();
        let mut out = if self.heading.is_empty() { String::new() } else { format!("{}\n", self.heading) };
        for draft in self.drafts.get(start..end.unwrap_or(self.drafts.len())).unwrap_or_default() {
            let mut controls = draft.controls.iter().copied();
            for (at, run) in draft.text.split(BLANK_START).enumerate() {
                out.push_str(if at == 0 { run } else { run.get(BLANK.len() - 1..).unwrap_or_default() });
                out.extend(controls.next().map(&mut number));
            }
            out.push('\n');
        }
        match end {
            Some(_) => out.push_str(&format!("[more: page={}]", page + 1)),
            None => drop(out.pop()),
        }
        Ok(out)
    }
}

/// A draft in parts of at most `max_tokens`, each with its cost.
fn split(draft: &Draft, max_tokens: u32) -> Vec<(Draft, u32)> {
    let (mut parts, mut rest, mut controls) = (Vec::new(), draft.text.as_str(), draft.controls.iter().copied());
    while !rest.is_empty() {
        let (text, after) = rest.split_at(break_before(rest, cut(rest, max_tokens).len()));
        let controls = controls.by_ref().take(text.matches(BLANK_START).count()).collect();
        // What was harmless in the middle of a line may pass for a heading at the start of one.
        let escape = if !parts.is_empty() && text.starts_with('#') { "\\" } else { "" };
        let text = [escape, text.trim_end()].concat();
        let tokens = estimate(&text);
        parts.push((Draft { text, controls }, tokens));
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
    let before_control = fitting.rfind(BLANK_START).map(|blank| fitting[..blank].trim_end_matches('[').len());
    let between_words = fitting.rfind(' ').filter(|&at| at > limit / 2);
    before_control.filter(|&at| at > 0).or(between_words).unwrap_or(limit).max(text.ceil_char_boundary(1))
}

/// A page of a text that came from a site, neutralised.
pub fn paged_text(whole: &str, number: u32, budget_tokens: u32) -> Result<String, NoSuchPage> {
    let lines = whole.lines().map(|line| {
        let mut cleaned = String::new();
        text::append_verbatim(&mut cleaned, line);
        Draft::from(text::neutralise(&cleaned).into_owned())
    });
    Pages::new("", lines, budget_tokens).write(number, |_| String::new())
}
