//! What a workflow is recorded from and judged by: how the latest action went, and where values were shown.

use super::Page;
use crate::error::ActionError;
use protocol::ids::Seq;
use protocol::workflow::{CopiedValue, Message, Signs, StepTrace, ValuePlace};
use std::collections::VecDeque;
use std::rc::Rc;
use view::Snapshot;

/// Earlier pages are forgotten, and a value from one of them counts as the model's own.
const MAX_REMEMBERED_PAGES: usize = 40;
const MAX_REMEMBERED_LINES: usize = 100_000;
const MAX_PASSED_MESSAGES: usize = 8;
/// A shorter value is on most pages by chance.
const MIN_DISTINCT_CHARS: usize = 3;

#[derive(Default)]
pub(super) struct Tracing {
    /// The page just before the latest action.
    before: Rc<Snapshot>,
    /// The toasts and alerts that have been seen since.
    passed: Vec<Message>,
    /// The pages that the model has had before it, each with the event at which it last did.
    shown: VecDeque<(Seq, Rc<Snapshot>)>,
}

impl Tracing {
    pub fn note_passed(&mut self, messages: impl Iterator<Item = Message>) {
        self.passed.extend(messages);
        self.passed.drain(..self.passed.len().saturating_sub(MAX_PASSED_MESSAGES));
    }
}

/// How likely it is that a value was taken from this place, and did not just happen to be there. `None` if it is not.
fn likelihood(value: &str, place: &ValuePlace, is_known: &dyn Fn(&str) -> bool) -> Option<u32> {
    let is_alone = !format!("{}{}", place.before, place.after).contains(char::is_alphanumeric);
    let is_named = !place.label.is_empty() || place.before.contains(char::is_alphabetic);
    let is_in_known_row = place.row.iter().any(|(_, cell)| is_known(cell));
    let stands_out = is_named && (is_alone || place.before.trim_end().ends_with([':', '：']));
    let is_plausible = match value.chars().count() {
        ..MIN_DISTINCT_CHARS => stands_out && (is_in_known_row || !place.has_twins),
        // Words in the middle of a sentence may be anybody's.
        _ => is_alone || stands_out || value.contains(char::is_numeric),
    };
    is_plausible.then(|| 4 * u32::from(is_in_known_row) + 2 * u32::from(stands_out) + u32::from(is_named))
}

impl Page {
    /// An action is about to be taken. [`Signs`] count from here.
    pub fn begin_step(&mut self) {
        (self.tracing.before, self.tracing.passed) = (self.kept.latest.clone().unwrap_or_default(), Vec::new());
    }

    /// The page's address when the latest action began.
    pub fn address_before_step(&self) -> Option<&str> {
        self.tracing.before.documents.first().map(|top| top.url.as_str())
    }

    /// The page as it was last captured.
    pub fn step_trace(&self) -> Option<Box<StepTrace>> {
        let latest = self.kept.latest.as_ref().filter(|_| self.reported.is_some())?;
        let (top, signs) = (latest.documents.first()?, latest.signs_since(&self.tracing.before, &self.tracing.passed));
        Some(Box::new(StepTrace { address: top.url.clone(), document: top.id.clone(), signs, ..StepTrace::default() }))
    }

    /// Looks at the page again. Also gives the short lines that are new since the latest action began.
    pub async fn signs(&mut self) -> Result<(Signs, Vec<String>), ActionError> {
        let now = self.snapshot(None).await?;
        Ok((now.signs_since(&self.tracing.before, &self.tracing.passed), now.new_lines_since(&self.tracing.before)))
    }

    /// The model has the latest capture before it at this event, and may copy from it.
    pub fn note_shown_at(&mut self, event: Seq) {
        let (Some(latest), shown) = (&self.kept.latest, &mut self.tracing.shown) else { return };
        shown.pop_back_if(|(_, last)| Rc::ptr_eq(last, latest));
        shown.push_back((event, latest.clone()));
        let lines = |shown: &VecDeque<(Seq, Rc<Snapshot>)>| shown.iter().map(|(_, it)| it.line_count()).sum::<usize>();
        while shown.len() > MAX_REMEMBERED_PAGES || (shown.len() > 1 && lines(shown) > MAX_REMEMBERED_LINES) {
            shown.pop_front();
        }
    }

    /// Where the model most likely read a value. `None` if that is nowhere, or in either of two places of one page.
    /// `is_known` tells whether the user or the model has used a text before.
    pub fn source_of(&self, value: &str, is_known: &dyn Fn(&str) -> bool) -> Option<CopiedValue> {
        let best_on = |(seen_at, page): &(Seq, Rc<Snapshot>)| {
            let rate = |(site, place)| Some((likelihood(value, &place, is_known)?, site, place));
            let mut places: Vec<_> = page.places_of(value).into_iter().filter_map(rate).collect();
            places.sort_by_key(|(likelihood, ..)| *likelihood);
            let (likelihood, site, place) = places.pop()?;
            let is_rival = |(other, _, at): &(u32, _, ValuePlace)| {
                *other == likelihood && (&at.label, &at.before, &at.row) != (&place.label, &place.before, &place.row)
            };
            let is_clear = !places.iter().any(is_rival);
            Some((
                likelihood,
                is_clear.then(|| CopiedValue { value: value.to_owned(), seen_at: *seen_at, site, place }),
            ))
        };
        self.tracing.shown.iter().filter_map(best_on).max_by_key(|(likelihood, _)| *likelihood)?.1
    }
}
