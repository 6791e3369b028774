//! Puts a column's cells into the one form that their field takes.

use super::dates;
use super::names::{is_among, simplified};
use super::needs::{Needs, Slot};
use protocol::documents::{CellValue, Sheet, SheetCell};
use protocol::rows::{DateOrder, Doubt, DoubtKind, RowChoices};
use protocol::workflow::FieldForm;
use std::collections::BTreeSet;
use words::t;

const YES: &str = "true yes y x 1 on checked ✓ ✔ ☑ ✅ oui o vrai ja j wahr si verdadero vero sim waar 是 对 √ да";
const NO: &str = "false no n 0 off unchecked - – — ☐ non faux nein falsch falso nao nee onwaar 否 нет";
const DATE_ORDERS: [DateOrder; 2] = [DateOrder::DayFirst, DateOrder::MonthFirst];
/// A message quotes no more of a cell.
const MAX_QUOTED_CHARS: usize = 60;

#[derive(Clone, PartialEq)]
pub enum Converted {
    Value(String),
    /// It reads in two ways, and neither its column nor the user has said which.
    Ambiguous,
    /// Why it cannot be sent.
    Invalid(String),
}

/// The column of a parameter whose cells are not sent as they are shown.
pub struct ConvertedColumn<'a> {
    pub slot: &'a Slot,
    pub column: usize,
    /// For each row of the sheet.
    pub cells: Vec<Converted>,
}

impl<'a> ConvertedColumn<'a> {
    /// `None` if the slot takes any text.
    pub fn new(sheet: &Sheet, slot: &'a Slot, column: usize, needs: &Needs, choices: &RowChoices) -> Option<Self> {
        let (cells, name) = (sheet.rows.iter().map(|row| &row.cells[column]), &sheet.header[column]);
        let cells = match slot.form {
            _ if slot.is_file => cells.map(|cell| file(&cell.text, &needs.files)).collect(),
            FieldForm::Text => return None,
            form => convert(&cells.collect::<Vec<_>>(), name, form, choices),
        };
        Some(Self { slot, column, cells })
    }

    /// About the first of these rows whose cell reads in two ways.
    pub fn doubt(&self, sheet: &Sheet, rows: &[usize]) -> Option<Doubt> {
        let row = *rows.iter().find(|row| self.cells[**row] == Converted::Ambiguous)?;
        let (column, value) = (&sheet.header[self.column], quoted(&sheet.rows[row].cells[self.column].text));
        Some(if self.slot.form == FieldForm::Number {
            Doubt { text: t!("rows-decimal-mark", column = column, value = value), about: DoubtKind::DecimalMark }
        } else {
            Doubt { text: t!("rows-date-order", column = column, value = value), about: DoubtKind::DateOrder }
        })
    }

    /// About the first of these rows whose century had to be assumed.
    pub fn note(&self, sheet: &Sheet, rows: &[usize]) -> Option<String> {
        rows.iter().find_map(|row| {
            let (cell, Converted::Value(date)) = (&sheet.rows[*row].cells[self.column], &self.cells[*row]) else {
                return None;
            };
            date_readings(cell, self.slot.form).into_iter().flatten().find(|reading| reading.has_short_year)?;
            Some(t!("rows-short-year", column = &sheet.header[self.column], value = quoted(&cell.text), date = date))
        })
    }
}

pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// With a decimal point, and with a decimal comma.
pub fn number_readings(cell: &SheetCell) -> [Option<&String>; 2] {
    match &cell.value {
        Some(CellValue::Number(number)) => [Some(number); 2],
        Some(CellValue::Numeral { with_point, with_comma, .. }) => [with_point.as_ref(), with_comma.as_ref()],
        Some(CellValue::Date(_) | CellValue::Boolean(_)) | None => [None; 2],
    }
}

/// With the day first, and with the month first.
pub fn date_readings(cell: &SheetCell, form: FieldForm) -> [Option<dates::Reading>; 2] {
    let text = if let Some(CellValue::Date(exact)) = &cell.value { exact } else { &cell.text };
    DATE_ORDERS.map(|order| dates::read(text, form, order))
}

fn convert(cells: &[&SheetCell], column: &str, form: FieldForm, choices: &RowChoices) -> Vec<Converted> {
    let readings = |cell: &&SheetCell| match form {
        FieldForm::Number => number_readings(cell).map(|number| number.cloned()),
        FieldForm::Toggle => [toggle(cell), toggle(cell)],
        _ => date_readings(cell, form).map(|reading| reading.map(|it| it.value)),
    };
    let readings: Vec<_> = cells.iter().map(readings).collect();
    let chosen = match form {
        FieldForm::Number => choices.decimal_mark.map(|mark| usize::from(mark == ',')),
        _ => choices.date_order.map(|order| usize::from(order == DateOrder::MonthFirst)),
    };
    let is_only_way = |way: usize| readings.iter().any(|it| it[way].is_some() && it[1 - way].is_none());
    let way = chosen.or((is_only_way(0) != is_only_way(1)).then(|| usize::from(is_only_way(1))));
    let units: BTreeSet<_> = cells.iter().filter_map(|cell| unit(cell)).collect();
    let convert = |(cell, [first, second]): (&&SheetCell, [Option<String>; 2])| {
        let value = match (way, first, second) {
            (_, None, None) if cell.text.is_empty() => Some(String::new()),
            // Dropping them would make 500 g more than 2 kg.
            _ if form == FieldForm::Number && units.len() > 1 && unit(cell).is_some() => {
                return Converted::Invalid(t!("rows-mixed-units", column = column, value = quoted(&cell.text)));
            }
            (Some(way), first, second) => {
                if way == 0 {
                    first
                } else {
                    second
                }
            }
            (None, Some(first), Some(second)) if first != second => return Converted::Ambiguous,
            (None, first, second) => first.or(second),
        };
        value.map_or_else(|| Converted::Invalid(refusal(form, column, quoted(&cell.text))), Converted::Value)
    };
    cells.iter().zip(readings).map(convert).collect()
}

fn unit(cell: &SheetCell) -> Option<&String> {
    if let Some(CellValue::Numeral { unit, .. }) = &cell.value { Some(unit).filter(|it| !it.is_empty()) } else { None }
}

fn refusal(form: FieldForm, column: &str, value: String) -> String {
    match form {
        FieldForm::Number => t!("rows-not-number", column = column, value = value),
        FieldForm::Toggle => t!("rows-not-toggle", column = column, value = value),
        FieldForm::Time => t!("rows-not-time", column = column, value = value),
        _ => t!("rows-not-date", column = column, value = value),
    }
}

fn toggle(cell: &SheetCell) -> Option<String> {
    let word = match (&cell.value, number_readings(cell)) {
        (Some(CellValue::Boolean(truth)), _) => return Some(truth.to_string()),
        (_, [Some(number), _] | [_, Some(number)]) => number.clone(),
        // U+FE0F asks for a check mark to be drawn as an emoji.
        _ => simplified(&cell.text).replace('\u{FE0F}', ""),
    };
    let is_on = is_among(YES, &word);
    (is_on || word.is_empty() || is_among(NO, &word)).then(|| is_on.to_string())
}

/// A cell may give a file's folders too, or its name in another case.
fn file(text: &str, files: &[String]) -> Converted {
    let name = text.rsplit(['/', '\\']).next().unwrap_or(text);
    if text.is_empty() || files.iter().any(|file| file == name) {
        return Converted::Value(name.into());
    }
    let caseless = |name: &str| super::names::decomposed(name).flat_map(char::to_lowercase).collect::<String>();
    let wanted = caseless(name);
    match files.iter().filter(|file| caseless(file) == wanted).collect::<Vec<_>>()[..] {
        [file] => Converted::Value(file.clone()),
        _ => Converted::Invalid(t!("rows-no-file", value = quoted(text))),
    }
}
