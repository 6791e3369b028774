//! The values that a page shows: where one stands, and what stands in that place on a later visit.

use crate::listing::speaks_of_further_rows;
use crate::role;
use crate::snapshot::{CELL, Line, LineKind, NOTE_END, NOTE_START, SPANNED, Snapshot};
use crate::text;
use crate::value_pattern::{ANY_VALUE, Pattern, bare_label, plain_number, tokens};
use protocol::ids::Origin;
use protocol::watch::Neighbour;
use protocol::workflow::{ValueLocator, ValuePlace};
use std::collections::BTreeSet;

/// A longer text is content, and names nothing.
const MAX_LABEL_CHARS: usize = 60;
const MAX_CELL_BYTES: usize = 5_000;
const MAX_ROW_CELLS: usize = 12;
const MAX_HEADINGS: usize = 3;
/// A value that a page shows more often than this says nothing by where it stands.
const MAX_PLACES: usize = 8;
/// Parts a line within a cell. A page cannot forge it, as its own control characters are removed.
const BREAK: char = '\u{6}';

/// A table's cell, a field's value, or a run of text.
struct Cell {
    line: usize,
    label: String,
    text: String,
}

impl Snapshot {
    /// A line's texts by column, with its links. Buttons and fields part them.
    fn columns_of(&self, line: &Line) -> Vec<String> {
        let expanded =
            self.expand_controls(line, |out, control| match control.is_text() || control.role == "columnheader" {
                true => out.push_str(control.shown_text()),
                false => out.push(BREAK),
            });
        let outside_notes = expanded.split(NOTE_START).map(|part| part.rsplit(NOTE_END).next().unwrap_or_default());
        let text = outside_notes.collect::<String>().replace(SPANNED, "");
        text.split(CELL).map(str::to_owned).collect()
    }

    /// The name of each column of the row on this line, or nothing if its table names none.
    pub(crate) fn headings_of_row(&self, index: usize) -> Vec<String> {
        let Some(LineKind::Row { header: Some(header) }) = self.lines.get(index).map(|line| line.kind) else {
            return Vec::new();
        };
        let Some(header) = self.lines.get(header).filter(|_| header != index) else { return Vec::new() };
        let names = self.expand_controls(header, |out, it| out.extend((!it.name_is_guessed).then(|| it.shown_text())));
        let name = |cell: &str| text::clean(cell).trim_matches(|it: char| "▲▼↑↓⇅ ".contains(it)).to_owned();
        names.split(CELL).map(name).collect()
    }

    fn cells_of(&self, index: usize) -> Vec<Cell> {
        let Some(line) = self.lines.get(index).filter(|line| line.kind != LineKind::Note) else { return Vec::new() };
        let (headings, mut cells) = (self.headings_of_row(index), Vec::<Cell>::new());
        let as_label = |text: &str| {
            let is_label = text.chars().count() <= MAX_LABEL_CHARS && text.contains(char::is_alphabetic);
            if is_label { bare_label(text).to_owned() } else { String::new() }
        };
        let is_row = matches!(line.kind, LineKind::Row { .. });
        // A row's text begins with the mark of its first cell.
        for (column, texts) in self.columns_of(line).iter().enumerate().skip(usize::from(is_row)) {
            let parts = texts.split(BREAK).flat_map(|part| part.split(" | ")).map(text::clean);
            let mut parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
            if is_row && parts.is_empty() && !texts.contains(BREAK) {
                parts.push(String::new());
            }
            for text in parts {
                let above = || self.lines.get(index.checked_sub(1)?).filter(|_| !is_row);
                let label = match (headings.get(column), cells.last()) {
                    (Some(heading), _) => heading.clone(),
                    (None, Some(before)) => as_label(&before.text),
                    (None, None) => above().map(|above| as_label(&self.plain_text(above))).unwrap_or_default(),
                };
                cells.push(Cell { line: index, label, text });
            }
        }
        let fields = self.controls_on(line).iter().filter(|it| role::is_field(it.role) && !it.hidden);
        for field in fields.filter(|it| !it.flags.takes_secret && !it.flags.filled && !it.is_excerpt) {
            cells.push(Cell { line: index, label: bare_label(&field.name).to_owned(), text: field.value.clone() });
        }
        cells.retain(|cell| cell.text.len() <= MAX_CELL_BYTES);
        cells
    }

    fn origin_of_line(&self, index: usize) -> Option<&Origin> {
        Some(&self.documents.get(self.lines.get(index)?.document)?.origin)
    }

    /// The other cells of a cell's row or card.
    fn row_of(&self, cell: &Cell) -> Vec<Cell> {
        let lines = self.listed_card_around(cell.line).unwrap_or(cell.line..cell.line + 1);
        let mut others: Vec<_> = lines.flat_map(|line| self.cells_of(line)).collect();
        others
            .retain(|it| !it.text.is_empty() && (it.line, &it.label, &it.text) != (cell.line, &cell.label, &cell.text));
        if self.headings_of_row(cell.line).is_empty() {
            others.iter_mut().for_each(|other| other.label.clear());
        }
        others
    }

    fn headings_over(&self, index: usize) -> Vec<String> {
        let above =
            std::iter::successors(self.lines.get(index).and_then(|it| it.heading), |&at| self.lines.get(at)?.heading);
        // The heading of an earlier section of the same rank is not over this line.
        let mut rank = u8::MAX;
        let over = above.filter_map(|at| self.lines.get(at)).take(200).filter(|line| {
            let level = line.heading_level().unwrap_or(0);
            let is_over = level < rank;
            rank = rank.min(level);
            is_over
        });
        over.take(MAX_HEADINGS).map(|line| self.plain_text(line)).chain([self.title.clone()]).collect()
    }

    /// The places at which the page shows this value as whole words, each with its site.
    pub fn places_of(&self, value: &str) -> Vec<(Origin, ValuePlace)> {
        let describe = |(place, cell): (ValuePlace, Cell)| {
            Some((self.origin_of_line(cell.line)?.clone(), self.describe(&cell, place)))
        };
        self.cells_showing(value).into_iter().filter_map(describe).collect()
    }

    /// As [`Self::places_of`], but a place is not named by whatever line comes before it. It has neighbours instead.
    pub fn places_to_watch(&self, value: &str, site: &Origin) -> Vec<(ValuePlace, Vec<Neighbour>)> {
        let describe = |(place, cell): (ValuePlace, Cell)| {
            let is_first = self.cells_of(cell.line).first().is_some_and(|first| first.text == cell.text);
            let is_bare = is_first && self.headings_of_row(cell.line).is_empty();
            let cell = Cell { label: if is_bare { String::new() } else { cell.label }, ..cell };
            let mut place = self.describe(&cell, place);
            place.row.retain(|(_, text)| *text != cell.text);
            let is_named = !place.label.is_empty() || place.before.contains(char::is_alphabetic);
            // Only its card tells one bare price from the next.
            place.has_twins |= !is_named && self.listed_card_around(cell.line).is_some();
            let has_key = place.has_twins && !place.row.is_empty();
            let needs_neighbours = !is_named && !has_key;
            (place, if needs_neighbours { self.neighbours(cell.line) } else { Vec::new() })
        };
        let on_site =
            self.cells_showing(value).into_iter().filter(|(_, it)| self.origin_of_line(it.line) == Some(site));
        on_site.map(describe).collect()
    }

    fn cells_showing(&self, value: &str) -> Vec<(ValuePlace, Cell)> {
        let is_number = plain_number(value, '.').as_deref() == Some(value);
        // A number may be grouped on the page, but its last digits stand together.
        let ending =
            value.rsplit('.').next().filter(|_| is_number).map(|digits| &digits[digits.len().saturating_sub(3)..]);
        let clue = ending.or(value.split_whitespace().next()).unwrap_or_default();
        let may_have_it = |line: &Line| {
            line.text.contains(clue)
                || self.controls_on(line).iter().any(|it| it.name.contains(clue) || it.value.contains(clue))
        };
        let lines = self.lines.iter().enumerate().filter(|(_, line)| !clue.is_empty() && may_have_it(line));
        let cells = lines.flat_map(|(index, _)| self.cells_of(index));
        let found: Vec<_> =
            cells.filter_map(|cell| Some((split_at_value(&cell.text, value)?, cell))).take(MAX_PLACES + 1).collect();
        if found.len() > MAX_PLACES { Vec::new() } else { found }
    }

    fn describe(&self, cell: &Cell, place: ValuePlace) -> ValuePlace {
        let kind = self.lines.get(cell.line).map(|line| line.kind);
        let has_column = !self.headings_of_row(cell.line).is_empty();
        // Words in its own cell say what it is better than whatever happens to come before them.
        let is_named_within = !has_column && place.before.contains(char::is_alphabetic);
        let label = if is_named_within { String::new() } else { cell.label.clone() };
        let is_twin = |other: &Cell| {
            other.line != cell.line
                && (is_named_within || other.label == label)
                && other.text.starts_with(&place.before)
        };
        let twins: Vec<_> = (0..self.lines.len()).flat_map(|line| self.cells_of(line)).filter(is_twin).collect();
        let elsewhere: BTreeSet<_> = twins.iter().flat_map(|twin| self.row_of(twin)).map(|other| other.text).collect();
        let mut row: Vec<_> = self.row_of(cell).into_iter().map(|other| (other.label, other.text)).collect();
        row.retain(|(_, text)| text.chars().count() <= 2 * MAX_LABEL_CHARS);
        row.sort_by_key(|(_, text)| elsewhere.contains(text));
        row.truncate(MAX_ROW_CELLS);
        let rows = || self.lines.iter().enumerate().filter(|(_, line)| Some(line.kind) == kind).skip(1);
        let in_table = rows().position(|(at, _)| at == cell.line).filter(|_| has_column);
        let in_table = in_table.map(|at| (at as u32, rows().count() as u32));
        ValuePlace {
            label,
            row,
            has_twins: !twins.is_empty(),
            headings: self.headings_over(cell.line),
            in_table,
            has_further_rows: in_table.is_some() && self.controls.iter().any(|it| speaks_of_further_rows(&it.name)),
            ..place
        }
    }

    /// The different values that fit the locator, on that site.
    pub fn values_at(&self, locator: &ValueLocator, site: &Origin) -> BTreeSet<String> {
        self.values_by_line(locator, site).into_iter().map(|(_, value)| value).collect()
    }

    pub(crate) fn values_by_line(&self, locator: &ValueLocator, site: &Origin) -> Vec<(usize, String)> {
        let pattern = |text: &String| (!text.is_empty()).then(|| Pattern::new(text));
        let [label, row, row_label, under] =
            [&locator.label, &locator.row, &locator.row_label, &locator.under].map(pattern);
        let text = pattern(&locator.text).unwrap_or_else(|| Pattern::new(ANY_VALUE));
        let has_label =
            |wanted: &Option<Pattern>, cell: &Cell| wanted.as_ref().is_none_or(|it| it.matches_label(&cell.label));
        let is_in_place = |cell: &Cell| {
            let has_key =
                |key: &Pattern| self.row_of(cell).iter().any(|it| has_label(&row_label, it) && key.matches(&it.text));
            row.as_ref().is_none_or(has_key)
                && under.as_ref().is_none_or(|under| self.headings_over(cell.line).iter().any(|it| under.matches(it)))
        };
        let lines = (0..self.lines.len()).filter(|line| self.origin_of_line(*line) == Some(site));
        let cells = lines.flat_map(|line| self.cells_of(line)).filter(|cell| has_label(&label, cell));
        let value = |cell: Cell| {
            let value = text.value_in(&cell.text).filter(|_| is_in_place(&cell))?;
            Some((cell.line, locator.decimal_mark.map_or(Some(value.to_owned()), |mark| plain_number(value, mark))?))
        };
        cells.filter_map(value).collect()
    }

    /// Whether a line of that site has these words.
    pub fn has_words(&self, words: &str, site: &Origin) -> bool {
        let pattern = format!("* {words} *");
        let mut own = self.lines.iter().enumerate().filter(|(at, _)| self.origin_of_line(*at) == Some(site));
        own.any(|(_, line)| crate::locator::matches_pattern(&pattern, &self.plain_text(line)))
    }
}

/// The words before and after a value in a text. A number may be written in another way there.
fn split_at_value(text: &str, value: &str) -> Option<ValuePlace> {
    const MAX_GROUPS: usize = 5;
    let tokens = tokens(text);
    let place = |start: usize, end: usize, decimal_mark| ValuePlace {
        before: text[..start].to_owned(),
        after: text[end..].to_owned(),
        decimal_mark,
        ..ValuePlace::default()
    };
    let is_whole = |start: &usize| {
        tokens.iter().any(|it| it.start == *start) && tokens.iter().any(|it| it.end == start + value.len())
    };
    let as_typed = text.match_indices(value).map(|(start, _)| start).find(is_whole);
    as_typed.map(|start| place(start, start + value.len(), None)).or_else(|| {
        let spans =
            (0..tokens.len()).flat_map(|at| tokens[at..].iter().take(MAX_GROUPS).map(move |last| (at, last.end)));
        let mut readings = spans.flat_map(|(at, end)| ['.', ','].map(|mark| (tokens[at].start, end, mark)));
        let (start, end, mark) =
            readings.find(|&(start, end, mark)| plain_number(&text[start..end], mark).as_deref() == Some(value))?;
        Some(place(start, end, Some(mark)))
    })
}
