//! What a cell's text would mean to a field that takes only numbers: `€ 1.234,50`, `(7)`, `12 kg`, `1.5e3`.

use super::notation::{Convention, DecimalMark, Numeral};
use protocol::documents::CellValue;
use unicode_normalization::UnicodeNormalization;

/// Only these are dropped. Any other word may change the amount, as in `5k` or `about 12`. So may `m`, for millions.
const UNITS: &str = "% € $ £ ¥ ₹ ₽ ₩ ₺ ₪ ₫ ฿ ₴ r$ us$ c$ a$ kr zł kč ft 元 円 eur usd gbp chf jpy cny rmb cad aud nzd inr \
    sek nok dkk pln czk huf brl mxn zar rub krw hkd sgd euro euros mg g kg lb lbs oz mm cm km ml l h min pcs °c °f";
const MAX_BYTES: usize = 80;

pub fn read(text: &str) -> Option<CellValue> {
    if text.len() > MAX_BYTES {
        return None;
    }
    // This makes full-width digits and no-break spaces plain. It would also turn 10² into 102, so those are kept.
    let is_kept = |it: char| it.is_numeric() && !it.is_ascii_digit() && !('０'..='９').contains(&it);
    if text.chars().any(is_kept) {
        return None;
    }
    let text = text.nfkc().collect::<String>().replace(['−', '–'], "-").to_lowercase();
    // An apostrophe keeps a spreadsheet from taking `+5` for a formula.
    let text = text.trim_start_matches('\'');
    let first = text.find(|it: char| it.is_ascii_digit() || it == '.' || it == ',')?;
    let last = text.rfind(|it: char| it.is_ascii_digit())?;
    let (before, digits, after) = (&text[..first], text.get(first..=last)?, &text[last + 1..]);
    let is_sign = |it: &char| matches!(it, '-' | '+' | '(' | ')');
    let around = || before.chars().chain(after.chars()).filter(|it| !it.is_whitespace());
    let is_negative = match around().filter(is_sign).collect::<String>().as_str() {
        "" => false,
        "+" if before.contains('+') => false,
        "-" => true,
        "()" if before.contains('(') && after.contains(')') => true,
        _ => return None,
    };
    let unit: String = around().filter(|it| !is_sign(it)).collect();
    // Letters before digits make a code, as in `L12`, unless they name a currency.
    let is_code = unit.len() < 3 && unit != "kr" && before.contains(|it: char| it.is_ascii_alphabetic());
    if !unit.is_empty() && !UNITS.split(' ').any(|known| known == unit) || is_code && !unit.contains('$') {
        return None;
    }
    let signed = |number: String| if is_negative && number != "0" { format!("-{number}") } else { number };
    let [with_point, with_comma] = [DecimalMark::Point, DecimalMark::Comma].map(|mark| plain(digits, mark).map(signed));
    (with_point.is_some() || with_comma.is_some()).then_some(CellValue::Numeral { with_point, with_comma, unit })
}

fn plain(digits: &str, mark: DecimalMark) -> Option<String> {
    let (digits, exponent) = digits.split_once('e').map_or((digits, None), |(digits, rest)| (digits, Some(rest)));
    // `007` and `.5` are numbers too, where only a number will do. A padded number has no groups.
    let unpadded = digits.trim_start_matches('0');
    let zero = if unpadded.starts_with(|it: char| it.is_ascii_digit()) { "" } else { "0" };
    let whole = format!("{zero}{unpadded}");
    let numeral = Numeral::parse(&whole, mark, Convention::default())?;
    if numeral.separator.is_some() && (unpadded != digits || exponent.is_some()) {
        return None;
    }
    let number = numeral.plain();
    match exponent {
        Some(exponent) => {
            format!("{number}e{exponent}").parse::<f64>().ok().filter(|it| it.is_finite()).map(|it| it.to_string())
        }
        None if number.contains('.') => Some(number.trim_end_matches('0').trim_end_matches('.').into()),
        None => Some(number),
    }
}
