//! Tells what a check's finding means, after those before it.

use crate::numbers;
use crate::reading::{Reading, Trouble};
use protocol::watch::{Subject, Trigger, Watch, WatchNote, WatchReport};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::mem::discriminant;
use words::t;

const MAX_NOTES: usize = 50;
/// A page that fails to load less often than this in a row is no news.
const FAILURES_TO_TELL: u32 = 3;
const MAX_QUOTED_ROWS: usize = 3;
const MAX_ROW_CHARS: usize = 100;

/// What the user is notified of.
#[derive(Debug, PartialEq, Eq)]
pub enum News {
    /// What the watch waits for has happened, so its job runs.
    Happened(String),
    /// The first reading has it so already. The user has yet to see that, so nothing runs.
    IsSoAlready(String),
    Trouble(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Findings {
    /// The latest that there was. Trouble leaves it, so that the page's return is no change.
    pub reading: Option<Reading>,
    trouble: Option<Trouble>,
    /// How many checks in a row have had that kind of trouble.
    failures: u32,
    pub report: WatchReport,
}

/// `None` for a trigger that is about changes.
pub fn is_met(trigger: Trigger, reading: &Reading) -> Option<bool> {
    match (trigger, reading) {
        (Trigger::Below(limit), Reading::Value(text)) => Some(numbers::nearest_to(limit, text)? < limit),
        (Trigger::Above(limit), Reading::Value(text)) => Some(numbers::nearest_to(limit, text)? > limit),
        (Trigger::Appears, Reading::IsShown(is_shown)) => Some(*is_shown),
        (Trigger::Disappears, Reading::IsShown(is_shown)) => Some(!is_shown),
        _ => None,
    }
}

impl Findings {
    pub fn add(&mut self, watch: &Watch, found: Result<Reading, Trouble>, at_ms: u64) -> Option<News> {
        let has_limit = matches!(watch.trigger, Trigger::Below(_) | Trigger::Above(_));
        self.report.checked_ms = Some(at_ms);
        match found {
            Ok(Reading::Value(text)) if has_limit && !numbers::is_number(&text) => {
                self.add_trouble(Trouble::NoNumber(text), at_ms)
            }
            Ok(reading) => self.add_reading(watch, reading, at_ms),
            Err(trouble) => self.add_trouble(trouble, at_ms),
        }
    }

    fn note(&mut self, text: &str, at_ms: u64) {
        let WatchReport { history, is_trouble, .. } = &mut self.report;
        history.push(WatchNote { at_ms, text: text.into(), is_trouble: *is_trouble });
        history.drain(..history.len().saturating_sub(MAX_NOTES));
    }

    fn add_trouble(&mut self, trouble: Trouble, at_ms: u64) -> Option<News> {
        let is_same = self.trouble.as_ref().is_some_and(|before| discriminant(before) == discriminant(&trouble));
        let (text, needed) =
            (trouble.describe(), if let Trouble::Unreachable(_) = trouble { FAILURES_TO_TELL } else { 1 });
        self.failures = if is_same { self.failures.saturating_add(1) } else { 1 };
        (self.trouble, self.report.now, self.report.is_trouble) = (Some(trouble), text.clone(), true);
        // A failure to load between two checks that are signed out does not make the second one news.
        let is_told = self.report.history.last().is_some_and(|it| it.is_trouble && it.text == text);
        (self.failures == needed && !is_told).then(|| {
            self.note(&text, at_ms);
            News::Trouble(text)
        })
    }

    fn add_reading(&mut self, watch: &Watch, reading: Reading, at_ms: u64) -> Option<News> {
        let (before, now) = (self.reading.replace(reading.clone()), describe(watch, &reading));
        (self.trouble, self.failures, self.report.now, self.report.is_trouble) = (None, 0, now.clone(), false);
        let change = before.as_ref().filter(|before| **before != reading).map(|it| describe_change(it, &reading, &now));
        let has_happened = match is_met(watch.trigger, &reading) {
            Some(is_met_now) => is_met_now && before.as_ref().and_then(|it| is_met(watch.trigger, it)) != Some(true),
            None => change.is_some(),
        };
        let is_noted = change.is_some() || self.report.history.last().is_none_or(|it| it.is_trouble);
        let text = match (watch.trigger, change.unwrap_or(now)) {
            (Trigger::Below(limit), text) if has_happened => {
                t!("watch-is-below", text = text, limit = limit.to_string())
            }
            (Trigger::Above(limit), text) if has_happened => {
                t!("watch-is-above", text = text, limit = limit.to_string())
            }
            (_, text) => text,
        };
        if is_noted {
            self.note(&text, at_ms);
        }
        has_happened.then_some(if before.is_some() { News::Happened(text) } else { News::IsSoAlready(text) })
    }
}

fn describe(watch: &Watch, reading: &Reading) -> String {
    let text = if let Subject::Text { text, .. } = &watch.subject { text.as_str() } else { "" };
    match reading {
        Reading::Value(value) => value.clone(),
        Reading::Rows(rows) => t!("watch-rows", count = rows.len()),
        Reading::IsShown(true) => t!("watch-is-shown", text = text),
        Reading::IsShown(false) => t!("watch-is-absent", text = text),
    }
}

fn describe_change(before: &Reading, after: &Reading, now: &str) -> String {
    match (before, after) {
        (Reading::Value(before), Reading::Value(after)) => format!("{before} → {after}"),
        (Reading::Rows(before), Reading::Rows(after)) => describe_rows(before, after),
        _ => now.into(),
    }
}

/// A row that went and one that came with the same first cell are one that changed.
fn describe_rows(before: &[Vec<String>], after: &[Vec<String>]) -> String {
    let (mut gone, came) = (BTreeMap::<_, Vec<_>>::new(), without(after, before));
    without(before, after).into_iter().for_each(|row| gone.entry(row.first()).or_default().push(row));
    let line = |cells: Vec<String>| view::shorten(&cells.join(" · "), MAX_ROW_CHARS).into_owned();
    let mut lines = Vec::new();
    for row in came {
        lines.push(match gone.get_mut(&row.first()).and_then(Vec::pop) {
            Some(old) => {
                let changed =
                    old.iter().zip(row).filter(|(old, new)| old != new).map(|(old, new)| format!("{old} → {new}"));
                t!("watch-row-changed", row = line(row.first().cloned().into_iter().chain(changed).collect()))
            }
            None => t!("watch-row-added", row = line(row.clone())),
        });
    }
    lines.extend(gone.into_values().flatten().map(|row| t!("watch-row-removed", row = line(row.clone()))));
    let more = lines.len().saturating_sub(MAX_QUOTED_ROWS);
    lines.truncate(MAX_QUOTED_ROWS);
    lines.extend((more > 0).then(|| t!("watch-more-rows", count = more)));
    lines.join("\n")
}

fn without<'a>(rows: &'a [Vec<String>], others: &[Vec<String>]) -> Vec<&'a Vec<String>> {
    let mut counts = BTreeMap::<_, u32>::new();
    others.iter().for_each(|row| *counts.entry(row).or_default() += 1);
    let mut is_among_others =
        |row: &&Vec<String>| counts.get_mut(*row).filter(|it| **it > 0).map(|it| *it -= 1).is_some();
    rows.iter().filter(|row| !is_among_others(row)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use protocol::watch::SignInOffer;

    /// The news of each finding, with `!` before trouble and `-` for none.
    fn news(trigger: Trigger, found: impl IntoIterator<Item = Result<Reading, Trouble>>) -> Vec<String> {
        let (subject, sign_in) = (Subject::Text { text: "Sold out".into(), heading: None }, SignInOffer::Nothing);
        let (watch, mut findings) =
            (Watch { name: String::new(), url: String::new(), subject, trigger, sign_in }, Findings::default());
        let tell = |found| match findings.add(&watch, found, 0) {
            Some(News::Happened(text)) => text,
            Some(News::IsSoAlready(text)) => format!("={text}"),
            Some(News::Trouble(text)) => format!("!{text}"),
            None => "-".into(),
        };
        found.into_iter().map(tell).collect()
    }

    fn value(text: &str) -> Result<Reading, Trouble> {
        Ok(Reading::Value(text.into()))
    }

    #[test]
    fn a_limit_is_news_each_time_it_is_crossed_and_only_then() {
        let told = news(Trigger::Below(40.0), ["49,99", "45", "39,50", "38", "40", "12", "n/a", "12"].map(value));
        let no_number = format!("!{}", Trouble::NoNumber("n/a".into()).describe());
        assert_eq!(
            told,
            ["-", "-", "45 → 39,50, which is below 40", "-", "-", "40 → 12, which is below 40", &no_number, "-"]
        );
        assert_eq!(news(Trigger::Above(5.0), [value("7")]), ["=7, which is above 5"]);
    }

    #[test]
    fn trouble_is_told_once_and_is_no_change() {
        let (out, down) = (|| Err(Trouble::SignedOut), || Err(Trouble::Unreachable(None)));
        let found = [value("a"), down(), value("a"), out(), down(), out(), down(), down(), down(), down(), value("b")];
        let [out, down] = [Trouble::SignedOut, Trouble::Unreachable(None)].map(|it| format!("!{}", it.describe()));
        assert_eq!(news(Trigger::Changes, found), ["-", "-", "-", &out, "-", "-", "-", "-", &down, "-", "a → b"]);
    }

    #[test]
    fn a_table_s_news_names_its_rows() {
        let rows =
            |text: &str| Ok(Reading::Rows(text.split(' ').map(|it| it.split(',').map(Into::into).collect()).collect()));
        let told = news(Trigger::Changes, ["a,1,x b,2,x b,2,x", "a,5,x b,2,x c,3,x", "d,1,x e,1,x"].map(rows));
        assert_eq!(told[1], "Changed: a · 1 → 5\nNew: c · 3 · x\nGone: b · 2 · x");
        assert!(told[2].ends_with("2 more rows differ."), "{told:?}");
    }
}
