//! The number in a watched value.

/// What `text` is with a decimal point, and with a decimal comma.
fn readings(text: &str) -> impl Iterator<Item = f64> {
    ['.', ','].into_iter().filter_map(|mark| view::plain_number(text.trim(), mark)?.parse().ok())
}

pub fn is_number(text: &str) -> bool {
    readings(text).next().is_some()
}

/// `4999` as `49.99` and `49,99`.
pub fn with_cents(number: &str) -> Vec<String> {
    let parts = number.split_at_checked(number.len().saturating_sub(2)).filter(|(whole, _)| !whole.is_empty());
    parts.into_iter().flat_map(|(whole, cents)| ['.', ','].map(|mark| format!("{whole}{mark}{cents}"))).collect()
}

pub fn are_equal(one: &str, other: &str) -> bool {
    readings(one).any(|number| readings(other).any(|it| it == number))
}

/// The readings of `1,299` are a thousandfold apart, and the user's limit is near the one that is meant.
pub fn nearest_to(limit: f64, text: &str) -> Option<f64> {
    let distance = |number: &f64| (number.abs().ln() - limit.abs().ln()).abs();
    readings(text).min_by(|one, other| distance(one).total_cmp(&distance(other)))
}

/// The number in words such as `€ 49,99` or `49.99 USD`, if they are one with its sign or unit.
pub fn within(words: &str) -> Option<&str> {
    const MAX_UNIT_LETTERS: usize = 3;
    let words =
        words.split_once('/').filter(|(_, per)| !per.contains(char::is_numeric)).map_or(words, |(price, _)| price);
    let (first, last) = (words.find(|it: char| it.is_ascii_digit())?, words.rfind(|it: char| it.is_ascii_digit())?);
    let sign = words[..first].chars().next_back().filter(|it| matches!(it, '-' | '−'));
    let number = &words[first - sign.map_or(0, char::len_utf8)..=last];
    let letters = words.chars().filter(|it| it.is_alphabetic()).count();
    (is_number(number) && letters <= MAX_UNIT_LETTERS).then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_that_reads_two_ways_is_read_as_the_limit_is() {
        for (text, limit, number) in [
            ("1,299", 1_200.0, Some(1_299.0)),
            ("1,299", 1.5, Some(1.299)),
            ("1.234,50", 3.0, Some(1_234.5)),
            ("−4", 0.0, Some(-4.0)),
            ("49.99 €39.99", 40.0, None),
        ] {
            assert_eq!(nearest_to(limit, text), number, "{text}");
        }
        let found = ["€ 1 049,99", "-5 °C", "12 USD/month", "Only 3 left", "Sold out"].map(within);
        assert_eq!(found, [Some("1 049,99"), Some("-5"), Some("12"), None, None]);
    }
}
