//! Finds a value that nothing names, such as a bare price, by the lines around it. Any one of them may be an
//! advertisement or a clock, and be different next time.

use crate::calendar::is_changing_word;
use crate::snapshot::Snapshot;
use protocol::ids::Origin;
use protocol::watch::Neighbour;
use protocol::workflow::ValueLocator;
use std::collections::BTreeSet;

const OFFSETS: [i8; 6] = [-3, -2, -1, 1, 2, 3];
const MAX_CHARS: usize = 80;
/// The line next to it in its place, or two others.
const LEAST_FIT: u32 = 4;

impl Snapshot {
    fn neighbour(&self, line: usize, offset: i8) -> Option<Neighbour> {
        let text = self.plain_text(self.lines.get(line.checked_add_signed(offset.into())?)?);
        let words: Vec<_> = text.split(' ').map(|word| if is_changing_word(word) { "#" } else { word }).collect();
        let text: String = words.join(" ").chars().take(MAX_CHARS).collect();
        text.contains(char::is_alphabetic).then_some(Neighbour { offset, text })
    }

    pub(crate) fn neighbours(&self, line: usize) -> Vec<Neighbour> {
        OFFSETS.into_iter().filter_map(|offset| self.neighbour(line, offset)).collect()
    }

    fn fit_among(&self, line: usize, recorded: &[Neighbour]) -> u32 {
        let now = self.neighbours(line);
        let fit = |then: &Neighbour| {
            let same_side = now.iter().filter(|it| it.text == then.text && it.offset.signum() == then.offset.signum());
            let rate = |it: &Neighbour| match (it.offset == then.offset, then.offset.abs()) {
                (true, 1) => LEAST_FIT,
                (true, _) => 3,
                (false, _) => 2,
            };
            same_side.map(rate).max().unwrap_or(0)
        };
        recorded.iter().map(fit).sum()
    }

    /// Of the values that fit the locator, those whose neighbours are most like these. With none, it is all of them.
    pub fn values_among(&self, locator: &ValueLocator, neighbours: &[Neighbour], site: &Origin) -> BTreeSet<String> {
        let rate = |(line, value)| (self.fit_among(line, neighbours), value);
        let rated: Vec<_> = self.values_by_line(locator, site).into_iter().map(rate).collect();
        let least = LEAST_FIT.min(2 * neighbours.len() as u32);
        let best = rated.iter().map(|(fit, _)| *fit).max().filter(|fit| *fit >= least);
        rated.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, value)| value).collect()
    }
}
