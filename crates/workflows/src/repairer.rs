//! The one way in which a replay can get help from a model.

use async_trait::async_trait;
use journal::RunResult;
use page::Ref;
use protocol::workflow::Step;
use tools::Dispatcher;

/// Why a step cannot be carried out as it was saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepProblem {
    /// No control fits its target.
    Missing,
    Several,
    /// Something lies over its control.
    Covered,
}

pub struct RepairQuestion<'a> {
    /// The workflow's name.
    pub task: &'a str,
    pub step: &'a Step,
    pub problem: StepProblem,
}

#[async_trait(?Send)]
pub trait Repairer {
    /// Names the control that the step means or, if that is covered, the one that closes the cover. A repairer can do
    /// no more than that: the replay checks the control, and makes the call itself.
    async fn choose_control(&self, dispatcher: &mut Dispatcher, question: RepairQuestion<'_>)
    -> RunResult<Option<Ref>>;
}
