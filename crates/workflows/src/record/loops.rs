//! Finds a group of calls that a task repeated with other values.

use super::calls::Call;
use serde_json::Value;
use std::ops::Range;

/// Each is tried in turn, and most fail only for a reason that the next shares.
const MAX_CANDIDATES: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repetition {
    pub start: usize,
    /// How many calls a turn has, with those that lead on to the next.
    pub period: usize,
    pub turns: usize,
    /// How many of them the last turn has too.
    pub shared: usize,
    /// The last turn sends its values by a call of its own, as with "Save" after "Save and add another".
    pub has_own_ending: bool,
}

impl Repetition {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + (self.turns - 1) * self.period + self.shared + usize::from(self.has_own_ending)
    }

    /// The index of this call of the first turn in each turn that has it.
    pub fn counterparts(&self, first: usize) -> impl Iterator<Item = usize> + use<> {
        let (turns, period) = (self.turns - usize::from(first - self.start >= self.shared), self.period);
        (0..turns).map(move |turn| first + turn * period)
    }

    /// The turn that a call is in.
    pub fn turn_of(&self, call: usize) -> Option<usize> {
        self.span().contains(&call).then(|| ((call - self.start) / self.period).min(self.turns - 1))
    }
}

/// What a call does, whatever the values and the numbers in it.
fn signature(call: &Call, typed: &[String]) -> String {
    let plain = |text: &str| {
        let text = percent_encoding::percent_decode_str(text).decode_utf8_lossy().to_lowercase().replace('+', " ");
        let text = typed.iter().fold(text, |text, value| text.replace(value, ""));
        text.replace(|it: char| !it.is_alphabetic(), "")
    };
    let is_typed = |value: &Value| call.typed().is_some_and(|typed| value == typed);
    let fixed = call.arguments.iter().filter(|(_, value)| !is_typed(value) && !value.is_null() && **value != false);
    let fixed: Vec<_> = fixed
        .map(|(name, value)| (name, if name == "tab" { value.to_string() } else { plain(&value.to_string()) }))
        .collect();
    let control = call.target().map(|it| {
        let name = if it.role == "radio" && call.typed().is_some() { "" } else { &it.name };
        (&it.role, plain(name), plain(&it.details.label), plain(&it.details.section))
    });
    format!("{} {fixed:?} {control:?} {:?}", call.tool, call.trace.site)
}

/// The likeliest first. None overlaps a sign-in.
pub fn candidates(calls: &[Call], sign_ins: &[Range<usize>]) -> Vec<Repetition> {
    let mut typed: Vec<_> =
        calls.iter().filter_map(Call::typed).filter(|it| it.len() > 2).map(str::to_lowercase).collect();
    typed.sort_by_key(|value| std::cmp::Reverse(value.len()));
    let signatures: Vec<_> = calls.iter().map(|call| signature(call, &typed)).collect();
    let is_free = |at: usize| !sign_ins.iter().any(|span| span.contains(&at));
    let mut found = Vec::new();
    for period in 1..=calls.len() / 2 + 1 {
        let repeats =
            |at: usize| signatures.get(at + period) == Some(&signatures[at]) && is_free(at) && is_free(at + period);
        let mut start = 0;
        while start < calls.len() {
            let length = (start..calls.len()).take_while(|at| repeats(*at)).count();
            found.extend(repetition(calls, start, period, length).filter(|it| it.span().all(is_free)));
            start += length.max(1);
        }
    }
    found.sort_by_key(|it| (std::cmp::Reverse(it.span().len()), it.period));
    found.truncate(MAX_CANDIDATES);
    found
}

/// From `start`, `length` calls are each like the one that comes `period` later.
fn repetition(calls: &[Call], start: usize, period: usize, length: usize) -> Option<Repetition> {
    let group = calls.get(start..start + period)?;
    let stores = |calls: &[Call]| calls.iter().any(|call| !call.writes().is_empty());
    let (whole, rest) = (length / period + 1, length % period);
    let last_value = group.iter().rposition(|call| call.typed().is_some() || call.tool.contains("upload"))?;
    let has_own_ending = stores(&group[rest..]);
    let ending = calls.get(start + period + length..=start + period + length).unwrap_or_default();
    let found = match rest > last_value && (!has_own_ending || stores(ending)) {
        true => Repetition { start, period, turns: whole + 1, shared: rest, has_own_ending },
        false => Repetition { start, period, turns: whole, shared: period, has_own_ending: false },
    };
    // "Address 1" and "Address 2" are two fields, and two searches may well be two steps of one job.
    let is_one_field = period == 1 && group[0].only_fills();
    (!is_one_field
        && found.turns >= if stores(group) || group.iter().filter(|it| it.only_fills()).count() > 1 { 2 } else { 3 })
    .then_some(found)
}
