//! An HTML table's cells in their rows and columns.

use crate::budget::ByteBudget;
use crate::limits::MAX_CELLS;
use crate::table::{Grid, Merge};
use dom_query::NodeRef;

/// The HTML standard's limit on `colspan`.
const MAX_COLUMN_SPAN: usize = 1000;

/// `None` for a layout table, and for one whose spans exceed the limits.
pub fn grid(table: NodeRef, text_of: impl Fn(NodeRef) -> String) -> Option<Grid> {
    let holds_layout = |node: NodeRef| ["table", "h1", "h2", "pre"].iter().any(|name| node.has_name(name));
    if table.attr("role").is_some_and(|role| &*role == "presentation") || table.descendants_it().any(holds_layout) {
        return None;
    }
    let is_shown = |node: &NodeRef| !super::is_hidden(*node);
    let groups = table.children_it(false).filter(is_shown);
    let rows = groups.flat_map(|group| group.children_it(false)).filter(|row| row.has_name("tr"));
    let rows: Vec<_> = rows.filter(is_shown).collect();
    let (mut grid, mut budget, mut cells) = (Grid::default(), ByteBudget::new(), 0);
    // For each column, the first row that no cell from above reaches into.
    let mut free_from: Vec<usize> = Vec::new();
    for (top, row) in rows.iter().enumerate() {
        let mut left = 0;
        for cell in row.children_it(false).filter(|cell| cell.has_name("td") || cell.has_name("th")).filter(is_shown) {
            left += free_from.iter().skip(left).take_while(|free| **free > top).count();
            let span = |name| cell.attr(name).and_then(|span| span.trim().parse().ok()).unwrap_or(1_usize);
            let bottom = top + span("rowspan").clamp(1, rows.len() - top);
            let right = left + span("colspan").clamp(1, MAX_COLUMN_SPAN);
            let text = text_of(cell);
            for (row, column) in (top..bottom).flat_map(|row| (left..right).map(move |column| (row, column))) {
                cells += (column + 1).saturating_sub(grid.rows.get(row).map_or(0, Vec::len)).max(1);
                budget.spend(text.len()).ok().filter(|()| cells <= MAX_CELLS)?;
                grid.set(row, column, text.clone());
            }
            free_from.resize(free_from.len().max(right), 0);
            free_from[left..right].fill(bottom);
            if (bottom - top, right - left) != (1, 1) {
                grid.merges.push(Merge { rows: top..=bottom - 1, columns: left..=right - 1 });
            }
            left = right;
        }
    }
    (grid.area() <= MAX_CELLS).then_some(grid)
}

/// The rows to show. Text that spans columns is given once, and text that spans rows is repeated for each.
pub fn rows(mut grid: Grid) -> Vec<Vec<String>> {
    for merge in std::mem::take(&mut grid.merges) {
        for row in merge.rows {
            merge.columns.clone().skip(1).for_each(|column| grid.set(row, column, String::new()));
        }
    }
    for row in &mut grid.rows {
        row.truncate(row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    }
    grid.rows.retain(|row| !row.is_empty());
    grid.rows
}
