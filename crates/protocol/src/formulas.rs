//! Keeps a spreadsheet from taking a CSV field's text for a formula, by an apostrophe before it.

const SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// A spreadsheet that expects another separator than the comma begins a cell after these, whatever the quotes.
const BREAKS: [char; 4] = [';', '\t', '\n', '\r'];

/// Apostrophes that the text has already are passed over, so that [`unguard`] can tell ours from them.
fn begins_a_formula(text: &str, is_first: bool) -> bool {
    let text = text.trim_start_matches('\'');
    if is_first {
        let is_in_amount =
            |it: char| it.is_ascii_digit() || matches!(it, '.' | ',' | '%' | ' ' | '\u{A0}' | '\u{202F}');
        let text = text.trim_start();
        return text.starts_with(SIGNS) && !text.strip_prefix('-').is_some_and(|rest| rest.chars().all(is_in_amount));
    }
    // A line of a list begins with a dash too, so there it takes a call of a function or a program.
    let pairs = || text.chars().zip(text.chars().skip(1));
    let calls = || text.contains('|') || pairs().any(|(last, next)| last.is_alphanumeric() && next == '(');
    text.starts_with(['=', '＝']) || (text.starts_with(SIGNS) && calls())
}

/// Each part of the text, and whether it would begin a formula.
fn parts(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let judge = move |(index, part)| (part, begins_a_formula(if index == 0 { text } else { part }, index == 0));
    text.split_inclusive(BREAKS).enumerate().map(judge)
}

pub fn guard(text: &str) -> String {
    parts(text).flat_map(|(part, is_formula)| [if is_formula { "'" } else { "" }, part]).collect()
}

/// The text that [`guard`] was given.
pub fn unguard(text: &str) -> String {
    parts(text).map(|(part, is_formula)| part.strip_prefix('\'').filter(|_| is_formula).unwrap_or(part)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_begins_a_formula_under_any_separator_and_the_text_comes_back() {
        for (text, guarded) in [
            ("=1", "'=1"),
            ("'+33 6", "''+33 6"),
            ("x;=1+1;", "x;'=1+1;"),
            ("a\n-cmd|'/c'!A0\t@SUM(A1)", "a\n'-cmd|'/c'!A0\t'@SUM(A1)"),
            ("Bring:\n- a coat (dry)\n- tea; -5;@ada", "Bring:\n- a coat (dry)\n- tea; -5;@ada"),
            ("'tis", "'tis"),
            ("", ""),
        ] {
            assert_eq!((guard(text).as_str(), unguard(guarded).as_str()), (guarded, text));
        }
    }
}
