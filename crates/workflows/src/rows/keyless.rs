//! Rows that were sent by a release that kept no keys. They are known by the cells in their conversations' journals.

use super::convert::number_readings;
use super::needs::{Needs, Slot};
use protocol::documents::{CellValue, Sheet, SheetCell, SheetRow};
use protocol::journal::ItemStatus;
use protocol::rows::InputRows;
use protocol::workflow::ParameterValues;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// A table as it was run then.
#[derive(Clone, Debug, Default)]
pub struct KeylessRun {
    pub rows: InputRows,
    /// What was the same for all rows.
    pub values: ParameterValues,
    /// By the rows' numbers, as text.
    pub statuses: BTreeMap<String, ItemStatus>,
}

/// With one space between words, and no zeros or percent sign after a number's decimals.
fn plain(text: &str) -> String {
    let number = text.trim().trim_end_matches('%');
    match number.parse::<f64>() {
        Ok(_) if number.contains('.') => number.trim_end_matches('0').trim_end_matches('.').into(),
        Ok(_) => number.into(),
        Err(_) => text.split_whitespace().collect::<Vec<_>>().join(" "),
    }
}

/// What those releases may have made of a cell: they rewrote numbers, and a workbook's dates.
fn spellings(cell: &SheetCell) -> impl Iterator<Item = String> {
    let is_padded = cell.text.strip_prefix('0').is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
    let exact = match &cell.value {
        Some(CellValue::Date(date)) => Some(date.clone()),
        // They kept a workbook's leading zeros, and not its rounding.
        Some(CellValue::Number(number)) if !is_padded => Some(number.clone()),
        Some(CellValue::Boolean(truth)) => Some(truth.to_string()),
        _ => None,
    };
    let numbers = number_readings(cell).into_iter().flatten().cloned();
    exact.into_iter().chain([cell.text.clone()]).chain(numbers).map(|text| plain(&text))
}

impl KeylessRun {
    /// The indexes of the sheet's rows that it may have stored. `columns` has an entry for each slot.
    pub(super) fn find_in(&self, sheet: &Sheet, needs: &Needs, columns: &[Option<usize>]) -> Vec<(usize, ItemStatus)> {
        let InputRows { table, numbers, .. } = &self.rows;
        // A parameter may have been renamed since.
        let pair = |(name, then): (&String, &usize)| {
            let slot = needs.slots.iter().position(|slot| slot.name == *name);
            let by_header = || sheet.header.iter().position(|header| Some(header) == table.header.get(*then));
            let is_sign_in = slot.is_some_and(|slot| needs.slots[slot].is_sign_in);
            Some((*then, slot.and_then(|slot| columns[slot]).or_else(by_header)?)).filter(|_| !is_sign_in)
        };
        let pairs: Vec<_> = self.rows.columns.iter().filter_map(pair).collect();
        let has_other_value = |(slot, column): (&Slot, &Option<usize>)| {
            let then = self
                .values
                .get(&slot.name)
                .filter(|it| !it.contains("{{") && !self.rows.columns.contains_key(&slot.name));
            column.is_none() && !slot.is_sign_in && then.zip(slot.value.as_ref()).is_some_and(|(then, now)| then != now)
        };
        if pairs.is_empty() || needs.slots.iter().zip(columns).any(has_other_value) {
            return Vec::new();
        }
        let (mut known, mut run) = (vec![BTreeSet::new(); pairs.len()], BTreeMap::<_, VecDeque<_>>::new());
        for (cells, number) in table.rows.iter().zip(numbers) {
            let row: Vec<_> = pairs.iter().map(|(then, _)| plain(cells.get(*then).map_or("", |it| it))).collect();
            known.iter_mut().zip(&row).for_each(|(column, cell)| _ = column.insert(cell.clone()));
            run.entry(row).or_default().push_back(self.statuses.get(&number.to_string()));
        }
        let status_of = |(index, row): (usize, &SheetRow)| {
            let as_then = |((_, now), known): (&(usize, usize), &BTreeSet<String>)| {
                spellings(&row.cells[*now]).find(|it| known.contains(it))
            };
            let cells: Vec<_> = pairs.iter().zip(&known).map(as_then).collect::<Option<_>>()?;
            match run.get_mut(&cells)?.pop_front()?? {
                ItemStatus::Pending | ItemStatus::Skipped => None,
                ItemStatus::Processed => Some((index, ItemStatus::Processed)),
                // Failed did not mean that nothing was stored.
                _ => Some((index, ItemStatus::Unknown)),
            }
        };
        sheet.rows.iter().enumerate().filter_map(status_of).collect()
    }
}
