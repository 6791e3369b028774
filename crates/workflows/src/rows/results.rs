//! The table of results: writing it, and knowing it again when it is given as the rows of another run.

use super::columns::names_a_slot;
use super::names::folded;
use super::needs::Needs;
use protocol::documents::{Format, Sheet, SheetRow, Table};
use protocol::journal::ItemStatus;
use protocol::rows::{InputRows, RowOutcome};
use protocol::settings::Language;
use std::collections::BTreeMap;
use words::t;

const SUFFIX: &str = "-results";

/// Every row of the file in order, then a column for each output, then Outcome and Problem. `outcomes` is parallel to
/// `rows.table.rows`, and a row past its end is still to do.
pub fn results_table(rows: &InputRows, outputs: &[String], outcomes: &[RowOutcome]) -> Table {
    let line = |cells: &[String], read: &BTreeMap<String, String>, status, problem: &str| {
        let mut line = cells.to_vec();
        line.resize(rows.table.header.len(), String::new());
        line.extend(outputs.iter().map(|name| read.get(name).cloned().unwrap_or_default()));
        line.extend([outcome_word(status), problem.to_owned()]);
        line
    };
    let (pending, mut lines) = (RowOutcome::default(), BTreeMap::new());
    for (index, (number, cells)) in rows.numbers.iter().zip(&rows.table.rows).enumerate() {
        let outcome = outcomes.get(index).unwrap_or(&pending);
        lines.insert(*number, line(cells, &outcome.read, outcome.status, &outcome.problem));
    }
    for row in &rows.left_out {
        let problem = if row.status == ItemStatus::Processed { "" } else { &row.reason };
        lines.insert(row.number, line(&row.cells, &row.read, row.status, problem));
    }
    for (number, column, exact) in &rows.exact_cells {
        if let Some(cell) = lines.get_mut(number).and_then(|line| line.get_mut(*column)) {
            cell.clone_from(exact);
        }
    }
    let header = [&rows.table.header, outputs, &[t!("rows-outcome"), t!("rows-problem")]].concat();
    Table { header, rows: lines.into_values().collect() }
}

/// The name without extension, and the format, of the results file.
pub fn results_file(rows: &InputRows) -> (String, Format) {
    let (stem, extension) = rows.file.rsplit_once('.').unwrap_or((&rows.file, ""));
    let is_workbook = ["xlsx", "xlsm", "xls", "ods"].iter().any(|kind| extension.eq_ignore_ascii_case(kind));
    // A browser numbers a download whose name is taken: `crew-results (1)`.
    let is_numbering = |rest: &str| rest.chars().all(|it| it.is_ascii_digit() || " ()".contains(it));
    let stem = stem.rsplit_once(SUFFIX).filter(|(_, rest)| is_numbering(rest)).map_or(stem, |(stem, _)| stem);
    (format!("{stem}{SUFFIX}"), if is_workbook { Format::Xlsx } else { Format::Csv })
}

fn outcome_word(status: ItemStatus) -> String {
    match status {
        ItemStatus::Pending => t!("item-pending"),
        ItemStatus::Processed => t!("item-processed"),
        ItemStatus::Skipped => t!("item-skipped"),
        ItemStatus::Failed => t!("item-failed"),
        // A row that was begun and never finished may have been stored.
        ItemStatus::Acted | ItemStatus::Unknown => t!("item-unknown"),
        ItemStatus::PartlyDone => t!("item-partly-done"),
    }
}

/// What a results file says of one row.
pub struct EarlierResult {
    /// The cell's text if it is none of our words.
    pub status: Result<ItemStatus, String>,
    pub problem: String,
    pub read: BTreeMap<String, String>,
}

/// The headings and outcomes of a results file, folded, in all languages.
#[derive(Default)]
struct Vocabulary {
    outcome: Vec<String>,
    problem: Vec<String>,
    statuses: BTreeMap<String, ItemStatus>,
}

impl Vocabulary {
    fn new() -> Self {
        use ItemStatus::{Failed, PartlyDone, Pending, Processed, Skipped, Unknown};
        let (mut all, current) = (Self::default(), words::language());
        for language in Language::ALL {
            words::set_language(language);
            all.outcome.push(folded(&t!("rows-outcome")));
            all.problem.push(folded(&t!("rows-problem")));
            let statuses = [Pending, Processed, Skipped, Failed, Unknown, PartlyDone];
            all.statuses.extend(statuses.map(|status| (folded(&outcome_word(status)), status)));
        }
        words::set_language(current);
        all
    }
}

/// If the sheet is a results file, makes it the table that was run, and returns what it said of each row.
pub fn take_results(sheet: &mut Sheet, needs: &Needs) -> Option<Vec<EarlierResult>> {
    let vocabulary = Vocabulary::new();
    // Ours come after the user's own columns, which may have the same names.
    let last_named = |is_name: &dyn Fn(&String) -> bool| {
        let mut columns = sheet.headings.iter().enumerate().filter(|(_, heading)| is_name(heading));
        let (last, heading) = columns.next_back()?;
        Some((last, columns.next().is_none() && names_a_slot(needs, heading)))
    };
    let (outcome, is_outcome_input) = last_named(&|heading| vocabulary.outcome.contains(&folded(heading)))?;
    let (problem, is_problem_input) = last_named(&|heading| vocabulary.problem.contains(&folded(heading)))?;
    let status = |text: &String| match vocabulary.statuses.get(&folded(text)) {
        None if text.is_empty() => Ok(ItemStatus::Pending),
        status => status.copied().ok_or_else(|| text.clone()),
    };
    let written = || sheet.rows.iter().map(|row| &row.cells[outcome].text).filter(|text| !text.is_empty());
    // A parameter may have one of our names, and have been filled from a column that is called otherwise.
    let is_as_we_write = |row: &SheetRow| {
        let (said, has_problem) = (&row.cells[outcome].text, !row.cells[problem].text.is_empty());
        !said.is_empty() && status(said).is_ok_and(|status| status != ItemStatus::Processed || !has_problem)
    };
    let is_ours =
        outcome > 0 && [outcome + 2, problem + 1] == [sheet.headings.len(); 2] && sheet.rows.iter().all(is_as_we_write);
    if (is_outcome_input || is_problem_input) && !is_ours
        || written().next().is_some() && written().all(|it| status(it).is_err())
    {
        return None;
    }
    let output = |name| last_named(&|heading| heading == name).filter(|(_, is_input)| !is_input).map(|it| (name, it.0));
    let outputs: Vec<(&String, usize)> = needs.outputs.iter().filter_map(output).collect();

    let cells = sheet.rows.iter_mut().flat_map(|row| &mut row.cells).map(|cell| &mut cell.text);
    for text in cells.chain(&mut sheet.header).chain(&mut sheet.headings) {
        *text = protocol::formulas::unguard(text);
    }
    let earlier = sheet.rows.iter().map(|row| EarlierResult {
        status: status(&row.cells[outcome].text),
        problem: row.cells[problem].text.clone(),
        read: outputs.iter().map(|(name, column)| ((*name).clone(), row.cells[*column].text.clone())).collect(),
    });
    let earlier = earlier.collect();
    let ours: std::collections::BTreeSet<_> = outputs.iter().map(|it| it.1).chain([outcome, problem]).collect();
    for column in ours.into_iter().rev() {
        sheet.header.remove(column);
        sheet.headings.remove(column);
        sheet.rows.iter_mut().for_each(|row| drop(row.cells.remove(column)));
    }
    Some(earlier)
}
