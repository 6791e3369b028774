//! Listings: a page's tables, grids and runs of repeated cards, read as rows of data.
//!
//! A [`Listing`] is what one capture shows of one, with what is needed to get at the rest: the pane that draws more rows
//! when it is scrolled, and the pager. A [`Collection`] joins such looks into one table.

mod cards;
mod cell;
mod collection;
mod columns;
mod pager;
mod pane;
mod scan;
mod tables;
mod totals;
mod words_around;

pub use collection::{Collected, Collection};
pub(crate) use pager::speaks_of_further_rows;
pub use pager::{Pager, PagerControl};
pub use pane::{Fill, Pane, SidePane};
pub use totals::Stated;

use crate::text::Fnv1a;
use crate::tree::{Node, Tree};
use protocol::capture::Attribute;
use protocol::ids::NodeId;
use scan::Scan;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub identity: Identity,
    /// Its caption or name, or else its section's heading.
    pub title: String,
    /// The `lang` attribute that applies to it, or empty.
    pub language: String,
    pub pane: Pane,
    /// Set if only some of its columns are drawn.
    pub side_pane: Option<SidePane>,
    pub pager: Pager,
    pub stated: Stated,
    header: BTreeMap<u32, Heading>,
    /// Where only some columns are drawn: the name that stands over each, whatever number its heading has.
    names_over: BTreeMap<u32, String>,
    /// In the order shown.
    rows: Vec<Row>,
    footer: Vec<Row>,
    /// How likely it is to be what the page is about.
    weight: u64,
}

/// What a listing is known by after a scroll, and on its next page.
#[derive(Clone, Debug, Default)]
pub struct Identity {
    pub is_cards: bool,
    place: Place,
    /// Hashes of its columns' names, or of where its cards have their texts.
    columns: BTreeSet<u64>,
}

/// Where an element is in its document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Place {
    /// A hash of its tag and those of its ancestors.
    path: u64,
    /// How many earlier elements have that path.
    turn: u32,
}

#[derive(Clone, Debug, Default)]
struct Heading {
    name: String,
    /// The name of a heading above it that spans several columns.
    group: String,
    has_checkbox: bool,
    /// It shows only an icon or nothing, and its name is for screen readers.
    is_unseen: bool,
}

#[derive(Clone, Debug, Default)]
struct Row {
    /// Its `aria-rowindex`. Either all rows of a listing have one, or none has.
    index: Option<i32>,
    /// From the start of what its pane scrolls.
    top: i32,
    bottom: i32,
    left: i32,
    /// It is placed by coordinates, and so may be drawn far from its neighbours in the document.
    is_placed: bool,
    /// It stands in for a row that is loading, and has no cells.
    is_loading: bool,
    cells: Vec<Cell>,
}

#[derive(Clone, Debug, Default)]
struct Cell {
    column: Column,
    text: String,
    /// The address of its first link.
    address: String,
    /// The text is a checkbox's state.
    is_checkbox: bool,
    /// The state of a checkbox that stands beside the text.
    checked: Option<bool>,
    is_shortened: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Column {
    /// Of a table, from 0.
    At(u32),
    /// Of a card: hashes of the tags that lead to the text and of its classes, and the name that those suggest.
    Field { path: u64, classes: u64, name: String },
}

impl Default for Column {
    fn default() -> Self {
        Self::At(0)
    }
}

impl Row {
    fn filled_cells(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.text.is_empty()).count()
    }

    fn height(&self) -> i32 {
        self.bottom.saturating_sub(self.top)
    }

    /// Of what it says. Links are left out, as many carry the number of the page that they are on.
    fn hash(&self) -> u64 {
        self.cells.iter().fold(Fnv1a::new(), |hash, cell| hash.text(&cell.text)).0
    }
}

impl Identity {
    /// `None` if `other` is another listing. Otherwise, the greater the surer.
    fn likeness(&self, other: &Self) -> Option<(bool, bool)> {
        let is_at_same_path = self.place.path == other.place.path;
        let shared = self.columns.intersection(&other.columns).count();
        let is_alike = match self.columns.len().min(other.columns.len()) {
            0 => is_at_same_path && self.columns.len() == other.columns.len(),
            // One text says too little: any list of links has it.
            1 if self.is_cards => is_at_same_path && shared == 1,
            fewest => 2 * shared >= fewest,
        };
        is_alike.then_some((is_at_same_path, self.place == other.place))
    }
}

impl Listing {
    /// The frame's tables, and then its likeliest run of cards. With `near`, those that hold that element, or else
    /// those that are closest to it.
    pub fn all_in(tree: &Tree, near: Option<NodeId>) -> Vec<Self> {
        let scan = Scan::of(tree);
        let near = near.and_then(|id| tree.root()?.subtree().find(|node| node.id() == Some(id)));
        let (mut tables, mut cards) = (tables::all(&scan), cards::all(&scan, None));
        if let Some(near) = near {
            let holds = |outer: Node, inner: Node| (outer.index..outer.end()).contains(&inner.index);
            if let Some(innermost) = tables.iter().rposition(|table| holds(table.root, near)) {
                (tables, cards) = (vec![tables.swap_remove(innermost)], Vec::new());
            } else if cards.iter().any(|run| run.items.iter().any(|item| holds(*item, near))) {
                tables.clear();
                cards.retain(|run| run.items.iter().any(|item| holds(*item, near)));
            } else {
                let has_any = |outer: &Node| {
                    tables.iter().any(|table| holds(*outer, table.root))
                        || cards.iter().any(|run| run.has_details() && holds(*outer, run.root))
                        || (outer.index == near.index && cards.iter().any(|run| holds(*outer, run.root)))
                };
                if let Some(around) = scan::self_and_ancestors(near).find(has_any) {
                    tables.retain(|table| holds(around, table.root));
                    cards.retain(|run| holds(around, run.root));
                }
            }
        }
        cards.retain(|run| run.weight > 0 || near.is_some());
        let cards = cards.into_iter().max_by_key(|run| run.weight).map(|run| run.read(&scan));
        tables.into_iter().map(|table| table.read(&scan)).chain(cards).collect()
    }

    /// The same listing in a later capture, which may be of another page.
    pub fn find_again(tree: &Tree, known: &Identity) -> Option<Self> {
        let scan = Scan::of(tree);
        if known.is_cards {
            let runs = cards::all(&scan, Some(known)).into_iter();
            let alike = runs.filter_map(|run| Some(((known.likeness(&run.identity)?, run.weight), run)));
            return alike.max_by_key(|(likeness, _)| *likeness).map(|(_, run)| run.read(&scan));
        }
        let alike = tables::all(&scan).into_iter().filter_map(|table| {
            // A grid that draws only some columns has other headings once it is scrolled sideways.
            let is_in_place = table.numbers_its_columns() && table.identity.place == known.place;
            let likeness = known.likeness(&table.identity).or(is_in_place.then_some((true, true)))?;
            Some(((likeness, table.cell_count()), table))
        });
        alike.max_by_key(|(likeness, _)| *likeness).map(|(_, table)| table.read(&scan))
    }

    /// The greatest belongs to the page's main listing. A table with a header comes before any cards.
    pub fn rank(&self) -> (bool, u64) {
        (!self.identity.is_cards && self.rows.len() > 1 && self.weight > 1 && !self.header.is_empty(), self.weight)
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// Of what its rows say.
    pub fn hash(&self) -> u64 {
        hash_rows(&self.rows)
    }
}

fn hash_rows(rows: &[Row]) -> u64 {
    rows.iter().fold(Fnv1a::new(), |hash, row| hash.number(row.hash()).number(row.index.unwrap_or(0) as u64)).0
}

/// The document's language, if it shows every one of these numbers just as it is written.
pub fn language_showing(tree: &Tree, numbers: &BTreeSet<&str>) -> Option<String> {
    let root = tree.root()?;
    let shown: BTreeSet<_> = root.subtree().filter_map(Node::text).flat_map(numbers_with_separators).collect();
    root.non_blank(Attribute::Lang).filter(|_| numbers.is_subset(&shown)).map(str::to_owned)
}

/// The numbers in a text whose value depends on the language, such as `12.500` and `1,5`.
pub fn numbers_with_separators(text: &str) -> impl Iterator<Item = &str> {
    let numbers = text.split(|it: char| !it.is_ascii_digit() && !matches!(it, '.' | ','));
    numbers.map(|number| number.trim_matches(['.', ','])).filter(|number| number.contains(['.', ',']))
}
