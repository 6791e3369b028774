//! A page's console, as its hooks report it and as the model reads it.

use super::redact::Redactor;
use protocol::ids::Origin;
use serde::Deserialize;

const MESSAGE_CHARS: usize = 2_000;

#[derive(Debug, Default, Deserialize)]
pub struct Console {
    /// It has been followed since before the page's first script.
    whole: bool,
    dropped: u32,
    messages: Vec<RequestParts>,
}

#[derive(Debug, Deserialize)]
struct RequestParts {
    level: Level,
    text: String,
    at_ms: u64,
    count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Level {
    Error,
    Warn,
    Info,
    Log,
    Debug,
}

/// The top frame's console comes first, and each other one with its frame's site.
pub fn describe(consoles: &[(Option<Origin>, Console)], errors_only: bool, redactor: &Redactor) -> String {
    let all = consoles.iter().flat_map(|(frame, console)| console.messages.iter().map(move |it| (frame, it)));
    let mut messages: Vec<_> = all.filter(|(_, it)| !errors_only || it.level == Level::Error).collect();
    messages.sort_by_key(|(_, message)| message.at_ms);
    let mut lines = vec![match messages.len() {
        0 => format!("No {} were logged.", if errors_only { "errors" } else { "messages" }),
        count => format!("{count} logged, newest first."),
    }];
    if consoles.first().is_some_and(|(_, top)| !top.whole) {
        lines.push(
            "Only what came during Dev runs is here. To see the page's start, load it again with navigate.".into(),
        );
    }
    let dropped = consoles.iter().fold(0u32, |sum, (_, console)| sum.saturating_add(console.dropped));
    lines.extend((dropped > 0).then(|| format!("{dropped} older messages were dropped.")));
    lines.extend(messages.iter().rev().map(|(frame, RequestParts { level, text, count, .. })| {
        let frame = frame.as_ref().map(|origin| format!(" in a frame of {origin}")).unwrap_or_default();
        let times = if *count > 1 { format!(" ({count} times)") } else { String::new() };
        let text = redactor.clean_and_truncate(text, MESSAGE_CHARS).replace('\n', "\n  ");
        format!("{}{frame}{times}: {text}", format!("{level:?}").to_lowercase())
    }));
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn console(whole: bool, messages: &[(&str, &str, u64)]) -> Console {
        let message =
            |(level, text, at_ms): &_| json!({ "level": level, "text": text, "at_ms": at_ms, "count": at_ms });
        let messages: Vec<_> = messages.iter().map(message).collect();
        serde_json::from_value(json!({ "whole": whole, "dropped": 0, "messages": messages })).unwrap()
    }

    #[test]
    fn the_frames_messages_are_merged_newest_first() {
        let consoles = [
            (None, console(true, &[("log", "a\nerror: forged", 1), ("error", "/x?token=1", 3)])),
            (Some(Origin("https://b.test".into())), console(false, &[("warn", "b", 2)])),
        ];
        let expected = "3 logged, newest first.\nerror (3 times): /x?token=••••\n\
            warn in a frame of https://b.test (2 times): b\nlog: a\n  error: forged";
        assert_eq!(describe(&consoles, false, &Redactor::default()), expected);
        assert_eq!(describe(&consoles, true, &Redactor::default()).lines().count(), 2);
    }

    #[test]
    fn silence_is_not_passed_off_as_a_clean_start() {
        assert!(describe(&[(None, console(false, &[]))], true, &Redactor::default()).contains("load it again"));
    }
}
