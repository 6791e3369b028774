//! What is known of a table that was taken from a page, beside its cells.

use serde::{Deserialize, Serialize};
use std::fmt;

/// Why the rows that were taken may not be all. It is displayed as a sentence for a model.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    /// The page says that there are this many rows.
    Stated { total: usize },
    /// The first page that was read is not the table's first.
    EarlierPages,
    /// There are further pages, or rows that load on demand.
    MorePages,
    /// This page, counted from the first that was read, could not be read, or not to its end.
    PageNotRead { page: usize, reason: String },
    /// The page keeps room for rows or columns that it did not draw.
    NotDrawn,
    /// The page may load rows only while the browser draws it.
    InBackground,
    /// Reading stopped at the most rows that a call takes, or at its time limit.
    TooLong,
    /// The page has cut this many texts short.
    Shortened { cells: usize },
    /// A row was on two pages, so another may have been on none.
    Reordered,
}

impl fmt::Display for Gap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stated { total } => write!(out, "The page counts {total} rows."),
            Self::EarlierPages => out.write_str("Earlier pages were not read."),
            Self::MorePages => out.write_str("More pages or loads follow."),
            Self::PageNotRead { page, reason } => write!(out, "Reading stopped at page {page}. {reason}"),
            Self::NotDrawn => out.write_str("The page did not draw some rows or columns."),
            Self::InBackground => out.write_str("More rows may load only while the tab is shown."),
            Self::TooLong => out.write_str("It stopped at the limit of rows or time for one call."),
            Self::Reordered => {
                out.write_str("Some rows came twice, so others may be missing. Sort by a unique column.")
            }
            Self::Shortened { cells: 1 } => out.write_str("The page cut 1 cell short."),
            Self::Shortened { cells } => write!(out, "The page cut {cells} cells short."),
        }
    }
}

impl Gap {
    /// The sentences of all, for a model.
    pub fn describe(gaps: &[Self]) -> String {
        gaps.iter().map(Self::to_string).collect::<Vec<_>>().join(" ")
    }
}
