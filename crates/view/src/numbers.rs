//! The numbers by which the model refers to controls, and how they stay with their controls when a page re-renders.
//!
//! A control gets its number when it is first shown. Frameworks rebuild elements and also reuse them for other rows, so
//! numbers are matched by [`Fingerprint`] as well as by element. In case of doubt a number matches nothing.

use crate::counts;
use crate::fingerprint::Fingerprint;
use crate::snapshot::Snapshot;
use protocol::capture::Mark;
use protocol::ids::{ControlNumber, NodeId};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap};

const FORMAT_VERSION: u32 = 1;
/// Past these counts, the least recently shown numbers are forgotten.
const MAX_KEPT_NUMBERS: usize = 20_000;
const MAX_SAVED_NUMBERS: usize = 3_000;
const MAX_NUMBERED_TEXTS: usize = 200;

#[derive(Default)]
pub struct ControlNumbers {
    last: ControlNumber,
    entries: BTreeMap<ControlNumber, NumberedControl>,
    texts: BTreeMap<ControlNumber, NumberedText>,
    /// Counts the snapshots that were bound.
    snapshot_count: u64,
    /// Those that have passed to a like control of a new document, which the model has not read of yet.
    carried: BTreeSet<ControlNumber>,
}

/// An element that is no control, and was given a number as one of several matches. These are not saved.
#[derive(PartialEq)]
pub(crate) struct NumberedText {
    /// What a capture must mark to have it.
    pub mark: Mark,
    pub node: NodeId,
    /// Hash of its text.
    pub text: u64,
    /// Hash of its document and of the words around it.
    pub place: u64,
    /// No other element had both hashes.
    pub is_unique: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct NumberedControl {
    node: NodeId,
    /// The fingerprint at the time when the control was last shown.
    #[serde(rename = "print")]
    fingerprint: Fingerprint,
    #[serde(skip)]
    last_shown_in: u64,
    /// An action on it was refused once because it had changed. Later minor changes are accepted, or a control that
    /// contains a running clock could never be used.
    #[serde(skip)]
    was_refused: bool,
}

#[derive(Serialize, Deserialize)]
struct SavedNumbers {
    format: u32,
    last: ControlNumber,
    entries: Vec<(ControlNumber, NumberedControl)>,
}

/// How a control compares with what was shown under its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchState {
    Same,
    /// Only digits in its name, or text after the start of its row, have changed.
    MinorChange,
    /// It is the same element, with another name or in a row that reads differently.
    MajorChange,
}

/// For each control of a snapshot, the number that it already has.
pub type Binding = Vec<Option<(ControlNumber, MatchState)>>;

impl ControlNumbers {
    /// Restores the result of [`Self::save`]. If that is missing or unreadable, earlier numbers match nothing, and
    /// numbers up to `numbered_to` are still never reused.
    pub fn restore(saved: Option<&str>, numbered_to: ControlNumber) -> Self {
        let saved = saved
            .and_then(|saved| serde_json::from_str::<SavedNumbers>(saved).ok())
            .filter(|saved| saved.format == FORMAT_VERSION);
        let (last, entries) = saved.map(|saved| (saved.last, saved.entries)).unwrap_or_default();
        let entries: BTreeMap<_, _> = entries.into_iter().collect();
        let last = last.max(numbered_to).max(entries.keys().next_back().copied().unwrap_or_default());
        Self { last, entries, ..Self::default() }
    }

    pub fn save(&self) -> String {
        let saved = SavedNumbers { format: FORMAT_VERSION, last: self.last, entries: self.latest(MAX_SAVED_NUMBERS) };
        // Numbers and booleans always serialise, and an empty save restores safely.
        serde_json::to_string(&saved).unwrap_or_default()
    }

    pub fn last(&self) -> ControlNumber {
        self.last
    }

    pub(crate) fn carry(&mut self, number: ControlNumber) {
        self.carried.insert(number);
    }

    /// A call that was written before the page was loaded may have meant the control of the page before.
    pub fn is_carried(&self, number: ControlNumber) -> bool {
        self.carried.contains(&number)
    }

    /// The model has read which numbers have passed to the new document.
    pub fn confirm_carried(&mut self) {
        self.carried.clear();
    }

    /// Reserves the next unused number.
    pub fn allocate(&mut self) -> ControlNumber {
        self.last.0 = self.last.0.saturating_add(1);
        self.last
    }

    /// If `number` is that of a plain text, what a capture must mark to have it.
    pub fn mark_for(&self, number: ControlNumber) -> Option<Mark> {
        self.text(number).map(|text| text.mark.clone())
    }

    pub(crate) fn text(&self, number: ControlNumber) -> Option<&NumberedText> {
        self.texts.get(&number)
    }

    pub(crate) fn number_text(&mut self, text: NumberedText) -> ControlNumber {
        let known = self.texts.iter().find(|(_, known)| **known == text).map(|(&number, _)| number);
        let number = known.unwrap_or_else(|| self.allocate());
        self.texts.insert(number, text);
        if self.texts.len() > MAX_NUMBERED_TEXTS {
            self.texts.pop_first();
        }
        number
    }

    fn latest(&self, count: usize) -> Vec<(ControlNumber, NumberedControl)> {
        let mut entries: Vec<_> = self.entries.iter().map(|(&number, &entry)| (number, entry)).collect();
        entries.sort_by_key(|&(number, entry)| std::cmp::Reverse((entry.last_shown_in, number)));
        entries.truncate(count);
        entries
    }

    /// Records that the model now knows `number` as this control.
    pub(crate) fn record_shown(&mut self, number: ControlNumber, node: NodeId, fingerprint: Fingerprint) {
        let was_refused = self.entries.get(&number).is_some_and(|entry| entry.was_refused);
        self.entries
            .insert(number, NumberedControl { node, fingerprint, last_shown_in: self.snapshot_count, was_refused });
    }

    /// Records that an action on this number was refused. Returns whether that had happened before.
    pub(crate) fn record_refusal(&mut self, number: ControlNumber) -> bool {
        self.entries.get_mut(&number).is_some_and(|entry| std::mem::replace(&mut entry.was_refused, true))
    }

    /// Matches known numbers to the snapshot's controls, in passes from the strongest evidence to the weakest.
    pub(crate) fn bind(&mut self, snapshot: &Snapshot) -> Binding {
        self.snapshot_count += 1;
        if self.entries.len() > MAX_KEPT_NUMBERS {
            self.entries = self.latest(MAX_KEPT_NUMBERS * 3 / 4).into_iter().collect();
        }
        let unmatched = self.latest(MAX_KEPT_NUMBERS);
        let mut matcher = Matcher { snapshot, binding: vec![None; snapshot.controls.len()], unmatched };
        let by_element = |node, fingerprint: &Fingerprint| Some((fingerprint.role, node));
        // A menu that opens may repeat a link's name, and must not take its number.
        matcher.pair(by_element, |then, now| {
            let says_the_same = then.own_words.is_some() && then.own_words == now.own_words;
            let was_or_is_alone = !then.has_duplicates || (!now.has_duplicates && then.in_item);
            (says_the_same && was_or_is_alone).then_some(MatchState::Same)
        });
        // Some editors have a hidden twin for pastes, which comes and goes while their own text changes.
        matcher.pair(by_element, |then, now| {
            (then.name == now.name && now.is_bare_field_in_use).then_some(MatchState::Same)
        });
        matcher.pair(by_element, |then, now| {
            (then.row == now.row || (then.name == now.name && then.is_standalone() && now.is_standalone()))
                .then_some(MatchState::Same)
        });
        matcher.pair(
            |_, fingerprint| fingerprint.has_unique_row.then_some((fingerprint.row, NodeId(0))),
            |_, _| Some(MatchState::Same),
        );
        for depth in 0..3 {
            matcher.pair(
                |_, it| Some(((*it.place.keys.get(depth)?)? ^ it.name, NodeId(0))),
                |then, now| (then.has_duplicates || now.has_duplicates).then_some(MatchState::Same),
            );
        }
        matcher.pair(
            |_, fingerprint| Some((fingerprint.row_start?, NodeId(0))),
            |then, now| {
                Some(if then.is_standalone() && now.is_standalone() {
                    MatchState::Same
                } else {
                    MatchState::MinorChange
                })
            },
        );
        matcher.pair(by_element, |then, now| {
            // An item that now starts with other words is another item, but in a form those may be a field's error.
            let is_other_item = then.in_item && now.in_item && !now.is_labelled_field && !now.is_title;
            let is_alone = !then.has_duplicates && !now.has_duplicates;
            (then.name == now.name && is_alone && !is_other_item).then_some(MatchState::MajorChange)
        });
        // A form has gained a line like this one, and no other pass has found that the field's meaning went elsewhere.
        matcher.pair(by_element, |then, now| {
            (then.name == now.name && !then.has_duplicates && now.has_duplicates && now.is_labelled_field)
                .then_some(MatchState::Same)
        });
        matcher.pair_renamed();
        matcher.binding
    }
}

struct Matcher<'a> {
    snapshot: &'a Snapshot,
    binding: Binding,
    /// The numbers that have no control yet, the most recently seen first.
    unmatched: Vec<(ControlNumber, NumberedControl)>,
}

type Key = (u64, NodeId);

impl Matcher<'_> {
    /// The indices of the controls that have no number yet, by `key`. Only keys of unmatched numbers are kept, as a page
    /// may have far more controls than were ever shown.
    fn unnumbered(&self, key: impl Fn(NodeId, &Fingerprint) -> Option<Key>) -> BTreeMap<Key, Option<usize>> {
        let keys = self.unmatched.iter().filter_map(|(_, entry)| key(entry.node, &entry.fingerprint));
        let mut found: BTreeMap<_, _> = keys.map(|key| (key, None)).collect();
        if found.is_empty() {
            return found;
        }
        let controls = self.snapshot.controls.iter().zip(&self.snapshot.fingerprints).zip(&self.binding).enumerate();
        for (index, ((control, fingerprint), _)) in controls.filter(|(_, (_, bound))| bound.is_none()) {
            if let Some(slot) = key(control.node, fingerprint).and_then(|key| found.get_mut(&key)) {
                *slot = Some(index);
            }
        }
        found
    }

    /// Gives each unmatched number to the unnumbered control with the same key, if `compare` accepts the old and the
    /// new fingerprint.
    fn pair(
        &mut self,
        key: impl Fn(NodeId, &Fingerprint) -> Option<Key>,
        compare: impl Fn(&Fingerprint, &Fingerprint) -> Option<MatchState>,
    ) {
        let unnumbered = self.unnumbered(&key);
        self.unmatched.retain(|(number, entry)| {
            let found = key(entry.node, &entry.fingerprint).and_then(|key| *unnumbered.get(&key)?);
            let found = found.and_then(|index| Some((index, self.snapshot.fingerprints.get(index)?)));
            let found = found.filter(|(_, now)| !now.place.contradicts(&entry.fingerprint.place));
            let judged = found.and_then(|(index, now)| Some((index, compare(&entry.fingerprint, now)?)));
            match judged.and_then(|(index, match_state)| Some((self.binding.get_mut(index)?, match_state))) {
                Some((slot @ None, match_state)) => slot.replace((*number, match_state)).is_some(),
                _ => true,
            }
        });
    }

    /// Matches elements whose name changed. If only one element of a role did, it is a toggle or a counter and keeps
    /// its number. If several did, a list reused its elements for other items, and none does. Nor does one whose row
    /// is now another, or whose name has the number of another item.
    fn pair_renamed(&mut self) {
        let by_element = |node, fingerprint: &Fingerprint| Some((fingerprint.role, node));
        let unnumbered = self.unnumbered(by_element);
        let mut renamed: HashMap<u64, Vec<usize>> = HashMap::new();
        for (_, entry) in &self.unmatched {
            if let Some(&Some(index)) = unnumbered.get(&(entry.fingerprint.role, entry.node)) {
                renamed.entry(entry.fingerprint.role).or_default().push(index);
            }
        }
        let snapshot = self.snapshot;
        let is_item = |index: &usize| {
            snapshot.controls.get(*index).is_some_and(|control| matches!(control.role, "option" | "row" | "treeitem"))
        };
        renamed.retain(|_, indices| {
            indices.sort_unstable();
            indices.dedup();
            indices.len() == 1 && !indices.iter().any(is_item)
        });
        self.pair(by_element, |then, now| {
            let control = snapshot.controls.get(*renamed.get(&now.role)?.first()?)?;
            let is_same_row = !now.in_item || (now.item_start.is_some() && then.item_start == now.item_start);
            match then.name_without_digits == now.name_without_digits {
                _ if then.name == now.name || !is_same_row => None,
                true => counts::only_measures(&control.name).then_some(MatchState::MinorChange),
                false => Some(MatchState::MajorChange),
            }
        });
    }
}
