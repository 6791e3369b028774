//! A table for whose rows a workflow is run: what the user chooses about it, and what follows from that.

use crate::defaults::is_default;
use crate::documents::Table;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// What the user has settled about a table. By default, nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RowChoices {
    pub sheet: Option<String>,
    /// The line that names the columns, from 1.
    pub header_row: Option<usize>,
    /// For a parameter, the name of its column. With `None` it has one value for all rows.
    pub columns: BTreeMap<String, Option<String>>,
    /// Columns that are not meant to be sent.
    pub ignored_columns: BTreeSet<String>,
    /// Rows to send though they would be left out, and rows to leave out, by their numbers.
    pub include: BTreeSet<u32>,
    pub skip: BTreeSet<u32>,
    /// Whether to send again the rows that were sent before. `None` until the user has been asked.
    pub repeat: Option<bool>,
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<char>,
    /// What became of rows in runs that this browser knows nothing of, by [`InputRows::keys`].
    pub sent_elsewhere: BTreeMap<String, ItemStatus>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// What running a table would do. It can run only once there are no `doubts`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RowsPlan {
    pub rows: InputRows,
    /// One for each parameter that a column could fill, in the workflow's order.
    pub mapping: Vec<ColumnMapping>,
    pub doubts: Vec<Doubt>,
    /// What the user should know about how the table was read.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnMapping {
    pub parameter: String,
    /// The index of its column in the table's header.
    pub column: Option<usize>,
    /// What every row gets if it has no column. `None` if it has no value either.
    pub fixed: Option<String>,
}

/// Something about a table that only the user can settle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Doubt {
    /// The cause, in a sentence that names no flag and no button.
    pub text: String,
    pub about: DoubtKind,
}

/// Each names the field of [`RowChoices`] that settles it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum DoubtKind {
    /// `sheet`: one of these.
    Sheet(Vec<String>),
    /// `columns`: this parameter has no column, or several could be its own.
    Column(String),
    /// `columns` or `ignored_columns`: this column seems to be meant for a control that the workflow only clicks.
    UnusedColumn(String),
    /// `include` or `skip`: this row may or may not be an item.
    Row(u32),
    /// `repeat`.
    SentBefore,
    /// `date_order`.
    DateOrder,
    /// `decimal_mark`.
    DecimalMark,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct InputRows {
    /// The name of their file.
    pub file: String,
    /// The rows to send, as the sheet shows them.
    pub table: Table,
    /// Each row's place among all of the file's, from 1.
    pub numbers: Vec<u32>,
    /// The column of each parameter that has one.
    pub columns: BTreeMap<String, usize>,
    /// For a parameter whose field takes only a fixed form, such as a date's: each row's cell in that form.
    #[serde(skip_serializing_if = "is_default")]
    pub converted: BTreeMap<String, Vec<String>>,
    /// For each row, the hash by which it is remembered once it has been sent.
    #[serde(skip_serializing_if = "is_default")]
    pub keys: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub left_out: Vec<LeftOutRow>,
    /// A row's number, a column, and the exact value of a workbook's cell that shows it rounded or ambiguously. The
    /// results hold these, so that running them sends the same values.
    #[serde(skip_serializing_if = "is_default")]
    pub exact_cells: Vec<(u32, usize, String)>,
}

impl InputRows {
    /// What each parameter that has a column is given for the row at this index of `table`.
    pub fn values(&self, row: usize) -> BTreeMap<String, String> {
        let value = |name: &String, column: usize| match self.converted.get(name) {
            Some(converted) => converted.get(row),
            None => self.table.rows.get(row)?.get(column),
        };
        let text = |name, column| value(name, column).map_or("", |cell| cell.trim()).to_owned();
        self.columns.iter().map(|(name, column)| (name.clone(), text(name, *column))).collect()
    }
}

/// A row of the file that is not sent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct LeftOutRow {
    pub number: u32,
    pub cells: Vec<String>,
    /// As in [`InputRows::keys`], if it is remembered as sent.
    #[serde(skip_serializing_if = "is_default")]
    pub key: String,
    /// What the results say of it: `Skipped`, `Failed` if it cannot be sent, or what became of it in an earlier run.
    pub status: ItemStatus,
    pub reason: String,
    /// What an earlier run read for it, by the variable's name.
    #[serde(skip_serializing_if = "is_default")]
    pub read: BTreeMap<String, String>,
}

/// What became of one row that was to be sent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RowOutcome {
    pub status: ItemStatus,
    pub problem: String,
    /// What the workflow read for it, by the variable's name.
    pub read: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ItemStatus {
    #[default]
    Pending,
    Acted,
    Processed,
    Skipped,
    Failed,
    /// A workflow's row whose write left, and may or may not have been stored.
    Unknown,
    /// A workflow's row that failed after some of its writes were stored.
    PartlyDone,
}
