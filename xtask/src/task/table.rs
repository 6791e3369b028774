//! The flags that settle how `--rows` is read, and its plan, which is made before any browser starts.

use super::output::printable;
use crate::usage::BadUsage;
use anyhow::{Result, bail};
use protocol::documents::{Sheet, Source, TableOptions};
use protocol::rows::{DateOrder, Doubt, DoubtKind, RowChoices, RowsPlan};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use workflows::rows::Needs;

#[derive(clap::Args)]
#[group(skip)]
pub struct Flags {
    /// Run it for each row of this CSV, XLSX, XLS or ODS file
    #[arg(long, value_name = "FILE", requires = "workflow")]
    pub rows: Option<PathBuf>,
    /// The column of a parameter, or with nothing after `=`, none. May be given again
    #[arg(long, value_name = "PARAMETER=COLUMN", requires = "rows", value_parser = parameter_and_column)]
    column: Vec<(String, Option<String>)>,
    /// A column that is not meant to be sent. May be given again
    #[arg(long, value_name = "NAME", requires = "rows")]
    ignore_column: Vec<String>,
    /// Send this row though it would be left out. The row below the header is 1. May be given again
    #[arg(long, value_name = "N", requires = "rows", value_delimiter = ',')]
    include_row: Vec<u32>,
    /// Leave this row out. May be given again
    #[arg(long, value_name = "N", requires = "rows", value_delimiter = ',')]
    skip_row: Vec<u32>,
    /// The workbook's sheet that has the rows
    #[arg(long, value_name = "NAME", requires = "rows")]
    sheet: Option<String>,
    /// The line of the file that names the columns, from 1
    #[arg(long, value_name = "N", requires = "rows")]
    header_row: Option<usize>,
    /// How to read a date such as 03/04/2030
    #[arg(long, value_name = "day-first|month-first", requires = "rows", value_parser = date_order)]
    dates: Option<DateOrder>,
    /// The mark before the decimals of the table's numbers
    #[arg(long, value_name = ".|,", requires = "rows")]
    decimal_mark: Option<char>,
    /// Also send the rows that the results file says were sent
    #[arg(long, requires = "rows")]
    repeat: bool,
}

fn parameter_and_column(text: &str) -> Result<(String, Option<String>), &'static str> {
    let (parameter, column) = text.split_once('=').ok_or("write it as PARAMETER=COLUMN")?;
    Ok((parameter.into(), (!column.is_empty()).then(|| column.into())))
}

fn date_order(text: &str) -> Result<DateOrder, &'static str> {
    match text {
        "day-first" => Ok(DateOrder::DayFirst),
        "month-first" => Ok(DateOrder::MonthFirst),
        _ => Err("write day-first or month-first"),
    }
}

impl Flags {
    pub fn choices(&self) -> RowChoices {
        RowChoices {
            sheet: self.sheet.clone(),
            header_row: self.header_row,
            columns: self.column.iter().cloned().collect(),
            ignored_columns: self.ignore_column.iter().cloned().collect(),
            include: self.include_row.iter().copied().collect(),
            skip: self.skip_row.iter().copied().collect(),
            repeat: Some(self.repeat),
            date_order: self.dates,
            decimal_mark: self.decimal_mark,
            sent_elsewhere: BTreeMap::new(),
        }
    }
}

/// A file's rows, and what a workflow asks of them.
pub struct TableFile<'a> {
    pub path: &'a Path,
    pub sheet: Sheet,
    pub needs: &'a Needs,
}

impl<'a> TableFile<'a> {
    pub fn read(path: &'a Path, needs: &'a Needs, choices: &RowChoices) -> Result<Self> {
        let unread = |reason: String| BadUsage(printable(&format!("cannot read {}: {reason}", path.display())));
        let bytes = std::fs::read(path).map_err(|error| unread(error.to_string()))?;
        let media_type = Some(mime_guess::from_path(path).first_or_octet_stream().to_string());
        let source = Source { media_type, name: Some(file_name(path)), url: None };
        let options = TableOptions { sheet: choices.sheet.clone(), header_row: choices.header_row };
        let sheet = documents::read_rows(&bytes, &source, &options).map_err(|error| unread(error.to_string()))?;
        Ok(Self { path, sheet, needs })
    }

    pub fn plan(&self, choices: &RowChoices) -> Result<RowsPlan> {
        let plan =
            workflows::rows::plan(&file_name(self.path), self.sheet.clone(), self.needs, choices, &Default::default());
        Ok(plan
            .map_err(|refusal| BadUsage(printable(&format!("cannot use {}: {}", self.path.display(), refusal.text))))?)
    }

    /// Refuses a table that has doubts, with each one's cause and the flag that settles it.
    pub fn settled_plan(&self, choices: &RowChoices) -> Result<RowsPlan> {
        let plan = self.plan(choices)?;
        if !plan.doubts.is_empty() {
            let line = |Doubt { text, about }: &Doubt| format!("\n- {text}\n  {}", remedy(about));
            let causes: String = plan.doubts.iter().map(line).collect();
            bail!(BadUsage(printable(&format!("{} is ambiguous, so nothing was sent.{causes}", self.path.display()))));
        }
        Ok(plan)
    }

    /// Each row's key by its number, whether it would be sent or not.
    pub fn keys(&self, choices: &RowChoices) -> BTreeMap<u32, String> {
        (1..).zip(workflows::rows::row_keys(self.sheet.clone(), self.needs, choices)).collect()
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn remedy(doubt: &DoubtKind) -> String {
    match doubt {
        DoubtKind::Sheet(_) => "Choose one with --sheet NAME.".into(),
        DoubtKind::Column(name) => format!(
            "Name its column with --column {name}=COLUMN. If it has none, give all rows one value with --param {name}=VALUE."
        ),
        DoubtKind::UnusedColumn(name) => {
            format!("Leave it out with --ignore-column \"{name}\", or use it with --column \"PARAMETER={name}\".")
        }
        DoubtKind::Row(number) => {
            format!("Send it with --include-row {number}, or leave it out with --skip-row {number}.")
        }
        DoubtKind::SentBefore => "Send them again with --repeat.".into(),
        DoubtKind::DateOrder => "Say which with --dates day-first or --dates month-first.".into(),
        DoubtKind::DecimalMark => "Name the mark for decimals with --decimal-mark . or --decimal-mark ,".into(),
    }
}
