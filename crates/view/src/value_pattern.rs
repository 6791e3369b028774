//! Takes a value out of a text by the words around it.

use crate::calendar::is_changing_word;
use crate::text;
use std::collections::HashSet;
use std::ops::Range;

pub const ANY_VALUE: &str = "{}";
/// A value with a digit and no letter, so that "n/a" or "Loading" is never taken for one.
pub const NUMBER_VALUE: &str = "{#}";

/// Where a text's words and signs are. `1,234.50` and `ada@example.org` are one word each, as is each CJK character.
pub(crate) fn tokens(text: &str) -> Vec<Range<usize>> {
    let joins = |it: char| it.is_alphanumeric() && it < '\u{2e80}';
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut is_in_word = false;
    for (at, character) in text.char_indices() {
        let end = at + character.len_utf8();
        let is_inside = match character {
            ':' => text[..at].ends_with(char::is_numeric) && text[end..].starts_with(char::is_numeric),
            '.' | ',' | '/' | '\'' | '’' | '@' | '_' | '-' => is_in_word && text[end..].starts_with(joins),
            other => joins(other),
        };
        match found.last_mut() {
            Some(last) if is_in_word && is_inside => last.end = end,
            _ if character.is_whitespace() => {}
            _ => found.push(at..end),
        }
        is_in_word = is_inside;
    }
    found
}

#[derive(PartialEq)]
enum Piece {
    Word(String),
    AnyWords,
    ChangingWord,
    Value { is_number: bool },
}

pub(crate) struct Pattern(Vec<Piece>);

impl Pattern {
    pub fn new(pattern: &str) -> Self {
        let spaced = pattern.replace(NUMBER_VALUE, " {#} ").replace(ANY_VALUE, " {} ");
        let pieces = |word: &str| match word {
            "*" => vec![Piece::AnyWords],
            "#" => vec![Piece::ChangingWord],
            ANY_VALUE | NUMBER_VALUE => vec![Piece::Value { is_number: word == NUMBER_VALUE }],
            _ => tokens(word).into_iter().map(|token| Piece::Word(text::normalise(&word[token]))).collect(),
        };
        Self(spaced.split_whitespace().flat_map(pieces).collect())
    }

    /// As [`Self::matches`], but a label may have gained or lost a colon or a star.
    pub fn matches_label(&self, label: &str) -> bool {
        self.matches(bare_label(label)) || self.matches(label)
    }

    pub fn matches(&self, text: &str) -> bool {
        self.value_in(text).is_some()
    }

    /// What stands in the value's place, if the whole text fits.
    pub fn value_in<'t>(&self, text: &'t str) -> Option<&'t str> {
        let mut search = Search { pieces: &self.0, text, tokens: tokens(text), value: "", dead_ends: HashSet::new() };
        search.fits(0, 0).then_some(search.value)
    }
}

pub(crate) fn bare_label(label: &str) -> &str {
    label.trim_end_matches([':', '：', '*', ' '])
}

struct Search<'p, 't> {
    pieces: &'p [Piece],
    text: &'t str,
    tokens: Vec<Range<usize>>,
    value: &'t str,
    /// Each pair of a piece and a token is tried once.
    dead_ends: HashSet<(usize, usize)>,
}

impl<'t> Search<'_, 't> {
    fn span(&self, tokens: Range<usize>) -> &'t str {
        let tokens = self.tokens.get(tokens).unwrap_or_default();
        tokens.first().zip(tokens.last()).map_or("", |(first, last)| &self.text[first.start..last.end])
    }

    fn fits(&mut self, piece: usize, at: usize) -> bool {
        let (count, pieces) = (self.tokens.len(), self.pieces);
        let Some(wanted) = pieces.get(piece) else { return at == count };
        if let Piece::Word(word) = wanted {
            return text::normalise(self.span(at..at + 1)) == *word && self.fits(piece + 1, at + 1);
        }
        if !self.dead_ends.insert((piece, at)) {
            return false;
        }
        let mut ends: Vec<_> = (at..=count).collect();
        if *wanted == Piece::ChangingWord {
            ends.retain(|&end| !self.span(at..end).contains(' ') && is_changing_word(self.span(at..end)));
            ends.reverse();
        }
        ends.into_iter().any(|end| {
            let span = self.span(at..end);
            let is_number = || span.contains(char::is_numeric) && !span.contains(char::is_alphabetic);
            let fits = (*wanted != Piece::Value { is_number: true } || is_number()) && self.fits(piece + 1, end);
            if fits && matches!(wanted, Piece::Value { .. }) {
                self.value = span;
            }
            fits
        })
    }
}

/// A number in the form `1234.5`. `None` unless it is written with this decimal mark, and grouped in threes if at all.
pub fn plain_number(text: &str, decimal_mark: char) -> Option<String> {
    let (sign, digits) = text.strip_prefix(['-', '−']).map_or(("", text), |digits| ("-", digits));
    let (whole, fraction) = digits.split_once(decimal_mark).map_or((digits, None), |(a, b)| (a, Some(b)));
    let groups: Vec<_> = whole.split(['.', ',', '\'', '’', ' ', '\u{a0}', '\u{202f}']).collect();
    let is_digits = |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped = groups.len() == 1 || (groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3));
    let fraction_text = fraction.map(|digits| format!(".{digits}")).unwrap_or_default();
    (is_grouped && groups.iter().chain(&fraction).all(is_digits))
        .then(|| [sign, &groups.concat(), &fraction_text].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_what_the_words_around_it_leave() {
        for (pattern, text, value) in [
            ("Today's rate: {#}", "Today’s rate: 1.1907", Some("1.1907")),
            ("Today's rate: {#}", "Today's rate: n/a", None),
            ("{#}", "1.19 (delayed)", None),
            ("Rate on # # is {#} per *", "Rate on Friday 1st is 2 per euro, they say", Some("2")),
            ("Total: €{#}", "Total: €1 204,50", Some("1 204,50")),
            ("#{#}", "1月4日汇率：7.12", Some("7.12")),
            ("Owner {} (*", "Owner Ada Lovelace (since 1843)", None),
            ("Owner {} ( *", "Owner Ada Lovelace (since 1843)", Some("Ada Lovelace")),
            ("{}", "", Some("")),
            ("user1", "user10", None),
            ("ada@a.org", "ada@a.org.uk", None),
        ] {
            assert_eq!(Pattern::new(pattern).value_in(text), value, "{pattern} in {text}");
        }
    }

    #[test]
    fn a_number_is_made_plain_only_by_its_own_mark() {
        assert_eq!(plain_number("2,102,650", '.').unwrap(), "2102650");
        assert_eq!(plain_number("−1.234,50", ',').unwrap(), "-1234.50");
        assert_eq!([plain_number("12,50", '.'), plain_number("1.234,50", '.')], [None, None]);
    }
}
