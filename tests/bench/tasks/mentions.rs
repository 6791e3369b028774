//! Finds a job's control in text that a model was sent. All that is known of either side's layout is here.

use super::job::{Side, Target};
use regex::Regex;
use std::ops::RangeInclusive;
use std::sync::LazyLock;
use tests::Control;

/// A line of a result, with the controls on it.
pub struct Line {
    pub text: String,
    pub controls: Vec<Mention>,
}

pub struct Mention {
    /// Our number, or Playwright's ref.
    pub reference: String,
    role: String,
    name: String,
    /// In a row of our view, a long name may be cut to the words that are drawn.
    is_in_row: bool,
}

/// Our controls read `[12] button "Save"`.
pub fn in_our_text(text: &str) -> Vec<Line> {
    let line = |text: &str| {
        let is_in_row = text.starts_with('|');
        let mention =
            |it: Control| Mention { reference: it.number.to_string(), name: plain(&it.name), role: it.role, is_in_row };
        Line { text: plain(text), controls: Control::all_in(text).into_iter().map(mention).collect() }
    };
    tests::one_control_a_line(text).lines().map(line).collect()
}

/// The address in a line like `[page: "Shop" https://shop.example/]`, from its path on.
pub fn address_in(line: &str) -> Option<&str> {
    let address = line.strip_prefix("[page: ")?.strip_suffix(']')?.rsplit(' ').next()?;
    address.split_once("://").map_or(Some(address), |(_, rest)| rest.find('/').map(|path| &rest[path..]))
}

/// The numbers from earlier views that a result on another page says still stand.
pub fn numbers_kept(text: &str) -> Vec<RangeInclusive<u32>> {
    let number = |end: &str| end.strip_prefix('[')?.split(']').next()?.parse().ok();
    let kept = |line: &str| match line.strip_prefix("[as before: ") {
        Some(ends) => {
            let (first, last) = ends.split(", except").next()?.split_once(" to ").unwrap_or((ends, ends));
            Some(number(first).unwrap_or(0)..=number(last).unwrap_or(u32::MAX))
        }
        None => line.starts_with("[changes").then_some(0..=u32::MAX),
    };
    text.lines().filter_map(kept).collect()
}

/// Whether a result builds on a view before the latest.
pub fn refers_to_earlier_page(text: &str) -> bool {
    text.lines().any(|line| line.starts_with('[') && line.ends_with("your last view of this page]"))
}

/// The address in a snapshot's heading.
pub fn address_in_snapshot(text: &str) -> Option<&str> {
    text.lines().find_map(|line| line.strip_prefix("- Page URL: "))
}

/// Playwright's read `- button "Save" [ref=e12]`, or `- generic [ref=e12]: Save`.
pub fn in_snapshot(text: &str) -> Vec<Line> {
    static NODE: LazyLock<Result<Regex, regex::Error>> =
        LazyLock::new(|| Regex::new(r#"^\s*- '?(\w+)(?: "(.*)")?.*?\[ref=(\w+)\][^:]*(?:: (.*))?"#));
    let mention = |line: &str| {
        let found = NODE.as_ref().ok()?.captures(line)?;
        let name = found.get(2).or(found.get(4)).map_or("", |name| name.as_str());
        Some(Mention { reference: found[3].into(), role: found[1].into(), name: plain(name), is_in_row: false })
    };
    text.lines().map(|line| Line { text: plain(line), controls: mention(line).into_iter().collect() }).collect()
}

/// In small letters, with single spaces, and without escapes or the private characters of icon fonts.
fn plain(text: &str) -> String {
    let text = text.replace(|it| matches!(it, '\u{e000}'..='\u{f8ff}' | '\\'), "").to_lowercase();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn has_words(lines: &[Line], words: &str) -> bool {
    let words = plain(words);
    lines.iter().any(|line| line.text.contains(&words))
}

/// The reference of `target` in the latest of `texts` that has it. A whole name beats a part of one.
pub fn find<'a>(texts: &'a [Vec<Line>], target: &Target) -> Option<&'a str> {
    let names: Vec<_> = target.names.iter().map(|name| plain(name)).collect();
    let search = |is_whole: bool| {
        let fits = |it: &Mention| {
            let is_caption = |name: &str| {
                it.is_in_row
                    && !it.name.is_empty()
                    && name.strip_prefix(&it.name).is_some_and(|rest| rest.starts_with([' ', ':']))
            };
            let is_named =
                |name: &String| if is_whole { it.name == *name } else { it.name.contains(name) || is_caption(name) };
            (target.roles.is_empty() || target.roles.contains(&it.role))
                && (names.is_empty() || names.iter().any(is_named))
        };
        texts.iter().rev().find_map(|lines| match &target.row {
            None => lines.iter().flat_map(|line| &line.controls).filter(|it| fits(it)).min_by_key(|it| it.is_in_row),
            Some((side, words)) => in_row(lines, *side, &plain(words), fits),
        })
    };
    // In a row, the nearest control counts, however its name is extended.
    let whole = target.row.is_none().then(|| search(true)).flatten();
    whole.or_else(|| search(false)).map(|it| it.reference.as_str())
}

/// The control on a line that has `words`, or else the nearest on that side of such a line.
fn in_row<'a>(lines: &'a [Line], side: Side, words: &str, fits: impl Fn(&Mention) -> bool) -> Option<&'a Mention> {
    let on = |line: &'a Line| line.controls.iter().find(|it| fits(it));
    lines.iter().filter(|line| line.text.contains(words)).find_map(on).or_else(|| {
        (0..lines.len()).filter(|index| lines[*index].text.contains(words)).find_map(|index| match side {
            Side::Before => lines[..index].iter().rev().find_map(on),
            Side::After => lines[index..].iter().find_map(on),
        })
    })
}
