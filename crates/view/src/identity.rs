//! What a control is, apart from its element: its role and name, and the row that tells it from its twins.

use crate::control::Control;
use crate::snapshot::{CELL, CONTROL, LineKind, Snapshot};
use crate::text::{self, Digest};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// An item with more lines than this is a section.
const MAX_ROW_LINES: usize = 40;
const CONTEXT_CHARS: usize = 120;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Print {
    pub role: u64,
    /// Of its document, role and name. Controls that share this are twins.
    pub kind: u64,
    /// As `kind`, without the name's digits.
    pub shape: u64,
    /// Of its kind and all the text in its row.
    pub row: u64,
    /// Of its kind and the words that its row and its twins' rows begin with. `None` if a twin's begins alike.
    pub lead: Option<u64>,
    /// No twin has the same row.
    pub unique: bool,
    pub twinned: bool,
    /// It is in an item of a list, a table or a feed.
    pub in_item: bool,
}

impl Print {
    /// Only its name says what it is.
    pub fn is_loose(&self) -> bool {
        !self.twinned && !self.in_item
    }
}

pub(crate) fn prints(snapshot: &Snapshot) -> Vec<Print> {
    let rows = Rows::new(snapshot);
    let mut prints: Vec<_> = snapshot.controls.iter().map(|control| bare_print(snapshot, control)).collect();
    let mut order: Vec<_> = prints.iter().enumerate().map(|(index, print)| (print.kind, index)).collect();
    order.sort_unstable();
    for group in order.chunk_by(|a, b| a.0 == b.0) {
        let twins: Vec<_> = group.iter().filter_map(|&(_, index)| snapshot.controls.get(index)).collect();
        let ranges = rows.telling_apart(&twins);
        // A row of fields says what they hold, though a field does not become another by being filled in.
        let by_values = twins.len() > 1 && twins.iter().all(|twin| !twin.is_field);
        let digests: Vec<_> = ranges
            .iter()
            .map(|range| rows.digest(range).wrapping_add(if by_values { rows.values(range) } else { 0 }))
            .collect();
        let leads = |lead| -> Vec<_> {
            twins.iter().zip(&ranges).map(|(twin, range)| rows.lead(twin, range, twins.len(), lead)).collect()
        };
        let leads = Some(leads(Lead::Words))
            .filter(|leads| !singles(leads).contains(&false))
            .unwrap_or_else(|| leads(Lead::NumbersAndWords));
        let all_leads = leads.iter().fold(0, |sum: u64, lead| sum.wrapping_add(*lead));
        let facts = digests.iter().zip(singles(&digests)).zip(leads.iter().zip(singles(&leads)));
        for (&(kind, index), ((&row, unique), (&lead, lead_is_unique))) in group.iter().zip(facts) {
            if let Some(print) = prints.get_mut(index) {
                print.row = Digest(kind).number(row).0;
                print.lead = lead_is_unique.then(|| Digest(kind).number(lead).number(all_leads).0);
                (print.unique, print.twinned) = (unique, group.len() > 1);
            }
        }
    }
    prints
}

fn bare_print(snapshot: &Snapshot, control: &Control) -> Print {
    let document = snapshot.documents.get(control.document).map_or("", |document| &document.id.0);
    let role = Digest::new().text(document).text(control.role);
    // A frame's name changes with its title, and when its site is allowed.
    let name = if control.frame.is_some() { control.node.to_string() } else { String::new() };
    let name = if name.is_empty() { &control.name } else { &name };
    let in_item = control.frame.is_none() && item(snapshot, control).is_some();
    Print { role: role.0, kind: role.text(name).0, shape: role.letters(name).0, in_item, ..Print::default() }
}

/// For each value, whether no other equals it.
fn singles(values: &[u64]) -> Vec<bool> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    values.iter().map(|value| sorted.get(sorted.partition_point(|other| other < value) + 1) != Some(value)).collect()
}

fn item(snapshot: &Snapshot, control: &Control) -> Option<Range<usize>> {
    let blocks = snapshot.blocks_around(control.block).take_while(|block| block.lines.len() <= MAX_ROW_LINES);
    let mut items = blocks.filter(|block| matches!(block.role, "row" | "listitem" | "article"));
    items.next().map(|block| block.lines.clone())
}

/// How much of a row's beginning is taken for what it is about.
#[derive(Clone, Copy)]
enum Lead {
    /// The first cell with letters. A number before it may be a count or a place.
    Words,
    /// All up to and including that cell.
    NumbersAndWords,
}

/// Sums over the lines before each, so that any range of lines is told in constant time.
struct Rows<'a> {
    snapshot: &'a Snapshot,
    digests: Vec<u64>,
    values: Vec<u64>,
    /// Counts the lines that say something: more than buttons and fields do.
    sayings: Vec<usize>,
}

impl<'a> Rows<'a> {
    fn new(snapshot: &'a Snapshot) -> Self {
        let (mut digests, mut values, mut sayings) = (vec![0], vec![0], vec![0]);
        let (mut digest, mut value, mut saying) = (0_u64, 0_u64, 0);
        for line in &snapshot.lines {
            let controls = snapshot.controls_on(line);
            // A field's value is left out, as the model changes it. One that cannot be changed is text like any other.
            let own = controls.iter().fold(Digest::new().text(&line.text), |digest, control| {
                digest.text(&control.name).text(if control.state.contains(" readonly") { &control.value } else { "" })
            });
            digest = digest.wrapping_add(own.0);
            saying += usize::from(says_something(snapshot, line));
            value = controls.iter().fold(value, |sum, control| sum.wrapping_add(Digest::new().text(&control.value).0));
            values.push(value);
            digests.push(digest);
            sayings.push(saying);
        }
        Self { snapshot, digests, values, sayings }
    }

    fn digest(&self, lines: &Range<usize>) -> u64 {
        let sum = |end| self.digests.get(end).copied().unwrap_or(0_u64);
        sum(lines.end).wrapping_sub(sum(lines.start))
    }

    fn values(&self, lines: &Range<usize>) -> u64 {
        let sum = |end| self.values.get(end).copied().unwrap_or(0_u64);
        sum(lines.end).wrapping_sub(sum(lines.start))
    }

    fn says_something(&self, lines: &Range<usize>) -> bool {
        self.sayings.get(lines.end) > self.sayings.get(lines.start)
    }

    /// The row of each twin: its item, or else the least around it that says something, widened while it reads the
    /// same as another's.
    fn telling_apart(&self, twins: &[&Control]) -> Vec<Range<usize>> {
        let options = |at: usize| self.options(twins, at);
        let mut rows: Vec<_> = (0..twins.len()).map(|at| options(at).next().unwrap_or_default()).collect();
        for width in 1..4 {
            let alone = singles(&rows.iter().map(|row| self.digest(row)).collect::<Vec<_>>());
            for (at, row) in rows.iter_mut().enumerate().filter(|&(at, _)| alone.get(at) == Some(&false)) {
                *row = options(at).take(width + 1).last().unwrap_or_default();
            }
        }
        rows
    }

    /// Ever wider ranges around a twin that take in no other.
    fn options(&self, twins: &[&Control], at: usize) -> impl Iterator<Item = Range<usize>> {
        let line_of = |at: usize| twins.get(at).map(|twin| twin.lines.start);
        let own = line_of(at).unwrap_or_default();
        let after_previous = at.checked_sub(1).and_then(line_of).map_or(0, |line| (line + 1).min(own));
        let before_next = line_of(at + 1).map_or(usize::MAX, |line| line.max(own + 1));
        let control = twins.get(at).copied();
        let first = control.and_then(|control| item(self.snapshot, control)).unwrap_or(own..own + 1);
        let blocks = self.snapshot.blocks_around(control.map_or(0, |control| control.block));
        let wider = blocks.map(|block| block.lines.clone()).take_while(|lines| lines.len() <= MAX_ROW_LINES);
        let mut widest = 0;
        let wider = std::iter::once(first).chain(wider).filter(move |lines| {
            let is_wider = lines.len() > widest;
            widest = widest.max(lines.len());
            is_wider && lines.start >= after_previous && lines.end <= before_next
        });
        // Where twins share their parent, each has what was said since the one before.
        let since_previous = after_previous.max(own.saturating_sub(3))..own + 1;
        wider.filter(|lines| self.says_something(lines)).chain([since_previous])
    }

    fn lead(&self, control: &Control, row: &Range<usize>, twins: usize, lead: Lead) -> u64 {
        if twins == 1 && item(self.snapshot, control).is_none() {
            let own = self.snapshot.line_of(control).map_or("", |line| &line.text);
            return Digest::new().letters(own.split(CONTROL).next().unwrap_or_default()).0;
        }
        let first = self.snapshot.lines_in(row.clone()).find(|(_, line)| says_something(self.snapshot, line));
        let spelled = first.map(|(_, line)| {
            // A line may hold thousands of twins, and each asks.
            let mut links = self.snapshot.controls_on(line).iter().take(8).map(|control| control.name.as_str());
            let text = &line.text[..line.text.floor_char_boundary(200)];
            let parts = text.split(CONTROL).flat_map(|text| [text, links.next().unwrap_or_default()]);
            parts.collect::<Vec<_>>().join("|")
        });
        let spelled = spelled.unwrap_or_default();
        let mut digest = Digest::new();
        for cell in spelled.split([CELL, '|']).filter(|cell| *cell != control.name) {
            if cell.contains(char::is_alphabetic) {
                return digest.text(cell.trim()).0;
            }
            if matches!(lead, Lead::NumbersAndWords) {
                digest = digest.text(cell.trim());
            }
        }
        Digest::new().0
    }
}

fn says_something(snapshot: &Snapshot, line: &crate::snapshot::Line) -> bool {
    let is_text = |control: &Control| matches!(control.role, "link" | "clickable" | "draggable") && !control.guessed;
    line.kind != LineKind::Note
        && (line.text.contains(char::is_alphanumeric) || snapshot.controls_on(line).iter().any(is_text))
}

impl Snapshot {
    /// The lines of the row or item that a line is in.
    pub(crate) fn row_around(&self, index: usize) -> Range<usize> {
        const MAX_LINES: usize = 6;
        let block = self.lines.get(index).map_or(0, |line| line.block);
        let small = || self.blocks_around(block).take_while(|block| block.lines.len() <= MAX_LINES);
        let has_controls =
            |lines: &Range<usize>| self.lines_in(lines.clone()).any(|(_, line)| !line.controls.is_empty());
        let has_text = |lines: &Range<usize>| self.lines_in(lines.clone()).any(|(_, line)| says_something(self, line));
        let item =
            small().find(|block| matches!(block.role, "row" | "listitem" | "article")).map(|block| block.lines.clone());
        let own = index..index + 1;
        let mut around = std::iter::once(own.clone()).chain(small().map(|block| block.lines.clone()));
        let row = item.or_else(|| around.find(|lines| has_controls(lines) && has_text(lines)));
        row.filter(|row| row.contains(&index)).unwrap_or(own)
    }

    /// The lines of the card that a line is in: a short block with one heading.
    pub(crate) fn card_around(&self, index: usize) -> Option<Range<usize>> {
        const MAX_LINES: usize = 15;
        let line = self.lines.get(index).filter(|line| !matches!(line.kind, LineKind::Row { .. }))?;
        let is_card = |lines: &Range<usize>| {
            let lines = || self.lines_in(lines.clone()).map(|(_, line)| line);
            lines().filter(|line| matches!(line.kind, LineKind::Heading(_))).count() == 1
                && lines().flat_map(|line| self.controls_on(line)).any(|control| control.role != "link")
        };
        let blocks = self.blocks_around(line.block).map(|block| block.lines.clone());
        blocks.take_while(|lines| lines.len() <= MAX_LINES).find(is_card).filter(|lines| lines.contains(&index))
    }

    /// In words, what tells a line's controls from their twins: its row, or its section's heading.
    pub(crate) fn context(&self, index: usize, own_name: &str) -> String {
        let row = self.lines_in(self.row_around(index)).filter(|(_, line)| says_something(self, line));
        let row = row.map(|(_, line)| self.plain(line)).collect::<Vec<_>>().join(" ");
        let heading = || Some(self.plain(self.lines.get(self.lines.get(index)?.heading?)?));
        let context = Some(row).filter(|row| !row.is_empty() && row != own_name).or_else(heading);
        text::shorten(&context.unwrap_or_default(), CONTEXT_CHARS).into_owned()
    }
}
