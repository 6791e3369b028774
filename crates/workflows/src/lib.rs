//! Workflows: recorded from finished tasks, kept in the library, and replayed through the dispatcher with no model.

mod assistant;
mod file;
mod keyless_runs;
mod library;
mod needs;
mod record;
mod replay;
pub mod rows;
mod secrets;
mod start;
mod step_facts;
mod template;
mod tone;

pub use assistant::{Assistant, Repair, RepairQuestion, StepProblem, ValueQuestion};
pub use file::read;
pub use library::{change, put, record, renamed_parameters};
pub use needs::needs;
pub use record::place_for;
pub use replay::{find_table, output, replay, results, save_results};
pub use start::{PreparedReplay, ValueKind, plan_rows};
pub use step_facts::sites;

/// The field of a row's item in the ledger that says what went wrong. No variable has this name.
const PROBLEM_FIELD: &str = "problem";
