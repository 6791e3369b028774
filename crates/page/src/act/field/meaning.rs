//! Decides whether the text that a field holds means the same as the text that it was given.
//!
//! In case of doubt it does not: the model is then told what the field holds, and can judge for itself.

use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueMatch {
    /// The same, apart from white space, which editors render in their own ways.
    Same,
    /// The same amount, date, time, code or words, written in another way.
    Reformatted,
    Other,
}

/// Languages that write one and a half as `1,5`.
const DECIMAL_COMMA_LANGUAGES: &str =
    "bg ca cs da de el es et fi fr hr hu id it lt lv nb nl nn no pl pt ro ru sk sl sr sv tr uk vi";
/// Regions that use a point all the same.
const DECIMAL_POINT_REGIONS: &str = "ch li mx us";
const UNITS: &str = "$ € £ ¥ ₹ ₩ ₽ % r$ usd eur gbp chf jpy cny cad aud kr zł 元 kg g lb km m cm mm px";
const MONTHS: &str = "january february march april may june july august september october november december";
/// No phone or card number is shorter.
const MIN_PHONE_DIGITS: usize = 7;

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn spaced(text: &str) -> String {
    text.replace(['\u{200b}', '\u{feff}'], "").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `language` is the field's language tag, or empty. It settles whether `1,250` is above a thousand or below two.
pub fn compare_value(held: &str, wanted: &str, language: &str) -> ValueMatch {
    let (held, wanted) = (spaced(held), spaced(wanted));
    if held == wanted {
        return ValueMatch::Same;
    }
    // What follows the host in an address is case-sensitive.
    let is_address = wanted.split_once("://").is_some_and(|(_, rest)| rest.trim_end_matches('/').contains('/'));
    let (held, wanted) = (held.to_lowercase(), wanted.to_lowercase());
    let is_same = !is_address
        && (held == wanted
            || same_amount(&held, &wanted, decimal_mark(language))
                .or_else(|| same_date(&held, &wanted))
                .or_else(|| Some(time(&held)? == time(&wanted)?))
                .unwrap_or_else(|| same_code(&held, &wanted)));
    if is_same { ValueMatch::Reformatted } else { ValueMatch::Other }
}

fn decimal_mark(language: &str) -> Option<char> {
    let language = language.to_lowercase();
    let (language, region) = language.split_once(['-', '_']).unwrap_or((&language, ""));
    let is_comma = is_in(DECIMAL_COMMA_LANGUAGES, language) && !is_in(DECIMAL_POINT_REGIONS, region);
    (!language.is_empty()).then_some(if is_comma { ',' } else { '.' })
}

/// Digits are kept as text, as a float would make long numbers equal that are not.
struct Amount {
    is_negative: bool,
    unit: String,
    whole: String,
    fraction: String,
    decimal_mark: Option<char>,
}

impl Amount {
    /// `is_decimal` says how to read a lone point or comma before exactly three digits.
    fn parse(text: &str, is_decimal: impl Fn(char) -> bool) -> Option<Self> {
        let start = text.find(|it: char| it.is_ascii_digit() || matches!(it, '.' | ','))?;
        let end = text.rfind(|it: char| it.is_ascii_digit())? + 1;
        let (number, around) = (text.get(start..end)?, [&text[..start], &text[end..]].concat());
        let is_bracketed = text.starts_with('(') && text.ends_with(')');
        let is_negative = is_bracketed || around.contains(['-', '−']);
        let unit = around.replace(['-', '−', '+', ' '], "");
        let unit = if is_bracketed { unit.replace(['(', ')'], "") } else { unit };
        if !unit.is_empty() && !is_in(UNITS, &unit) {
            return None;
        }
        let last_mark =
            number.rmatch_indices(['.', ',']).next().and_then(|(at, mark)| Some((at, mark.chars().next()?)));
        let decimal = last_mark.filter(|&(at, mark)| {
            let (whole, fraction) = (&number[..at], &number[at + 1..]);
            let could_group = fraction.len() == 3 && is_digits(whole) && whole.len() <= 3 && !whole.starts_with('0');
            !whole.contains(mark) && (!could_group || is_decimal(mark))
        });
        let (whole, fraction) = decimal.map_or((number, "0"), |(at, _)| (&number[..at], &number[at + 1..]));
        let groups: Vec<_> = whole.split(['.', ',', ' ', '\'', '’']).collect();
        // In India, groups before the last have two digits.
        let is_grouped = match groups.as_slice() {
            [first, middle @ .., last] => {
                (1..=3).contains(&first.len()) && middle.iter().all(|it| matches!(it.len(), 2 | 3)) && last.len() == 3
            }
            _ => true,
        };
        let whole = if whole.is_empty() { "0".to_owned() } else { groups.concat() };
        (is_grouped && is_digits(&whole) && is_digits(fraction)).then(|| Self {
            is_negative,
            unit,
            whole,
            fraction: fraction.trim_end_matches('0').to_owned(),
            decimal_mark: decimal.map(|(_, mark)| mark),
        })
    }
}

/// `None` unless both are amounts, or `wanted` is one that no input mask could stand for.
fn same_amount(held: &str, wanted: &str, page_mark: Option<char>) -> Option<bool> {
    let lost_dialling_plus = wanted.starts_with('+') && !held.starts_with('+') && wanted.len() > MIN_PHONE_DIGITS;
    let wanted = Amount::parse(wanted, |mark| mark == page_mark.unwrap_or('.'))?;
    let Some(held) = Amount::parse(held, |mark| [wanted.decimal_mark, page_mark].contains(&Some(mark))) else {
        return (wanted.is_negative || wanted.decimal_mark.is_some()).then_some(false);
    };
    // Leading zeros may be added. Those that were asked for belong to a code.
    let is_padded = held.whole.strip_suffix(&wanted.whole).is_some_and(|zeros| zeros.bytes().all(|it| it == b'0'));
    Some(
        is_padded
            && !lost_dialling_plus
            && (held.is_negative, &held.fraction) == (wanted.is_negative, &wanted.fraction)
            && (held.unit == wanted.unit || held.unit.is_empty() || wanted.unit.is_empty()),
    )
}

/// The year, month and day that a text may stand for. `01/02/2030` has two readings.
fn dates(text: &str) -> Vec<[u32; 3]> {
    let parts: Vec<_> = text.split(['-', '/', '.', ',', ' ']).filter(|part| !part.is_empty()).collect();
    let [first, second, third] = parts[..] else { return Vec::new() };
    let named = |part: &str| (1..).zip(MONTHS.split(' ')).find(|(_, it)| part.len() >= 3 && it.starts_with(part));
    let number = |part: &str, digits: &[usize]| part.parse().ok().filter(|_| digits.contains(&part.len()));
    let read = |[year, month, day]: [&str; 3]| {
        let month = number(month, &[1, 2]).or_else(|| Some(named(month)?.0))?;
        let date = [number(year, &[4])?, month, number(day, &[1, 2])?];
        ((1..=12).contains(&month) && (1..=31).contains(&date[2])).then_some(date)
    };
    // With points, the day always comes before the month.
    let month_first = Some([third, first, second]).filter(|_| !text.contains('.') || !is_digits(first));
    let orders = [[first, second, third], [third, second, first]].into_iter().chain(month_first);
    let mut readings: Vec<_> = orders.filter_map(read).collect();
    readings.dedup();
    readings
}

/// `None` unless `wanted` is a date.
fn same_date(held: &str, wanted: &str) -> Option<bool> {
    let numbers =
        |text: &str| text.split(['-', '/', '.']).map(|it| it.trim().parse().ok()).collect::<Option<Vec<u32>>>();
    let is_in_same_order = numbers(wanted).is_some() && numbers(held) == numbers(wanted);
    let is_bare = held.len() == 8 && held == wanted.replace(['-', '/', '.'], "");
    match dates(wanted).as_slice() {
        [] => None,
        [date] => Some(is_bare || dates(held).contains(date)),
        _ => Some(is_bare || is_in_same_order),
    }
}

/// Hours from 0 to 23, minutes and seconds.
fn time(text: &str) -> Option<[u32; 3]> {
    let half = [("am", 0), ("pm", 12)].into_iter().find_map(|(word, hours)| Some((text.strip_suffix(word)?, hours)));
    let (hour, rest) = half.map_or(text, |(clock, _)| clock).trim().split_once(':')?;
    let (minute, second) = rest.split_once(':').unwrap_or((rest, "00"));
    let sixtieths = |part: &str| part.parse().ok().filter(|_| part.len() == 2);
    let hour: u32 = hour.parse().ok()?;
    Some([half.map_or(hour, |(_, hours)| hour % 12 + hours), sixtieths(minute)?, sixtieths(second)?])
}

/// A text without the signs that input masks add, and for each of those the number of characters before it.
fn unmasked(text: &str) -> (String, Vec<(usize, char)>) {
    let (mut bare, mut signs) = (String::new(), Vec::new());
    for character in text.chars() {
        match character {
            ' ' | '-' | '(' | ')' | '/' | '.' | ':' => signs.push((bare.len(), character)),
            _ => bare.push(character),
        }
    }
    (bare, signs)
}

/// For what input masks do to phone numbers, card numbers, postcodes and the like.
fn same_code(held: &str, wanted: &str) -> bool {
    let ((bare, signs), (wanted_bare, wanted_signs)) = (unmasked(held), unmasked(wanted));
    let is_phone = is_digits(wanted_bare.trim_start_matches('+')) && wanted_bare.len() >= MIN_PHONE_DIGITS;
    // A mask may put a country's code in front. A plus alone would turn the first digits into one, unless the number
    // is too long to be without.
    let gained_country = is_phone
        && held
            .split_once([' ', '(', '-'])
            .is_some_and(|(code, rest)| code.starts_with('+') && code.len() <= 4 && unmasked(rest).0 == wanted_bare);
    let gained_plus = is_phone && wanted_bare.len() > 10 && bare.strip_prefix('+') == Some(&wanted_bare);
    if bare.is_empty() || !(bare == wanted_bare || gained_country || gained_plus) {
        return false;
    }
    let count = |signs: &[(usize, char)], sign| signs.iter().filter(|it| it.1 == sign).count();
    let (points, hyphens) = (count(&wanted_signs, '.'), count(&wanted_signs, '-'));
    let is_minus = |signs: &[(usize, char)]| signs.contains(&(0, '-'));
    // One new point among digits makes a decimal.
    if is_minus(&signs) != is_minus(&wanted_signs) || (count(&signs, '.') == 1 && points == 0) {
        return false;
    }
    let is_word = |part: &str| part.len() > 4 && !part.contains(|it: char| it.is_ascii_digit());
    let is_code = bare.contains(|it: char| it.is_ascii_digit()) && bare.len() >= 5 && !wanted.split(' ').any(is_word);
    // In `1/2`, `10-12`, `10.0.0.1` and `Mary Ann`, the signs are part of the meaning.
    let only_groups = |sign| match sign {
        ' ' | '(' | ')' => is_code,
        '-' => is_phone || (is_code && (!is_digits(&bare) || hyphens > 1)),
        '.' => is_phone && bare.len() >= 10 && matches!(points, 2 | 4),
        _ => false,
    };
    let kept: BTreeSet<_> = signs.into_iter().collect();
    wanted_signs.iter().all(|sign| kept.contains(sign) || only_groups(sign.1))
}

#[cfg(test)]
mod tests;
