//! The numbers that the model knows controls by, and how they follow their controls through re-rendering.
//!
//! A control gets its number when it is first shown. Frameworks both rebuild elements and reuse them for other rows,
//! so a number follows the meaning that it was shown with, and where that is in doubt it follows nothing.

use crate::identity::Print;
use crate::snapshot::Snapshot;
use protocol::ids::{ControlNumber, NodeId};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};

const FORMAT: u32 = 1;
/// The numbers that were seen longest ago are forgotten past these counts.
const MAX_KEPT: usize = 20_000;
const MAX_SAVED: usize = 3_000;

#[derive(Default)]
pub struct Numbers {
    last: ControlNumber,
    entries: BTreeMap<ControlNumber, Entry>,
    /// Counts the snapshots that were bound.
    clock: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Entry {
    node: NodeId,
    /// As it was when the page was last shown.
    print: Print,
    #[serde(skip)]
    seen_at: u64,
    /// It was refused once for having changed, so it may be a clock that never holds still.
    #[serde(skip)]
    warned: bool,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    format: u32,
    last: ControlNumber,
    entries: Vec<(ControlNumber, Entry)>,
}

/// How a control compares with what was shown under its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Same,
    /// Only digits or details of its row differ.
    Ticked,
    /// It is the same element, with another name or in a row that reads differently.
    Altered,
}

/// For each control of a snapshot, the number that it already has.
pub type Binding = Vec<Option<(ControlNumber, Standing)>>;

impl Numbers {
    /// Without a usable save, earlier numbers resolve to nothing, and none of them is given again.
    pub fn restore(saved: Option<&str>, numbered_to: ControlNumber) -> Self {
        let saved =
            saved.and_then(|saved| serde_json::from_str::<Saved>(saved).ok()).filter(|saved| saved.format == FORMAT);
        let (last, entries) = saved.map(|saved| (saved.last, saved.entries)).unwrap_or_default();
        let entries: BTreeMap<_, _> = entries.into_iter().collect();
        let last = last.max(numbered_to).max(entries.keys().next_back().copied().unwrap_or_default());
        Self { last, entries, clock: 0 }
    }

    pub fn save(&self) -> String {
        let saved = Saved { format: FORMAT, last: self.last, entries: self.latest(MAX_SAVED) };
        // Numbers and booleans always serialise, and an empty save restores safely.
        serde_json::to_string(&saved).unwrap_or_default()
    }

    pub fn last(&self) -> ControlNumber {
        self.last
    }

    /// A number that no control will get.
    pub fn allot(&mut self) -> ControlNumber {
        self.last.0 = self.last.0.saturating_add(1);
        self.last
    }

    fn latest(&self, count: usize) -> Vec<(ControlNumber, Entry)> {
        let mut entries: Vec<_> = self.entries.iter().map(|(&number, &entry)| (number, entry)).collect();
        entries.sort_by_key(|&(number, entry)| std::cmp::Reverse((entry.seen_at, number)));
        entries.truncate(count);
        entries
    }

    /// Records that the model now knows `number` as this control.
    pub(crate) fn show(&mut self, number: ControlNumber, node: NodeId, print: Print) {
        let warned = self.entries.get(&number).is_some_and(|entry| entry.warned);
        self.entries.insert(number, Entry { node, print, seen_at: self.clock, warned });
    }

    /// Notes a refusal, and returns whether there was one before.
    pub(crate) fn warn(&mut self, number: ControlNumber) -> bool {
        self.entries.get_mut(&number).is_some_and(|entry| std::mem::replace(&mut entry.warned, true))
    }

    pub(crate) fn bind(&mut self, snapshot: &Snapshot) -> Binding {
        self.clock += 1;
        if self.entries.len() > MAX_KEPT {
            self.entries = self.latest(MAX_KEPT * 3 / 4).into_iter().collect();
        }
        let waiting = self.latest(MAX_KEPT);
        let mut matcher = Matcher { snapshot, binding: vec![None; snapshot.controls.len()], waiting };
        let by_element = |node, print: &Print| Some((print.role, node));
        matcher.pair(by_element, |then, now| {
            (then.row == now.row || (then.kind == now.kind && then.is_loose() && now.is_loose()))
                .then_some(Standing::Same)
        });
        matcher.pair(|_, print| print.unique.then_some((print.row, NodeId(0))), |_, _| Some(Standing::Same));
        matcher.pair(
            |_, print| Some((print.lead?, NodeId(0))),
            |then, now| Some(if then.is_loose() && now.is_loose() { Standing::Same } else { Standing::Ticked }),
        );
        matcher.pair(by_element, |then, now| {
            (then.kind == now.kind && !then.twinned && !now.twinned).then_some(Standing::Altered)
        });
        matcher.pair_renamed();
        matcher.binding
    }
}

struct Matcher<'a> {
    snapshot: &'a Snapshot,
    binding: Binding,
    /// The numbers that have no control yet, the most recently seen first.
    waiting: Vec<(ControlNumber, Entry)>,
}

type Key = (u64, NodeId);

impl Matcher<'_> {
    /// The controls that have no number yet, by `key`.
    fn free(&self, key: impl Fn(NodeId, &Print) -> Option<Key>) -> HashMap<Key, (usize, Print)> {
        if self.waiting.is_empty() {
            return HashMap::new();
        }
        let controls = self.snapshot.controls.iter().zip(&self.snapshot.prints).zip(&self.binding).enumerate();
        let free = controls.filter(|(_, (_, bound))| bound.is_none());
        free.filter_map(|(index, ((control, print), _))| Some((key(control.node, print)?, (index, *print)))).collect()
    }

    /// Gives each waiting number the free control with the same key, if `judge` accepts the two prints.
    fn pair(
        &mut self,
        key: impl Fn(NodeId, &Print) -> Option<Key>,
        judge: impl Fn(&Print, &Print) -> Option<Standing>,
    ) {
        let free = self.free(&key);
        self.waiting.retain(|(number, entry)| {
            let found = key(entry.node, &entry.print).and_then(|key| free.get(&key));
            let judged = found.and_then(|(index, now)| Some((*index, judge(&entry.print, now)?)));
            match judged.and_then(|(index, standing)| Some((self.binding.get_mut(index)?, standing))) {
                Some((slot @ None, standing)) => slot.replace((*number, standing)).is_some(),
                _ => true,
            }
        });
    }

    /// One element renamed is a button that toggled or counted. Several alike are a list whose elements were reused.
    fn pair_renamed(&mut self) {
        let by_element = |node, print: &Print| Some((print.role, node));
        let free = self.free(by_element);
        let mut renamed: HashMap<u64, Vec<usize>> = HashMap::new();
        for (_, entry) in &self.waiting {
            if let Some(&(index, now)) = free.get(&(entry.print.role, entry.node)) {
                renamed.entry(now.role).or_default().push(index);
            }
        }
        let is_item = |index: &usize| {
            self.snapshot
                .controls
                .get(*index)
                .is_some_and(|control| matches!(control.role, "option" | "row" | "treeitem"))
        };
        renamed.retain(|_, indices| {
            indices.sort_unstable();
            indices.dedup();
            indices.len() == 1 && !indices.iter().any(is_item)
        });
        self.pair(by_element, |then, now| {
            let standing = if then.shape == now.shape { Standing::Ticked } else { Standing::Altered };
            (then.kind != now.kind && renamed.contains_key(&now.role)).then_some(standing)
        });
    }
}
