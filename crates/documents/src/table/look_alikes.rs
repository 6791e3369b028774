//! Columns whose cells all parse as numbers, but which may well be lists, ids, versions or dates.

use super::notation::Numeral;

/// The significant digits that a spreadsheet keeps.
const MAX_DIGITS: usize = 15;
/// So many digits with no grouping are probably a barcode or an account number.
const MIN_ID_DIGITS: usize = 12;
/// Rooms or pages that are listed together are usually no further apart.
const MAX_LIST_STEP: u32 = 10;
/// Names of columns in which `1.10` is not 1.1.
const LABEL_NAMES: &str = "version versión versione versão versie wersja версия 版本 バージョン release firmware chapter \
    section clause date datum fecha code id sku";

pub fn is_something_else(name: &str, numerals: &[Numeral]) -> bool {
    numerals.iter().any(is_too_long)
        || are_lists(numerals)
        || are_grouped_ids(numerals)
        || are_versions(numerals)
        || are_days_and_months(numerals)
        || is_named_as_labels(name) && numerals.iter().any(|it| it.fraction.is_some() || it.separator.is_some())
}

fn is_too_long(numeral: &Numeral) -> bool {
    let digits = numeral.groups().chain(numeral.fraction).map(str::len).sum::<usize>();
    let is_bare = numeral.separator.is_none() && numeral.fraction.is_none();
    digits > MAX_DIGITS || is_bare && digits >= MIN_ID_DIGITS
}

/// As in `101,102,103`. Amounts soon give themselves away by a fraction, a group such as `050`, or a short first group.
fn are_lists(numerals: &[Numeral]) -> bool {
    let with_commas = || numerals.iter().filter(|it| it.separator == Some(',') || it.has_decimal_comma());
    let items = |numeral: &Numeral| -> Option<Vec<u32>> {
        let item = |digits: &str| digits.parse().ok().filter(|_| !digits.starts_with('0'));
        let is_amount = numeral.is_negative() || numeral.separator.is_some() && numeral.fraction.is_some();
        numeral.groups().chain(numeral.fraction).map(item).collect::<Option<_>>().filter(|_| !is_amount)
    };
    let Some(lists) = with_commas().map(items).collect::<Option<Vec<_>>>() else { return false };
    let is_run = |list: &Vec<u32>| {
        list.len() > 2 && list.windows(2).all(|pair| (1..=MAX_LIST_STEP).contains(&pair[1].wrapping_sub(pair[0])))
    };
    !lists.is_empty() && lists.iter().flatten().all(|item| (100..1000).contains(item)) || lists.iter().any(is_run)
}

/// As in the telephone number `555 123 456`.
fn are_grouped_ids(numerals: &[Numeral]) -> bool {
    let is_id = |numeral: &Numeral| {
        numeral.fraction.is_none()
            && numeral.separator != Some(',')
            && numeral.groups().count() > 2
            && numeral.groups().all(|group| group.len() == 3)
    };
    numerals.iter().all(is_id) && !numerals.iter().all(|numeral| numeral.whole.ends_with("000"))
}

/// `1.10` beside `1.9`. Amounts are either all padded with zeros, or none is.
fn are_versions(numerals: &[Numeral]) -> bool {
    let fractions = || numerals.iter().filter(|it| !it.has_decimal_comma()).filter_map(|it| it.fraction);
    fractions().any(|digits| digits.len() == 1) && fractions().any(|digits| digits.len() > 1 && digits.ends_with('0'))
}

/// As in `12.05` and `24.12`.
fn are_days_and_months(numerals: &[Numeral]) -> bool {
    let is_within =
        |digits: &str, last: u8| digits.len() == 2 && digits.parse().is_ok_and(|it| (1..=last).contains(&it));
    let is_date = |it: &Numeral| {
        !it.has_decimal_comma() && is_within(it.whole, 31) && it.fraction.is_some_and(|month| is_within(month, 12))
    };
    numerals.len() > 1 && numerals.iter().all(is_date)
}

/// By the last word, so that "App version" counts and "Release size" does not.
fn is_named_as_labels(name: &str) -> bool {
    let name = name.to_lowercase();
    let last = name.rsplit(|character: char| !character.is_alphabetic()).find(|word| !word.is_empty());
    LABEL_NAMES.split(' ').any(|label| Some(label) == last)
}
