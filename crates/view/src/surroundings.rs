//! The row, the card and the section that a line is in, and the words from them that tell its controls from others.

use crate::control::Control;
use crate::snapshot::{Block, CELL, CONTROL, Line, LineKind, NOTE_END, NOTE_START, Snapshot};
use crate::text;
use std::ops::Range;

const MAX_CONTEXT_CHARS: usize = 120;
pub(crate) const MAX_CARD_LINES: usize = 15;
/// A block with more lines than this is a section, not a row.
pub(crate) const MAX_ROW_LINES: usize = 40;
/// A heading in a block of up to this many lines, with a subtitle or a button, is also over what follows the block.
const MAX_HEADER_LINES: usize = 3;

pub(crate) fn is_item(role: &str) -> bool {
    matches!(role, "row" | "listitem" | "article")
}

impl Control {
    /// Whether its name is a part of what its row says, as a link's is and a Delete button's is not.
    pub(crate) fn is_text(&self) -> bool {
        matches!(self.role, "link" | "clickable" | "draggable" | "gridcell") && !self.name_is_guessed
    }
}

impl Line {
    pub(crate) fn heading_level(&self) -> Option<u8> {
        if let LineKind::Heading(level) = self.kind { Some(level) } else { None }
    }
}

impl Snapshot {
    /// Whether a line has text or named links, as opposed to only buttons and fields.
    pub(crate) fn has_own_text(&self, line: &Line) -> bool {
        line.kind != LineKind::Note
            && (line.text.contains(char::is_alphanumeric) || self.controls_on(line).iter().any(Control::is_text))
    }

    /// The first cells, links and other texts of a line. The work is bounded, as one line may have thousands.
    pub(crate) fn leading_parts<'a>(&'a self, line: &'a Line) -> impl Iterator<Item = &'a str> {
        let mut names = self.controls_on(line).iter().map(|it| if it.is_text() { it.name.as_str() } else { "" });
        let runs = line.text[..line.text.floor_char_boundary(200)].split(CONTROL).take(8);
        runs.flat_map(move |run| run.split([CELL, '|']).chain(names.next())).map(str::trim).filter(|it| !it.is_empty())
    }

    pub(crate) fn controls_on_lines(&self, lines: &Range<usize>) -> Range<usize> {
        let mut lines = self.lines_in(lines.clone()).map(|(_, line)| &line.controls);
        let first = lines.next().cloned().unwrap_or_default();
        first.start..lines.last().map_or(first.end, |last| last.end)
    }

    /// The blocks that hold a line, innermost first.
    pub(crate) fn blocks_holding(&self, index: usize) -> impl Iterator<Item = &Block> {
        let block = self.lines.get(index).map_or(0, |line| line.block);
        self.blocks_around(block).filter(move |block| block.lines.contains(&index))
    }

    /// The lines of the row or item that a line is in.
    pub(crate) fn row_around(&self, index: usize) -> Range<usize> {
        const MAX_LINES: usize = 6;
        let block = self.lines.get(index).map_or(0, |line| line.block);
        let small = || self.blocks_around(block).take_while(|block| block.lines.len() <= MAX_LINES);
        let has_controls =
            |lines: &Range<usize>| self.lines_in(lines.clone()).any(|(_, line)| !line.controls.is_empty());
        let has_text = |lines: &Range<usize>| self.lines_in(lines.clone()).any(|(_, line)| self.has_own_text(line));
        let item = small().find(|block| is_item(block.role)).map(|block| block.lines.clone());
        let own = index..index + 1;
        let mut around = std::iter::once(own.clone()).chain(small().map(|block| block.lines.clone()));
        let row = item.or_else(|| around.find(|lines| has_controls(lines) && has_text(lines)));
        row.filter(|row| row.contains(&index)).unwrap_or(own)
    }

    /// The blocks of several lines just before and after a block, that have the same parent.
    fn siblings(&self, block: &Block) -> impl Iterator<Item = &Block> {
        let (parent, lines) = (block.parent, [block.lines.start.checked_sub(1), Some(block.lines.end)]);
        let sibling =
            move |line| self.blocks_holding(line).find(|other| other.parent == parent && other.lines.len() > 1);
        lines.into_iter().flatten().filter_map(sibling)
    }

    /// The lines of the card that a line is in, if that is one of several: a list item, an article, or a block next to
    /// one with the same kind of control at its end.
    pub(crate) fn listed_card_around(&self, index: usize) -> Option<Range<usize>> {
        self.lines.get(index).filter(|line| !matches!(line.kind, LineKind::Row { .. }))?;
        let blocks = || self.blocks_holding(index).take_while(|block| block.lines.len() <= MAX_ROW_LINES);
        let controls = |block: &Block| self.controls.get(self.controls_on_lines(&block.lines)).unwrap_or_default();
        let first_kind = |block: &Block| self.lines.get(block.lines.start).map(|line| line.kind);
        let is_like = |own: &Block, other: &Block| {
            let ends = controls(own).last().zip(controls(other).last());
            first_kind(own) == first_kind(other) && ends.is_some_and(|(own, other)| own.role == other.role)
        };
        let item = blocks().find(|block| is_item(block.role));
        let among_others = || {
            let mut blocks = blocks().filter(|block| (2..=MAX_CARD_LINES).contains(&block.lines.len()));
            blocks.find(|block| self.siblings(block).any(|other| is_like(block, other)))
        };
        item.or_else(among_others).map(|block| block.lines.clone())
    }

    /// The lines of the short block with one heading that a line is in, if it has a control.
    pub(crate) fn titled_card_around(&self, index: usize) -> Option<Range<usize>> {
        self.lines.get(index).filter(|line| !matches!(line.kind, LineKind::Row { .. }))?;
        let is_card = |lines: &Range<usize>| {
            let lines = || self.lines_in(lines.clone()).map(|(_, line)| line);
            lines().filter_map(Line::heading_level).count() == 1
                && lines().flat_map(|line| self.controls_on(line)).any(|control| control.role != "link")
        };
        let blocks = self.blocks_holding(index).map(|block| block.lines.clone());
        blocks.take_while(|lines| lines.len() <= MAX_CARD_LINES).find(is_card)
    }

    /// The end of the block that a heading belongs to. A card's or a side bar's heading is not over what follows it.
    pub(crate) fn heading_end(&self, heading: usize) -> usize {
        let kind = self.lines.get(heading).map(|line| line.kind);
        let is_bound = |block: &&Block| {
            let starts_alike = |other: &Block| self.lines.get(other.lines.start).map(|line| line.kind) == kind;
            block.lines.len() > MAX_HEADER_LINES
                || is_item(block.role)
                || matches!(block.role, "navigation" | "complementary" | "dialog" | "alertdialog" | "form" | "region")
                || (block.lines.len() > 1 && self.siblings(block).any(starts_alike))
        };
        self.blocks_holding(heading).find(is_bound).map_or(self.lines.len(), |block| block.lines.end)
    }

    /// The nearest heading that is over a line.
    pub(crate) fn heading_over(&self, index: usize) -> Option<usize> {
        let line = self.lines.get(index)?;
        let above = std::iter::successors(line.heading, |&heading| self.lines.get(heading)?.heading);
        above.take(50).find(|&heading| {
            self.lines.get(heading).is_some_and(|it| it.layer == line.layer) && self.heading_end(heading) > index
        })
    }

    /// The lines of a row that belong to the control `own_name` on the line `index`. Items that have no element of their
    /// own are told apart by their headings, or by the controls of that name.
    fn own_part_of_row(&self, index: usize, own_name: &str) -> Range<usize> {
        let row = self.row_around(index);
        let at = |wanted: &dyn Fn(&Line) -> bool| -> Vec<usize> {
            self.lines_in(row.clone()).filter(|(_, line)| wanted(line)).map(|(at, _)| at).collect()
        };
        let headings = at(&|line| line.heading_level().is_some());
        let twins = at(&|line| line.text == own_name || self.controls_on(line).iter().any(|it| it.name == own_name));
        let before = |lines: &[usize]| lines.iter().copied().rfind(|&line| line <= index);
        let after = |lines: &[usize]| lines.iter().copied().find(|&line| line > index).unwrap_or(row.end);
        match twins[..] {
            [] | [_] => row.clone(),
            _ if let Some(heading) = before(&headings).filter(|_| headings.len() > 1) => heading..after(&headings),
            [first, ..] if first == row.start => index..after(&twins),
            _ => twins.iter().rfind(|&&line| line < index).map_or(row.start, |line| line + 1)..index + 1,
        }
    }

    fn words_of(&self, line: &Line, name_of: impl Fn(&Control) -> &str) -> String {
        let expanded = self.expand_controls(line, |out, control| out.push_str(name_of(control)));
        text::clean(&expanded.replace([CELL, NOTE_START, NOTE_END], " "))
    }

    /// Text that distinguishes a line's controls from their duplicates: its card's title and its row or, failing those,
    /// its section's heading.
    pub(crate) fn context(&self, index: usize, own_name: &str) -> String {
        let layer = self.lines.get(index).map(|line| line.layer);
        let says_something = |(_, line): &(usize, &Line)| Some(line.layer) == layer && self.has_own_text(line);
        let row = self.own_part_of_row(index, own_name);
        let before_row = self.listed_card_around(index).map_or(0..0, |card| card.start..self.row_around(index).start);
        let title = self.lines_in(before_row).find(says_something);
        // A guessed name is an icon's, or repeats the text next to it.
        let words = |(_, line)| self.words_of(line, |it| if it.name_is_guessed { "" } else { it.shown_text() });
        let lines = title.into_iter().chain(self.lines_in(row).filter(says_something));
        let row = lines.map(words).collect::<Vec<_>>().join(" ");
        let heading = || Some(self.plain_text(self.lines.get(self.heading_over(index)?)?));
        let context = Some(row).filter(|row| !row.is_empty() && row != own_name).or_else(heading);
        text::shorten(&context.unwrap_or_default(), MAX_CONTEXT_CHARS).into_owned()
    }

    /// The context that a table's row would have with just these columns. `None` if it lacks one of them.
    pub(crate) fn context_in_columns(&self, index: usize, columns: &[String]) -> Option<String> {
        let line = self.lines.get(index).filter(|_| !columns.is_empty())?;
        let words = self.expand_controls(line, |out, it| out.extend((!it.name_is_guessed).then(|| it.shown_text())));
        let mut cells: Vec<_> = self.headings_of_row(index).into_iter().zip(words.split(CELL)).skip(1).collect();
        let take = |name: &String| Some(cells.remove(cells.iter().position(|(heading, _)| heading == name)?).1);
        let row = columns.iter().map(take).collect::<Option<Vec<_>>>()?.join(" ").replace([NOTE_START, NOTE_END], " ");
        Some(text::shorten(&text::clean(&row), MAX_CONTEXT_CHARS).into_owned())
    }

    /// A looser context, which stored workflows may hold: the whole row with its controls' unlabelled names, or else the
    /// last heading above.
    pub(crate) fn loose_context(&self, index: usize, own_name: &str) -> String {
        let is_cells = |line: &Line| {
            !line.text.contains(char::is_alphanumeric)
                && self.controls_on(line).iter().all(|control| !control.is_text() || control.role == "gridcell")
        };
        let row = self.lines_in(self.row_around(index)).filter(|(_, line)| self.has_own_text(line) && !is_cells(line));
        let words = |line| {
            self.words_of(line, |it| {
                let is_read_by_name = it.text.is_empty() && !matches!(it.role, "row" | "pane" | "dropzone");
                if is_read_by_name { it.unlabelled_name() } else { it.shown_text() }
            })
        };
        let row = row.map(|(_, line)| words(line)).collect::<Vec<_>>().join(" ");
        let heading = || Some(words(self.lines.get(self.lines.get(index)?.heading?)?));
        let context = Some(row).filter(|row| !row.is_empty() && row != own_name).or_else(heading);
        text::shorten(&context.unwrap_or_default(), MAX_CONTEXT_CHARS).into_owned()
    }
}
