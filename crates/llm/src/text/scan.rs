//! Finds the calls in a reply's text, and tells them from calls that it only mentions.

use super::dialects::{self, Found};
use super::markers::{FENCE, WRAPPERS};
use super::{is_within_quotes, last_line};
use crate::prompt::Prompt;
use crate::turns::append;
use crate::types::Message;
use protocol::ids::CallId;
use protocol::model::ToolCall;

/// The calls in `text`, and the text without them.
pub fn take_calls(text: &str, prompt: &Prompt<'_>) -> (String, Vec<ToolCall>) {
    let tools = prompt.callable_tools();
    let (mut prose, mut calls) = (String::new(), Vec::new());
    // `unclaimed` starts after the last call, and `rest` is the part of it that has not been looked at.
    let (mut unclaimed, mut rest) = (text, text);
    let mut at_word_start = true;
    while let Some(next) = rest.chars().next().filter(|_| !tools.is_empty()) {
        let before = &unclaimed[..unclaimed.len() - rest.len()];
        let found = match next {
            '{' | '<' | '[' => dialects::read(rest, tools),
            _ if at_word_start && next.is_ascii_alphabetic() => dialects::read(rest, tools).or_else(|| {
                dialects::read_function(rest, tools).filter(|_| without_opening(last_line(before)).is_empty())
            }),
            _ => None,
        };
        at_word_start = !next.is_alphanumeric() && next != '_';
        let Some(found) = found else {
            rest = &rest[next.len_utf8()..];
            continue;
        };
        let written = &rest[..rest.len() - found.rest.len()];
        if !found.calls.is_empty()
            && is_real_call(&found, before, prompt)
            && !is_repeated_from(&prompt.request.messages, written)
        {
            append(&mut prose, without_opening(before).trim());
            calls.extend(found.calls.into_iter().map(|(name, arguments)| ToolCall {
                id: CallId::default(),
                name,
                arguments,
            }));
            unclaimed = without_closing(found.rest);
            (rest, at_word_start) = (unclaimed, true);
        } else {
            rest = found.rest;
        }
    }
    append(&mut prose, unclaimed.trim());
    (prose, calls)
}

/// Whether the model is making this call rather than quoting or mentioning it, judged by the text around it.
fn is_real_call(found: &Found<'_>, before: &str, prompt: &Prompt<'_>) -> bool {
    let is_offered = |name: &str| prompt.callable_tools().iter().any(|tool| tool.name == name);
    let lead = without_opening(before);
    let is_tagged = !found.is_bare || WRAPPERS.iter().any(|tag| before[lead.len()..].contains(tag));
    let is_whole_reply = lead.is_empty() && without_closing(found.rest).is_empty();
    // On the text protocol, a wrong or unfinished name is still taken as a call, so that the model gets an error.
    let is_surely_a_call = prompt.on_text_protocol && (is_tagged || is_whole_reply);
    if !is_surely_a_call && !found.calls.iter().all(|(name, _)| is_offered(name)) {
        return false;
    }

    let line = last_line(before);
    let starts_line = without_opening(line).is_empty();
    let ends_line = without_closing(found.rest.lines().next().unwrap_or_default()).is_empty();
    let is_quoted = line.trim_start().starts_with('>') || is_within_quotes(line) && !(starts_line && ends_line);
    !is_quoted && (is_tagged || ends_line || without_closing(found.rest).starts_with('{') || is_listed(found.rest))
}

/// Whether another call of a list follows.
fn is_listed(rest: &str) -> bool {
    rest.strip_prefix(',')
        .is_some_and(|next| next.trim_start().split([' ', '\n']).next().is_some_and(|word| word.contains('(')))
}

/// Whether `written` is in something that the model was shown. A page can hold text in the form of a call, and a model
/// that repeats it is quoting, or has been fooled.
fn is_repeated_from(messages: &[Message], written: &str) -> bool {
    // Only letters, digits and brackets are compared, as page views escape and wrap text, and models change its
    // spacing.
    let skeleton = |text: &str| -> String {
        let unwrapped = text.replace("\\n", "").replace("\\t", "");
        unwrapped.chars().filter(|c| c.is_alphanumeric() || "(){}".contains(*c)).collect()
    };
    let written = skeleton(written);
    messages.iter().any(|message| match message {
        Message::User { text, .. } | Message::ToolResult { text, .. } => skeleton(text).contains(&written),
        Message::Assistant { .. } => false,
    })
}

/// `text` without the tags, fence and brackets that lead up to a call.
fn without_opening(mut text: &str) -> &str {
    loop {
        text = text.trim_end();
        let before_language = text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
        let opens_fence = || text.matches(FENCE).count() % 2 == 1;
        let fence = before_language.strip_suffix(FENCE).filter(|_| opens_fence());
        let tag = || WRAPPERS.iter().find_map(|tag| text.strip_suffix(tag));
        let mark = || text.strip_suffix(['[', '`']).filter(|rest| !rest.ends_with('`'));
        match fence.or_else(tag).or_else(mark) {
            Some(shorter) => text = shorter,
            None => return text,
        }
    }
}

/// `text` without the tags, fence and brackets that follow a call.
fn without_closing(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        // A tag that can also open the next call is left for that.
        let closing = WRAPPERS.iter().filter(|tag| {
            tag.contains('/') || tag.to_lowercase().contains("end") || matches!(**tag, "<tool_call|>" | "<|call|>")
        });
        let tag = closing.into_iter().find_map(|tag| text.strip_prefix(tag));
        let fence = || text.strip_prefix(FENCE).filter(|rest| !rest.starts_with(char::is_alphabetic));
        let mark = || text.strip_prefix([']', '}', ',', ';', '.', '`']).filter(|_| !text.starts_with(FENCE));
        match tag.or_else(fence).or_else(mark) {
            Some(shorter) => text = shorter,
            None => return text,
        }
    }
}
