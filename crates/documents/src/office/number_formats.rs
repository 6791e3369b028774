//! Shows an Excel workbook's values in their number formats, which `ssfmt` applies.

use super::cells;
use calamine::{Data, ExcelDateTime, ExcelDateTimeType};
use protocol::documents::{CellValue, SheetCell};
use ssfmt::{DateSystem, FormatOptions, NumberFormat, Section};
use std::collections::BTreeMap;

/// Excel's own limit.
const MAX_CODE_CHARS: usize = 255;
/// Beyond this a number has no exact digits left to format.
const MAX_FORMATTED: f64 = 1e15;
const SIGNIFICANT_DIGITS: usize = 15;
/// `ssfmt` shows zeros for any further decimals.
const MAX_DECIMALS: usize = 10;
/// The day after 31 December 9999.
const END_OF_DATES: f64 = 2_958_466.0;

pub struct NumberFormats {
    is_1904: bool,
    /// By id. `None` for a format whose values are shown plain.
    parsed: BTreeMap<u32, Option<NumberFormat>>,
}

impl NumberFormats {
    pub fn new(is_1904: bool) -> Self {
        Self { is_1904, parsed: BTreeMap::new() }
    }

    /// `None` for text, which has no format to apply.
    pub fn shown(&mut self, value: &Data, id: u32, code: &str) -> Option<SheetCell> {
        let typed = |text: String, value| Some(SheetCell { text, value: Some(value) });
        let (number, date) = match value {
            Data::Int(whole) => (*whole as f64, None),
            Data::Float(number) => (*number, None),
            Data::DateTime(date) => (date.as_f64(), Some(*date)),
            Data::Bool(truth) => return typed(cells::text(value, code), CellValue::Boolean(*truth)),
            Data::DateTimeIso(text) => return typed(text.clone(), CellValue::Date(text.clone())),
            Data::Empty | Data::String(_) | Data::DurationIso(_) | Data::Error(_) => return None,
        };
        if !number.is_finite() {
            return None;
        }
        let built_in = || ExcelDateTime::new(number, ExcelDateTimeType::DateTime, self.is_1904);
        let date = date.or_else(|| is_local_date(id).then(built_in));
        let format = self.parsed.entry(id).or_insert_with(|| parse(id, code)).as_ref();
        let is_date = date.is_some() || format.is_some_and(NumberFormat::is_date_format);
        let is_in_range = if is_date { (0.0..END_OF_DATES).contains(&number) } else { number.abs() < MAX_FORMATTED };
        let (plain, value) = match date.filter(|_| is_in_range).as_ref().map(cells::date) {
            Some(date) => (date.clone(), CellValue::Date(date)),
            None => {
                let scale = if format.is_some_and(NumberFormat::is_percentage) && is_in_range { 100.0 } else { 1.0 };
                (cells::number(number, ""), CellValue::Number(cells::number(number * scale, "")))
            }
        };
        let date_system = if self.is_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        let options = FormatOptions { date_system, ..FormatOptions::default() };
        let rounded =
            if let CellValue::Number(exact) = &value { for_rounding(number, exact, code) } else { Some(number) };
        // A format that cannot be applied leaves the plain value, which loses nothing.
        let text =
            format.zip(rounded).filter(|_| is_in_range).and_then(|(it, number)| it.try_format(number, &options).ok());
        typed(text.map_or(plain, |text| text.trim().into()), value)
    }
}

/// The number that `ssfmt` rounds as Excel does this one, which is by its decimal digits: 1.005 is 1.01, though as a
/// binary fraction it is a little less. `None` if the format asks for more digits than would come out right.
fn for_rounding(number: f64, exact: &str, code: &str) -> Option<f64> {
    let places = |rest: &str| rest.chars().take_while(|it| matches!(it, '0' | '#' | '?')).count();
    let decimals = code.split('.').skip(1).map(places).max().unwrap_or(0);
    let (whole, fraction) = exact.trim_start_matches('-').split_once('.').unwrap_or((exact, ""));
    let is_half = fraction.len() == decimals + 1 && fraction.ends_with('5');
    let has_digits = decimals <= MAX_DECIMALS && whole.len() + decimals <= SIGNIFICANT_DIGITS;
    has_digits.then_some(if is_half { number * (1.0 + 4.0 * f64::EPSILON) } else { number })
}

/// The built-in date formats, which each computer shows in its own way.
fn is_local_date(id: u32) -> bool {
    matches!(id, 14..=17 | 22 | 27..=36 | 50..=58)
}

fn parse(id: u32, code: &str) -> Option<NumberFormat> {
    let lower = code.to_ascii_lowercase();
    let locale = lower.split_once("[$-").and_then(|(_, rest)| rest.split_once(']')).map(|(locale, _)| locale);
    let is_system = locale.is_some_and(|it| matches!(it, "f800" | "f400" | "x-sysdate" | "x-systime"));
    // `ssfmt` has the names of months and days in English alone, whose Windows locale ids end in 09.
    let has_foreign_names = locale.is_some_and(|it| !it.ends_with("09") && !it.starts_with("en"))
        && (lower.contains("mmm") || lower.contains("ddd"));
    // General rounds to the column's width, and would show a telephone number with an exponent.
    // A colour before it changes nothing, and `ssfmt` panics if that lacks its opening bracket.
    let is_general = matches!(lower.as_str(), "" | "general" | "@") || lower.trim_end().ends_with("]general");
    if is_local_date(id) || is_system || has_foreign_names || is_general || code.chars().count() > MAX_CODE_CHARS {
        return None;
    }
    // Excel allows three decimals of a second, and with ten `ssfmt` overflows.
    NumberFormat::parse(code)
        .ok()
        .filter(|format| !format.sections().iter().any(Section::has_date_parts) || !code.contains("0000"))
}
