//! Joins looks at a listing, as it is scrolled and paged, so that each row is taken once.
//!
//! A row is known by its number or its position, never by its text alone, as two rows may well say the same.

use super::{Heading, Listing, Row, columns, hash_rows};
use protocol::documents::Table;
use protocol::tables::Gap;
use std::collections::{BTreeMap, BTreeSet};

/// The rows that have been gathered.
#[derive(Clone, Debug, Default)]
pub struct Collected {
    pub title: String,
    /// The `lang` attribute that applied to them, or empty.
    pub language: String,
    pub is_cards: bool,
    pub table: Table,
    /// For each cell, the address of its link. A row that has no link is empty.
    pub addresses: Vec<Vec<String>>,
    /// Why there may be more than this.
    pub gaps: Vec<Gap>,
    /// Rows that a page repeated from the page before, and that were taken once.
    pub repeated: usize,
}

#[derive(Default)]
pub struct Collection {
    earlier: Vec<Sheet>,
    earlier_rows: usize,
    earlier_hashes: BTreeSet<u64>,
    sheet: Sheet,
}

/// One page of the listing.
#[derive(Default)]
pub(super) struct Sheet {
    pub header: BTreeMap<u32, Heading>,
    pub rows: Vec<Row>,
    footer: Vec<Row>,
    /// The place of its first row among all, if the page states that.
    first_shown: Option<usize>,
}

impl Sheet {
    fn hash(&self) -> u64 {
        hash_rows(&self.rows).wrapping_add(self.first_shown.unwrap_or(0) as u64)
    }

    /// Whether these rows, which are not numbered, begin with the sheet's own. A few may have changed, as "2 min ago" does.
    fn begins(&self, rows: &[Row]) -> bool {
        let same = self.rows.iter().zip(rows).filter(|(known, row)| known.hash() == row.hash()).count();
        let is_in_place = self.rows.first().zip(rows.first()).is_some_and(|(known, row)| {
            // Content above the rows may have moved them, but only rows that differ can prove that.
            is_at(known, row)
                || (known.hash() == row.hash()
                    && rows.get(1).is_some_and(|next| next.hash() != row.hash())
                    && same == self.rows.len())
        });
        rows.len() >= self.rows.len() && 2 * same > self.rows.len() && is_in_place
    }

    /// Where the rows begin that follow the sheet's last, among these, which are not numbered.
    fn first_new(&self, rows: &[Row]) -> usize {
        let Some(last) = self.rows.last() else { return 0 };
        let hash = last.hash();
        let alike = rows.iter().enumerate().filter(|(_, row)| row.hash() == hash);
        // Rows move once their real heights are known.
        let nearest = alike.min_by_key(|(_, row)| (row.top.abs_diff(last.top), row.left.abs_diff(last.left)));
        let follows_at_once = rows.first().is_some_and(|first| first.top.abs_diff(last.bottom) <= 2);
        let middle = last.top.saturating_add(last.height() / 2);
        match nearest {
            Some((at, row)) if is_at(last, row) => at + 1,
            _ if follows_at_once => 0,
            _ if self.begins(rows) => self.rows.len(),
            Some((at, _)) => at + 1,
            None => rows.iter().position(|row| row.top > middle).unwrap_or(rows.len()),
        }
    }

    fn take_header_of(&mut self, listing: &Listing) {
        // Some grids number their headings from the first that is drawn, which shows once they are scrolled sideways.
        let differs = |(column, heading): (&u32, &Heading)| {
            self.header.get(column).is_some_and(|known| !known.name.is_empty() && known.name != heading.name)
        };
        let over = |(column, name): (&u32, &String)| (*column, Heading { name: name.clone(), ..Heading::default() });
        let header = match listing.header.iter().any(differs) {
            true => listing.names_over.iter().map(over).collect(),
            false => listing.header.clone(),
        };
        for (column, heading) in header {
            let known = self.header.entry(column).or_default();
            if known.name.is_empty() {
                *known = heading;
            }
        }
    }

    fn find(&self, row: &Row) -> Result<usize, usize> {
        self.rows.binary_search_by_key(&row.index, |known| known.index)
    }
}

fn is_at(known: &Row, row: &Row) -> bool {
    known.top.abs_diff(row.top) <= known.height().unsigned_abs() / 2 && known.left.abs_diff(row.left) <= 20
}

impl Listing {
    fn is_numbered(&self) -> bool {
        self.rows.first().is_some_and(|row| row.index.is_some())
    }

    /// Those that can be placed after the rows of an earlier look.
    fn placeable_rows(&self) -> &[Row] {
        if self.next_stop().is_some() || self.has_room_above() { self.unbroken_rows() } else { &self.rows }
    }
}

impl Collection {
    /// Takes in a look at the present page. Looks at rows with no numbers must go from the top down.
    pub fn add(&mut self, listing: &Listing) {
        let sheet = &mut self.sheet;
        sheet.take_header_of(listing);
        sheet.footer.clone_from(&listing.footer);
        sheet.first_shown = listing.stated.shown.map(|(first, _)| first);
        if !listing.is_numbered() {
            let rows = listing.placeable_rows();
            let new = rows.get(sheet.first_new(rows)..).unwrap_or_default();
            // The next look is placed by where the last row is now.
            if let Some((last, now)) = sheet
                .rows
                .last_mut()
                .zip(rows.last())
                .filter(|(last, now)| new.is_empty() && last.hash() == now.hash() && now.top > last.top)
            {
                (last.top, last.bottom) = (now.top, now.bottom);
            }
            return sheet.rows.extend_from_slice(new);
        }
        for row in &listing.rows {
            match sheet.find(row) {
                Ok(at) => sheet.rows.get_mut(at).into_iter().for_each(|known| known.take_cells_of(row.clone())),
                Err(at) => sheet.rows.insert(at, row.clone()),
            }
        }
    }

    /// Whether the look shows the present page with more rows after it, as "Load more" leaves it.
    pub fn is_extended_by(&self, listing: &Listing) -> bool {
        let (sheet, rows) = (&self.sheet, listing.rows.as_slice());
        let Some(last) = sheet.rows.last() else { return false };
        let is_last = |row: &Row| {
            row.index == last.index && (row.index.is_some() || is_at(last, row) && row.hash() == last.hash())
        };
        let at = if !listing.is_numbered() && sheet.begins(rows) {
            Some(sheet.rows.len() - 1)
        } else {
            rows.iter().position(is_last)
        };
        let keeps_last = |at: &usize| {
            last.index.is_none()
                || rows.get(*at).is_some_and(|row| {
                    row.cells.iter().all(|cell| last.cells.iter().any(|known| known.text == cell.text))
                })
        };
        at.filter(keeps_last).is_some_and(|at| at + 1 < rows.len())
    }

    /// Whether the look has rows that follow the present page's.
    pub fn has_new_rows_in(&self, listing: &Listing) -> bool {
        match listing.is_numbered() {
            true => listing.rows.iter().any(|row| self.sheet.find(row).is_err()),
            false => self.sheet.first_new(listing.placeable_rows()) < listing.placeable_rows().len(),
        }
    }

    /// Whether the look still has the last row that was taken, wherever that has moved to.
    pub fn overlaps(&self, listing: &Listing) -> bool {
        let last = self.sheet.rows.last().filter(|last| last.index.is_none()).map(Row::hash);
        listing.unbroken_rows().iter().any(|row| Some(row.hash()) == last)
    }

    /// Further looks are at another page.
    pub fn turn_page(&mut self) {
        self.earlier_rows += self.sheet.rows.len();
        self.earlier_hashes.insert(self.sheet.hash());
        self.earlier.push(std::mem::take(&mut self.sheet));
    }

    /// Drops the present page if it was read before, as when Next leads from the last page to the first.
    pub fn drop_page_if_known(&mut self) -> bool {
        let is_known = self.earlier_hashes.contains(&self.sheet.hash());
        if is_known {
            self.sheet = self.earlier.pop().unwrap_or_default();
            self.earlier_rows -= self.sheet.rows.len();
        }
        is_known
    }

    pub fn row_count(&self) -> usize {
        self.earlier_rows + self.sheet.rows.len()
    }

    /// Whether the present page has fewer rows than the first, as only a last page has.
    pub fn is_on_short_page(&self) -> bool {
        self.earlier.first().is_some_and(|first| self.sheet.rows.len() < first.rows.len())
    }

    /// `listing` is a look at it, and `total` the number of rows that it states.
    pub fn finish(self, listing: &Listing, total: Option<usize>) -> Collected {
        let seen = self.row_count();
        let mut sheets = self.earlier;
        sheets.push(self.sheet);
        let repeated = if total == Some(seen) { 0 } else { drop_repeats(&mut sheets) };
        // A footer that differs from page to page sums up its own page only.
        let footers: BTreeSet<_> = sheets.iter().map(|sheet| hash_rows(&sheet.footer)).collect();
        let mut gaps = Vec::from_iter(has_moved_rows(&sheets).then_some(Gap::Reordered));
        if sheets.iter().flat_map(|sheet| &sheet.rows).any(|row| row.is_loading) {
            gaps.push(Gap::NotDrawn);
        }
        if let Some(last) = sheets.last_mut().filter(|_| footers.len() == 1) {
            last.rows.append(&mut last.footer);
        }
        let lined_up = columns::line_up(sheets);
        let missing = total.and_then(|total| total.checked_sub(seen - repeated)).filter(|missing| *missing > 0);
        gaps.extend(missing.and(total).map(|total| Gap::Stated { total }));
        gaps.extend((lined_up.shortened > 0).then_some(Gap::Shortened { cells: lined_up.shortened }));
        Collected {
            title: listing.title.clone(),
            language: listing.language.clone(),
            is_cards: listing.identity.is_cards,
            table: lined_up.table,
            addresses: lined_up.addresses,
            gaps,
            repeated,
        }
    }
}

/// Whether a row with a link is on two pages. The site's order is then not fixed, and another row may be on none.
/// As in [`drop_repeats`], that does not hold if some page shows a row twice.
fn has_moved_rows(sheets: &[Sheet]) -> bool {
    let (mut earlier, mut has_moved) = (BTreeSet::new(), false);
    for sheet in sheets {
        let mut own = BTreeSet::new();
        for row in &sheet.rows {
            let Some(link) = row.cells.iter().find(|cell| !cell.address.is_empty()) else { continue };
            let key = (row.hash(), link.address.as_str());
            has_moved |= earlier.contains(&key);
            if !own.insert(key) {
                return false;
            }
        }
        earlier.extend(own);
    }
    has_moved
}

/// Drops the rows with which a page begins if the page before ends or begins with them: a row was added meanwhile, or is
/// pinned. That holds only if no page shows a row twice, as otherwise they may be rows of their own.
fn drop_repeats(sheets: &mut [Sheet]) -> usize {
    let hashes: Vec<Vec<u64>> = sheets.iter().map(|sheet| sheet.rows.iter().map(Row::hash).collect()).collect();
    if hashes.len() < 2 || hashes.iter().any(|page| page.iter().collect::<BTreeSet<_>>().len() < page.len()) {
        return 0;
    }
    let mut dropped = 0;
    for (pages, sheet) in hashes.windows(2).zip(sheets.iter_mut().skip(1)) {
        let [before, page] = pages else { continue };
        let pinned = before.iter().zip(page).take_while(|(a, b)| a == b).count();
        let rest = page.get(pinned..).unwrap_or_default();
        let pushed = before.iter().position(|row| Some(row) == rest.first()).and_then(|at| before.get(at..));
        let count = pinned + pushed.filter(|end| rest.starts_with(end)).map_or(0, <[_]>::len);
        dropped += sheet.rows.drain(..count).count();
    }
    dropped
}
