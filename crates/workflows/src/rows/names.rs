//! Compares names and short words as people read them.

use icu_normalizer::DecomposingNormalizerBorrowed;

/// How far the full-width forms of ASCII are from it.
const FULL_WIDTH_OFFSET: u32 = 0xFEE0;

/// In lower case, with no accents and no full-width forms.
pub fn simplified(text: &str) -> String {
    let narrow = |it: char| match it {
        '！'..='～' => char::from_u32(u32::from(it) - FULL_WIDTH_OFFSET).unwrap_or(it),
        _ => it,
    };
    let is_accent = |it: &char| ('\u{300}'..='\u{36F}').contains(it);
    let letters = decomposed(text).filter(|it| !is_accent(it)).map(narrow).flat_map(char::to_lowercase);
    letters.collect::<String>().replace('ß', "ss")
}

/// With each accent as a character of its own, however it was stored.
pub fn decomposed(text: &str) -> impl Iterator<Item = char> {
    DecomposingNormalizerBorrowed::new_nfd().normalize_iter(text.chars())
}

/// Its [`simplified`] words.
pub fn words(text: &str) -> Vec<String> {
    // The marks that voice a kana make another letter of it.
    let is_break = |it: char| !it.is_alphanumeric() && !matches!(it, '\u{3099}' | '\u{309A}');
    simplified(text).split(is_break).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// Equal for names that differ only in case, spacing, accents and punctuation.
pub fn folded(text: &str) -> String {
    words(text).concat()
}

/// Whether `word` is one of a list with spaces between them.
pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

/// `Amount (EUR)` as `amount` and `eur`, simplified.
pub fn split_unit(text: &str) -> Option<(String, String)> {
    let text = simplified(text);
    let (name, unit) = text.trim_end_matches([' ', ':', '*']).strip_suffix([')', ']'])?.rsplit_once(['(', '['])?;
    Some((name.into(), unit.trim().into()))
}

/// The index of the name that is `wanted`, or else of the only one that reads the same.
pub fn position<'a>(names: impl Iterator<Item = &'a String> + Clone, wanted: &str) -> Option<usize> {
    names.clone().position(|name| name == wanted).or_else(|| {
        let wanted = folded(wanted);
        let mut alike = names.enumerate().filter(|(_, name)| folded(name) == wanted);
        alike.next().filter(|_| alike.next().is_none()).map(|(index, _)| index)
    })
}
