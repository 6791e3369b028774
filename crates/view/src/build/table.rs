//! Distinguishes data tables from layout tables, and keeps the cells of data tables in their columns.

use super::lines::Gap;
use super::{Builder, Context};
use crate::role;
use crate::snapshot::{CELL, LineKind, SPANNED};
use crate::text;
use crate::tree::Node;
use protocol::capture::Attribute;

const MAX_ROW_BYTES: usize = 4000;
const MAX_COLUMN_SPAN: i32 = 50;

#[derive(Default)]
pub(super) struct Table {
    header: Option<usize>,
    inherited_header: Option<usize>,
    rows: usize,
    /// For each column, the row up to which a cell above extends.
    spanned_until: Vec<usize>,
    column: usize,
    /// The extra columns that the last cell's `colspan` covers, which have not been written yet.
    pending_columns: usize,
}

/// Whether a row is data that fits on one line. The scan stops at a nested row, so all scans together take linear time.
pub(super) fn is_data_row(row: Node) -> bool {
    let mut cells = 0;
    for node in row.descendants().filter(|node| node.text().is_none()) {
        match role::of(node) {
            "row" | "table" | "main" | "navigation" | "article" => return false,
            "heading" if role::heading_level(node) <= 2 => return false,
            _ if node.is_frame() || node.tag() == "pre" => return false,
            role => cells += usize::from(role::is_cell(role) || matches!(node.tag(), "td" | "th")),
        }
    }
    let is_lone_paragraph = cells == 1 && (row.text_bytes() > 200 || row.end() - row.index > 12);
    cells > 0 && !is_lone_paragraph && row.text_bytes() <= MAX_ROW_BYTES
}

impl Builder<'_> {
    /// A sticky header is often a separate table just before the table with the rows, which then inherits it.
    pub(super) fn start_table(&mut self) {
        let mut latest = self.snapshot.lines.iter().enumerate().rev().take(2);
        let lone_header = latest.find(|(_, line)| matches!(line.kind, LineKind::Row { .. }));
        let lone_header = lone_header.filter(|&(index, line)| line.kind == LineKind::Row { header: Some(index) });
        self.tables.push(Table { inherited_header: lone_header.map(|(index, _)| index), ..Table::default() });
    }

    pub(super) fn start_row(&mut self, context: &Context, row: Node) {
        let line = self.snapshot.lines.len();
        let mut cells = row.descendants().map(|node| (node, role::of(node))).filter(|(_, role)| role::is_cell(role));
        let header = self.tables.last_mut().and_then(|table| {
            table.rows += 1;
            (table.column, table.pending_columns) = (0, 0);
            // A corner cell is often a plain one, and so is the empty one over a column of buttons.
            let stated = cells.by_ref().skip(1).filter(|(cell, role)| *role == "columnheader" || cell.text_bytes() > 0);
            let headers = stated.map(|(_, role)| (role == "columnheader").then_some(1)).sum::<Option<usize>>();
            if table.header.is_none() && table.rows <= 3 && headers > Some(0) {
                table.header = Some(line);
            }
            table.header.or(table.inherited_header)
        });
        self.cursor.item = None;
        self.start_line(context, LineKind::Row { header });
    }

    pub(super) fn start_cell(&mut self, cell: Node) {
        let Some(line) = self.snapshot.lines.last_mut() else { return };
        text::trim_end(&mut line.text);
        if let Some(table) = self.tables.last_mut() {
            table.pad(&mut line.text);
            let columns = cell.number(Attribute::ColSpan).unwrap_or(1).clamp(1, MAX_COLUMN_SPAN) as usize;
            let rows = cell.number(Attribute::RowSpan).unwrap_or(1).max(1) as usize;
            let taken = table.column..table.column + columns;
            if rows > 1 && taken.end <= 4 * MAX_COLUMN_SPAN as usize {
                table.spanned_until.resize(table.spanned_until.len().max(taken.end), 0);
                table.spanned_until.get_mut(taken.clone()).unwrap_or_default().fill(table.rows.saturating_add(rows));
            }
            (table.column, table.pending_columns) = (taken.end, columns - 1);
        }
        line.text.push(CELL);
    }

    pub(super) fn end_row(&mut self) {
        self.cursor.gap(Gap::Break);
        let Some(line) = self.snapshot.lines.last_mut() else { return };
        text::trim_end(&mut line.text);
        if line.text.chars().all(|character| matches!(character, CELL | SPANNED | ' ')) {
            self.snapshot.lines.pop();
            let next = self.snapshot.lines.len();
            if let Some(table) = self.tables.last_mut() {
                table.header.take_if(|header| *header == next);
            }
        } else if let Some(table) = self.tables.last_mut() {
            table.pad(&mut line.text);
        }
    }
}

impl Table {
    /// Adds the cells that are covered by earlier cells' `colspan` and `rowspan`.
    fn pad(&mut self, line: &mut String) {
        line.extend(std::iter::repeat_n(CELL, std::mem::take(&mut self.pending_columns)));
        while self.spanned_until.get(self.column).is_some_and(|&until| until > self.rows) {
            line.extend([CELL, SPANNED]);
            self.column += 1;
        }
    }
}
