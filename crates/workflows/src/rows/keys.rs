//! The hash by which a row is known again in another file or another run.
//!
//! Keys are stored. If they change, every row that was sent is taken for a new one.

use super::convert::{Converted, ConvertedColumn, date_readings, number_readings};
use super::names::decomposed;
use super::needs::Needs;
use protocol::documents::{CellValue, Sheet, SheetCell};
use protocol::workflow::FieldForm;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;

const KEY_BYTES: usize = 16;

/// One for each row of the sheet. `columns` and `converted` have an entry for each slot.
///
/// Values count in the order of the parameters and without their names, so that renaming one changes nothing.
pub fn keys(
    sheet: &Sheet,
    needs: &Needs,
    columns: &[Option<usize>],
    converted: &[Option<ConvertedColumn>],
) -> Vec<String> {
    let mut occurrences = BTreeMap::<_, u32>::new();
    let key = |row: usize| {
        let mut hash = Sha256::new();
        for ((slot, column), converted) in needs.slots.iter().zip(columns).zip(converted) {
            let value = match (column, converted.as_ref().map(|it| &it.cells[row])) {
                _ if slot.is_sign_in => continue,
                (_, Some(Converted::Value(value))) => value.clone(),
                (Some(column), _) => meaning(&sheet.rows[row].cells[*column]),
                (None, _) => slot.value.clone().unwrap_or_default(),
            };
            let value: String = decomposed(&value.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
            // A line break cannot be in the value any more, so it marks its end.
            hash.update(value + "\n");
        }
        let occurrence = occurrences.entry(hash.clone().finalize()).or_default();
        *occurrence += 1;
        hash.update(occurrence.to_le_bytes());
        hash.finalize().iter().take(KEY_BYTES).map(|byte| format!("{byte:02x}")).collect()
    };
    (0..sheet.rows.len()).map(key).collect()
}

/// What a cell's text comes to, whichever way a spreadsheet has saved it: `12,50` and `12.5` are one value. It follows
/// from the text alone, which is all that a results file keeps, and from no other row, as rows come and go.
fn meaning(cell: &SheetCell) -> String {
    let text = &cell.text;
    let is_padded = text.starts_with('0') && text[1..].starts_with(|it: char| it.is_ascii_digit());
    let is_bare = !is_padded && text.chars().all(|it| it.is_ascii_digit() || it.is_whitespace() || ".,-".contains(it));
    if is_bare && let [Some(number), _] | [_, Some(number)] = number_readings(cell) {
        return match &cell.value {
            Some(CellValue::Number(_)) => shown_number(text),
            _ => number.clone(),
        };
    }
    if ["true", "false"].iter().any(|truth| text.eq_ignore_ascii_case(truth)) {
        return text.to_lowercase();
    }
    let written = SheetCell { text: text.clone(), value: None };
    match date_readings(&written, FieldForm::DateTime).map(|reading| reading.map(|it| it.value)) {
        [Some(first), Some(second)] if first != second => text.clone(),
        [first, second] => first.or(second).unwrap_or_else(|| text.clone()),
    }
}

/// A workbook's number as far as it is shown, in the form of a [`CellValue`]. Only ODS shows a decimal comma.
fn shown_number(text: &str) -> String {
    let has_decimal_comma = text.rsplit_once(',').is_some_and(|(_, rest)| rest.len() != 3 && !rest.contains('.'));
    let mark = if has_decimal_comma { ',' } else { '.' };
    let (whole, fraction) = text.rsplit_once(mark).unwrap_or((text, ""));
    let whole: String = whole.chars().filter(|it| it.is_ascii_digit() || *it == '-').collect();
    format!("{whole}.{}", fraction.trim_end_matches('0')).trim_end_matches('.').into()
}
