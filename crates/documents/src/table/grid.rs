//! A sheet's cells as they are laid out, and finding the table's header among them.

use super::{most_common, numbers};
use protocol::documents::{SheetCell, Table};
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

/// The most non-empty rows that may come before the header.
const MAX_TITLE_ROWS: usize = 20;

#[derive(Default)]
pub struct Grid {
    pub name: Option<String>,
    pub hidden: bool,
    /// The file says which cells are numbers, as a workbook does, so no text is taken for one.
    pub is_typed: bool,
    /// A BCP 47 tag.
    pub language: Option<String>,
    /// Trimmed cells, in rows of any length. Each cell of a merged range has the range's text.
    pub rows: Vec<Vec<String>>,
    pub merges: Vec<Merge>,
    /// How a workbook shows its numbers, dates and truth values, by row and column. Only read when it is asked for.
    pub shown: BTreeMap<(usize, usize), SheetCell>,
    pub hidden_rows: Vec<Range<usize>>,
}

pub struct Merge {
    pub rows: RangeInclusive<usize>,
    pub columns: RangeInclusive<usize>,
}

impl Grid {
    pub fn is_empty(&self) -> bool {
        !(0..self.rows.len()).any(|row| self.has_text_in(row))
    }

    pub fn has_text_in(&self, row: usize) -> bool {
        self.rows.get(row).is_some_and(|row| filled(row).next().is_some())
    }

    pub fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The number of cells once all rows are as long as the longest.
    pub fn area(&self) -> usize {
        self.rows.iter().filter(|row| !row.is_empty()).count().saturating_mul(self.width())
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.rows.get(row).and_then(|row| row.get(column)).map_or("", String::as_str)
    }

    pub fn set(&mut self, row: usize, column: usize, text: String) {
        if self.rows.len() <= row {
            self.rows.resize_with(row + 1, Vec::new);
        }
        let row = &mut self.rows[row];
        if row.len() <= column {
            row.resize_with(column + 1, String::new);
        }
        row[column] = text;
    }

    /// The index of the header: the first row with about as many cells as most rows have. Titles and remarks have
    /// fewer.
    pub fn find_header(&self) -> usize {
        let rows = || (0..self.rows.len()).filter(|row| self.has_text_in(*row));
        let count = |row: usize| filled(&self.rows[row]).count();
        let usual = most_common(rows().map(count).filter(|count| *count > 1)).map_or(1, |(count, _)| count);
        let is_header = |row: &usize| {
            let mut texts: Vec<_> = filled(&self.rows[*row]).collect();
            if self.merges.iter().any(|merge| merge.rows.contains(row)) {
                texts.dedup();
            }
            let is_label = texts.len() == 2 && texts[0].ends_with(':') && !texts[1].ends_with(':');
            // A header may leave the corner above the rows' own labels empty.
            let lacks_corner = self.cell(*row, 0).is_empty() && !self.cell(row + 1, 0).is_empty();
            let is_wide = 4 * (count(*row) + usize::from(lacks_corner)) >= 3 * usual;
            (texts.len() > 1 || lacks_corner && usual == 2) && is_wide && !is_label
        };
        // One stray remark beside a list does not make a table of two columns.
        let is_list = 3 * rows().filter(|row| count(*row) > 1).count() < rows().count().saturating_sub(2);
        let found = rows().take(MAX_TITLE_ROWS + 1).find(is_header).filter(|_| !is_list);
        found.or_else(|| rows().next()).unwrap_or(0)
    }

    /// The index of the first row below the header.
    pub fn body_start(&self, header: usize) -> usize {
        header + 1 + usize::from(self.has_two_levels(header))
    }

    /// The columns that have text in the header or below it.
    pub fn used_columns(&self, header: usize) -> Vec<usize> {
        let mut used = vec![false; self.width()];
        for row in self.rows.iter().skip(header) {
            row.iter().zip(&mut used).for_each(|(cell, used)| *used |= !cell.is_empty());
        }
        (0..used.len()).filter(|column| used[*column]).collect()
    }

    /// The text of a column in the rows of the header, as one line.
    pub fn heading(&self, rows: Range<usize>, column: usize) -> String {
        joined(rows.map(|row| self.cell(row, column)).filter(|text| !text.is_empty())).unwrap_or_default()
    }

    /// The lines above the header, and the table without its empty rows and columns.
    pub fn split_at(mut self, header: usize) -> (Vec<String>, Table) {
        let titles = self.rows.iter().take(header).filter_map(|row| joined(filled(row))).collect();
        let (body, columns) = (self.body_start(header), self.used_columns(header));
        let header = columns.iter().map(|column| self.heading(header..body, *column)).collect();
        let rows = self.rows.iter_mut().skip(body).filter(|row| filled(row).next().is_some());
        let cells = |row: &mut Vec<String>| {
            columns.iter().map(|column| row.get_mut(*column).map(std::mem::take).unwrap_or_default()).collect()
        };
        (titles, Table { header, rows: rows.map(cells).collect() })
    }

    /// Whether the header groups columns that the next row names, as "Sales" above "North" and "South".
    fn has_two_levels(&self, header: usize) -> bool {
        let merges = || self.merges.iter().filter(|merge| *merge.rows.start() == header);
        let groups = merges().any(|merge| merge.columns.start() < merge.columns.end());
        let has_hole = (0..self.width())
            .any(|column| self.cell(header, column).is_empty() && !self.cell(header + 1, column).is_empty());
        let below = self.rows.get(header + 1).zip(self.rows.get(header + 2));
        let names_numbers = below.is_some_and(|(names, first)| numbers::text_above_number(names, first).is_some());
        merges().any(|merge| *merge.rows.end() > header) || groups && (has_hole || names_numbers)
    }
}

fn filled(row: &[String]) -> impl Iterator<Item = &str> {
    row.iter().map(String::as_str).filter(|cell| !cell.is_empty())
}

/// One line, without the repeats that merged cells leave.
fn joined<'a>(texts: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut texts: Vec<_> = texts.collect();
    texts.dedup();
    let words: Vec<_> = texts.iter().flat_map(|text| text.split_whitespace()).collect();
    (!words.is_empty()).then(|| words.join(" "))
}
