//! The two ways in which a replay can get help from a model.

use async_trait::async_trait;
use journal::RunResult;
use page::Ref;
use protocol::workflow::ToolStep;
use serde_json::Value;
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
    pub step: &'a ToolStep,
    pub problem: StepProblem,
    /// The step stores nothing, so the answer may be that it is not needed.
    pub may_be_dropped: bool,
}

pub enum Repair {
    /// The control that the step means or, if that is covered, the one that closes the cover.
    Control(Ref),
    NotNeeded,
}

pub struct ValueQuestion<'a> {
    pub prompt: &'a str,
    /// For an object with the one property `value`.
    pub schema: &'a Value,
    pub with_page: bool,
}

/// It can do no more than answer: the replay checks each answer, and makes every call itself.
#[async_trait(?Send)]
pub trait Assistant {
    async fn repair(&self, dispatcher: &mut Dispatcher, question: RepairQuestion<'_>) -> RunResult<Option<Repair>>;

    /// `None` if the reply held no JSON. A model that cannot be reached ends the run.
    async fn write_value(&self, dispatcher: &mut Dispatcher, question: ValueQuestion<'_>) -> RunResult<Option<Value>>;
}
