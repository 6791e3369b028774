//! Tells where a text shows a secret from where it has the same characters by chance, as a date has those of a PIN.

use protocol::passwords::{PASSWORD_WORDS, ends_with_word, is_in_word};
use std::ops::Range;

/// How likely a value is to occur in a text that has nothing to do with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chance {
    /// `tide-7&pool`. It is masked wherever it occurs.
    Never,
    /// `dolphin` or `482913`. It is masked where it stands alone.
    InsideAnother,
    /// `2027` or `admin`. Standing alone is not enough: something must say that the secret is meant.
    Anywhere,
}

const CODE_WORDS: [&str; 8] = ["pin", "nip", "cvv", "cvc", "secret", "code", "código", "codigo"];
const SIGN_IN_PHRASES: [&str; 6] = ["sign in", "log in", "login", "unlock", "anmelden", "登录"];
/// A code of these kinds is no secret.
const PUBLIC_CODES: [&str; 9] = ["zip", "postal", "post", "area", "country", "error", "status", "product", "tax"];
/// What may stand between a label and its value.
const LINKS: [&str; 18] = [
    "is", "was", "now", "to", "with", "number", "value", "est", "avec", "ist", "lautet", "mit", "es", "con", "是",
    "为", "改", "设",
];
/// What may stand between a value and its label, as in "2027 as the PIN".
const LINKS_AFTER: [&str; 8] = ["as", "into", "is", "comme", "als", "como", "作为", "in"];
const ARTICLES: [&str; 5] = ["the", "my", "its", "a", "new"];
const MONTHS: &str = "jan january feb february mar march apr april may jun june jul july aug august sep sept september \
    oct october nov november dec december janvier février mars avril mai juin juillet août septembre octobre novembre \
    décembre januar februar märz juni juli oktober dezember enero febrero marzo abril mayo junio julio agosto \
    septiembre octubre noviembre diciembre";
/// How much of the text on each side is looked at.
const CONTEXT_CHARS: usize = 48;

pub fn chance_of(value: &str) -> Chance {
    let (is_number, is_word) = (value.bytes().all(|it| it.is_ascii_digit()), value.chars().all(char::is_alphabetic));
    match value.chars().count() {
        12.. => Chance::Never,
        8.. if !is_number => Chance::Never,
        6.. if !is_number && !is_word => Chance::Never,
        4.. if value.len() >= 6 || (!is_number && !is_word) => Chance::InsideAnother,
        _ => Chance::Anywhere,
    }
}

/// It is no part of a longer word, nor of a longer number such as a date, a time or a price.
pub fn stands_alone(text: &str, at: &Range<usize>) -> bool {
    let (before, value, after) = (&text[..at.start], &text[at.clone()], &text[at.end..]);
    let follows_escape = matches!(before.as_bytes(), [.., b'%', _, _] | [.., b'\\', b'n' | b'r' | b't']);
    let is_joined_before = !follows_escape && value.starts_with(is_in_word) && before.ends_with(is_in_word);
    let is_joined_after = value.ends_with(is_in_word) && after.starts_with(is_in_word);
    let (is_digit, joints) = (|it: char| it.is_ascii_digit(), ['-', '/', '.', ':', '–']);
    let is_in_number = value.chars().all(is_digit)
        && (before.strip_suffix(joints).is_some_and(|it| it.ends_with(is_digit))
            || after.strip_prefix(joints).is_some_and(|it| it.starts_with(is_digit)));
    !is_joined_before && !is_joined_after && !is_in_number
}

/// It stands alone, and is not the year of a date in words or of a copyright line.
pub fn stands_alone_and_undated(text: &str, at: &Range<usize>) -> bool {
    let is_year = || {
        let before = tail(&text[..at.start]);
        let word = before.rsplit(|it: char| !it.is_alphabetic()).find(|word| !word.is_empty() && *word != "de");
        text[at.end..].starts_with('年')
            || before.trim_end().ends_with('©')
            || word.is_some_and(|word| word == "copyright" || MONTHS.split(' ').any(|month| month == word))
    };
    stands_alone(text, at) && !(matches!(text[at.clone()].parse(), Ok(1900..2200)) && is_year())
}

/// It stands alone, and the words beside it call it a password or a code, or by a word of the secret's `name`.
/// `heading` is what labels the text as a whole, such as its field or column.
pub fn is_labelled(heading: &str, text: &str, at: &Range<usize>, name: &str) -> bool {
    if !stands_alone(text, at) {
        return false;
    }
    let name = name.to_lowercase();
    let own = name.split(|it: char| !it.is_alphanumeric()).filter(|word| word.len() >= 3);
    let labels: Vec<_> = own.chain(PASSWORD_WORDS).chain(CODE_WORDS).collect();
    let heading = if at.start == 0 { tail(heading) } else { String::new() };
    ends_with_label(&(heading + &tail(&text[..at.start])), &labels) || begins_with_label(&text[at.end..], &labels)
}

fn ends_with_label(mut before: &str, labels: &[&str]) -> bool {
    // A label does not reach into the next sentence.
    let is_gap = |it: char| !it.is_alphanumeric() && !matches!(it, '.' | '。' | '?' | ';');
    loop {
        before = before.trim_end_matches(is_gap);
        let qualifier = before.strip_suffix("code").map(|it| it.trim_end_matches(is_gap));
        if qualifier.is_some_and(|it| PUBLIC_CODES.iter().any(|kind| ends_with_word(it, kind))) {
            return false;
        }
        if labels.iter().chain(&SIGN_IN_PHRASES).any(|label| ends_with_word(before, label)) {
            return true;
        }
        match LINKS.iter().find(|link| ends_with_word(before, link)) {
            Some(link) => before = &before[..before.len() - link.len()],
            None => return false,
        }
    }
}

fn begins_with_label(after: &str, labels: &[&str]) -> bool {
    let after = after.chars().take(CONTEXT_CHARS).collect::<String>().to_lowercase();
    let rest = LINKS_AFTER.iter().find_map(|link| without_first_word(&after, link));
    let rest = rest.map(|rest| ARTICLES.iter().fold(rest, |rest, it| without_first_word(rest, it).unwrap_or(rest)));
    rest.is_some_and(|rest| labels.iter().any(|label| without_first_word(rest, label).is_some()))
}

fn without_first_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let rest = text.trim_start_matches([' ', '"', '“', '”', '\'']).strip_prefix(word)?;
    (!(word.ends_with(is_in_word) && rest.starts_with(is_in_word))).then_some(rest)
}

/// The end of the text, in lower case.
fn tail(text: &str) -> String {
    text[text.char_indices().nth_back(CONTEXT_CHARS).map_or(0, |(at, _)| at)..].to_lowercase()
}
