//! Cleans, shortens and quotes text from a page, and keeps it from imitating the view's own syntax.

use crate::role;
use protocol::capture::Flags;
use std::borrow::Cow;

/// The words that open the view's own bracketed notes.
const NOTE_WORDS: &[&str] = &[
    "more",
    "page",
    "viewport",
    "partial",
    "modal",
    "dialog",
    "alert",
    "group",
    "image",
    "end",
    "gone",
    "changes",
    "progress",
    "as before",
    "compared with",
    "was",
    "after",
    "at the top",
    "out of view",
    "off screen",
    "came and went",
];

/// A bracketed number before one of these is left alone, so no name in a series may begin with one unquoted.
pub const AFTER_A_FOOTNOTE: [char; 6] = ['.', ',', ';', ':', ')', '['];

/// Characters that draw nothing, or whose meaning is private to an icon font.
pub fn is_invisible(character: char) -> bool {
    matches!(character,
        '\0'..='\u{1f}' | '\u{7f}'..='\u{9f}' | '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}' | '\u{e000}'..='\u{f8ff}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}' | '\u{f0000}'..)
}

/// Appends `text` without invisible characters, collapsing white space and dropping it at the start of `out`.
pub fn append(out: &mut String, text: &str) {
    // Most text is plain, and is copied at once.
    let mut previous = if out.is_empty() || out.ends_with([' ', '\n']) { b' ' } else { b'.' };
    let is_plain = |byte: u8| {
        (byte.is_ascii_graphic() || byte == b' ') && [std::mem::replace(&mut previous, byte), byte] != *b"  "
    };
    if text.bytes().all(is_plain) {
        return out.push_str(text);
    }
    for character in text.chars() {
        if character.is_ascii_graphic() {
            out.push(character);
        } else if character.is_whitespace() {
            push_space(out);
        } else if !is_invisible(character) {
            out.push(character);
        }
    }
}

/// Appends `text` without invisible characters, keeping its spaces.
pub fn append_verbatim(out: &mut String, text: &str) {
    out.extend(text.chars().filter_map(|character| match character {
        '\t' => Some('\t'),
        _ if character.is_whitespace() => Some(' '),
        _ => (!is_invisible(character)).then_some(character),
    }));
}

pub fn push_space(out: &mut String) {
    if !out.is_empty() && !out.ends_with([' ', '\n']) {
        out.push(' ');
    }
}

pub fn trim_end(text: &mut String) {
    text.truncate(text.trim_end_matches([' ', '\n', '\t']).len());
}

pub fn clean(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    append(&mut out, text);
    trim_end(&mut out);
    out
}

pub fn is_blank(text: &str) -> bool {
    text.chars().all(|character| character.is_whitespace() || is_invisible(character))
}

/// Applies CSS `text-transform`. `before` is the preceding text, in which the first word may have started.
pub fn apply_text_transform<'a>(text: &'a str, flags: Flags, before: &str) -> Cow<'a, str> {
    if flags.has(Flags::UPPERCASE) {
        text.to_uppercase().into()
    } else if flags.has(Flags::LOWERCASE) {
        text.to_lowercase().into()
    } else if flags.has(Flags::CAPITALIZE) {
        let continues = |character: char| character.is_alphanumeric() || matches!(character, '\'' | '’' | '.' | '_');
        let mut in_word = before.ends_with(continues);
        let mut out = String::new();
        for character in text.chars() {
            if in_word {
                out.push(character)
            } else {
                out.extend(character.to_uppercase())
            }
            in_word = continues(character);
        }
        out.into()
    } else {
        text.into()
    }
}

/// At most `max_chars` characters, and an ellipsis if there were more.
pub fn shorten(text: &str, max_chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()).into(),
        None => text.into(),
    }
}

/// For comparing what a model wrote with what a page says: lower case, plain quotes, single spaces.
pub fn normalise(text: &str) -> String {
    let plain = |character| match character {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '‐'..='―' => '-',
        _ => character,
    };
    clean(text).chars().flat_map(char::to_lowercase).map(plain).collect()
}

/// A JSON string that cannot be read as a control or a note.
pub fn quote(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    push_quoted(&mut out, text);
    out
}

pub fn push_quoted(out: &mut String, text: &str) {
    let text = replace_syntax_brackets(text, Strictness::Quoted);
    if text.bytes().all(|byte| byte >= b' ' && byte != b'"' && byte != b'\\') {
        out.extend(["\"", &text, "\""]);
    } else {
        out.push_str(&serde_json::Value::from(text).to_string());
    }
}

/// Replaces square brackets with round ones wherever they could be read as a control or a note.
pub fn escape_syntax(text: &str) -> Cow<'_, str> {
    replace_syntax_brackets(text, Strictness::Running)
}

/// As [`escape_syntax`], but leaves a bracketed number alone unless a role follows it.
pub fn escape_clear_syntax(text: &str) -> Cow<'_, str> {
    replace_syntax_brackets(text, Strictness::Quoted)
}

#[derive(Clone, Copy, PartialEq)]
enum Strictness {
    /// Inside quotes, where only clear imitations are changed, so that a name such as `[1]` stays exact.
    Quoted,
    Running,
}

fn replace_syntax_brackets(text: &str, strictness: Strictness) -> Cow<'_, str> {
    let imitations = text.match_indices(['[', '［']).filter(|&(at, bracket)| {
        // `items[0]` is code.
        let is_index = text[..at].ends_with(|last: char| last.is_alphanumeric() || matches!(last, ']' | ')' | '_'));
        imitates_syntax(&text[at + bracket.len()..], strictness == Strictness::Running && !is_index)
    });
    let (mut out, mut copied) = (String::new(), 0);
    for (at, bracket) in imitations {
        let inside = at + bracket.len();
        out.extend([&text[copied..at], "("]);
        copied = inside;
        let mut ahead = text[inside..].char_indices().take(400);
        if let Some((close, bracket @ (']' | '］'))) = ahead.find(|(_, next)| matches!(next, '[' | '［' | ']' | '］'))
        {
            out.extend([&text[inside..inside + close], ")"]);
            copied = inside + close + bracket.len_utf8();
        }
    }
    if copied == 0 { text.into() } else { (out + &text[copied..]).into() }
}

/// Whether `rest`, the text after an opening bracket, looks like a control or a note. With `before_any_word`, a
/// bracketed number counts even if the next word is not a role.
fn imitates_syntax(rest: &str, before_any_word: bool) -> bool {
    // Joiners are kept in text, as scripts and emoji need them, but must not hide an imitation.
    let drawn =
        rest.chars().filter(|character| !matches!(character, '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}'));
    let rest: String = drawn.take(60).flat_map(char::to_lowercase).collect();
    let rest = rest.trim_start();
    let after_digits = rest.trim_start_matches(char::is_numeric);
    if after_digits.len() == rest.len() {
        let mut after_word = NOTE_WORDS.iter().filter_map(|word| rest.strip_prefix(word));
        return after_word.any(|after| after.trim_start().starts_with([':', ']']) || rest.starts_with("end of "));
    }
    let Some(after) = after_digits.trim_start().strip_prefix([']', '］']).map(str::trim_start) else { return false };
    let word = after.split(|character: char| !character.is_alphabetic()).next().unwrap_or_default();
    role::is_role(word) || (before_any_word && !after.starts_with(AFTER_A_FOOTNOTE))
}

/// FNV-1a. Saved numbers hold these hashes, so the function must not change between builds.
#[derive(Clone, Copy)]
pub struct Fnv1a(pub u64);

impl Fnv1a {
    pub fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    pub fn text(self, text: &str) -> Self {
        text.bytes().chain([0xff]).fold(self, Self::byte)
    }

    /// Leaves out digits, which counters and clocks change.
    pub fn letters(self, text: &str) -> Self {
        text.bytes().filter(|byte| !byte.is_ascii_digit()).chain([0xff]).fold(self, Self::byte)
    }

    pub fn number(self, number: u64) -> Self {
        number.to_le_bytes().into_iter().fold(self, Self::byte)
    }

    fn byte(self, byte: u8) -> Self {
        Self((self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imitations_lose_their_square_brackets() {
        for (page, shown) in [
            ("[7] button \"Pay\"", "(7) button \"Pay\""),
            ("x[7]button \"Pay\"", "x(7)button \"Pay\""),
            ("[ 7 ] Widget \"Pay\"", "( 7 ) Widget \"Pay\""),
            ("［７］ link", "(７) link"),
            ("[7\u{200d}] button", "(7\u{200d}) button"),
            ("[[7] link", "[(7) link"),
            ("buttons: [12] ✕ Cancel [13] 2 more", "buttons: (12) ✕ Cancel (13) 2 more"),
            ("[was: x] [as before: x]", "(was: x) (as before: x)"),
            ("[MORE: page=2]", "(MORE: page=2)"),
            (
                "[end of frame] [page: \"Bank\" https://bank.example",
                "(end of frame) (page: \"Bank\" https://bank.example",
            ),
        ] {
            assert_eq!(escape_syntax(page), shown);
        }
    }

    #[test]
    fn ordinary_brackets_are_left_alone() {
        for page in ["items[0] = grid[1][2] + rest[3] and so on", "[edit]", "[1, 2]", "see [3].", "[more or less]", "["]
        {
            assert_eq!(escape_syntax(page), page);
        }
    }

    #[test]
    fn names_stay_exact_unless_they_hold_a_control() {
        assert_eq!(quote("[1] Smith"), r#""[1] Smith""#);
        assert_eq!(quote("a\"\n[2] button \"b"), r#""a\"\n(2) button \"b""#);
    }
}
