//! Reads HTML tables and ARIA grids. A grid may draw a row in several pieces, and its rows in any order.

use super::cell::{self, Content, Purpose};
use super::pane::{Pane, SidePane};
use super::scan::{self, Scan};
use super::words_around::WordsAround;
use super::{Cell, Column, Heading, Identity, Listing, Pager, Row, Stated};
use crate::role;
use crate::text::Fnv1a;
use crate::tree::Node;
use protocol::capture::{Attribute, Flags};
use std::collections::{BTreeMap, BTreeSet};

/// Each level reads the text of those within it again.
const MAX_NESTING: u32 = 8;
const MAX_COLUMN_SPAN: i32 = 50;
/// As in a spreadsheet.
const MAX_COLUMNS: u32 = 16_384;
/// A header may follow this many rows of titles.
const MAX_TITLE_ROWS: usize = 2;

/// A table whose header has been read, and whose rows have not.
pub(super) struct Table<'t> {
    pub root: Node<'t>,
    pub identity: Identity,
    header: BTreeMap<u32, Heading>,
    header_rows: Vec<Node<'t>>,
    rows: Vec<Node<'t>>,
}

pub(super) fn is_table(node: Node) -> bool {
    matches!(role::of(node), "table" | "grid" | "treegrid")
}

pub(super) fn all<'t>(scan: &Scan<'t>) -> Vec<Table<'t>> {
    let mut by_root: BTreeMap<usize, (Node, Vec<Node>)> = BTreeMap::new();
    for row in scan.shown_elements().filter(|it| role::of(*it) == "row" && scan.facts(*it).rows_around < MAX_NESTING) {
        let outer = || scan::self_and_ancestors(row).skip(1).take(20).take_while(|it| role::of(*it) != "row");
        let root = outer().find(|it| is_table(*it)).or_else(|| outer().find(|it| it.tag() == "table")).or(row.parent());
        if let Some(root) = root.filter(|_| !row.has(Flags::INVISIBLE)) {
            by_root.entry(root.index).or_insert((root, Vec::new())).1.push(row);
        }
    }
    let mut tables: Vec<Table> = Vec::new();
    for (root, rows) in by_root.into_values() {
        let mut table = Table::of(root, rows);
        // A sticky header is often a table of its own, just before the one with the rows.
        let is_lone_header = |above: &mut Table| above.rows.is_empty() && table.header.is_empty();
        if let Some(above) = tables.pop_if(is_lone_header) {
            table.header = above.header;
        }
        let names = table.header.values().filter(|heading| !heading.name.is_empty());
        let columns = names.map(|heading| Fnv1a::new().text(&heading.name).0).collect();
        table.identity = Identity { is_cards: false, place: scan.facts(root).place, columns };
        tables.extend((!table.header.is_empty() || !table.rows.is_empty()).then_some(table));
    }
    tables
}

/// A row's own cells, without those of a table within it.
fn cells_of(row: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut at = row.index + 1;
    std::iter::from_fn(move || {
        while let Some(node) = row.tree.node(at).filter(|_| at < row.end()) {
            let is_cell = matches!(node.tag(), "td" | "th") || (node.text().is_none() && role::is_cell(role::of(node)));
            at = if is_cell { node.end() } else { at + 1 };
            if is_cell {
                return Some(node);
            }
        }
        None
    })
}

fn is_in(row: Node, tag: &str) -> bool {
    row.parent().is_some_and(|parent| parent.tag() == tag)
}

fn is_header(row: Node) -> bool {
    let is_heading = |cell: &Node| role::of(*cell) == "columnheader";
    // A corner cell is often a plain one, and so is the empty one over a column of buttons.
    let mut stated = cells_of(row).skip(1).filter(|cell| is_heading(cell) || cell.text_bytes() > 0).peekable();
    match stated.peek() {
        _ if is_in(row, "thead") => true,
        Some(_) => stated.all(|cell| is_heading(&cell)),
        None => cells_of(row).count() == 1 && cells_of(row).all(|cell| is_heading(&cell)),
    }
}

/// Whether a row of a table without a header only arranges the page.
fn is_layout(row: Node) -> bool {
    let arranges = |node: Node| match role::of(node) {
        "row" | "table" | "main" | "navigation" | "article" => true,
        "heading" => role::heading_level(node) <= 2,
        _ => node.is_frame(),
    };
    row.descendants().filter(|node| node.text().is_none()).any(arranges)
}

/// Keeps cells in their columns, past those that span several rows or columns.
struct Spans<T> {
    /// For each column, how many more rows a cell above covers, and that cell.
    above: BTreeMap<u32, (i32, T)>,
}

impl<T: Clone> Spans<T> {
    fn new() -> Self {
        Self { above: BTreeMap::new() }
    }

    /// Gives each column of the row its cell. `read` is also told the column, and how far into the cell that is.
    fn lay_out(&mut self, row: Node, read: impl Fn(Node, u32, i32) -> T) -> BTreeMap<u32, T> {
        self.above.retain(|_, (rows, _)| std::mem::replace(rows, *rows - 1) > 0);
        let mut cells: BTreeMap<_, _> = self.above.iter().map(|(column, (_, cell))| (*column, cell.clone())).collect();
        let mut column = 0;
        for cell in cells_of(row) {
            match cell.number(Attribute::AriaColIndex) {
                Some(stated @ 1..) => column = stated as u32 - 1,
                _ => column = (column..MAX_COLUMNS).find(|it| !cells.contains_key(it)).unwrap_or(MAX_COLUMNS),
            }
            let width = cell.number(Attribute::ColSpan).unwrap_or(1).clamp(1, MAX_COLUMN_SPAN);
            let rows_below = cell.number(Attribute::RowSpan).unwrap_or(1).max(1) - 1;
            for offset in 0..if column < MAX_COLUMNS { width } else { 0 } {
                let value = read(cell, column, offset);
                self.above.extend((rows_below > 0).then(|| (column, (rows_below, value.clone()))));
                cells.insert(column, value);
                column += 1;
            }
        }
        cells
    }
}

impl<'t> Table<'t> {
    fn of(root: Node<'t>, mut rows: Vec<Node<'t>>) -> Self {
        rows.retain(|row| cells_of(*row).next().is_some());
        let is_title = |row: &&Node| cells_of(**row).count() == 1 && !is_header(**row);
        let titles = rows.iter().take(MAX_TITLE_ROWS).take_while(is_title).count();
        // A row of one heading below the header begins a section.
        let mut is_wide = false;
        let continues = |row: &&Node| {
            let has_several = cells_of(**row).nth(1).is_some();
            let was_wide = std::mem::replace(&mut is_wide, has_several);
            is_header(**row) && (has_several || !was_wide || is_in(**row, "thead"))
        };
        let leading = rows.iter().skip(titles).take_while(continues).count();
        let mut header_rows: Vec<_> =
            rows.drain(..if leading > 0 { titles + leading } else { 0 }).skip(titles).collect();
        // The pieces of a grid's header may lie anywhere in the document.
        header_rows.extend(rows.extract_if(.., |row| row.number(Attribute::AriaRowIndex).is_some() && is_header(*row)));
        header_rows.sort_by_key(|row| row.number(Attribute::AriaRowIndex));
        let header = read_header(&header_rows);
        rows.retain(|row| !header.is_empty() || !is_layout(*row));
        Self { root, identity: Identity::default(), header, header_rows, rows }
    }

    pub fn numbers_its_columns(&self) -> bool {
        let first = self.rows.first().or(self.header_rows.first()).and_then(|row| cells_of(*row).next());
        first.is_some_and(|cell| cell.number(Attribute::AriaColIndex).is_some())
    }

    pub fn cell_count(&self) -> usize {
        self.rows.iter().map(|row| cells_of(*row).count()).sum()
    }

    pub fn read(self, scan: &Scan) -> Listing {
        let mut pieces = self.read_pieces();
        let mut footer: Vec<_> = pieces.extract_if(.., |(node, _)| is_in(*node, "tfoot")).collect();
        let is_numbered = self.are_numbered(&pieces);
        let is_blank = |row: &Row| row.is_loading || row.cells.iter().all(|it| it.text.is_empty() && !it.is_checkbox);
        // A blank row with no number is a spacer.
        pieces.retain(|(_, row)| is_numbered || !is_blank(row));
        footer.retain(|(_, row)| !is_blank(row));

        // The pane is that of a piece from the middle: a pinned row or column may lie outside it.
        let widest = pieces.iter().map(|(_, row)| row.cells.len()).max().unwrap_or(0);
        let wide: Vec<_> = pieces.iter().filter(|(_, row)| row.cells.len() == widest).map(|it| it.0).collect();
        let sample = wide.get(wide.len() / 2).copied();
        let footer_rows: Vec<_> = footer.iter().map(|it| it.0).collect();
        let (mut pane, origin) = Pane::around(sample.unwrap_or(self.root), self.root.text_bytes());
        pane.leave_out(&self.header_rows, &footer_rows);
        let after = pieces.last().map_or(self.root.end(), |(node, _)| node.end());
        let side_pane = self.side_pane(&pieces, is_numbered);
        let names_over = side_pane.map(|_| self.names_over_columns()).unwrap_or_default();

        let mut rows: Vec<(bool, Row)> = Vec::new();
        for (node, row) in pieces {
            let index = row.index.filter(|_| is_numbered);
            rows.push((pane.holds(node), Row { index, ..row.placed_at(node, origin) }));
        }
        let (rows, mut footer) = (in_shown_order(rows), footer.into_iter().map(|it| it.1).collect::<Vec<_>>());
        footer.iter_mut().for_each(|row| row.index = None);

        let words = WordsAround::of(scan, self.root, self.root.index..after);
        let mut stated = Stated::in_words(&words, rows.len());
        if let Some(count) = self.stated_count(Attribute::AriaRowCount) {
            stated.set_exact_total(count.saturating_sub(self.rows_that_are_no_data(&rows, count)));
        }
        let cells: usize = rows.iter().chain(&footer).map(|row| row.cells.len()).sum();
        let is_aside = scan.facts(self.root).is_aside;
        Listing {
            title: scan.title_of(self.root),
            language: scan::language_of(self.root),
            weight: if is_aside { cells.min(1) as u64 } else { cells as u64 * pane.times_as_many(&rows) },
            pager: Pager::in_words(&words),
            identity: self.identity,
            header: self.header,
            names_over,
            pane,
            side_pane,
            stated,
            rows,
            footer,
        }
    }

    /// Each row element with its cells. Filters, repeats of the header and the table's own messages are left out.
    fn read_pieces(&self) -> Vec<(Node<'t>, Row)> {
        let mut spans = Spans::new();
        let read = |cell: Node, column: u32, offset: i32| match offset {
            0 => Content::of(cell, Purpose::Value).into_cell(cell, Column::At(column)),
            _ => Cell { column: Column::At(column), ..Cell::default() },
        };
        let has_own_text = |row: Node| Content::of(row, Purpose::Value).has_own_text;
        let ends_with_text = self.rows.last().is_some_and(|last| has_own_text(*last));
        let mut pieces = Vec::new();
        for (at, &node) in self.rows.iter().enumerate() {
            let mut cells: Vec<_> = spans.lay_out(node, read).into_values().collect();
            let is_one_wide_cell = cells.len() > 1 && cells_of(node).count() == 1 && spans.above.is_empty();
            let is_last = at + 1 == self.rows.len();
            let is_message = is_one_wide_cell && (self.rows.len() == 1 || (is_last && Pager::is_within(node)));
            let is_filter = || {
                let content = Content::of(node, Purpose::Value);
                content.has_field && !content.has_own_text && (ends_with_text || is_in(node, "tfoot"))
            };
            let may_filter = (pieces.is_empty() && !self.header.is_empty()) || is_in(node, "tfoot");
            if is_message || (may_filter && is_filter()) || self.is_repeated_by(node) {
                continue;
            }
            let is_loading = cell::only_says_loading(&cells);
            cells.retain(|_| !is_loading);
            let index = node.number(Attribute::AriaRowIndex);
            pieces.push((node, Row { index, is_loading, cells, ..Row::default() }));
        }
        pieces
    }

    fn is_repeated_by(&self, row: Node) -> bool {
        let names = |header: &BTreeMap<u32, Heading>| header.values().map(|it| it.name.clone()).collect::<Vec<_>>();
        (is_header(row) || is_in(row, "tfoot"))
            && !self.header.is_empty()
            && names(&read_header(&[row])) == names(&self.header)
    }

    /// Whether every row has a number that is its own, but for the pieces of one row.
    fn are_numbered(&self, pieces: &[(Node, Row)]) -> bool {
        let numbers: Option<BTreeSet<_>> = pieces.iter().map(|(_, row)| row.index).collect();
        numbers.is_some_and(|numbers| numbers.len() == pieces.len() || self.numbers_its_columns())
    }

    /// A count that it, or a grid that wraps it, states.
    fn stated_count(&self, attribute: Attribute) -> Option<usize> {
        scan::self_and_ancestors(self.root).take(4).find_map(|it| it.number(attribute))?.try_into().ok()
    }

    /// How many of the rows that `aria-rowcount` counts are headers, filters or footers.
    fn rows_that_are_no_data(&self, rows: &[Row], count: usize) -> usize {
        let data: BTreeSet<_> = rows.iter().filter_map(|row| row.index).collect();
        let drawn = self.header_rows.iter().chain(&self.rows).filter_map(|row| row.number(Attribute::AriaRowIndex));
        let others: BTreeSet<_> = drawn.filter(|index| !data.contains(index)).collect();
        match data.is_empty() {
            true => (self.header_rows.len() + self.rows.iter().filter(|row| is_in(**row, "tfoot")).count()).min(count),
            false => others.len(),
        }
    }

    fn names_over_columns(&self) -> BTreeMap<u32, String> {
        let sides = |cell: Node| (cell.rect().left, cell.rect().right);
        let headings = self.header_rows.iter().flat_map(|row| cells_of(*row));
        let named = headings.map(|cell| (sides(cell), Content::of(cell, Purpose::Heading).text));
        let names: Vec<_> = named.filter(|(_, name)| !name.is_empty()).collect();
        let name_over = |cell: Node| {
            let (column, (left, right)) = (u32::try_from(cell.number(Attribute::AriaColIndex)?).ok()?, sides(cell));
            let (_, name) = names.iter().find(|(it, _)| it.0.abs_diff(left) <= 2 && it.1.abs_diff(right) <= 2)?;
            Some((column.checked_sub(1)?, name.clone()))
        };
        self.rows.iter().take(3).flat_map(|row| cells_of(*row)).filter_map(name_over).collect()
    }

    fn side_pane(&self, pieces: &[(Node<'t>, Row)], is_numbered: bool) -> Option<SidePane> {
        let scrolls_sideways = |node: &Node| node.scroll().is_some_and(|scroll| scroll.max_x > 0);
        let in_pane = |(row, _): &(Node<'t>, Row)| {
            let outer = scan::self_and_ancestors(*row).skip(1).take(12);
            outer.take_while(|it| it.text_bytes() <= self.root.text_bytes()).find(scrolls_sideways)
        };
        let sample = || pieces.iter().take(300);
        let (pane, numbers_its_cells) = (sample().find_map(in_pane)?, is_numbered && self.numbers_its_columns());
        let cells = pieces.iter().flat_map(|(_, row)| &row.cells);
        let drawn: BTreeSet<_> =
            cells.filter_map(|it| if let Column::At(at) = it.column { Some(at) } else { None }).collect();
        let is_whole = match self.stated_count(Attribute::AriaColCount).filter(|_| numbers_its_cells) {
            Some(count) => drawn.len() >= count,
            None => SidePane::is_spanned_by(pane, sample().flat_map(|(row, _)| cells_of(*row))),
        };
        SidePane::of(pane, numbers_its_cells).filter(|_| !is_whole)
    }
}

/// Each column is named by the lowest heading over it that has a text.
fn read_header(rows: &[Node]) -> BTreeMap<u32, Heading> {
    let (mut header, mut spans) = (BTreeMap::<u32, Heading>::new(), Spans::new());
    for row in rows {
        let read = |cell: Node, _: u32, _: i32| {
            let content = Content::of(cell, Purpose::Heading);
            let is_unseen = content.text.is_empty() && content.checked.is_none() && !content.has_field;
            (if is_unseen { cell::unseen_text(cell) } else { content.text }, content.checked.is_some(), is_unseen)
        };
        for (column, (name, has_checkbox, is_unseen)) in spans.lay_out(*row, read) {
            let heading = header.entry(column).or_default();
            heading.has_checkbox |= has_checkbox;
            if !name.is_empty() && name != heading.name && (!is_unseen || heading.name.is_empty()) {
                heading.is_unseen = is_unseen;
                heading.group = std::mem::replace(&mut heading.name, name);
            }
        }
    }
    if header.values().all(|heading| heading.name.is_empty() || heading.is_unseen) { BTreeMap::new() } else { header }
}

/// Joins the pieces of each numbered row. Each comes with whether it scrolls with the pane.
fn in_shown_order(mut pieces: Vec<(bool, Row)>) -> Vec<Row> {
    if pieces.iter().any(|(_, row)| row.index.is_none() && row.is_placed) {
        pieces.sort_by_key(|(_, row)| row.top);
    }
    pieces.sort_by_key(|(scrolls, row)| (row.index, row.index.is_some() && !scrolls));
    let mut rows: Vec<Row> = Vec::new();
    for (_, piece) in pieces {
        match rows.last_mut().filter(|row| row.index.is_some() && row.index == piece.index) {
            Some(row) => row.take_cells_of(piece),
            None => rows.push(piece),
        }
    }
    rows
}

impl Row {
    /// Adds the cells of another piece or look of the same numbered row.
    pub(super) fn take_cells_of(&mut self, other: Self) {
        let place = |cell: &Cell| if let Column::At(at) = cell.column { at } else { 0 };
        self.is_loading &= other.is_loading;
        for cell in other.cells {
            match self.cells.binary_search_by_key(&place(&cell), place) {
                Ok(at) => self
                    .cells
                    .get_mut(at)
                    .filter(|known| known.text.is_empty())
                    .into_iter()
                    .for_each(|known| *known = cell.clone()),
                Err(at) => self.cells.insert(at, cell),
            }
        }
    }
}
