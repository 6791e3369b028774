//! Lines the cells of gathered rows up in columns, and names those.

use super::collection::Sheet;
use super::{Cell, Column, Heading};
use protocol::documents::Table;
use std::collections::{BTreeMap, BTreeSet};

/// Further texts of a card are joined in its last column.
const MAX_CARD_COLUMNS: usize = 100;
/// A page does not cut a text that is shorter than this.
const MIN_SHORTENED_CHARS: usize = 10;

pub(super) struct LinedUp {
    pub table: Table,
    pub addresses: Vec<Vec<String>>,
    /// How many cells the page has cut short.
    pub shortened: usize,
}

#[derive(Default)]
struct Known {
    heading: Heading,
    /// Of a card's text: its path, and the classes that it has had.
    path: u64,
    classes: BTreeSet<u64>,
    /// Each with the place of its row.
    cells: Vec<(usize, Cell)>,
}

#[derive(Default)]
struct Columns {
    all: Vec<Known>,
    /// Indices into `all`, from left to right.
    order: Vec<usize>,
}

impl Columns {
    /// Adds a column after the one at index `after`, or else first.
    fn insert(&mut self, after: Option<usize>, column: Known) -> usize {
        let place = self.order.iter().rposition(|it| Some(*it) == after).map_or(0, |at| at + 1);
        self.order.insert(place, self.all.len());
        self.all.push(column);
        self.all.len() - 1
    }

    /// The columns of a page of a table. They are matched with those of earlier pages by name and turn.
    fn of_sheet(&mut self, sheet: &Sheet) -> BTreeMap<u32, usize> {
        let cells = sheet.rows.iter().flat_map(|row| &row.cells);
        let used = cells.filter_map(|cell| if let Column::At(at) = cell.column { Some(at) } else { None });
        let mut by_name: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for &index in self.order.iter().rev() {
            by_name.entry(self.all[index].heading.name.clone()).or_default().push(index);
        }
        let (mut places, mut previous) = (BTreeMap::new(), None);
        for at in used.chain(sheet.header.keys().copied()).collect::<BTreeSet<_>>() {
            let heading = sheet.header.get(&at).cloned().unwrap_or_default();
            let known = by_name.get_mut(&heading.name).and_then(Vec::pop);
            let index = known.unwrap_or_else(|| self.insert(previous, Known { heading, ..Known::default() }));
            places.insert(at, *previous.insert(index));
        }
        places
    }

    /// The columns of a card's texts. One with known classes goes where those went before. Another takes a free column
    /// of its path between those of its neighbours, so that a text which only some cards have shifts nothing.
    fn of_card(&mut self, cells: &[Cell]) -> Vec<usize> {
        let fields = cells.iter().filter_map(|cell| match &cell.column {
            Column::Field { path, classes, name } => Some((*path, *classes, name)),
            Column::At(_) => None,
        });
        let mut places: Vec<Option<usize>> = Vec::new();
        for (path, classes, name) in fields.clone().take(MAX_CARD_COLUMNS) {
            let is_same =
                |known: &Known| known.path == path && known.classes.contains(&classes) && known.heading.name == *name;
            places.push(self.order.iter().copied().find(|it| is_same(&self.all[*it]) && !places.contains(&Some(*it))));
        }
        for (at, (path, classes, name)) in fields.enumerate().take(MAX_CARD_COLUMNS) {
            if places[at].is_some() {
                continue;
            }
            let previous = at.checked_sub(1).and_then(|before| places[before]);
            let start = self.order.iter().position(|it| Some(*it) == previous).map_or(0, |it| it + 1);
            let mut free = self.order[start..].iter().copied().take_while(|it| !places.contains(&Some(*it)));
            let fits = |known: &Known| known.heading.name == *name && (known.path == path || name != "text");
            let index = match free.find(|it| fits(&self.all[*it])) {
                Some(index) => index,
                None if self.all.len() >= MAX_CARD_COLUMNS => previous.unwrap_or(0),
                None => {
                    let heading = Heading { name: name.clone(), ..Heading::default() };
                    self.insert(previous, Known { heading, path, ..Known::default() })
                }
            };
            self.all[index].classes.insert(classes);
            places[at] = Some(index);
        }
        let last = places.last().copied().flatten().unwrap_or(0);
        (0..cells.len()).map(|at| places.get(at).copied().flatten().unwrap_or(last)).collect()
    }
}

impl Known {
    /// Takes in the states of the checkboxes that stand beside its texts. Where those all have one label, such as "Paid",
    /// the states replace it. Where the labels differ, as to-dos do, the states are the column that is returned.
    fn part_from_states(&mut self) -> Option<Self> {
        let with_box = || self.cells.iter().filter(|(_, cell)| cell.checked.is_some());
        let (_, first) = with_box().next()?;
        let has_one_label = with_box().count() > 1 && with_box().all(|(_, cell)| cell.text == first.text);
        let state = |cell: &Cell| {
            let text = if cell.checked? { "checked" } else { "" }.to_owned();
            Some(Cell { text, is_checkbox: true, ..Cell::default() })
        };
        if has_one_label {
            self.cells.iter_mut().for_each(|(_, cell)| state(cell).into_iter().for_each(|state| *cell = state));
            return None;
        }
        let name = if self.heading.name.is_empty() { String::new() } else { format!("{} checked", self.heading.name) };
        let cells: Vec<_> = self.cells.iter().filter_map(|(row, cell)| Some((*row, state(cell)?))).collect();
        // Boxes of which none is ticked may only select rows.
        let is_any_ticked = cells.iter().any(|(_, cell)| !cell.text.is_empty());
        is_any_ticked.then(|| Self { heading: Heading { name, ..Heading::default() }, cells, ..Self::default() })
    }

    /// Whether it holds only the boxes that select rows, icons or nothing.
    fn is_noise(&self, has_header: bool) -> bool {
        let mut texts = self.cells.iter().map(|(_, cell)| if cell.is_checkbox { "" } else { cell.text.as_str() });
        let first = texts.next().unwrap_or_default();
        let is_uniform = texts.all(|text| text == first);
        let is_empty = self.cells.iter().all(|(_, cell)| cell.text.is_empty());
        let selects = self.heading.has_checkbox && is_uniform && (self.cells.len() > 1 || first.is_empty());
        let has_boxes = self.cells.iter().any(|(_, cell)| cell.is_checkbox);
        selects || (is_empty && (self.heading.name.is_empty() || self.heading.is_unseen) && (has_header || has_boxes))
    }

    /// A page cuts the longest texts of a column. A short one that trails off was written so, and so may a single one be
    /// that ends in three full stops.
    fn shortened_cells(&self) -> usize {
        let length = |cell: &Cell| cell.text.chars().count();
        let longest = self.cells.iter().map(|(_, cell)| length(cell)).max().unwrap_or(0);
        let is_long = |cell: &&Cell| length(cell) >= MIN_SHORTENED_CHARS && 3 * length(cell) >= 2 * longest;
        let cut: Vec<_> =
            self.cells.iter().map(|(_, cell)| cell).filter(|it| it.is_shortened).filter(is_long).collect();
        if matches!(cut.as_slice(), [only] if !only.text.contains('…') && length(only) < 4 * MIN_SHORTENED_CHARS) {
            0
        } else {
            cut.len()
        }
    }
}

pub(super) fn line_up(sheets: Vec<Sheet>) -> LinedUp {
    let (mut columns, mut row_count, mut is_cards) = (Columns::default(), 0, false);
    for sheet in sheets {
        let by_place = columns.of_sheet(&sheet);
        for row in sheet.rows.into_iter().filter(|row| row.cells.iter().any(|it| !it.text.is_empty())) {
            is_cards = row.cells.iter().any(|cell| matches!(cell.column, Column::Field { .. }));
            let of_card = if is_cards { columns.of_card(&row.cells) } else { Vec::new() };
            for (at, cell) in row.cells.into_iter().enumerate() {
                let index = if let Column::At(place) = &cell.column { by_place.get(place) } else { of_card.get(at) };
                index.into_iter().for_each(|index| columns.all[*index].cells.push((row_count, cell.clone())));
            }
            row_count += 1;
        }
    }
    let has_header = columns.all.iter().any(|column| !column.heading.name.is_empty());
    let mut kept = Vec::new();
    for mut column in columns.order.iter().map(|index| std::mem::take(&mut columns.all[*index])) {
        let states = column.part_from_states();
        kept.extend(std::iter::once(column).chain(states));
    }
    kept.retain(|column| !column.is_noise(has_header));
    let header = if has_header { names(&kept, is_cards) } else { Vec::new() };
    let (width, shortened) = (kept.len(), kept.iter().map(Known::shortened_cells).sum());
    let (mut rows, mut addresses) = (vec![vec![String::new(); width]; row_count], vec![Vec::new(); row_count]);
    for (at, column) in kept.into_iter().enumerate() {
        for (row, Cell { text, address, .. }) in column.cells {
            let slot = &mut rows[row][at];
            *slot = if slot.is_empty() { text } else { format!("{slot} {text}") };
            if !address.is_empty() {
                addresses[row].resize(width, String::new());
                addresses[row][at] = address;
            }
        }
    }
    LinedUp { table: Table { header, rows }, addresses, shortened }
}

/// Columns of one name are told apart by the headings over them, and a card's by their turn.
fn names(columns: &[Known], is_cards: bool) -> Vec<String> {
    let (mut counts, mut turns) = (BTreeMap::<&str, usize>::new(), BTreeMap::<&str, usize>::new());
    columns.iter().for_each(|column| *counts.entry(&column.heading.name).or_default() += 1);
    let mut names = Vec::new();
    for Known { heading: Heading { name, group, .. }, .. } in columns {
        let turn = *turns.entry(name).and_modify(|turn| *turn += 1).or_insert(1);
        names.push(match counts.get(name.as_str()) {
            Some(2..) if !group.is_empty() => format!("{group} {name}"),
            _ if is_cards && turn > 1 => format!("{name} {turn}"),
            _ => name.clone(),
        });
    }
    names
}
