//! How a run ends.

use host::StoreError;
use protocol::journal::{Body, EndStatus, Notice};
use words::t;

/// What a run's `End` event will say.
#[derive(Clone, Debug)]
pub struct Ending {
    pub status: EndStatus,
    pub answer: String,
    pub problem: Option<Notice>,
}

/// The steps of a run return its ending as their error, good or bad, so that `?` ends the run.
pub type RunResult<T = ()> = Result<T, Ending>;

impl Ending {
    pub fn new(status: EndStatus) -> Self {
        Self::with_answer(status, String::new())
    }

    pub fn with_answer(status: EndStatus, answer: String) -> Self {
        Self { status, answer, problem: None }
    }

    pub fn interrupted() -> Self {
        Self { problem: Some(Notice::new("interrupted", t!("interrupted"))), ..Self::new(EndStatus::Interrupted) }
    }

    pub fn tab_closed() -> Self {
        Notice::new("tab_closed", t!("tab-closed")).into()
    }
}

impl From<Notice> for Ending {
    fn from(problem: Notice) -> Self {
        Self { problem: Some(problem), ..Self::new(EndStatus::Failed) }
    }
}

impl From<StoreError> for Ending {
    fn from(error: StoreError) -> Self {
        Notice::from(error).into()
    }
}

impl From<Ending> for Body {
    fn from(Ending { status, answer, problem }: Ending) -> Self {
        Self::End { status, answer, problem }
    }
}
