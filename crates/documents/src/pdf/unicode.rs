//! Converts glyphs as they are drawn to characters as they are typed: ligatures, accents and right-to-left text.

use encoding_rs::{Encoding, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

/// Decodes a text string, such as the title. Without a byte order mark it is in PDFDocEncoding, whose letters match
/// Windows-1252.
pub fn text_string(bytes: &[u8]) -> String {
    Encoding::for_bom(bytes).map_or(WINDOWS_1252, |(encoding, _)| encoding).decode(bytes).0.into_owned()
}

/// Decomposes ligatures and presentation forms into letters. `None` if the glyph maps to no real character.
pub fn glyph_text(stated: &str) -> Option<String> {
    let mut text = String::new();
    for character in stated.chars() {
        match character {
            // Ligatures, Arabic letter forms, and the radicals that some fonts give for the ideographs they resemble.
            '\u{FB00}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}' | '\u{2E80}'..='\u{2FDF}' => {
                text.extend(character.nfkc())
            }
            '\u{FFFD}' | '\u{FFFE}' | '\u{FFFF}' | '\u{E000}'..='\u{F8FF}' => {}
            _ if character.is_whitespace() => text.push(' '),
            _ if character.is_control() => {}
            _ => text.push(character),
        }
    }
    // Lines are assembled in visual order, and `reading_order` reverses them afterwards.
    let text = if text.starts_with(is_right_to_left) { text.chars().rev().collect() } else { text };
    Some(text).filter(|text| !text.is_empty())
}

/// TeX draws an accent, moves back and draws the letter. If `text` ends in such an accent, replaces it with the
/// accented `letter` and returns true.
pub fn add_accented(text: &mut String, letter: &str) -> bool {
    const ACCENTS: &str = "`´ˆ˜¯˘˙¨˚˝ˇ¸";
    const MARKS: &str = "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30A}\u{30B}\u{30C}\u{327}";
    let Some((_, mark)) = ACCENTS.chars().zip(MARKS.chars()).find(|(accent, _)| text.ends_with(*accent)) else {
        return false;
    };
    text.pop();
    *text += if letter == "ı" { "i" } else { letter };
    text.push(mark);
    true
}

/// Chinese and Japanese, with their punctuation.
pub fn is_cjk(character: char) -> bool {
    matches!(character, '\u{3000}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{FF00}'..='\u{FFEF}' | '\u{20000}'..)
}

fn is_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8FF}') && !character.is_numeric()
}

pub fn is_mostly_right_to_left(text: impl Iterator<Item = char>) -> bool {
    text.filter(|c| c.is_alphabetic()).map(|letter| if is_right_to_left(letter) { 1 } else { -1 }).sum::<i64>() > 0
}

/// Reverses the Hebrew and Arabic in a line from visual to logical order. Numbers and Latin words within them keep
/// their direction.
pub fn reading_order(shown: String) -> String {
    let mut line: Vec<_> = shown.chars().collect();
    let first = line.iter().position(|c| is_right_to_left(*c));
    let (Some(first), Some(last)) = (first, line.iter().rposition(|c| is_right_to_left(*c))) else { return shown };
    let turned = if is_mostly_right_to_left(shown.chars()) { &mut line[..] } else { &mut line[first..=last] };
    turned.reverse();
    for run in turned.split_mut(|c| is_right_to_left(*c) || *c == '\t') {
        let ends = run.iter().position(|c| c.is_alphanumeric()).zip(run.iter().rposition(|c| c.is_alphanumeric()));
        if let Some((first, last)) = ends {
            run[first..=last].reverse();
        }
    }
    line.into_iter().collect()
}
