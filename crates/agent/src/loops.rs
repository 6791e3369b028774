//! Notices a model that goes round in circles: the same calls with the same results.

use protocol::journal::TargetRecord;
use protocol::model::ToolCall;
use std::hash::{DefaultHasher, Hash, Hasher};

const LONGEST_CYCLE: usize = 4;
const ROUNDS_TO_NUDGE: usize = 3;
const ROUNDS_TO_STOP: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Looping {
    No,
    Nudge,
    Stop,
}

#[derive(Default)]
pub struct Loops {
    steps: Vec<Step>,
    nudged: bool,
}

struct Step {
    exact: u64,
    /// Without control numbers, which change whenever a cycle passes through a page load.
    by_meaning: u64,
}

impl Loops {
    pub fn record(&mut self, call: &ToolCall, target: Option<&TargetRecord>, result: &str) {
        let mut arguments = call.arguments.clone();
        let exact = hash((&call.name, arguments.to_string(), result));
        if let (Some(arguments), Some(_)) = (arguments.as_object_mut(), target) {
            arguments.remove("ref");
        }
        let target = target.map(|target| (&target.role, &target.name, &target.context));
        let unnumbered: Vec<_> = result.split('[').map(|piece| piece.trim_start_matches(char::is_numeric)).collect();
        let by_meaning = hash((&call.name, arguments.to_string(), target, unnumbered));
        // A whole view that reads the same is the same, though a new document has new numbers.
        let shows_all = result.lines().any(|line| line.starts_with("[page: "));
        self.steps.push(Step { exact: if shows_all { by_meaning } else { exact }, by_meaning });
    }

    /// Asked once after each reply's calls. A loop is always nudged before it is stopped.
    pub fn verdict(&mut self) -> Looping {
        let rounds = (1..=LONGEST_CYCLE).map(|period| self.rounds(period)).max().unwrap_or(0);
        let was_nudged = std::mem::replace(&mut self.nudged, rounds >= ROUNDS_TO_NUDGE);
        match rounds {
            ROUNDS_TO_NUDGE.. if !was_nudged => Looping::Nudge,
            ROUNDS_TO_STOP.. => Looping::Stop,
            _ => Looping::No,
        }
    }

    /// How many times in a row the latest `period` steps have happened.
    fn rounds(&self, period: usize) -> usize {
        let key = |step: &Step| if period == 1 { step.exact } else { step.by_meaning };
        let keys: Vec<_> = self.steps.iter().rev().take(period * ROUNDS_TO_STOP).map(key).collect();
        let Some(cycle) = keys.get(..period) else { return 0 };
        // One action on one like control after another, such as clearing a list, is progress.
        if period > 1 && cycle.iter().all(|key| *key == cycle[0]) {
            return 0;
        }
        keys.chunks_exact(period).take_while(|round| *round == cycle).count()
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    /// The steps, from 1, at which the verdict is not `No`. `step` gives a control's number and name, and the result.
    fn check(steps: usize, step: impl Fn(usize) -> (usize, &'static str, String)) -> Vec<(usize, Looping)> {
        let mut loops = Loops::default();
        let verdicts = (1..=steps).map(|index| {
            let (number, name, result) = step(index);
            let call =
                ToolCall { id: Default::default(), name: "click_ax".into(), arguments: json!({ "ref": number }) };
            loops.record(&call, Some(&TargetRecord { name: name.into(), ..Default::default() }), &result);
            (index, loops.verdict())
        });
        verdicts.filter(|(_, verdict)| *verdict != Looping::No).collect()
    }

    #[test]
    fn a_call_that_changes_nothing_is_nudged_and_then_stopped() {
        assert_eq!(check(8, |_| (4, "Save", "No change.".into())), [(3, Looping::Nudge), (8, Looping::Stop)]);
    }

    #[test]
    fn going_back_and_forth_is_a_loop_though_the_numbers_change() {
        let verdicts = check(16, |i| (i, ["Back", "Next"][i % 2], format!("[{}] link \"{}\"", i + 1, i % 2)));
        assert_eq!(verdicts, [(6, Looping::Nudge), (16, Looping::Stop)]);
    }

    #[test]
    fn repeating_a_call_that_gets_somewhere_is_no_loop() {
        assert_eq!(check(40, |i| (4, "More", format!("Quantity: {i}"))), []);
        assert_eq!(check(40, |i| (i, "Remove", format!("Gone: [{i}] button \"Remove\""))), []);
    }

    #[test]
    fn a_form_that_comes_back_with_the_same_error_is_a_loop() {
        let verdicts = check(8, |i| (i, "Send", format!("[page: \"Form\" /]\nNo.\n[{}] button \"Send\"", i + 1)));
        assert_eq!(verdicts, [(3, Looping::Nudge), (8, Looping::Stop)]);
    }
}
