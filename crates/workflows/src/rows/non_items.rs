//! Finds the rows of a sheet that are not items: totals, units, a repeated header, a remark below the table.

use super::convert::{number_readings, quoted};
use super::names::{self, folded, is_among, simplified};
use protocol::documents::{Sheet, SheetCell, SheetRow};
use words::t;

/// Folded.
const TOTALS: &str = "total totals grandtotal subtotal subtotals sum totaux totalgeneral soustotal somme summe gesamt \
    gesamtsumme insgesamt zwischensumme ergebnis gesamtergebnis suma totale subtotale totaal subtotaal soma summa \
    razem итого всего 合计 总计 小计 汇总 合計 總計 総計 小計";
/// Simplified.
const UNITS: &str = "% € $ £ ¥ ₹ eur usd gbp chf jpy cny rmb cad aud inr euro euros 元 mg g kg t lb lbs oz mm cm m km \
    m2 m3 m² m³ ml l s min h hours days years pcs pc units stk °c °f kw kwh km/h yyyy-mm-dd dd/mm/yyyy mm/dd/yyyy";
/// Folded. What people write where a number is missing.
const PLACEHOLDERS: &str = "na nan none null tbd unknown inf infinity";
/// Half a cent, by which a sum that is shown rounded may be off.
const SUM_TOLERANCE: f64 = 0.005_1;

pub enum NonItem {
    /// With the reason to leave it out.
    Certain(String),
    /// With the question for the user.
    Doubtful(String),
}

/// For each row of the sheet.
pub fn find(sheet: &Sheet) -> Vec<Option<NonItem>> {
    let headings: Vec<_> = sheet.headings.iter().map(|heading| folded(heading)).collect();
    let width = headings.len();
    let mut unlabelled = Items::new(width);
    sheet.rows.iter().filter(|row| total_label(row).is_none()).for_each(|row| unlabelled.add(row));
    let (mut above, mut group, mut found) = (Items::new(width), Items::new(width), Vec::new());
    for (index, row) in sheet.rows.iter().enumerate() {
        let place = Place { row, number: index + 1, is_last: index + 1 == sheet.rows.len(), above: &above };
        let is_header = row.cells.iter().zip(&headings).all(|(cell, heading)| folded(&cell.text) == *heading);
        let follows_non_item = matches!(found.last(), Some(Some(_))) && above.count > 0;
        let kind = (is_header && headings.iter().any(|heading| !heading.is_empty()))
            .then(|| NonItem::Certain(t!("rows-reason-header")))
            .or_else(|| place.total(&group, &unlabelled))
            .or_else(|| place.units(&sheet.rows[index + 1..]).filter(|_| index == 0))
            .or_else(|| place.remark().filter(|_| row.follows_empty_line || follows_non_item));
        match kind {
            Some(_) if !is_header => group = Items::new(width),
            Some(_) => {}
            None => [&mut above, &mut group].into_iter().for_each(|items| items.add(row)),
        }
        found.push(kind);
    }
    found
}

/// What some rows add up to.
struct Items {
    count: usize,
    /// By column, then with a decimal point and a decimal comma: of all the rows, and of those that are shown.
    sums: Vec<[[f64; 2]; 2]>,
    /// By column, how many rows have a value.
    filled: Vec<usize>,
}

impl Items {
    fn new(width: usize) -> Self {
        Self { count: 0, sums: vec![Default::default(); width], filled: vec![0; width] }
    }

    fn add(&mut self, row: &SheetRow) {
        self.count += 1;
        for ((cell, sums), filled) in row.cells.iter().zip(&mut self.sums).zip(&mut self.filled) {
            *filled += usize::from(!cell.text.is_empty());
            for (number, [all, shown]) in numbers(cell).into_iter().zip(sums) {
                *all += number.unwrap_or(0.0);
                *shown += number.filter(|_| !row.is_hidden).unwrap_or(0.0);
            }
        }
    }

    /// How many of the row's cells are the sums of their columns. A zero proves nothing.
    fn sums_in(&self, row: &SheetRow) -> usize {
        let is_sum = |(number, sums): (Option<f64>, &[f64; 2])| {
            number.is_some_and(|it| it != 0.0 && sums.iter().any(|sum| (sum - it).abs() <= SUM_TOLERANCE))
        };
        row.cells.iter().zip(&self.sums).filter(|(cell, sums)| numbers(cell).into_iter().zip(*sums).any(is_sum)).count()
    }
}

#[derive(PartialEq)]
enum Label {
    /// `Total`, or `Total (EUR)`.
    Whole,
    /// `Fruit total`, but also `Total Energies`.
    Part,
}

struct Place<'a> {
    row: &'a SheetRow,
    number: usize,
    is_last: bool,
    above: &'a Items,
}

impl Place<'_> {
    /// Whether it is empty where every item above has a value.
    fn has_gap(&self) -> bool {
        let is_gap = |(cell, filled): (&SheetCell, &usize)| cell.text.is_empty() && *filled == self.above.count;
        self.above.count > 0 && self.row.cells.iter().zip(&self.above.filled).any(is_gap)
    }

    /// `group` is the items since the last row that was none, and `unlabelled` all rows that are not called a total.
    fn total(&self, group: &Items, unlabelled: &Items) -> Option<NonItem> {
        let Self { row, number, .. } = *self;
        let sums_of = |items: &Items, least: usize| if items.count >= least { items.sums_in(row) } else { 0 };
        let sums = |least| sums_of(group, least).max(sums_of(self.above, least));
        let (has_text, has_gap) = (filled(row).any(|cell| !is_number(cell)), self.has_gap());
        let certain = || Some(NonItem::Certain(t!("rows-reason-total")));
        let called =
            |text: &str| Some(NonItem::Doubtful(t!("rows-maybe-total", number = number, label = quoted(text))));
        // One sum may be chance: 3 is the number of the row after 1 and 2.
        let amounts = row.cells.iter().filter(|cell| numbers(cell).into_iter().flatten().any(|it| it != 0.0)).count();
        let adds_up = |least| sums(least).max(sums_of(unlabelled, least)) >= amounts.max(1);
        match total_label(row) {
            Some((Label::Whole, _)) if adds_up(1) || has_gap && sums(2) > 0 => certain(),
            Some((Label::Part, _)) if has_gap && sums(1) > 0 || amounts > 1 && sums(2) == amounts => certain(),
            Some((label, text)) if label == Label::Whole || sums(1) > 0 || has_gap && self.is_last => called(text),
            Some(_) => None,
            None => {
                let is_all_sums = !has_text && sums(2) == filled(row).count();
                let is_suspect = if self.is_last { has_gap || is_all_sums } else { has_gap && is_all_sums };
                (is_suspect && sums(2) > 0).then(|| NonItem::Doubtful(t!("rows-maybe-sums", number = number)))
            }
        }
    }

    fn units(&self, below: &[SheetRow]) -> Option<NonItem> {
        if self.number > 1 || filled(self.row).any(is_number) {
            return None;
        }
        let holds_numbers =
            |column: usize| 2 * below.iter().filter(|it| is_number(&it.cells[column])).count() > below.len();
        let cells = self.row.cells.iter().enumerate();
        let over_numbers = cells.filter(|(column, cell)| !cell.text.is_empty() && holds_numbers(*column));
        let over_numbers: Vec<_> = over_numbers.map(|(_, cell)| cell.text.as_str()).collect();
        let is_bracketed = |text: &str| text.starts_with(['(', '[', '（']) && text.ends_with([')', ']', '）']);
        let is_unit = |text: &str| is_bracketed(text) || is_among(UNITS, simplified(text).trim_start_matches("in "));
        let is_word = |text: &str| {
            let is_missing = folded(text).is_empty() || is_among(PLACEHOLDERS, &folded(text)) || text.starts_with('#');
            !is_missing && !text.contains(|it: char| it.is_numeric())
        };
        let are_all = |test: &dyn Fn(&str) -> bool| filled(self.row).all(|cell| test(&cell.text));
        if !over_numbers.is_empty() && are_all(&is_unit) || filled(self.row).count() > 1 && are_all(&is_bracketed) {
            return Some(NonItem::Certain(t!("rows-reason-units")));
        }
        let text = over_numbers.into_iter().find(|text| is_unit(text) || is_word(text))?;
        Some(NonItem::Doubtful(t!("rows-maybe-units", number = self.number, value = quoted(text))))
    }

    /// One text on its own, as a note on the source or a section's title is. A merged cell repeats it.
    fn remark(&self) -> Option<NonItem> {
        let first = filled(self.row).next().filter(|cell| !is_number(cell))?;
        let is_alone = filled(self.row).all(|cell| cell.text == first.text);
        (is_alone && (self.has_gap() || filled(self.row).count() > 1))
            .then(|| NonItem::Doubtful(t!("rows-maybe-remark", number = self.number, value = quoted(&first.text))))
    }
}

fn filled(row: &SheetRow) -> impl Iterator<Item = &SheetCell> {
    row.cells.iter().filter(|cell| !cell.text.is_empty())
}

fn numbers(cell: &SheetCell) -> [Option<f64>; 2] {
    number_readings(cell).map(|number| number?.parse().ok())
}

fn is_number(cell: &SheetCell) -> bool {
    number_readings(cell) != [None; 2]
}

/// The row's first text, if it speaks of a total.
fn total_label(row: &SheetRow) -> Option<(Label, &str)> {
    let text = &filled(row).find(|cell| !is_number(cell))?.text;
    let words = names::words(&names::split_unit(text).map_or_else(|| text.clone(), |(name, _)| name));
    if is_among(TOTALS, &words.concat()) {
        return Some((Label::Whole, text));
    }
    [words.first(), words.last()].into_iter().flatten().any(|it| is_among(TOTALS, it)).then_some((Label::Part, text))
}
