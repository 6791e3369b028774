//! From a file's bytes to the values that are sent, with the real reader and writer.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "all of this crate is tests")]

mod cells;
mod columns;
mod left_out;
mod properties;
mod repeats;
mod sent;

use documents::{NO_LANGUAGE, Sheet, Source, TableOptions};
use protocol::journal::ItemStatus;
use protocol::rows::{DoubtKind, InputRows, RowChoices, RowOutcome, RowsPlan};
use protocol::workflow::FieldForm;
use std::collections::BTreeMap;
use workflows::rows::{KeylessRun, Needs, SentBefore, Slot, plan, results_file, results_table};

fn slot(name: &str) -> Slot {
    Slot { name: name.into(), value: Some("recorded".into()), ..Slot::default() }
}

fn labelled(name: &str, labels: &[&str]) -> Slot {
    Slot { labels: labels.iter().map(|label| (*label).into()).collect(), ..slot(name) }
}

fn of_form(name: &str, form: FieldForm) -> Slot {
    Slot { form, ..slot(name) }
}

fn sheet(file: impl AsRef<[u8]>) -> Sheet {
    documents::read_rows(file.as_ref(), &Source::default(), &TableOptions::default()).unwrap()
}

/// A workflow, with what is chosen and remembered for it.
#[derive(Clone, Default)]
struct Case {
    needs: Needs,
    choices: RowChoices,
    sent: BTreeMap<String, ItemStatus>,
    keyless: Vec<KeylessRun>,
}

impl Case {
    fn new(slots: impl IntoIterator<Item = Slot>) -> Self {
        Self { needs: Needs { slots: slots.into_iter().collect(), ..Needs::default() }, ..Self::default() }
    }

    /// The parameters `item` and `amount`, which take any text.
    fn items() -> Self {
        Self::new([slot("item"), slot("amount")])
    }

    fn choosing(&self, choose: impl FnOnce(&mut RowChoices)) -> Self {
        let mut case = self.clone();
        choose(&mut case.choices);
        case
    }

    fn with_column(&self, name: &str, column: Option<&str>) -> Self {
        self.choosing(|it| it.columns.extend([(name.into(), column.map(String::from))]))
    }

    fn try_plan(&self, file: impl AsRef<[u8]>) -> Result<RowsPlan, String> {
        let name = if file.as_ref().starts_with(b"PK") { "a.xlsx" } else { "a.csv" };
        let sent = SentBefore { by_key: self.sent.clone(), keyless: self.keyless.clone() };
        plan(name, sheet(file), &self.needs, &self.choices, &sent).map_err(|error| error.text)
    }

    fn plan(&self, file: impl AsRef<[u8]>) -> RowsPlan {
        self.try_plan(file).unwrap()
    }

    fn doubts(&self, file: impl AsRef<[u8]>) -> Vec<DoubtKind> {
        self.plan(file).doubts.into_iter().map(|doubt| doubt.about).collect()
    }

    /// Each row's values between bars, in the order of the parameters. There must be no doubts.
    #[track_caller]
    fn sends(&self, file: impl AsRef<[u8]>) -> Vec<String> {
        let RowsPlan { rows, doubts, .. } = self.plan(file);
        assert_eq!(doubts, []);
        let line = |row| {
            let mut values = rows.values(row);
            self.needs.slots.iter().filter_map(|slot| values.remove(&slot.name)).collect::<Vec<_>>().join("|")
        };
        (0..rows.numbers.len()).map(line).collect()
    }

    fn results(&self, rows: &InputRows, outcomes: &[RowOutcome]) -> Vec<u8> {
        let (table, (name, format)) = (results_table(rows, &self.needs.outputs, outcomes), results_file(rows));
        documents::write_table_in_language(&table, format, &name, Some(NO_LANGUAGE)).unwrap().bytes
    }
}

fn outcomes(statuses: &[ItemStatus]) -> Vec<RowOutcome> {
    statuses.iter().map(|status| RowOutcome { status: *status, ..RowOutcome::default() }).collect()
}

/// Rows of cells between bars. `12.5@0.00` is a number in a format. A row that begins with `~` is hidden.
fn workbook(sheets: &[&[&str]]) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for rows in sheets {
        let sheet = workbook.add_worksheet();
        for (row, line) in (0..).zip(*rows) {
            if line.starts_with('~') {
                sheet.set_row_hidden(row).unwrap();
            }
            for (column, cell) in (0..).zip(line.trim_start_matches('~').split('|')) {
                match cell.split_once('@').and_then(|(number, code)| Some((number.parse::<f64>().ok()?, code))) {
                    Some((number, code)) => {
                        let format = rust_xlsxwriter::Format::new().set_num_format(code);
                        sheet.write_number_with_format(row, column, number, &format).unwrap()
                    }
                    None => sheet.write(row, column, cell).unwrap(),
                };
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}
