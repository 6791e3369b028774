//! Notices a model that goes round in circles: the same calls with the same results.

use protocol::model::ToolCall;
use std::hash::{DefaultHasher, Hash, Hasher};
use tools::Outcome;

const MAX_CYCLE_STEPS: usize = 4;
const ROUNDS_TO_NUDGE: usize = 3;
const ROUNDS_TO_STOP: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repetition {
    No,
    Nudge,
    Stop,
}

#[derive(Default)]
pub struct RepetitionDetector {
    steps: Vec<StepHashes>,
    nudged: bool,
}

struct StepHashes {
    exact: u64,
    /// Without control numbers, which change whenever a cycle passes through a page load.
    without_numbers: u64,
}

impl RepetitionDetector {
    pub fn record(&mut self, call: &ToolCall, outcome: &Outcome) {
        let (target, result) = (outcome.element.as_ref(), outcome.text.as_str());
        let mut arguments = call.arguments.clone();
        let exact = hash((&call.name, arguments.to_string(), result, outcome.screen));
        if let (Some(arguments), Some(_)) = (arguments.as_object_mut(), target) {
            arguments.remove("ref");
        }
        let target = target.map(|target| (&target.role, &target.name, &target.context));
        let unnumbered: Vec<_> = result.split('[').map(|piece| piece.trim_start_matches(char::is_numeric)).collect();
        let without_numbers = hash((&call.name, arguments.to_string(), target, unnumbered, outcome.screen));
        // A whole view that reads the same is the same, though a new document has new numbers.
        self.steps.push(StepHashes {
            exact: if outcome.shows_whole_view { without_numbers } else { exact },
            without_numbers,
        });
    }

    /// Asked once after each reply's calls. A loop is always nudged before it is stopped.
    pub fn verdict(&mut self) -> Repetition {
        let rounds = (1..=MAX_CYCLE_STEPS).map(|period| self.rounds(period)).max().unwrap_or(0);
        let was_nudged = std::mem::replace(&mut self.nudged, rounds >= ROUNDS_TO_NUDGE);
        match rounds {
            ROUNDS_TO_NUDGE.. if !was_nudged => Repetition::Nudge,
            ROUNDS_TO_STOP.. => Repetition::Stop,
            _ => Repetition::No,
        }
    }

    /// How many times in a row the latest `period` steps have happened.
    fn rounds(&self, period: usize) -> usize {
        let key = |step: &StepHashes| if period == 1 { step.exact } else { step.without_numbers };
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
    use protocol::journal::ToolStatus;
    use protocol::target::TargetRecord;
    use serde_json::json;

    /// The steps, from 1, at which the verdict is not `No`. `step` gives a control's number and name, and the result.
    fn check(
        steps: usize,
        shows_whole_view: bool,
        step: impl Fn(usize) -> (usize, &'static str, String),
    ) -> Vec<(usize, Repetition)> {
        let mut detector = RepetitionDetector::default();
        let verdicts = (1..=steps).map(|index| {
            let (number, name, result) = step(index);
            let call =
                ToolCall { id: Default::default(), name: "click_ax".into(), arguments: json!({ "ref": number }) };
            let element = Some(TargetRecord { name: name.into(), ..Default::default() });
            detector.record(&call, &Outcome { element, shows_whole_view, ..Outcome::new(ToolStatus::Ok, result) });
            (index, detector.verdict())
        });
        verdicts.filter(|(_, verdict)| *verdict != Repetition::No).collect()
    }

    #[test]
    fn a_call_that_changes_nothing_is_nudged_and_then_stopped() {
        assert_eq!(
            check(8, false, |_| (4, "Save", "No change.".into())),
            [(3, Repetition::Nudge), (8, Repetition::Stop)]
        );
    }

    #[test]
    fn going_back_and_forth_is_a_loop_though_the_numbers_change() {
        let verdicts = check(16, false, |i| (i, ["Back", "Next"][i % 2], format!("[{}] link \"{}\"", i + 1, i % 2)));
        assert_eq!(verdicts, [(6, Repetition::Nudge), (16, Repetition::Stop)]);
    }

    #[test]
    fn repeating_a_call_that_gets_somewhere_is_no_loop() {
        assert_eq!(check(40, false, |i| (4, "More", format!("Quantity: {i}"))), []);
        assert_eq!(check(40, false, |i| (i, "Remove", format!("Gone: [{i}] button \"Remove\""))), []);
    }

    #[test]
    fn a_form_that_comes_back_with_the_same_error_is_a_loop() {
        let verdicts = check(8, true, |i| (i, "Send", format!("[page: \"Form\" /]\nNo.\n[{}] button \"Send\"", i + 1)));
        assert_eq!(verdicts, [(3, Repetition::Nudge), (8, Repetition::Stop)]);
    }
}
