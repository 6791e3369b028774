//! Tables: from a sheet's cells to a header and rows, and from those to files.

mod amounts;
mod cell;
pub mod csv;
mod grid;
mod look_alikes;
pub mod markdown;
mod notation;
mod numbers;
mod sheet;
mod write;
mod write_xlsx;

pub use grid::{Grid, Merge};
pub use sheet::select_sheet;
pub use write::{write_table, write_table_in_language};

use numbers::Outcome;
use protocol::documents::{Document, Kind, Section, Table};

/// Every visible sheet as Markdown, under its title rows.
pub fn document(kind: Kind, grids: Vec<Grid>) -> Document {
    let mut document = Document::new(kind, Vec::new());
    for grid in grids.into_iter().filter(|grid| !grid.is_empty()) {
        if grid.hidden {
            document.notes.push(format!("The hidden sheet \"{}\" is left out.", grid.name.unwrap_or_default()));
            continue;
        }
        let (sheet, header) = (grid.name.clone(), grid.find_header());
        let (mut lines, table, notes) = read_from(grid, header);
        document.notes.extend(notes);
        lines.push(markdown::table(&table.header, &table.rows));
        document.sections.push(Section { sheet, text: lines.join("\n\n"), ..Section::default() });
    }
    document
}

/// The lines above the header, the table with its numbers in plain form, and notes on those.
fn read_from(mut grid: Grid, header: usize) -> (Vec<String>, Table, Vec<String>) {
    let (is_typed, language) = (grid.is_typed, grid.language.take());
    let (titles, mut table) = grid.split_at(header);
    let outcomes = if is_typed { Vec::new() } else { numbers::normalise(&mut table, language.as_deref()) };
    // Here a cell that is kept looks the same as a number would, unless it has a comma.
    let is_news = |outcome: &Outcome| !matches!(outcome, Outcome::Ambiguous(cell) if !cell.contains(','));
    let outcomes = outcomes.iter().enumerate().filter(|(_, it)| is_news(it) && !matches!(it, Outcome::Kept(_)));
    let notes = outcomes.filter_map(|(column, outcome)| outcome.note(&table, column)).collect();
    (titles, table, notes)
}

/// A name for each of `width` columns, none empty and no two alike.
fn distinct_names(header: &[String], width: usize) -> Vec<String> {
    let mut uses = std::collections::BTreeMap::<String, usize>::new();
    let name_of = |column: usize| {
        let given = header.get(column).filter(|name| !name.is_empty());
        let mut name = given.cloned().unwrap_or_else(|| format!("Column {}", column + 1));
        while let Some(count) = uses.get_mut(&name) {
            *count += 1;
            name = format!("{name} {count}");
        }
        uses.insert(name.clone(), 1);
        name
    };
    (0..width).map(name_of).collect()
}

/// The most frequent value and its count. The larger value wins a tie.
fn most_common(values: impl Iterator<Item = usize>) -> Option<(usize, usize)> {
    let mut counts = std::collections::BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    counts.into_iter().max_by_key(|(_, count)| *count)
}
