//! Puts together what running a table would do.

use super::columns::{ChosenColumns, Columns, match_columns};
use super::convert::{Converted, ConvertedColumn};
use super::needs::{Needs, Slot};
use super::results::take_results;
use super::selection::{Question, RowFacts, as_sent};
use super::sent::SentBefore;
use super::{keys, non_items};
use host::command_error;
use protocol::documents::{CellValue, Sheet, Table};
use protocol::journal::ItemStatus;
use protocol::port::CommandError;
use protocol::rows::{ColumnMapping, Doubt, DoubtKind, InputRows, LeftOutRow, RowChoices, RowsPlan};
use std::collections::BTreeMap;
use words::t;

const MAX_ROWS: usize = 5_000;
/// A message names no more rows than this, and no more reasons get a note of their own.
const MAX_LISTED: usize = 10;

/// What running the sheet would send, leave out and need to ask.
pub fn plan(
    file_name: &str,
    sheet: Sheet,
    needs: &Needs,
    choices: &RowChoices,
    sent: &SentBefore,
) -> Result<RowsPlan, CommandError> {
    let candidates = sheet.candidates.clone();
    let planned = plan_sheet(sheet, needs, choices, sent);
    let mut plan = if candidates.is_empty() {
        planned.map_err(command_error)?
    } else {
        // The first sheet is only a preview. Its faults and doubts may not be those of the one that is meant.
        let text = t!("rows-sheets", sheets = candidates.join(", "));
        RowsPlan { doubts: vec![Doubt { text, about: DoubtKind::Sheet(candidates) }], ..planned.unwrap_or_default() }
    };
    plan.rows.file = file_name.into();
    Ok(plan)
}

/// From a results file of ours: what became of each row, by key. Any other table gives nothing.
pub fn sent_in_results(mut results: Sheet, needs: &Needs, choices: &RowChoices) -> BTreeMap<String, ItemStatus> {
    make_even(&mut results);
    let Some(earlier) = take_results(&mut results, needs) else { return BTreeMap::new() };
    // The choices are about another file, and planning that one reports their errors.
    let chosen = ChosenColumns::new(&results, needs, choices);
    let keys = Values::new(&results, needs, &chosen, choices).keys;
    keys.into_iter().zip(earlier).map(|(key, row)| (key, row.status.unwrap_or(ItemStatus::Unknown))).collect()
}

/// The key of each row of the sheet, whether it would be sent or not.
pub fn row_keys(mut sheet: Sheet, needs: &Needs, choices: &RowChoices) -> Vec<String> {
    make_even(&mut sheet);
    take_results(&mut sheet, needs);
    Values::new(&sheet, needs, &ChosenColumns::new(&sheet, needs, choices), choices).keys
}

/// Gives each column a heading and a cell in each row, which the other modules rely on.
fn make_even(sheet: &mut Sheet) {
    let width = sheet.header.len();
    if sheet.headings.len() != width {
        sheet.headings.clone_from(&sheet.header);
    }
    sheet.rows.iter_mut().for_each(|row| row.cells.resize(width, Default::default()));
}

/// What each row of a sheet would be sent with.
struct Values<'a> {
    columns: Columns,
    converted: Vec<ConvertedColumn<'a>>,
    keys: Vec<String>,
}

impl<'a> Values<'a> {
    fn new(sheet: &Sheet, needs: &'a Needs, chosen: &ChosenColumns, choices: &RowChoices) -> Self {
        let columns = match_columns(sheet, needs, chosen);
        let convert =
            |(slot, column): (_, &Option<usize>)| ConvertedColumn::new(sheet, slot, (*column)?, needs, choices);
        let converted: Vec<_> = needs.slots.iter().zip(&columns.of_slot).map(convert).collect();
        let keys = keys::keys(sheet, needs, &columns.of_slot, &converted);
        Self { columns, converted: converted.into_iter().flatten().collect(), keys }
    }

    fn invalid(&self, row: usize) -> Option<&String> {
        self.converted.iter().find_map(|it| if let Converted::Invalid(why) = &it.cells[row] { Some(why) } else { None })
    }

    fn is_empty(&self, sheet: &Sheet, row: usize) -> bool {
        let mut cells = self.columns.of_slot.iter().flatten().map(|column| &sheet.rows[row].cells[*column]).peekable();
        cells.peek().is_some() && cells.all(|cell| cell.text.is_empty())
    }

    /// `kept` are the indexes of the rows to send.
    fn input_rows(&self, sheet: &Sheet, needs: &Needs, kept: &[usize], left_out: Vec<LeftOutRow>) -> InputRows {
        let cells = |it: &ConvertedColumn| {
            let cell = |row: &usize| match &it.cells[*row] {
                Converted::Value(value) => value.clone(),
                Converted::Ambiguous | Converted::Invalid(_) => sheet.rows[*row].cells[it.column].text.clone(),
            };
            (it.slot.name.clone(), kept.iter().map(cell).collect())
        };
        let slots = needs.slots.iter().zip(&self.columns.of_slot);
        InputRows {
            file: String::new(),
            table: Table { header: sheet.header.clone(), rows: kept.iter().map(|row| texts(sheet, *row)).collect() },
            numbers: kept.iter().map(|row| number_of(*row)).collect(),
            columns: slots.filter_map(|(slot, column)| Some((slot.name.clone(), (*column)?))).collect(),
            converted: self.converted.iter().map(cells).collect(),
            keys: kept.iter().map(|row| self.keys[*row].clone()).collect(),
            left_out,
            exact_cells: self.converted.iter().flat_map(|column| exact_cells(sheet, column)).collect(),
        }
    }
}

fn plan_sheet(mut sheet: Sheet, needs: &Needs, choices: &RowChoices, sent: &SentBefore) -> Result<RowsPlan, String> {
    check(&sheet, choices)?;
    make_even(&mut sheet);
    let earlier = take_results(&mut sheet, needs);
    let (sheet, chosen) = (&sheet, ChosenColumns::new(&sheet, needs, choices));
    if !chosen.errors.is_empty() {
        return Err(chosen.errors.join(" "));
    }
    let (values, non_items) = (Values::new(sheet, needs, &chosen, choices), non_items::find(sheet));
    let keyless: BTreeMap<_, _> =
        sent.keyless.iter().flat_map(|run| run.find_in(sheet, needs, &values.columns.of_slot)).collect();
    let mut doubts = values.columns.doubts.clone();
    let (mut kept, mut left_out, mut sent_before) = (Vec::new(), Vec::new(), Vec::new());
    for (row, (key, non_item)) in values.keys.iter().zip(&non_items).enumerate() {
        let facts = RowFacts {
            number: number_of(row),
            is_hidden: sheet.rows[row].is_hidden,
            is_empty: values.is_empty(sheet, row),
            non_item: non_item.as_ref(),
            invalid: values.invalid(row),
            earlier: earlier.as_ref().and_then(|rows| rows.get(row)),
            sent: ([&sent.by_key, &choices.sent_elsewhere].iter().find_map(|all| as_sent(*all.get(key)?)))
                .or(keyless.get(&row).copied()),
        };
        let Some(omission) = facts.omission(choices) else {
            kept.push(row);
            continue;
        };
        match omission.question {
            Some(Question::Row(doubt)) => doubts.push(doubt),
            Some(Question::Repeat) => sent_before.push(facts.number),
            None => {}
        }
        let (status, reason, read) = (omission.status, omission.reason, facts.earlier.map(|it| it.read.clone()));
        let (number, cells) = (facts.number, texts(sheet, row));
        let key = facts.sent.map(|_| key.clone()).unwrap_or_default();
        left_out.push(LeftOutRow { number, cells, key, status, reason, read: read.unwrap_or_default() });
    }
    doubts.extend(values.converted.iter().filter_map(|column| column.doubt(sheet, &kept)));
    if !sent_before.is_empty() {
        let text = t!("rows-sent-before", count = sent_before.len(), rows = listed(&sent_before));
        doubts.push(Doubt { text, about: DoubtKind::SentBefore });
    }
    let notes = (sheet.header_row.map(|line| t!("rows-header-row", line = line)).into_iter())
        .chain(earlier.map(|_| t!("rows-from-results")))
        .chain(values.columns.notes.iter().cloned())
        .chain(values.converted.iter().filter_map(|column| column.note(sheet, &kept)))
        .chain(left_out_notes(&left_out))
        .collect();
    let mapping = |(slot, column): (&Slot, &Option<usize>)| ColumnMapping {
        parameter: slot.name.clone(),
        column: *column,
        fixed: slot.value.clone(),
    };
    let mapping = needs.slots.iter().zip(&values.columns.of_slot).map(mapping).collect();
    Ok(RowsPlan { rows: values.input_rows(sheet, needs, &kept, left_out), mapping, doubts, notes })
}

fn check(sheet: &Sheet, choices: &RowChoices) -> Result<(), String> {
    let count = sheet.rows.len();
    if !(1..=MAX_ROWS).contains(&count) {
        return Err(t!("rows-count", most = MAX_ROWS));
    }
    if let Some(number) = choices.include.union(&choices.skip).find(|it| !(1..=count).contains(&(**it as usize))) {
        return Err(t!("rows-unknown-row", number = number, count = count));
    }
    if let Some(number) = choices.include.intersection(&choices.skip).next() {
        return Err(t!("rows-included-and-skipped", number = number));
    }
    let other_mark = choices.decimal_mark.filter(|mark| !matches!(mark, '.' | ','));
    other_mark.map_or(Ok(()), |mark| Err(t!("rows-unknown-mark", mark = mark.to_string())))
}

fn number_of(row: usize) -> u32 {
    u32::try_from(row + 1).unwrap_or(u32::MAX)
}

fn texts(sheet: &Sheet, row: usize) -> Vec<String> {
    sheet.rows[row].cells.iter().map(|cell| cell.text.clone()).collect()
}

/// A workbook's cells whose text would not give their value again.
fn exact_cells(sheet: &Sheet, converted: &ConvertedColumn) -> Vec<(u32, usize, String)> {
    let exact = |(row, value): (usize, &Converted)| {
        let (cell, Converted::Value(value)) = (&sheet.rows[row].cells[converted.column], value) else { return None };
        let exact = match cell.value.as_ref()? {
            CellValue::Date(date) => date.clone(),
            // With three decimals, its point could be taken for a thousands separator.
            CellValue::Number(_) if value.split_once('.').is_some_and(|(_, it)| it.len() == 3) => format!("{value}0"),
            CellValue::Number(_) if cell.text.contains('.') && cell.text.trim_end_matches('0') == value => {
                cell.text.split_once('.').filter(|(_, decimals)| decimals.len() == 3).map(|_| value.clone())?
            }
            CellValue::Number(_) => value.clone(),
            CellValue::Boolean(_) | CellValue::Numeral { .. } => return None,
        };
        (exact != cell.text).then_some((number_of(row), converted.column, exact))
    };
    converted.cells.iter().enumerate().filter_map(exact).collect()
}

/// One for each reason, in the order of their first rows.
fn left_out_notes(rows: &[LeftOutRow]) -> Vec<String> {
    let (mut groups, mut others) = (Vec::<(&String, Vec<u32>)>::new(), Vec::new());
    for row in rows {
        match groups.iter().position(|(reason, _)| **reason == row.reason) {
            Some(group) => groups[group].1.push(row.number),
            None if groups.len() < MAX_LISTED => groups.push((&row.reason, vec![row.number])),
            None => others.push(row.number),
        }
    }
    let note = |(reason, rows): &(&String, Vec<u32>)| {
        t!("rows-left-out", count = rows.len(), rows = listed(rows), reason = *reason)
    };
    let rest = (!others.is_empty()).then(|| t!("rows-left-out-more", count = others.len(), rows = listed(&others)));
    groups.iter().map(note).chain(rest).collect()
}

fn listed(numbers: &[u32]) -> String {
    let more = (numbers.len() > MAX_LISTED).then(|| "…".to_owned());
    numbers.iter().take(MAX_LISTED).map(u32::to_string).chain(more).collect::<Vec<_>>().join(", ")
}
