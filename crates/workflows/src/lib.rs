//! Workflows: recorded from finished tasks, kept in the library, and replayed through the dispatcher with no model.

mod file;
mod library;
mod record;
mod repairer;
mod replay;
pub mod rows;
mod secrets;
mod start;
mod step_facts;
mod template;

pub use file::read;
pub use library::{change, put, record};
pub use repairer::{RepairQuestion, Repairer, StepProblem};
pub use replay::replay;
pub use start::{PreparedReplay, ReplayRequest};
pub use step_facts::sites;
