//! Cuts a message into words, quotations and Chinese characters.

use std::ops::Range;

const QUOTES: [(char, &str); 9] =
    [('"', "\""), ('\'', "'"), ('`', "`"), ('“', "”"), ('‘', "’"), ('«', "»"), ('„', "“”"), ('「', "」"), ('『', "』")];
const MAX_QUOTED_CHARS: usize = 100;

#[derive(Debug)]
pub struct Token<'a> {
    /// Without the quotation marks or punctuation around it.
    pub text: &'a str,
    pub at: Range<usize>,
    /// In lower case, and without an exclamation mark.
    pub word: String,
    pub is_quoted: bool,
    pub ends_clause: bool,
    pub ends_sentence: bool,
}

fn is_chinese(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')
}

/// A `:` or `=` is a token of its own at the end of a word, or after one that `is_label`.
pub fn tokens<'a>(text: &'a str, is_label: &dyn Fn(&str) -> bool) -> Vec<Token<'a>> {
    let (mut all, mut start) = (Vec::<Token>::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let mut push = |at: Range<usize>, is_quoted| {
            let word = text[at.clone()].trim_end_matches('!').to_lowercase().replace('：', ":");
            all.push(Token { text: &text[at.clone()], at, word, is_quoted, ends_clause: false, ends_sentence: false });
        };
        let (rest, after_first) = (&text[start..], start + first.len_utf8());
        start = if let Some((inside, length)) = quotation(rest) {
            push(start + inside.start..start + inside.end, true);
            start + length
        } else if first.is_whitespace() || ".,;?()，。；？！、（）".contains(first) {
            if let Some(last) = all.last_mut().filter(|_| first == '\n' || !first.is_whitespace()) {
                // A value may stand on the line after its label.
                last.ends_sentence |= ".?\n。？！".contains(first) && last.word != ":";
                last.ends_clause |= last.word != ":";
            }
            after_first
        } else if is_chinese(first) || matches!(first, ':' | '=') {
            push(start..after_first, false);
            after_first
        } else {
            let word = rest.split(|it: char| it.is_whitespace() || is_chinese(it)).next().unwrap_or_default();
            let label = word.split_once([':', '=']).map(|(label, _)| label).filter(|it| is_label(&it.to_lowercase()));
            let label = label.filter(|label| !label.contains("{{"));
            let mut word = label.unwrap_or(word).trim_end_matches(['.', ',', ';', '?', ':']);
            if !word.contains('(') {
                word = word.trim_end_matches(')');
            }
            push(start..start + word.len(), false);
            (start + word.len()).max(after_first)
        };
    }
    all.iter_mut().rev().take(1).for_each(|last| (last.ends_clause, last.ends_sentence) = (true, true));
    all
}

/// What the quotation at the start of the text holds, and its whole length.
fn quotation(text: &str) -> Option<(Range<usize>, usize)> {
    let (opening, closing) = QUOTES.iter().find(|(opening, _)| text.starts_with(*opening))?;
    let line = text.char_indices().skip(1).take(MAX_QUOTED_CHARS).take_while(|(_, it)| *it != '\n');
    let (end, mark) = line.into_iter().find(|(_, it)| closing.contains(*it))?;
    let inside = &text[opening.len_utf8()..end];
    let start = end - inside.trim_start().len();
    Some((start..start + inside.trim().len(), end + mark.len_utf8()))
}
