//! The preview of a table: the questions that it raises, and what each answer changes.

use crate::wording::one_line;
use protocol::journal::Attachment;
use protocol::rows::{DateOrder, DoubtKind, RowChoices, RowsPlan};
use protocol::workflow::{ParameterValues, Workflow};
use words::t;

const SHOWN_ROWS: usize = 3;

/// What the user can settle about a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Sheet(String),
    HeaderRow(Option<usize>),
    /// Without a column, the parameter has one value for all rows.
    Column {
        parameter: String,
        column: Option<String>,
    },
    IgnoreColumn(String),
    Include(u32),
    Skip(u32),
    Repeat(bool),
    Dates(DateOrder),
    DecimalMark(char),
}

impl Choice {
    /// Whether it makes another table of the file, for which no earlier answer holds.
    pub fn starts_over(&self) -> bool {
        matches!(self, Self::Sheet(_) | Self::HeaderRow(_))
    }

    pub fn apply(self, choices: &mut RowChoices) {
        match self {
            Self::Sheet(sheet) => *choices = RowChoices { sheet: Some(sheet), ..RowChoices::default() },
            Self::HeaderRow(header_row) => {
                *choices = RowChoices { sheet: choices.sheet.take(), header_row, ..RowChoices::default() }
            }
            Self::Column { parameter, column } => {
                choices.ignored_columns.retain(|ignored| Some(ignored) != column.as_ref());
                choices.columns.insert(parameter, column);
            }
            Self::IgnoreColumn(column) => {
                choices.columns.retain(|_, chosen| chosen.as_ref() != Some(&column));
                choices.ignored_columns.insert(column);
            }
            Self::Include(number) => _ = (choices.skip.remove(&number), choices.include.insert(number)),
            Self::Skip(number) => _ = (choices.include.remove(&number), choices.skip.insert(number)),
            Self::Repeat(repeats) => choices.repeat = Some(repeats),
            Self::Dates(order) => choices.date_order = Some(order),
            Self::DecimalMark(mark) => choices.decimal_mark = Some(mark),
        }
    }

    pub fn is_made(&self, choices: &RowChoices) -> bool {
        match self {
            Self::Sheet(sheet) => choices.sheet.as_ref() == Some(sheet),
            Self::HeaderRow(row) => choices.header_row == *row,
            Self::Column { parameter, column } => choices.columns.get(parameter) == Some(column),
            Self::IgnoreColumn(column) => choices.ignored_columns.contains(column),
            Self::Include(number) => choices.include.contains(number),
            Self::Skip(number) => choices.skip.contains(number),
            Self::Repeat(repeats) => choices.repeat == Some(*repeats),
            Self::Dates(order) => choices.date_order == Some(*order),
            Self::DecimalMark(mark) => choices.decimal_mark == Some(*mark),
        }
    }
}

/// The answers that settle a doubt, each with its label. `parameters` are the names and labels of those that a column
/// could fill.
pub fn answers(doubt: &DoubtKind, header: &[String], parameters: &[(String, String)]) -> Vec<(Choice, String)> {
    let column = |parameter: &String, column: Option<&String>| Choice::Column {
        parameter: parameter.clone(),
        column: column.cloned(),
    };
    match doubt {
        DoubtKind::Sheet(sheets) => sheets.iter().map(|it| (Choice::Sheet(it.clone()), one_line(it))).collect(),
        DoubtKind::Column(parameter) => {
            let columns =
                header.iter().map(|name| (column(parameter, Some(name)), t!("preview-column", name = one_line(name))));
            columns.chain([(column(parameter, None), t!("preview-same"))]).collect()
        }
        DoubtKind::UnusedColumn(name) => {
            let uses = parameters.iter().map(|(it, label)| (column(it, Some(name)), t!("preview-use", name = label)));
            [(Choice::IgnoreColumn(name.clone()), t!("preview-ignore"))].into_iter().chain(uses).collect()
        }
        DoubtKind::Row(number) => {
            vec![(Choice::Skip(*number), t!("preview-skip")), (Choice::Include(*number), t!("preview-include"))]
        }
        DoubtKind::SentBefore => {
            vec![(Choice::Repeat(false), t!("preview-no-repeat")), (Choice::Repeat(true), t!("preview-repeat"))]
        }
        DoubtKind::DateOrder => vec![
            (Choice::Dates(DateOrder::DayFirst), t!("preview-day-first")),
            (Choice::Dates(DateOrder::MonthFirst), t!("preview-month-first")),
        ],
        DoubtKind::DecimalMark => {
            vec![(Choice::DecimalMark('.'), t!("preview-point")), (Choice::DecimalMark(','), t!("preview-comma"))]
        }
    }
}

/// The first rows as they will be sent: each one's number, and the value of each parameter that has one.
pub fn first_rows(plan: &RowsPlan) -> Vec<(u32, Vec<(String, String)>)> {
    let row = |(index, number): (usize, &u32)| {
        let mut cells = plan.rows.values(index);
        let values = plan
            .mapping
            .iter()
            .filter_map(|it| Some((it.parameter.clone(), cells.remove(&it.parameter).or_else(|| it.fixed.clone())?)));
        (*number, values.collect())
    };
    plan.rows.numbers.iter().take(SHOWN_ROWS).enumerate().map(row).collect()
}

/// The attached table that supplies the rows, unless it is the file that a workflow which `uploads` would upload.
pub fn among<'a>(
    files: &'a [Attachment],
    workflow: &Workflow,
    values: &ParameterValues,
    uploads: bool,
) -> Option<&'a Attachment> {
    let arguments = workflow.tool_steps().flat_map(|step| step.arguments.values().filter_map(|it| it.as_str()));
    let defaults = workflow.parameters.iter().filter_map(|it| it.default.as_deref());
    let named: Vec<_> =
        arguments.chain(defaults).chain(values.values().map(String::as_str)).map(str::to_lowercase).collect();
    let supplies_rows = |file: &&Attachment| {
        let name = file.name.to_lowercase();
        let is_latest = files.last() == Some(file) && named.iter().any(|it| it == "latest");
        let is_uploaded = uploads && (workflow.parameters.is_empty() || is_latest || named.contains(&name));
        [".csv", ".tsv", ".xlsx", ".xls", ".ods"].iter().any(|it| name.ends_with(it)) && !is_uploaded
    };
    files.iter().find(supplies_rows)
}
