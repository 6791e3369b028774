//! Reads prices as a shopper does: a struck-out one is no longer asked, and raised or spaced cents belong to their price.

use crate::tree::Node;
use protocol::capture::{Attribute, Flags};

const CURRENCIES: [&str; 12] = ["$", "€", "£", "¥", "₹", "zł", "kr", "CHF", "EUR", "USD", "GBP", "Kč"];
/// Styles are not captured, so a line through a text is told by what its class is called.
const STRUCK_CLASSES: [&str; 8] =
    ["strike", "line-through", "old-price", "price-old", "price--old", "was-price", "compare-at", "compare_at"];

pub(super) fn is_struck(node: Node) -> bool {
    let class = node.attribute(Attribute::Class).unwrap_or_default();
    // A wrapper of both prices may be named after the old one.
    matches!(node.tag(), "del" | "s" | "strike")
        || (STRUCK_CLASSES.iter().any(|it| class.contains(it))
            && node.descendants().filter_map(Node::text).count() <= 3)
}

/// It is there for screen readers, as the point before raised cents may be, and must not part the text around it.
pub(super) fn is_unseen(node: Node) -> bool {
    node.has(Flags::ABSOLUTE) && node.has(Flags::TRANSPARENT) && matches!(node.tag(), "span" | "sup")
}

/// For the text that follows something unseen: two digits there are the cents of a whole number before it.
pub(super) fn mark_cents(line: &mut String, next: &str) {
    let is_whole =
        line.ends_with(|it: char| it.is_ascii_digit()) && !line.chars().rev().take(3).any(|it| ".,".contains(it));
    if is_whole && next.len() == 2 && next.bytes().all(|it| it.is_ascii_digit()) {
        line.push('^');
    }
}

/// A price whose sign, units and cents are boxes side by side, as in `$ | 49 | .99`, with nothing between them.
fn join_boxes(text: &str) -> String {
    const EDGE: &str = " | ";
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    let (mut joined, mut before) = (String::new(), ["", ""]);
    for piece in text.split(EDGE) {
        let [second_last, last] = before;
        let follows_digit = last.ends_with(|it: char| it.is_ascii_digit());
        joined.push_str(match () {
            () if joined.is_empty() => "",
            () if CURRENCIES.contains(&last) && piece.starts_with(|it: char| it.is_ascii_digit()) => "",
            () if follows_digit && (piece.starts_with(['.', ',']) || CURRENCIES.contains(&piece)) => " ",
            () if CURRENCIES.contains(&second_last) && is_digits(last) && is_digits(piece) && piece.len() == 2 => "^",
            () => EDGE,
        });
        joined.push_str(piece);
        before = [last, piece];
    }
    joined
}

/// Makes `$49.99` of `$49^99`, `$49 .99` and `$ | 49 | 99`.
pub fn join_cents(text: &str) -> String {
    if !CURRENCIES.iter().any(|it| text.contains(it)) {
        return text.into();
    }
    let text = join_boxes(&text.replace("^ | ", "^").replace("^ ", "^"));
    let (mut joined, mut rest) = (String::with_capacity(text.len()), text.as_str());
    while let Some(at) = rest.find(['^', '.', ',']) {
        let (before, mark, after) = (&rest[..at], &rest[at..=at], &rest[at + 1..]);
        joined.push_str(before);
        let has_cents = after.bytes().take_while(u8::is_ascii_digit).count() == 2;
        if has_cents && joined.trim_end().ends_with(|it: char| it.is_ascii_digit()) {
            joined.truncate(joined.trim_end().len());
            // In `1.049^99` the point is taken.
            let number = joined.rsplit(|it: char| !it.is_ascii_digit() && it != '.').next().unwrap_or_default();
            joined.push_str(match mark {
                "^" if number.contains('.') => ",",
                "^" => ".",
                other => other,
            });
        } else {
            joined.push_str(mark);
        }
        rest = after;
    }
    joined + rest
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_price_s_cents_are_joined() {
        for (text, joined) in [
            ("$49^99", "$49.99"),
            ("1.049^99 €", "1.049,99 €"),
            ("$ 49 .99", "$ 49.99"),
            ("$5, 10 left. 2^100", "$5, 10 left. 2^100"),
            ("$ | 49 | .99", "$49.99"),
            ("Now | $ | 49 | 99", "Now | $49.99"),
            ("49 | ,99 | €", "49,99 €"),
            ("$49 | 12 | left", "$49 | 12 | left"),
            ("$49^ 99", "$49.99"),
            ("10^12", "10^12"),
        ] {
            assert_eq!(super::join_cents(text), joined);
        }
    }
}
