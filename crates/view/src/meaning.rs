//! Finds a control again in another visit to its page, by what it means. Nothing here settles for the nearest.

use crate::lookup::{Found, Hit};
use crate::snapshot::{Layer, LineKind, Place, Snapshot};
use crate::view::View;
use crate::{role, text};
use protocol::workflow::Meaning;
use std::collections::HashSet;

/// A longer line is content, and no sign that something worked.
const SIGN_CHARS: usize = 100;

/// In lower case, without the marks that end a label.
fn words(text: &str) -> Vec<String> {
    let folded = text::fold(text);
    let spaced: String =
        folded.chars().flat_map(|it| if it >= '\u{2e80}' { vec![' ', it, ' '] } else { vec![it] }).collect();
    let all = spaced.split_whitespace();
    let bare =
        all.clone().map(|word| word.trim_matches(|it: char| !it.is_alphanumeric())).filter(|word| !word.is_empty());
    // A name such as `+` has nothing else.
    if bare.clone().next().is_some() { bare.map(str::to_owned).collect() } else { all.map(str::to_owned).collect() }
}

/// Whether the text has just the pattern's words, in which `*` stands for any number of others.
pub fn fits(pattern: &str, text: &str) -> bool {
    let (spaced, text) = (format!(" {} ", pattern.replace(' ', "  ")), words(text));
    let mut pieces = spaced.split(" * ").map(words).collect::<Vec<_>>().into_iter();
    let Some(mut rest) = pieces.next().and_then(|first| text.strip_prefix(first.as_slice())) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    for piece in pieces.filter(|piece| !piece.is_empty()) {
        match rest.windows(piece.len()).position(|window| window == piece) {
            Some(at) => rest = &rest[at + piece.len()..],
            None => return false,
        }
    }
    rest.ends_with(&last)
}

/// Sites turn links into buttons and boxes into lists without meaning anything else by them.
fn kind(role: &str) -> u8 {
    match role {
        _ if role::is_toggle(role) => 0,
        _ if role::is_field(role) => 1,
        "frame" | "pane" => 2,
        _ => 3,
    }
}

/// Keeps those that are `better`, if any is.
fn prefer(found: &mut Vec<usize>, better: impl Fn(usize) -> bool) {
    if found.iter().any(|index| better(*index)) {
        found.retain(|index| better(*index));
    }
}

impl View<'_> {
    fn namesakes(&self, role: &str, name: &str) -> Vec<usize> {
        let wanted = words(name);
        let controls =
            self.snapshot.controls.iter().enumerate().filter(|(_, control)| kind(control.role) == kind(role));
        controls
            .filter(|(_, control)| control.name == name || words(&control.name) == wanted)
            .map(|(index, _)| index)
            .collect()
    }

    /// Whether the control has twins, or is one that every row would have if there were more.
    pub fn needs_context(&self, index: usize, context: &str) -> bool {
        let (snapshot, Some(own)) = (self.snapshot, self.snapshot.controls.get(index)) else { return false };
        let mut twins = snapshot.controls.iter().filter(|other| other.name == own.name && other.role == own.role);
        let row = snapshot.row_around(own.lines.start);
        let is_in_row = snapshot.line_of(own).is_some_and(|line| matches!(line.kind, LineKind::Row { .. }))
            || snapshot.blocks_around(own.block).any(|block| block.role == "listitem" && block.lines == row);
        let says_more = context.contains(own.shown_text()) && !context.starts_with(&own.name);
        twins.nth(1).is_some() || (is_in_row && says_more && kind(own.role) != 1)
    }

    pub fn by_meaning(&self, meaning: &Meaning) -> Found {
        let (snapshot, mut found) = (self.snapshot, self.namesakes(&meaning.role, &meaning.name));
        let record = |index| self.identify(Hit::Control(index)).map(|(.., record)| record).unwrap_or_default();
        found.retain(|index| meaning.near.is_empty() || fits(&meaning.near, &record(*index).context));
        prefer(&mut found, |index| record(index).frame_path == meaning.frames);
        prefer(&mut found, |index| record(index).role == meaning.role);
        prefer(&mut found, |index| words(&record(index).context) == words(&meaning.context));
        prefer(&mut found, |index| snapshot.controls.get(index).is_some_and(|control| !control.hidden));
        found.into_iter().map(Hit::Control).collect::<Vec<_>>().into()
    }
}

impl Snapshot {
    /// What best shows that something happened since `before`: a new announcement, else a heading, else any short line.
    pub fn newly_says(&self, before: &Self) -> Option<String> {
        let known: HashSet<_> = before.lines.iter().map(|line| line.digest).collect();
        let new = self.lines.iter().filter(|line| {
            line.controls.is_empty()
                && line.layer != Layer::Covered
                && (line.live || line.place <= Place::Near)
                && line.text.len() <= SIGN_CHARS
                && !matches!(line.kind, LineKind::Note | LineKind::Code)
                && !known.contains(&line.digest)
        });
        let new = new.filter(|line| line.text.contains(char::is_alphabetic));
        new.min_by_key(|line| (!line.live, !matches!(line.kind, LineKind::Heading(_)))).map(|line| self.plain(line))
    }

    /// As [`fits`], and `#` stands for one word that has a digit.
    pub fn has_line(&self, pattern: &str) -> bool {
        let numbered = uncounted(pattern);
        let is_it = |text: String| {
            if pattern.contains('#') { fits(&numbered, &uncounted(&text)) } else { fits(pattern, &text) }
        };
        self.lines.iter().any(|line| is_it(self.plain(line)))
    }
}

/// With every number as 0, and the word after it without the ending that the number gives it.
fn uncounted(text: &str) -> String {
    let is_number = |word: &str| word == "#" || word.contains(|it: char| it.is_ascii_digit());
    let before = std::iter::once("").chain(text.split(' '));
    let words = text.split(' ').zip(before).map(|(word, before)| match word {
        _ if is_number(word) => "0",
        _ if is_number(before) => word.trim_end_matches(['s', 'x', 'e', 'i', 'y', '.', ',']),
        _ => word,
    });
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::{fits, uncounted};

    #[test]
    fn a_count_may_change_its_noun_and_nothing_else() {
        let is_like = |pattern, text| fits(&uncounted(pattern), &uncounted(text));
        assert!(is_like("# item left", "2 items left") && is_like("Found # entries.", "Found 1 entry."));
        assert!(!is_like("# item left", "2 items lost") && !is_like("# deleted", "2 delayed"));
    }

    #[test]
    fn a_pattern_takes_whole_words_and_no_more_than_its_stars() {
        for (pattern, text, expected) in [
            ("Email *", "email:", true),
            ("Bob Edit", "Bob Junior Edit", false),
            ("* Row 1 *", "Open Row 12", false),
            ("* Row 1 *", "Row 1, Edit", true),
            ("Thanks * * order *", "Thanks, Ada! Order 7", true),
            ("Saved *", "Not saved", false),
            ("* 张三 *", "编辑张三的资料", true),
            ("+", "−", false),
        ] {
            assert_eq!(fits(pattern, text), expected, "{pattern} {text}");
        }
    }
}
