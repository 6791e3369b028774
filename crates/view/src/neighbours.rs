//! Finds a value that nothing names, such as a bare price, by the lines around it. Any one of them may be an
//! advertisement or a clock, and be different next time.

use crate::calendar::is_changing_word;
use crate::locator::matches_pattern;
use crate::snapshot::Snapshot;
use protocol::ids::Origin;
use protocol::watch::Neighbour;
use protocol::workflow::ValueLocator;
use std::collections::BTreeSet;

const OFFSETS: [i8; 6] = [-3, -2, -1, 1, 2, 3];
/// The offset that stands for the nearest heading.
const HEADING: i8 = 0;
const MAX_CHARS: usize = 80;
/// The line next to it in its place, or two others.
const LEAST_FIT: u32 = 4;

impl Snapshot {
    /// A line with `#` for its numbers and dates, if it has any words.
    fn general_text(&self, line: usize) -> Option<String> {
        let text = self.plain_text(self.lines.get(line)?);
        let words: Vec<_> = text.split(' ').map(|word| if is_changing_word(word) { "#" } else { word }).collect();
        Some(words.join(" ").chars().take(MAX_CHARS).collect::<String>()).filter(|it| it.contains(char::is_alphabetic))
    }

    pub(crate) fn neighbours(&self, line: usize) -> Vec<Neighbour> {
        let around = OFFSETS.map(|offset| (offset, line.checked_add_signed(offset.into())));
        let heading = (HEADING, self.lines.get(line).and_then(|it| it.heading));
        let describe = |(offset, at): (i8, Option<usize>)| Some(Neighbour { offset, text: self.general_text(at?)? });
        around.into_iter().chain([heading]).filter_map(describe).collect()
    }

    /// Those of a value's neighbours that tell it from the other values which fit its locator. "In stock" follows many.
    pub fn own_neighbours(&self, locator: &ValueLocator, neighbours: &[Neighbour], site: &Origin) -> Vec<Neighbour> {
        let all = self.values_by_line(locator, site).into_iter().map(|(line, _)| self.neighbours(line));
        let others: Vec<_> = all.filter(|theirs| theirs != neighbours).flatten().collect();
        neighbours.iter().filter(|it| it.offset == HEADING || !others.contains(it)).cloned().collect()
    }

    /// What the page is about: its highest heading that lacks these words.
    pub fn main_heading(&self, without: &str) -> Option<String> {
        let headings = self.lines.iter().enumerate().filter_map(|(at, line)| Some((line.heading_level()?, at)));
        let lacks_them = |at: usize| !matches_pattern(&format!("* {without} *"), &self.plain_text(&self.lines[at]));
        self.general_text(headings.filter(|(_, at)| lacks_them(*at)).min()?.1)
    }

    pub fn has_heading(&self, general: &str) -> bool {
        let mut headings = self.lines.iter().enumerate().filter(|(_, line)| line.heading_level().is_some());
        headings.any(|(at, _)| self.general_text(at).is_some_and(|text| text == general))
    }

    fn fit_among(&self, line: usize, recorded: &[Neighbour]) -> u32 {
        let now = self.neighbours(line);
        let fit = |then: &Neighbour| {
            let same_side = now.iter().filter(|it| it.text == then.text && it.offset.signum() == then.offset.signum());
            let rate = |it: &Neighbour| match (it.offset == then.offset, then.offset.abs()) {
                (_, HEADING) => 1,
                (true, 1) => LEAST_FIT,
                (true, _) => 3,
                (false, _) => 2,
            };
            same_side.map(rate).max().unwrap_or(0)
        };
        // What a price belongs to is said above it, and the lines below it are the same for any other.
        let mut above = recorded.iter().filter(|it| it.offset <= HEADING).peekable();
        let is_its_own = above.peek().is_none() || above.any(|it| fit(it) > 0);
        if is_its_own { recorded.iter().map(fit).sum() } else { 0 }
    }

    /// Of the values that fit the locator, those whose neighbours are most like these. With none, it is all of them.
    pub fn values_among(&self, locator: &ValueLocator, neighbours: &[Neighbour], site: &Origin) -> BTreeSet<String> {
        let rate = |(line, value)| (self.fit_among(line, neighbours), value);
        let rated: Vec<_> = self.values_by_line(locator, site).into_iter().map(rate).collect();
        let least = LEAST_FIT.min(neighbours.iter().map(|it| if it.offset == HEADING { 1 } else { 2 }).sum());
        let best = rated.iter().map(|(fit, _)| *fit).max().filter(|fit| *fit >= least);
        rated.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, value)| value).collect()
    }
}
