//! Reads prices as a shopper does: a struck-out one is no longer asked, and raised or spaced cents belong to their price.

use crate::tree::Node;
use protocol::capture::Attribute;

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

/// A shop may hide the mark between a price and its raised cents.
pub(super) fn is_decimal_mark(text: &str) -> bool {
    matches!(text, "." | ",")
}

/// Makes `$49.99` of `$49^99` and `$49 .99`.
pub fn join_cents(text: &str) -> String {
    if !CURRENCIES.iter().any(|it| text.contains(it)) {
        return text.into();
    }
    let mut joined = String::with_capacity(text.len());
    let mut rest = text;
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
            ("10^12", "10^12"),
        ] {
            assert_eq!(super::join_cents(text), joined);
        }
    }
}
