//! Searches the whole page, and shows each match in its row or section.

use crate::control::Frame;
use crate::draft::{Detail, Draft, PLACEHOLDER_START};
use crate::paging::Pages;
use crate::snapshot::{CELL, Layer, Line, NOTE_END, NOTE_START, Snapshot};
use crate::surroundings::MAX_CARD_LINES;
use crate::text;
use crate::view::View;

/// A matching line that is longer than this is shown from shortly before the match.
const LONG_LINE_BYTES: usize = 1200;

/// How well a line matches. The best comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MatchQuality {
    /// The phrase, as whole words.
    Words,
    /// The phrase, also within longer words.
    Phrase,
    /// Each of its words, in any order.
    Scattered,
}

/// Normalised, and without thousands separators, so that 4,812 finds 4812.
fn searchable(text: &str) -> String {
    let normalised: Vec<_> = text::normalise(text).chars().collect();
    let is_digit = |at: Option<usize>| at.and_then(|at| normalised.get(at)).is_some_and(char::is_ascii_digit);
    let groups = |at: usize| is_digit(at.checked_sub(1)) && (1..=3).all(|ahead| is_digit(Some(at + ahead)));
    normalised
        .iter()
        .enumerate()
        .filter(|&(at, &character)| character != ',' || !groups(at))
        .map(|(_, character)| character)
        .collect()
}

pub(crate) fn has_words(haystack: &str, phrase: &str) -> bool {
    let is_word = |character: char| character.is_ascii_alphanumeric();
    haystack
        .match_indices(phrase)
        .any(|(at, _)| !haystack[..at].ends_with(is_word) && !haystack[at + phrase.len()..].starts_with(is_word))
}

fn match_quality(haystack: &str, phrase: &str) -> Option<MatchQuality> {
    if haystack.contains(phrase) {
        Some(if has_words(haystack, phrase) { MatchQuality::Words } else { MatchQuality::Phrase })
    } else {
        phrase.split(' ').all(|word| has_words(haystack, word)).then_some(MatchQuality::Scattered)
    }
}

/// The searchable text of a line. Its controls' roles, names, values and options come last, so that they do not
/// interrupt a phrase.
fn haystack(snapshot: &Snapshot, line: &Line) -> String {
    let mut all = snapshot.expand_controls(line, |out, control| out.push_str(control.shown_text()));
    for control in snapshot.controls_on(line) {
        all.extend([" ; ", control.role, " ", &control.name, " ; ", &control.value]);
        all.extend(control.options.iter().flat_map(|option| [" ; ", option]));
    }
    searchable(&all.replace([CELL, NOTE_START, NOTE_END], " "))
}

impl View<'_> {
    pub fn find(&self, wanted: &str) -> Pages {
        let snapshot = self.snapshot;
        let phrase = searchable(wanted.trim().trim_matches('"'));
        let qualities = snapshot.lines.iter().enumerate().filter_map(|(index, line)| {
            Some((line.layer == Layer::Covered, match_quality(&haystack(snapshot, line), &phrase)?, index))
        });
        let (covered, mut matches): (Vec<_>, Vec<_>) = qualities.partition(|&(covered, ..)| covered);
        matches.sort_unstable();
        if matches.first().is_some_and(|&(_, best, _)| best < MatchQuality::Scattered) {
            matches.retain(|&(_, quality, _)| quality < MatchQuality::Scattered);
        }

        let quoted = text::quote(&text::shorten(wanted, 60));
        let unsearched = snapshot.unsearched();
        let mut heading = match matches.len() {
            0 if let Some(rest) = &unsearched => format!("{quoted} is not in what could be searched. {rest}"),
            0 => format!(
                "No match for {quoted}. Try fewer or other words. Long lists may hold only what is scrolled to."
            ),
            1 => format!("1 match for {quoted}:"),
            count => format!("{count} matches for {quoted}:"),
        };
        if !covered.is_empty() {
            heading.push_str(&format!("\n[modal: it covers {} more]", covered.len()));
        }
        if let Some(rest) = unsearched.filter(|_| !matches.is_empty()) {
            heading.push_str(&format!("\n[partial: {}]", rest.trim_end_matches('.')));
        }

        let mut shown = vec![false; snapshot.lines.len()];
        let mut section = None;
        let mut lines = Vec::new();
        for &(_, _, index) in &matches {
            let row = snapshot.row_around(index);
            let has_non_link_control =
                |(_, line): (usize, &Line)| snapshot.controls_on(line).iter().any(|control| control.role != "link");
            let titled = || {
                snapshot.titled_card_around(index).filter(|_| !snapshot.lines_in(row.clone()).any(has_non_link_control))
            };
            let listed = snapshot.listed_card_around(index).filter(|card| !snapshot.controls_on_lines(card).is_empty());
            let row = listed.or_else(titled).unwrap_or(row);
            let is_heading = snapshot.lines.get(index + 1).is_some_and(|next| next.heading == Some(index));
            // A matching heading is shown with the start of its section, which usually holds the answer.
            let section_end = if is_heading { start_of_section(snapshot, index) } else { index + 1 };
            let is_short = row.len() <= MAX_CARD_LINES;
            let row = row.start..row.end.max(section_end);
            let is_titled = snapshot.lines.get(row.start).is_some_and(|line| line.heading_level().is_some());
            let heading = snapshot.heading_over(row.start).filter(|_| !is_heading && !is_titled);
            if let Some(heading) = heading.filter(|&heading| section.replace(heading) != Some(heading)) {
                lines.push(heading);
                shown.get_mut(heading..=heading).unwrap_or_default().fill(true);
            }
            // Of a long card, the title, the match and the controls are enough.
            let first = row.start;
            let has_control = |line| snapshot.lines.get(line).is_some_and(|line: &Line| !line.controls.is_empty());
            let row = row
                .filter(|&line| is_short || line == first || (index..section_end).contains(&line) || has_control(line));
            lines.extend(row.filter(|&line| shown.get_mut(line).is_some_and(|shown| !std::mem::replace(shown, true))));
            section = if is_heading { Some(index) } else { section };
        }
        let lines = self.with_table_headers(lines).into_iter().filter_map(|index| snapshot.lines.get(index));
        let drafts = lines.filter(|line| line.layer != Layer::Covered).map(|line| excerpt(snapshot, line, &phrase));
        self.pages(&heading, drafts)
    }
}

/// The end of the first lines under a heading: two of them, and more while they are short.
fn start_of_section(snapshot: &Snapshot, heading: usize) -> usize {
    const MAX_LINES: usize = 12;
    const MAX_BYTES: usize = 200;
    let mut bytes = 0;
    let lines = snapshot.lines.iter().skip(heading + 1).take(MAX_LINES).take_while(|line| {
        bytes += line.text.len() + 20 * line.controls.len();
        line.heading == Some(heading) && line.heading_level().is_none() && bytes <= MAX_BYTES
    });
    heading + 1 + lines.count().max(2)
}

/// A line or, of a long one, the part around the match.
fn excerpt(snapshot: &Snapshot, line: &Line, phrase: &str) -> Draft {
    let is_option = |option: &String| searchable(option).contains(phrase);
    let in_options = snapshot
        .controls_on(line)
        .iter()
        .any(|control| control.options.iter().any(is_option) || control.value.len() > LONG_LINE_BYTES / 4);
    let has_minor = snapshot.controls_on(line).iter().any(|control| control.is_minor);
    let detail = match () {
        () if in_options => Detail::Whole,
        () if has_minor => Detail::Brief,
        () => Detail::Terse,
    };
    let draft = Draft::of_line(snapshot, line, detail);
    if draft.text.len() <= LONG_LINE_BYTES {
        return draft;
    }
    // ASCII case only, so that offsets hold.
    let lower = draft.text.to_ascii_lowercase();
    let at = lower.find(phrase).or_else(|| phrase.split(' ').find_map(|word| lower.find(word))).unwrap_or(0);
    let text = &draft.text;
    let start = text.floor_char_boundary(at.saturating_sub(LONG_LINE_BYTES / 4));
    let end = text.ceil_char_boundary(at + LONG_LINE_BYTES / 3);
    // A control that the cut would split is taken whole at the start, and left out at the end.
    let control_before = |at: usize, reach: usize| text[..at].rfind("[\u{1}").filter(|control| at - control < reach);
    let start = control_before(start, 200).unwrap_or(start);
    let end = control_before(text.ceil_char_boundary(end + 1), 40).filter(|&control| control > at).unwrap_or(end);
    let placeholders = |text: &str| text.matches(PLACEHOLDER_START).count();
    let mut skipped = placeholders(&text[..start]);
    // A match deep in a field's value comes with the field.
    let field = skipped.checked_sub(1).and_then(|last| snapshot.controls.get(*draft.controls.get(last)?));
    let head = field.zip(control_before(start, usize::MAX)).and_then(|(field, from)| {
        let value_at = from + text[from..start].find(" value=\"")? + " value=\"".len();
        (start < value_at + text::quote(&field.value).len()).then(|| &text[from..value_at])
    });
    skipped -= usize::from(head.is_some());
    let (opening, closing) = (if start > 0 { "…" } else { "" }, if end < text.len() { "…" } else { "" });
    let text = [head.unwrap_or_default(), opening, &text[start..end], closing].concat();
    let controls = draft.controls.iter().copied().skip(skipped).take(placeholders(&text)).collect();
    Draft { text, controls, is_lone_control: false }
}

impl Snapshot {
    /// A sentence on the parts of the page that this snapshot lacks, if it lacks any.
    pub fn unsearched(&self) -> Option<String> {
        let frames = || self.controls.iter().filter(|it| !it.hidden).filter_map(|it| it.frame.as_ref());
        let counted = |count: usize, kind: &str| {
            (count > 0).then(|| format!("{count} {kind} frame{}", if count > 1 { "s" } else { "" }))
        };
        let parts = [
            counted(frames().filter(|frame| **frame == Frame::Unreadable).count(), "unreadable"),
            counted(frames().filter(|frame| matches!(frame, Frame::Withheld(_))).count(), "other-site"),
            self.partial.then(|| "the page's end, past the size limit".to_owned()),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| format!("Not searched: {}.", parts.join(", ")))
    }

    /// Whether the page shows this phrase anywhere, on screen or not.
    pub fn contains_text(&self, phrase: &str) -> bool {
        let phrase = searchable(phrase);
        let shown = |line: &Line| {
            let expanded = self.expand_controls(line, |out, control| {
                out.extend(
                    [control.shown_text(), " ", &control.value]
                        .into_iter()
                        .filter(|part| !control.hidden && (*part != " " || control.is_field)),
                );
            });
            searchable(&expanded.replace([CELL, NOTE_START, NOTE_END], " "))
        };
        self.lines.iter().any(|line| shown(line).contains(&phrase))
    }
}
